"""Works out whom an admin means: by a name, a player's id, or an address."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from playhall.errors import Refused, quote, unknown
from playhall.text import fold
from playhall_server.core.hall import Hall
from playhall_server.core.origin import origin_of
from playhall_server.outboxes.post import Peer
from playhall_server.store import Ban


class Suspects(NamedTuple):
    subject: str
    """The id or the address."""
    name: str
    peers: list[Peer]


def find_suspects(hall: Hall, who: str) -> Suspects:
    """An id or an address comes before a name, since anyone can take a name that looks like one."""
    named = (each.player for each in hall.people if fold(each.name) == fold(who.strip()))
    if not (subject := _as_subject(who) or next(named, None)):
        missing = unknown("player called", who, [each.name for each in hall.people])
        raise Refused("no_player", f"{missing} For one who has left, give the id from the log.")
    peers = [peer for peer in hall.peers if subject in (peer.player, peer.origin)]
    return Suspects(subject, next((p.name for p in hall.people if p.player == subject), ""), peers)


def find_bans(bans: Mapping[str, Ban], who: str) -> list[str]:
    subject = _as_subject(who)
    found = [
        ban.subject
        for ban in bans.values()
        if (ban.subject == subject if subject else ban.name and fold(ban.name) == fold(who.strip()))
    ]
    if not found:
        raise Refused("no_ban", f"{quote(who)} is not banned. `playhall admin bans` lists who is.")
    return found


def _as_subject(who: str) -> str | None:
    with suppress(ValueError):
        return origin_of(who.strip())
    return who.strip().lower() if re.fullmatch("[0-9a-fA-F]{24}", who.strip()) else None
