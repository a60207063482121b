"""Disk space that is set aside, so that a full hall can still start, prune and ban."""

import errno
import os
import shutil
from pathlib import Path

FILE_NAME = "hall.reserve"
RESERVE_BYTES = 1024 * 1024
SLACK_BYTES = 128 * 1024
"""The reserve never takes the last of the disk, since a starting server writes some small files."""


class Reserve:
    """A file that only takes up space. Its methods raise `OSError`."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self.whole = self._path.exists() and self._path.stat().st_size >= RESERVE_BYTES

    def release_if_needed(self) -> bool:
        """Delete the file if the disk is nearly full, and return whether the disk was."""
        if needed := self._free() < RESERVE_BYTES:
            self.whole = False
            self._path.unlink(missing_ok=True)
        return needed

    def refill(self) -> None:
        """Set aside as much of the reserve as there is space for."""
        self._path.touch(0o600)
        with self._path.open("ab") as file:
            missing = RESERVE_BYTES - file.tell()
            # Random bytes take up space even where the file system compresses.
            added = file.write(os.urandom(max(min(missing, self._free() - SLACK_BYTES), 0)))
        self.whole = added >= missing

    def require_whole(self) -> None:
        """Refill the reserve, or raise `OSError`, so that play cannot use up its space."""
        self.refill()
        if not self.whole:
            raise OSError(errno.ENOSPC, "the disk is full")

    def _free(self) -> int:
        return shutil.disk_usage(self._path.parent).free
