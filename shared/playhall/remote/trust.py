"""The client's record of each server's certificate, made on first use.

A record is never replaced or weakened by a connection. Only `forget` removes it.
Each `host:port` has one file in `trust/`, so that two programs never write over each other:

    {"format": 1, "trust": "system"}        an authority that the system trusts signed it
    {"format": 1, "trust": "<64 hex>"}      the SHA-256 of its public key
"""

import json
from pathlib import Path
from urllib.parse import quote

from playhall.errors import Untrusted
from playhall.files import home, write_private
from playhall.protocol.address import Address, Node

SYSTEM = "system"


def recall(node: Node) -> str | None:
    """Return the node's record: `SYSTEM`, a fingerprint, or `None` if it has no record."""
    path = _path(node)
    try:
        return str(json.loads(path.read_bytes())["trust"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError):
        raise Untrusted(
            "trust_unreadable",
            f"The record of {node}'s certificate ({path}) cannot be read. To trust that server "
            f"afresh, run: playhall forget {node}",
        ) from None


def recall_all(address: Address) -> dict[Node, str]:
    """Return the record of each node of the address that has one."""
    return {node: record for node in address.nodes if (record := recall(node))}


def recall_hall(address: Address) -> str | None:
    """Return the record of the first node of the address that has one."""
    return next(iter(recall_all(address).values()), None)


def remember(node: Node, trust: str) -> None:
    try:
        write_private(_path(node), json.dumps({"format": 1, "trust": trust}).encode())
    except OSError as error:
        raise Untrusted(
            "trust_unwritable",
            f"The certificate of {node} cannot be remembered in {home()}: {error.strerror}. "
            "Set PLAYHALL_HOME to a folder that you can write to.",
        ) from None


def forget(node: Node) -> bool:
    """Delete the node's record, and return whether there was one."""
    known = _path(node).exists()
    _path(node).unlink(missing_ok=True)
    return known


def mismatch(node: Node, known: Node) -> Untrusted:
    """Return the error for a certificate at `node` that contradicts the record of `known`."""
    if known != node:
        return Untrusted(
            "certificate_changed",
            f"The address lists {node} and {known} as one hall, but {node} does not show the "
            f"certificate that is known for {known}. Nothing was sent. Join one of them alone; or "
            f"if the host confirms a change of certificate, run: playhall forget {known}",
        )
    return Untrusted(
        "certificate_changed",
        f"The certificate of {node} has changed, so someone may be posing as that server. Nothing "
        f"was sent. If its host confirms the change, run: playhall forget {node}",
    )


def _path(node: Node) -> Path:
    return home() / "trust" / f"{quote(str(node), safe='')}.json"
