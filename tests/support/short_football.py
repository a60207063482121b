"""A tournament's worker whose football matches last a sixtieth of the time.

A cup of 48 nations otherwise takes 25 s of CPU, and a test of its screens needs only results.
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
