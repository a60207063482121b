"""The client's record of each server's certificate, made on first use.

A record is never weakened by a connection. Only `forget` removes it.
Each `host:port` has one file in `trust/`, so that two programs never write over each other:

    {"format": 1, "trust": "system"}        an authority that the system trusts signed it
    {"format": 1, "trust": "<64 hex>"}      the SHA-256 of its public key

If an authority signed the certificate but it could not be checked, as when the server was joined by
its IP address, the key comes with the certificate's `"names"`. A later key replaces it if an
authority that the system trusts has signed it for one of those, so that a renewal is no alarm.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from playhall.errors import Untrusted
from playhall.files import home, write_private
from playhall.i18n import gettext
from playhall.protocol.address import Address, Node
from playhall.protocol.fingerprint import validity

SYSTEM = "system"
MOST_NAMES = 8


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
            gettext(
                "The record of {node}'s certificate ({path}) cannot be read. To trust that server "
                "afresh, run: playhall forget {node}",
                node=node,
                path=path,
            ),
        ) from None


def recall_all(address: Address) -> dict[Node, str]:
    """Return the record of each node of the address that has one."""
    return {node: record for node in address.nodes if (record := recall(node))}


def recall_hall(address: Address) -> str | None:
    """Return the record of the first node of the address that has one."""
    return next(iter(recall_all(address).values()), None)


def recall_names(node: Node) -> list[str]:
    """Return the names for which a renewed certificate may replace the node's key."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return [str(name) for name in json.loads(_path(node).read_bytes())["names"]]
    return []


def remember(node: Node, trust: str, names: Sequence[str] = ()) -> None:
    record = {"format": 1, "trust": trust, **({"names": names[:MOST_NAMES]} if names else {})}
    try:
        write_private(_path(node), json.dumps(record).encode())
    except OSError as error:
        raise Untrusted(
            "trust_unwritable",
            gettext(
                "The certificate of {node} cannot be remembered in {folder}: {reason}. Set "
                "PLAYHALL_HOME to a folder that you can write to.",
                node=node,
                folder=home(),
                reason=error.strerror,
            ),
        ) from None


def forget(node: Node) -> bool:
    """Delete the node's record, and return whether there was one."""
    known = _path(node).exists()
    try:
        _path(node).unlink(missing_ok=True)
    except OSError as error:
        why = gettext(
            "{path} cannot be deleted: {reason}.", path=_path(node), reason=error.strerror
        )
        raise Untrusted("trust_unwritable", why) from None
    return known


def mismatch(node: Node, known: Node) -> Untrusted:
    """Return the error for a certificate at `node` that contradicts the record of `known`."""
    if known != node:
        return Untrusted(
            "certificate_changed",
            gettext(
                "The address lists {node} and {known} as one hall, but {node} does not show the "
                "certificate that is known for {known}. Nothing was sent. Join one of them alone; "
                "or if the host confirms a change of certificate, run: playhall forget {known}",
                node=node,
                known=known,
            ),
        )
    return Untrusted(
        "certificate_changed",
        gettext(
            "The certificate of {node} has changed, so someone may be posing as that server. "
            "Nothing was sent. If its host confirms the change, run: playhall forget {node}",
            node=node,
        ),
    )


def unknown_authority(node: Node) -> Untrusted:
    return Untrusted(
        "unknown_authority",
        gettext(
            "The certificate of {node} is new, and this computer does not know the authority that "
            "signed it, so it cannot tell a renewal from an impostor. Nothing was sent. Add that "
            "authority to the system; or if the host confirms a renewal, run: playhall forget "
            "{node}",
            node=node,
        ),
    )


def out_of_date(node: Node, certificate: bytes) -> Untrusted | None:
    """Return the error for a certificate that has expired or is not valid yet, or else `None`."""
    (first, last), now = validity(certificate), datetime.now(UTC)
    if first <= now <= last:
        return None
    if now > last:
        text = gettext(
            "The certificate of {node} cannot be used. It expired on {date}, and this computer's "
            "clock says {today}. Nothing was sent."
        )
    else:
        text = gettext(
            "The certificate of {node} cannot be used. It is not valid until {date}, and this "
            "computer's clock says {today}. Nothing was sent."
        )
    date = (last if now > last else first).date()
    return Untrusted("certificate_expired", text.format(node=node, date=date, today=now.date()))


def _path(node: Node) -> Path:
    return home() / "trust" / f"{quote(str(node), safe='')}.json"
