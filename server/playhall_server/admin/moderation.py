"""The commands of `playhall admin` that deal with players: bans, mutes, names and reports."""

import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_network
from typing import NamedTuple

import trio

from playhall.errors import ErrorCode, Invalid, Refused, followed_by, quote, unknown
from playhall.i18n import gettext
from playhall.text import clean_chat, skeleton
from playhall_server.admin import messages
from playhall_server.effects.outbox import Client
from playhall_server.hall.addresses import client_ip_of
from playhall_server.hall.people.profiles import ID_PATTERN
from playhall_server.runtime.server import Server
from playhall_server.store import Ban, players, reports, results
from playhall_server.store.base import BanKind

log = logging.getLogger(__name__)

SHORTEST_PREFIX = {4: 8, 6: 16}


class Found(NamedTuple):
    subject: str
    """The player's id, or an address or a range."""
    name: str
    clients: list[Client]

    @property
    def is_player(self) -> bool:
        return bool(ID_PATTERN.fullmatch(self.subject))


class Moderation:
    def __init__(self, server: Server) -> None:
        self._server, self._hall, self._records = server, server.hall, server.players
        self.commands: list[Callable[..., Awaitable[object]]] = [
            self.bans, self.kick, self.ban, self.unban, self.mute, self.unmute,
            self.remove_player, self.release_name, self.reports, self.dismiss,
        ]  # fmt: skip

    async def bans(self) -> list[messages.BanStatus]:
        return [
            messages.BanStatus(
                subject=ban.subject,
                name=ban.name,
                reason=ban.reason,
                until=ban.until,
                kind=ban.kind,
            )
            for ban in self._hall.access.bans
            if ban.holds(time.time())
        ]

    async def kick(self, who: str, reason: str = "") -> messages.Kicked:
        if not (clients := (await self._find(who)).clients):
            raise Refused(ErrorCode.NO_PLAYER, f"{quote(who)} is not connected.")
        text = followed_by(gettext("The host removed you from the hall."), one_line(reason))
        for client in clients:
            log.info("The admin removed %s (%s)", client.name, client.player)
            self._hall.kick(client, Refused(ErrorCode.KICKED, text), trio.current_time())
        return {"kicked": [client.name for client in clients]}

    async def ban(
        self,
        who: str,
        reason: str = "",
        hours: float | None = None,
        address: bool = False,
        newcomers: bool = False,
    ) -> messages.Banned:
        """With `address`, also ban a player's recent addresses. With `newcomers`, keep only new
        players out of those, or out of the address that `who` is."""
        found = await self._find(who)
        of_address: BanKind = "newcomers" if newcomers else "ban"
        kinds = {found.subject: "ban" if found.is_player else of_address}
        if found.is_player and (address or newcomers):
            recent = await self._records.read(players.addresses, found.subject)
            if not (ips := [*filter(None, (client.ip for client in found.clients)), *recent]):
                raise Refused(ErrorCode.NO_PLAYER, f"No address of {quote(who)} is known.")
            kinds |= dict.fromkeys(ips, of_address)
        bans = [self._new_ban(s, found.name, reason, hours, kind) for s, kind in kinds.items()]
        kicked = await self._change_bans(bans, [])
        log.info("The admin banned %s", ", ".join(kinds))
        return {"banned": list(kinds), "kicked": [client.name for client in kicked]}

    async def unban(self, who: str) -> messages.Unbanned:
        return {"unbanned": await self._lift(who, ("ban", "newcomers"), "banned")}

    async def mute(self, who: str, reason: str = "", hours: float | None = None) -> messages.Muted:
        found = await self._find_player(who)
        await self._change_bans(
            [self._new_ban(found.subject, found.name, reason, hours, "mute")], []
        )
        log.info("The admin muted %s", found.subject)
        return {"muted": found.subject}

    async def unmute(self, who: str) -> messages.Unmuted:
        return {"unmuted": await self._lift(who, ("mute",), "muted")}

    async def remove_player(self, who: str) -> messages.Removed:
        hall, player = self._hall, (await self._find_player(who)).subject
        hall.writes.require_working()
        games = await self._records.write(results.remove_from_ladder, player)
        await self._server.cluster.sync()
        if lines := sum(line.player == player for line in hall.lobby.chat.lines):
            with hall.transaction():
                hall.lobby.chat.remove_lines_of(player)
            await self._server.store_writer.write()
            await self._server.cluster.sync()
        log.info("The admin removed the ratings and lobby lines of %s", player)
        return {"removed": player, "ladders": games, "lines": lines}

    async def release_name(self, name: str) -> messages.Released:
        await self._records.save()
        if not (owners := await self._records.read(players.owners, [name], 0.0)):
            raise Refused(ErrorCode.NO_PLAYER, f"Nobody owns the name {quote(name)}.")
        (owner,) = owners.values()
        await self._records.write(players.release_name, owner)
        log.info("The admin released the name of %s", owner)
        return {"released": name, "id": owner}

    async def reports(self, most: int = 50) -> list[messages.ReportStatus]:
        return [
            messages.ReportStatus(
                id=each.id, time=each.time, name=each.name, player=each.player,
                by=each.reporter_name, reporter=each.reporter, reason=each.reason, room=each.room,
                line=each.line, context=each.context,
            )
            for each in await self._records.read(reports.latest, most)
        ]  # fmt: skip

    async def dismiss(self, which: str) -> messages.Dismissed:
        if not (ids := await self._records.write(reports.dismiss, one_line(which).lower())):
            raise Refused("no_report", f"No report has the id {quote(which)}, or is about it.")
        return {"dismissed": ids}

    async def _find(self, who: str) -> Found:
        """Look up an id, an address or else a name. A name may be made to look like an id."""
        hall, who = self._hall, one_line(who)
        await self._records.save()
        if not (subject := _as_subject(who)):
            subject = (
                online.player if (online := hall.players.find(who)) else await self._absent(who)
            )
        known = await self._records.read(players.known, subject)
        named = hall.players.find(subject) or known
        clients = [client for client in hall.clients if subject in (client.player, client.ip)]
        return Found(subject, named.name if named and named.player == subject else "", clients)

    async def _absent(self, name: str) -> str:
        match await self._records.read(players.named, name):
            case [only]:
                return only.player
            case []:
                if online := [each.name for each in self._hall.players]:
                    why = unknown("player called", name, online)
                else:
                    why = f"There is no player called {quote(name)}."
                why += " If they left long ago, give the id from the log."
            case several:
                ids = ", ".join(each.player for each in several)
                why = f"Several players have been called {quote(name)}. Give an id: {ids}."
        raise Refused(ErrorCode.NO_PLAYER, why)

    async def _find_player(self, who: str) -> Found:
        if not (found := await self._find(who)).is_player:
            raise Invalid("usage", f"{quote(who)} is an address. Give a name or a player's id.")
        return found

    def _new_ban(
        self, subject: str, name: str, reason: str, hours: float | None, kind: BanKind
    ) -> Ban:
        until = None if hours is None else time.time() + 3600 * hours
        since = self._hall.clock.at(trio.current_time())
        return Ban(subject, name, one_line(reason), until, kind, since)

    async def _lift(self, who: str, kinds: tuple[BanKind, ...], word: str) -> list[str]:
        """Lift these kinds of ban on an id, an address or a name, and return the subjects."""
        subject = _as_subject(who.strip())
        found = [
            ban
            for ban in self._hall.access.bans
            if ban.kind in kinds
            if (
                ban.subject == subject
                if subject
                else ban.name and skeleton(ban.name) == skeleton(who)
            )
        ]
        if not found:
            raise Refused(
                "no_ban", f"{quote(who)} is not {word}. `playhall admin bans` lists who is."
            )
        await self._change_bans([], found)
        subjects = list(dict.fromkeys(ban.subject for ban in found))
        log.info("%s: no longer %s", ", ".join(subjects), word)
        return subjects

    async def _change_bans(self, add: list[Ban], remove: list[Ban]) -> list[Client]:
        """Change the stored bans, and return the clients that were kicked because of them."""
        writer = self._server.store_writer
        remove = [*remove, *(ban for ban in self._hall.access.bans if not ban.holds(time.time()))]
        await writer.call(writer.store.change_bans, add, remove)
        return self._hall.set_bans(await writer.call(writer.store.bans), trio.current_time())


def one_line(text: str) -> str:
    return clean_chat(text) if text.strip() else ""


def _as_subject(who: str) -> str | None:
    """Return the id, address or range that this text is, or `None` if it can only be a name."""
    with suppress(ValueError):
        return client_ip_of(who)
    try:
        network = ip_network(who, strict=False)
    except ValueError:
        return who.lower() if ID_PATTERN.fullmatch(who.lower()) else None
    if network.prefixlen < (shortest := SHORTEST_PREFIX[network.version]):
        raise Invalid("usage", f"{network} is too wide. A range can be at most a /{shortest}.")
    single = network.prefixlen >= (32 if network.version == 4 else 64)
    return client_ip_of(str(network[0])) if single else str(network)
