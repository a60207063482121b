"""A record on disk of the seed exchanges that this client took part in.

It lets a match still show "Dice verified" after the client restarts. Each exchange is an empty file
in `draws/`, named by a digest of the match and its commitment.
"""

import contextlib
from pathlib import Path

from playhall.files import home

MAX_RECORDS = 500


class VerifiedSeeds:
    """A set of digests on disk, which keeps the newest `MAX_RECORDS`.

    A failure to write is ignored, and the match then shows as only "consistent" after a restart.
    """

    def add(self, digest: str) -> None:
        with contextlib.suppress(OSError):
            _folder().mkdir(parents=True, exist_ok=True)
            (_folder() / digest).touch()
            if len(files := list(_folder().iterdir())) > MAX_RECORDS:
                min(files, key=lambda file: file.stat().st_mtime).unlink()

    def __contains__(self, digest: object) -> bool:
        return (_folder() / str(digest)).is_file()


def _folder() -> Path:
    return home() / "draws"
