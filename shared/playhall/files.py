"""The location of the client's files, and an atomic write for small private files."""

import os
from functools import partial
from pathlib import Path

import platformdirs

__all__ = ["expand", "home", "write_private"]


def expand(path: str | Path) -> Path:
    """Expand `~` to a home folder. Unlike `Path.expanduser`, do not raise for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def home() -> Path:
    """Return the folder for the client's files. `PLAYHALL_HOME` overrides the default."""
    moved = os.environ.get("PLAYHALL_HOME")
    return expand(moved) if moved else platformdirs.user_data_path("playhall", False)


def write_private(path: Path, data: bytes) -> None:
    """Replace a file atomically, with one that only its owner can read."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # On Windows, `tempfile` would try name after name in a folder that it may not write to.
    temporary = path.with_name(f".{path.name}.{os.urandom(8).hex()}")
    file = open(temporary, "xb", opener=partial(os.open, mode=0o600))  # noqa: SIM115
    try:
        with file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
