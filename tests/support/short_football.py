"""Football that ends soon, for tests that need only its results.

Run as a program, this is a tournament's worker whose matches last a sixtieth of the time. A cup of
48 nations otherwise takes 25 s of CPU.
"""

import os
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from playhall.games.nations.engine import play
from playhall_server.runtime import match_pool
from playhall_server.runtime.worker_process import WorkerProcess
from playhall_server.tournament import background


@contextmanager
def hurried_live_matches():
    """Make the servers in this process play whole matches at once, with 20 ticks to a frame."""
    with (
        patch("playhall_server.match.runner.FRAME_SECONDS", 0.001),
        patch("playhall.games.nations.Nations.tick_seconds", 0.00005),
    ):
        yield


@contextmanager
def short_unwatched_matches():
    """Give this worker to the servers that start in this process."""

    def worker(_module, *arguments, **options):
        return WorkerProcess(__name__, *arguments, **options)

    with (
        patch.object(match_pool, "WorkerProcess", worker),
        patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[2])),
    ):
        yield


if __name__ == "__main__":
    play.MATCH_TICKS //= 60
    background.main(int(sys.argv[1]), float(sys.argv[2]))
