"""A backup is a data folder of its own. It is copied by the admin's process, not the server's,
so it costs the matches nothing, and works whether or not the server is running."""

import shutil
import tempfile
from pathlib import Path

from playhall.errors import PlayhallError
from playhall.files import write_private
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.net import tls
from playhall_server.store.sqlite.store import LOCK_NAME, copy_store


def back_up(data: Path | DatabaseUrl, target: Path) -> list[str]:
    """The whole folder appears, or nothing does. Returns the names of its files."""
    draft = None
    try:
        if target.exists() and not (target.is_dir() and not any(target.iterdir())):
            raise PlayhallError("exists", f"{target} already exists. Name a new folder.")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=target.parent, prefix=f".{target.name}."))
        _copy(data, draft)
        if target.exists():
            target.rmdir()
        draft.rename(target)
    except OSError as error:
        raise PlayhallError(
            "cannot_save", f"Cannot back {data} up to {target}: {error.strerror}."
        ) from None
    finally:
        if draft:
            shutil.rmtree(draft, ignore_errors=True)
    return sorted(path.name for path in target.iterdir())


def _copy(data: Path | DatabaseUrl, target: Path) -> None:
    if isinstance(data, DatabaseUrl):
        from playhall_server.admin.migrate import copy_out  # Late: it needs an extra.

        copy_out(data, target)
        (target / LOCK_NAME).unlink()
    else:
        copy_store(data, target)
        if (key := data / tls.FILE_NAME).exists():
            write_private(target / key.name, key.read_bytes())
