"""Runs the fuzz targets on their seeds, and on seeded mutations of them."""

import random

import pytest

from tests.fuzz import targets
from tests.fuzz.mutations import mutate_bytes, mutate_value

TRIES = 100
TRIES_OF_SLOW_TARGETS = {"review": 25, "router": 25}


@pytest.mark.parametrize("name", targets.NAMES)
def test_every_seed_is_accepted(name):
    target = targets.load(name)
    assert target.seeds()
    assert [seed for seed in target.seeds() if not target.read(seed)] == []


@pytest.mark.parametrize("name", targets.NAMES)
def test_mutated_input_is_read_or_clearly_refused(name):
    target, rng = targets.load(name), random.Random(name)
    seeds, accepted = target.seeds(), []
    for _ in range(TRIES_OF_SLOW_TARGETS.get(name, TRIES)):
        seed = rng.choice(seeds)
        mutants = (mutate_bytes(seed, rng), mutate_value(seed, rng))
        accepted += [target.read(mutant) for mutant in mutants if mutant is not None]
    assert not all(accepted)
