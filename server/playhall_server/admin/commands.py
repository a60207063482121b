"""The server's side of `playhall admin`. Each command returns plain data."""

import logging
import re
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import trio
from pydantic import BaseModel, ValidationError, validate_call

from playhall.errors import ErrorCode, Invalid, PlayhallError, Refused, explain, quote, unknown
from playhall.game import Data
from playhall.protocol.address import room_code
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall.text import clean_chat, fold
from playhall.version import __version__
from playhall_server import passwords
from playhall_server.effects.outbox import Client
from playhall_server.hall.addresses import client_ip_of
from playhall_server.hall.hall import Hall
from playhall_server.hosting import RunningServer
from playhall_server.runtime.cluster_link import Reply
from playhall_server.store import Ban

log = logging.getLogger(__name__)


class _Request(BaseModel):
    secret: str = ""
    command: str
    arguments: dict[str, Any] = {}


class AdminCommands:
    def __init__(self, hosted: RunningServer, stop: Callable[[], None]) -> None:
        self.secret = secrets.token_urlsafe(32)
        self._hosted, self._server, self._hall = hosted, hosted.server, hosted.server.hall
        self._stop, self._stopping = stop, False
        self._started = trio.current_time()
        commands: list[Callable[..., Awaitable[object]]] = [
            self.status, self.rooms, self.players, self.bans,
            self.say, self.kick, self.ban, self.unban, self.close, self.drain, self.stop,
        ]  # fmt: skip
        self._commands = {command.__name__: command for command in commands}

    async def talk(self, stream: trio.SocketStream) -> None:
        """On the admin's port, where a command must come with the secret."""

        async def reply(answer: Data) -> None:
            await stream.send_all(encode(answer))

        decoder = Decoder(MAX_REQUEST_BYTES)
        try:
            while not decoder.ready:
                if not (data := await stream.receive_some()):
                    return
                decoder.add(data)
            request = decoder.take()
        except PlayhallError as error:
            await reply({"code": error.code, "message": error.message})
        else:
            await self.obey(request, reply, self.secret)

    async def obey(self, request: object, reply: Reply, secret: str | None = None) -> None:
        try:
            answer: Data = {"result": await self._carry_out(request, secret)}
        except PlayhallError as error:
            answer = {"code": error.code, "message": error.message}
        self._server.flush()
        try:
            await reply(answer)
        finally:
            if self._stopping:
                self._stop()

    async def _carry_out(self, value: object, secret: str | None) -> object:
        try:
            request = _Request.model_validate(value)
            if secret and not passwords.same(request.secret, secret):
                log.warning("Refused an admin command with the wrong secret")
                raise Refused("not_admin", "That is not this server's secret.")
            if not (command := self._commands.get(request.command)):
                raise Invalid("usage", unknown("command", request.command, self._commands))
            return await validate_call(command)(**request.arguments)
        except ValidationError as error:
            raise Invalid(
                ErrorCode.MALFORMED, f"The request is malformed: {explain(error)}"
            ) from None

    def _on(self, node: int | None) -> Data:
        """A column that only a hall of several nodes has."""
        return {"node": node} if self._hall.cluster_state.node else {}

    async def status(self) -> Data:
        hall = self._hall
        node = {"address": hall.cluster_state.address, "drained": hall.cluster_state.draining}
        return {
            **self._on(hall.cluster_state.node),
            **(node if hall.cluster_state.node else {}),
            "version": __version__,
            "listening": str(self._hosted.bound),
            "invites": [address.invite for address in self._hosted.invites],
            "uptime": round(trio.current_time() - self._started),
            "connections": len(self._server.connections),
            "players": len({client.player for client in hall.clients}),
            "rooms": len(hall.registry),
            "rooms_in_memory": len(hall.rooms),
            "steps": hall.counters.steps,
            "refusals": hall.counters.refusals.total(),
            "errors": hall.counters.errors,
            "store": hall.writes.failure or "working",
        }

    async def rooms(self) -> list[Data]:
        return [
            {
                "code": listing.code,
                "game": listing.game,
                "phase": listing.phase,
                "names": listing.names,
                "spectators": listing.spectators,
                "private": listing.private,
                "exhibition": listing.exhibition,
                "resting": node is None,
                **self._on(node),
            }
            for node, listing, _, _ in self._hall.registry.survey()
        ]

    async def players(self) -> list[Data]:
        return [
            {
                "name": client.name,
                "id": client.player,
                "address": client.origin,
                "rooms": sorted(client.rooms),
                "bot": client.person.bot,
                **self._on(self._hall.cluster_state.node),
            }
            for client in self._hall.clients
        ]

    async def bans(self) -> list[Data]:
        return [ban._asdict() for ban in self._hall.access.bans.values() if ban.holds(time.time())]

    async def say(self, text: str, lobby: bool = True) -> Data:
        line = clean_chat(text)
        self._hall.announce(f"The host says: {line}", trio.current_time(), lobby=lobby)
        await self._server.neighbours.catch_up()
        return {"said": line}

    async def kick(self, who: str, reason: str = "") -> Data:
        clients = find_players(self._hall, who).clients
        if not clients:
            raise Refused(ErrorCode.NO_PLAYER, f"{quote(who)} is not connected.")
        why = Refused(
            ErrorCode.KICKED, f"The host removed you from the hall. {_line(reason)}".strip()
        )
        for client in clients:
            log.info("The admin removed %s (%s)", client.name, client.player)
            self._hall.dismiss(client, why, trio.current_time())
        return {"kicked": [client.name for client in clients]}

    async def ban(
        self, who: str, reason: str = "", hours: float | None = None, address: bool = False
    ) -> Data:
        found = find_players(self._hall, who)
        origins = [client.origin for client in found.clients if client.origin] if address else []
        if address and not origins:
            raise Refused(ErrorCode.NO_PLAYER, f"{quote(who)} is not connected, so has no address.")
        until = None if hours is None else time.time() + 3600 * hours
        bans = {s: Ban(s, found.name, _line(reason), until) for s in (found.subject, *origins)}
        kicked = await self._change_bans(list(bans.values()), [])
        log.info("The admin banned %s", ", ".join(bans))
        return {"banned": list(bans), "kicked": [client.name for client in kicked]}

    async def unban(self, who: str) -> Data:
        lifted = find_bans(self._hall.access.bans, who)
        await self._change_bans([], lifted)
        log.info("The admin unbanned %s", ", ".join(lifted))
        return {"unbanned": lifted}

    async def close(self, room: str, reason: str = "") -> Data:
        hall, code = self._hall, room_code(room)
        hall.writes.require_working()
        if sighted := hall.cluster_state.rooms.get(code):
            raise hall.cluster_state.redirect(sighted)
        if code not in hall.resting:
            hall.registry.find(code)
        why = f"The host closed the room. {_line(reason)}".strip()
        hall.registry.close(code, why, trio.current_time(), void=True)
        hall.registry.seal()
        log.info("The admin closed room %s", code)
        await self._server.store_writer.write()
        return {"closed": code}

    async def drain(self) -> Data:
        return {
            "drained": self._hall.cluster_state.node,
            "rooms": await self._server.neighbours.drain(),
        }

    async def stop(self) -> Data:
        self._stopping = True
        return {"stopped": True}

    async def _change_bans(self, add: list[Ban], remove: list[str]) -> list[Client]:
        """Returns who was sent away."""
        bans, store_writer = self._hall.access.bans, self._server.store_writer
        remove = [*remove, *(ban.subject for ban in bans.values() if not ban.holds(time.time()))]
        await store_writer.call(store_writer.store.change_bans, add, remove)
        return self._hall.set_bans(
            await store_writer.call(store_writer.store.bans), trio.current_time()
        )


def _line(reason: str) -> str:
    return clean_chat(reason) if reason.strip() else ""


class FoundPlayers(NamedTuple):
    subject: str
    """The id or the address."""
    name: str
    clients: list[Client]


def find_players(hall: Hall, who: str) -> FoundPlayers:
    """An id or an address comes before a name, since anyone can take a name that looks like one."""
    named = (each.player for each in hall.people if fold(each.name) == fold(who.strip()))
    if not (subject := _as_subject(who) or next(named, None)):
        missing = unknown("player called", who, [each.name for each in hall.people])
        raise Refused(
            ErrorCode.NO_PLAYER, f"{missing} For one who has left, give the id from the log."
        )
    clients = [client for client in hall.clients if subject in (client.player, client.origin)]
    return FoundPlayers(
        subject, next((p.name for p in hall.people if p.player == subject), ""), clients
    )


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
        return client_ip_of(who.strip())
    return who.strip().lower() if re.fullmatch("[0-9a-fA-F]{24}", who.strip()) else None
