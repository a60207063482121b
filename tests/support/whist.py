"""The example in docs/authors/whist, made known to this process without installing it."""

import importlib
import re
from contextlib import contextmanager
from pathlib import Path

import pytest

from playhall import catalog
from playhall_client.look import looks

FOLDER = Path(__file__).parents[2] / "docs" / "authors" / "whist"
MOVES = 4 + 7 * 4
"""Each seat passes a card, and then plays to seven tricks."""


def cards(seen):
    """Return the cards that are named anywhere in some data."""
    return set(re.findall(r"(?:[789]|10|Jack|Queen|King|Ace) of [a-z]+", repr(seen)))


@contextmanager
def whist_installed(site):
    """Yield its module. Its bots' entry point is written to the folder `site`."""
    (info := site / "whist-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: whist\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[playhall.bots]\nwhist = whist:BOTS\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FOLDER)
        patch.syspath_prepend(site)
        whist = importlib.import_module("whist")
        patch.setitem(looks(), "whist", whist.LOOK)
        patch.setitem(catalog.games(), "whist", whist.Whist())
        yield whist
