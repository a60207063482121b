"""The secret tokens by which a server recognises a player who connects again.

Each is a file `players/<server>/<name>.json`, so that two windows never overwrite each other:

    {"format": 1, "token": "...", "nodes": ["host:port"]}

`<server>` is the node that issued the token. A hall of several nodes also has a copy under
`key=<fingerprint>`. Over plain TCP, `nodes` holds the nodes that the issuer listed. Keeping a file
for each name lets people share a computer.
"""

import contextlib
import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playhall.files import home, write_private
from playhall.protocol.address import Address
from playhall.protocol.limits import MAX_NODES
from playhall.text import fold


def recall(hall: Address | str, name: str) -> str | None:
    """Return the player's token for a hall, which is given by its address or its fingerprint."""
    return str(stored["token"]) if (stored := _read(hall, name)) else None


def recall_nodes(hall: Address, name: str) -> list[str]:
    """Return the nodes that the hall listed when the player's token was last stored."""
    nodes = _read(hall, name).get("nodes")
    return nodes if isinstance(nodes, list) else []


def any_by_key(name: str) -> bool:
    """Return whether this name has a token stored under any hall's fingerprint."""
    return any((home() / "players").glob(f"key=*/{_file(name)}"))


def remember(hall: Address | str, name: str, token: str, nodes: Sequence[str] = ()) -> None:
    """Store a token, unless a different one is already stored for this hall and name.

    A failure to write is ignored, and the player then connects as a new player next time.
    """
    record: dict[str, Any] = {"format": 1, "token": token}
    if nodes:
        record["nodes"] = list(nodes[:MAX_NODES])
    stored = _read(hall, name)
    if stored != record and stored.get("token", token) == token:
        with contextlib.suppress(OSError):
            write_private(_folders(hall)[0] / _file(name), json.dumps(record).encode())


def discard(name: str, token: str) -> None:
    """Delete every copy of one token of a name, so that another can be stored in its place."""
    for path in (home() / "players").glob(f"*/{_file(name)}"):
        if _read_file(path).get("token") == token:
            with contextlib.suppress(OSError):
                path.unlink()


def rename(old: str, new: str) -> None:
    """Move a player's tokens to a new name, except at servers where that name already has one."""
    for path in (home() / "players").glob(f"*/{_file(old)}"):
        if not (renamed := path.with_name(_file(new))).exists():
            with contextlib.suppress(OSError):
                path.rename(renamed)


def forget(hall: Address | str) -> None:
    """Delete the tokens of every name for this hall."""
    for folder in _folders(hall):
        shutil.rmtree(folder, ignore_errors=True)


def _read(hall: Address | str, name: str) -> dict[str, Any]:
    return next(filter(None, (_read_file(folder / _file(name)) for folder in _folders(hall))), {})


def _read_file(path: Path) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError):
        stored = json.loads(path.read_bytes())
        if isinstance(stored, dict) and "token" in stored:
            return stored
    return {}


def _folders(hall: Address | str) -> list[Path]:
    if isinstance(hall, str):
        return [home() / "players" / f"key={hall}"]
    servers = (Address((node,), hall.tls).server for node in hall.nodes)
    return [home() / "players" / quote(server, safe="") for server in servers]


def _file(name: str) -> str:
    """Return a player's file name. It is a digest, because a name may not be a valid file name."""
    return f"{hashlib.sha256(fold(name).encode()).hexdigest()[:16]}.json"
