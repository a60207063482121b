"""Matches of AtWar Mini that begin from a prepared position, offline or on a real server."""

import runpy
import sys
from pathlib import Path

from playhall.games.atwar import AtWar
from tests.shared.games.test_atwar import position

BIG_TURN = "NAW:0x6 CAW:0x1 SAW:0x9 NAE:1x3 WEU:1x2 NEU:1x2"
"""NAW can take NAE, WEU and NEU in a row, and SAW is then five borders from NEU."""


def prepared(text, **fields):
    """Return a replacement for `AtWar.setup`, which gives the `position` of this text."""
    return lambda game, options, seats, dice: position(text, seats=seats, **fields).state


def server_command(text, troops):
    """Return the `serve` fixture's command for a server whose matches begin from this position."""
    root = str(Path(__file__).parents[2])
    code = f"import sys; sys.path.append({root!r}); import {__name__} as positions; "
    code += f"positions.serve({text!r}, {troops})"
    return (sys.executable, "-c", code, "serve", "--host", "127.0.0.1")


def serve(text, troops):
    AtWar.setup = prepared(text, troops=troops)
    runpy.run_module("playhall_client", run_name="__main__")
