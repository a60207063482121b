"""Whole matches, played with no server."""

import tempfile
from pathlib import Path

from playhall.replay import Replay
from playhall_server.arena.runner import MatchSpec, play


def football_replay(seed, **options):
    with tempfile.TemporaryDirectory() as folder:
        play(MatchSpec("nations", options, (), seed, Path(folder)))
        return Replay.read(next(Path(folder).iterdir()))
