"""Coverage-guided fuzzing: python -m tests.fuzz message|replay|address SECONDS

It needs `pip install atheris`. An input that fails is saved as `crash-...` in this folder.
"""

import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

from tests.fuzz.mutations import mutate

with atheris.instrument_imports(include=["playhall", "ipaddress", "urllib", "encodings"]):
    from playhall.catalog import games
    from tests.fuzz.seeds import seeds
    from tests.fuzz.targets import TARGETS

    games()


def mutator(data, max_size, seed):
    rng = random.Random(seed)
    if rng.random() < 0.7:
        with suppress(ValueError, TypeError):
            return mutate(data, rng)[:max_size]
    return atheris.Mutate(data, max_size)


name, seconds = sys.argv[1:]
with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(seeds(name)):
        Path(corpus, str(number)).write_bytes(seed)
    flags = [f"-max_total_time={seconds}", "-max_len=30000", "-timeout=20", "-print_final_stats=1"]
    flags.append(f"-artifact_prefix={Path(__file__).parent}/")
    atheris.Setup([sys.argv[0], corpus, *flags], TARGETS[name], custom_mutator=mutator)
    atheris.Fuzz()
