"""The secrets that make someone the same player on their next visit to a server.

Each is a file `players/<server>/<name>.json`, so that two windows never write over each other:

    {"format": 1, "token": "..."}

A token is shown only to the server that gave it. Going by name lets people share a computer.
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


def recall(address: Address, name: str) -> str | None:
    try:
        return str(json.loads((_folder(address) / _file(name)).read_bytes())["token"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def remember(address: Address, name: str, token: str) -> None:
    """Where nothing can be written, each visit is a new player's."""
    with contextlib.suppress(OSError):
        data = json.dumps({"format": 1, "token": token}).encode()
        write_private(_folder(address) / _file(name), data)


def rename(old: str, new: str) -> None:
    """Stay the same player everywhere, except where the new name is already someone's."""
    for path in (home() / "players").glob(f"*/{_file(old)}"):
        if not (renamed := path.with_name(_file(new))).exists():
            with contextlib.suppress(OSError):
                path.rename(renamed)


def forget(address: Address) -> None:
    shutil.rmtree(_folder(address), ignore_errors=True)


def _folder(address: Address) -> Path:
    node = Address(address.nodes[:1], address.tls)
    return home() / "players" / quote(node.server, safe="")


def _file(name: str) -> str:
    """A digest, because a name may be anything that a file's name may not."""
    return f"{hashlib.sha256(fold(name).encode()).hexdigest()[:16]}.json"
