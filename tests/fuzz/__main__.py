"""Coverage-guided fuzzing: python -m tests.fuzz TARGET SECONDS

It needs `pip install atheris`. Each module of `targets/` is a target. An input that fails is saved
as `crash-...` in this folder.
"""

import logging
import random
import sys
import tempfile
from pathlib import Path

import atheris

from tests.fuzz import targets
from tests.fuzz.mutations import mutate_value

INSTRUMENTED = [
    "playhall", "playhall_server", "playhall_client",
    "ipaddress", "urllib", "encodings", "proxyprotocol", "async_upnp_client", "babel.messages",
]  # fmt: skip


def mutator(data, max_size, seed):
    rng = random.Random(seed)
    if rng.random() < 0.7 and (mutant := mutate_value(data, rng)):
        return mutant[:max_size]
    return atheris.Mutate(data, max_size)


if len(sys.argv) != 3 or sys.argv[1] not in targets.NAMES:
    sys.exit(f"Usage: python -m tests.fuzz {'|'.join(targets.NAMES)} SECONDS")
name, seconds = sys.argv[1:]
logging.disable()

with tempfile.TemporaryDirectory() as corpus:
    with atheris.instrument_imports(include=INSTRUMENTED):
        target = targets.load(name)
        for number, seed in enumerate(target.seeds()):
            target.read(seed)  # This instruments what the product imports late.
            Path(corpus, str(number)).write_bytes(seed)
    flags = [f"-max_total_time={seconds}", "-max_len=30000", "-timeout=20", "-print_final_stats=1"]
    flags.append(f"-artifact_prefix={Path(__file__).parent}/")
    atheris.Setup([sys.argv[0], corpus, *flags], target.read, custom_mutator=mutator)
    atheris.Fuzz()
