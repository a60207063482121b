"""Runs the fuzz targets on seeded mutations of valid input."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz.mutations import mutate
from tests.fuzz.seeds import seeds
from tests.fuzz.targets import TARGETS

edits = st.lists(
    st.tuples(st.integers(0, 1 << 16), st.integers(0, 3), st.binary(max_size=3)), max_size=4
)


@pytest.mark.parametrize("name", TARGETS)
@given(st.data(), edits)
def test_mutated_input_is_read_or_clearly_refused(name, data, edits):
    mutant = bytearray(data.draw(st.sampled_from(seeds(name))))
    for place, length, new in edits:
        start = place % (len(mutant) + 1)
        mutant[start : start + length] = new
    TARGETS[name](bytes(mutant))


@pytest.mark.parametrize("name", ["message", "replay"])
@given(st.data(), st.randoms(use_true_random=False))
def test_a_value_with_one_odd_part_is_read_or_clearly_refused(name, data, rng):
    TARGETS[name](mutate(data.draw(st.sampled_from(seeds(name))), rng))
