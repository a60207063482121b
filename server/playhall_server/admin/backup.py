"""Backs up a hall. A backup is a complete data folder.

The admin command's own process makes the copy, so it does not slow the server's matches, and it
works whether or not the server is running.
"""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from playhall.errors import ErrorCode, PlayhallError
from playhall.files import write_private
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.net import tls
from playhall_server.store.sqlite.connection import Connection
from playhall_server.store.sqlite.folder import FILE_NAME, copy_store


def back_up(data: Path | DatabaseUrl, target: Path) -> list[str]:
    """Create and check the backup folder atomically, and return the names of its files."""
    staging = None
    try:
        if target.exists() and not (target.is_dir() and not any(target.iterdir())):
            raise PlayhallError("exists", f"{target} already exists. Name a new folder.")
        target.parent.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(dir=target.parent, prefix=f".{target.name}."))
        _copy(data, staging)
        with closing(Connection(staging / FILE_NAME)) as copy:
            faults = copy.faults()
        if faults:
            raise PlayhallError(
                ErrorCode.DAMAGED,
                f"The store of {data} is damaged, so no backup was made. {faults[0]} Keep your "
                "older backups, and run `playhall admin check`.",
            )
        if target.exists():
            target.rmdir()
        staging.rename(target)
    except OSError as error:
        raise PlayhallError(
            "cannot_save", f"Cannot back {data} up to {target}: {error.strerror}."
        ) from None
    finally:
        if staging:
            shutil.rmtree(staging, ignore_errors=True)
    return sorted(path.name for path in target.iterdir())


def _copy(data: Path | DatabaseUrl, target: Path) -> None:
    if isinstance(data, DatabaseUrl):
        # Imported late: it needs the `postgres` extra.
        from playhall_server.admin.migrate import copy_out

        copy_out(data, target)
    else:
        copy_store(data, target)
        if (key := data / tls.FILE_NAME).exists():
            write_private(target / key.name, key.read_bytes())
