"""The draws that this client has taken part in, so that a restart does not cost "Dice verified".

Each is an empty file in `draws/`, named by a digest of the match and its seal.
"""

import contextlib
from pathlib import Path

from playhall.files import home

KEPT = 500


class VerifiedSeeds:
    """Where nothing can be written, a match is only "consistent" after a restart."""

    def add(self, digest: str) -> None:
        with contextlib.suppress(OSError):
            _folder().mkdir(parents=True, exist_ok=True)
            (_folder() / digest).touch()
            if len(files := list(_folder().iterdir())) > KEPT:
                min(files, key=lambda file: file.stat().st_mtime).unlink()

    def __contains__(self, digest: object) -> bool:
        return (_folder() / str(digest)).is_file()


def _folder() -> Path:
    return home() / "draws"
