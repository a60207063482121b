"""The three turn-based games play, and refuse, exactly as they did in the last release."""

import json
import os
import subprocess
import sys

import pytest

from tests.compat.random_match import digest
from tests.compat.release import ROOT

MATCHES = 2


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        ("atwar", 2, {}),
        ("atwar", 6, {}),
        ("domination", 2, {"size": "4x6"}),
        ("domination", 2, {"size": "6x5", "fair_start": True}),
        ("kale", 2, {}),
        ("kale", 2, {"moves": True}),
    ],
)
def test_random_play_with_bad_actions_goes_as_in_the_release(release, game, seats, options):
    arguments = [game, *map(json.dumps, (seats, options, MATCHES))]
    command = [sys.executable, "-m", "tests.compat.random_match", *arguments]
    old = subprocess.check_output(command, cwd=ROOT, env=os.environ | release.variables, text=True)
    assert old.split() == [digest(game, seed, seats, options) for seed in range(MATCHES)]
