"""Where the client keeps its files, and how any of Playhall's small files is written."""

import os
import tempfile
from pathlib import Path

import platformdirs


def expand(path: str | Path) -> Path:
    """With `~` as a home folder. Unlike `Path.expanduser`, an unknown user is no crash."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def home() -> Path:
    """The client's own folder. `PLAYHALL_HOME` moves it."""
    moved = os.environ.get("PLAYHALL_HOME")
    return expand(moved) if moved else platformdirs.user_data_path("playhall", False)


def write_private(path: Path, data: bytes) -> None:
    """Replace a file whole or not at all, readable by its owner alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
