"""The secrets that make someone the same player on their next visit to a server.

Each is a file `players/<server>/<name>.json`, so that two windows never write over each other:

    {"format": 1, "token": "..."}

`<server>` is the first node of the address; for a hall of several nodes, also `key=<fingerprint>`.
A token is shown only to the hall that gave it. Going by name lets people share a computer.
"""

import contextlib
import hashlib
import json
import shutil
from pathlib import Path
from urllib.parse import quote

from playhall.files import home, write_private
from playhall.protocol.address import Address
from playhall.text import fold


def recall(hall: Address | str, name: str) -> str | None:
    """A hall is known by its address, or by its fingerprint."""
    for folder in _folders(hall):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            return str(json.loads((folder / _file(name)).read_bytes())["token"])
    return None


def any_by_key(name: str) -> bool:
    return any((home() / "players").glob(f"key=*/{_file(name)}"))


def remember(hall: Address | str, name: str, token: str) -> None:
    """Where nothing can be written, each visit is a new player's."""
    with contextlib.suppress(OSError):
        data = json.dumps({"format": 1, "token": token}).encode()
        write_private(_folders(hall)[0] / _file(name), data)


def rename(old: str, new: str) -> None:
    """Stay the same player everywhere, except where the new name is already someone's."""
    for path in (home() / "players").glob(f"*/{_file(old)}"):
        if not (renamed := path.with_name(_file(new))).exists():
            with contextlib.suppress(OSError):
                path.rename(renamed)


def forget(hall: Address | str) -> None:
    for folder in _folders(hall):
        shutil.rmtree(folder, ignore_errors=True)


def _folders(hall: Address | str) -> list[Path]:
    if isinstance(hall, str):
        return [home() / "players" / f"key={hall}"]
    servers = (Address((node,), hall.tls).server for node in hall.nodes)
    return [home() / "players" / quote(server, safe="") for server in servers]


def _file(name: str) -> str:
    """A digest, because a name may be anything that a file's name may not."""
    return f"{hashlib.sha256(fold(name).encode()).hexdigest()[:16]}.json"
