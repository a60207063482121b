"""The server's side of `playhall admin`. Each command returns plain data."""

import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Any

import trio
from pydantic import BaseModel, ValidationError, validate_call

from playhall.errors import Invalid, PlayhallError, Refused, explain, quote, unknown
from playhall.game import Data
from playhall.protocol.address import room_code
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall.text import clean_chat
from playhall.version import __version__
from playhall_server import passwords
from playhall_server.admin.suspects import find_bans, find_suspects
from playhall_server.hosting import Hosted
from playhall_server.outboxes.post import Peer
from playhall_server.shell.neighbours import Reply
from playhall_server.store import Ban

log = logging.getLogger(__name__)


class _Request(BaseModel):
    secret: str = ""
    command: str
    arguments: dict[str, Any] = {}


class Desk:
    def __init__(self, hosted: Hosted, stop: Callable[[], None]) -> None:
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
            raise Invalid("malformed", f"The request is malformed: {explain(error)}") from None

    def _on(self, node: int | None) -> Data:
        """A column that only a hall of several nodes has."""
        return {"node": node} if self._hall.elsewhere.node else {}

    async def status(self) -> Data:
        hall = self._hall
        node = {"address": hall.elsewhere.address, "drained": hall.elsewhere.draining}
        return {
            **self._on(hall.elsewhere.node),
            **(node if hall.elsewhere.node else {}),
            "version": __version__,
            "listening": str(self._hosted.bound),
            "invites": [address.invite for address in self._hosted.invites],
            "uptime": round(trio.current_time() - self._started),
            "connections": len(self._server.connections),
            "players": len({peer.player for peer in hall.peers}),
            "rooms": len(hall.directory),
            "rooms_in_memory": len(hall.rooms),
            "steps": hall.figures.steps,
            "refusals": hall.figures.refusals.total(),
            "errors": hall.figures.errors,
            "store": hall.journal.failure or "working",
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
            for node, listing, _, _ in self._hall.directory.survey()
        ]

    async def players(self) -> list[Data]:
        return [
            {
                "name": peer.name,
                "id": peer.player,
                "address": peer.origin,
                "rooms": sorted(peer.rooms),
                "bot": peer.person.bot,
                **self._on(self._hall.elsewhere.node),
            }
            for peer in self._hall.peers
        ]

    async def bans(self) -> list[Data]:
        return [ban._asdict() for ban in self._hall.guard.bans.values() if ban.holds(time.time())]

    async def say(self, text: str, lobby: bool = True) -> Data:
        line = clean_chat(text)
        self._hall.announce(f"The host says: {line}", trio.current_time(), lobby=lobby)
        await self._server.neighbours.catch_up()
        return {"said": line}

    async def kick(self, who: str, reason: str = "") -> Data:
        peers = find_suspects(self._hall, who).peers
        if not peers:
            raise Refused("no_player", f"{quote(who)} is not connected.")
        why = Refused("kicked", f"The host removed you from the hall. {_line(reason)}".strip())
        for peer in peers:
            log.info("The admin removed %s (%s)", peer.name, peer.player)
            self._hall.dismiss(peer, why, trio.current_time())
        return {"kicked": [peer.name for peer in peers]}

    async def ban(
        self, who: str, reason: str = "", hours: float | None = None, address: bool = False
    ) -> Data:
        found = find_suspects(self._hall, who)
        origins = [peer.origin for peer in found.peers if peer.origin] if address else []
        if address and not origins:
            raise Refused("no_player", f"{quote(who)} is not connected, so has no address.")
        until = None if hours is None else time.time() + 3600 * hours
        bans = {s: Ban(s, found.name, _line(reason), until) for s in (found.subject, *origins)}
        kicked = await self._change_bans(list(bans.values()), [])
        log.info("The admin banned %s", ", ".join(bans))
        return {"banned": list(bans), "kicked": [peer.name for peer in kicked]}

    async def unban(self, who: str) -> Data:
        lifted = find_bans(self._hall.guard.bans, who)
        await self._change_bans([], lifted)
        log.info("The admin unbanned %s", ", ".join(lifted))
        return {"unbanned": lifted}

    async def close(self, room: str, reason: str = "") -> Data:
        hall, code = self._hall, room_code(room)
        hall.journal.require_working()
        if sighted := hall.elsewhere.rooms.get(code):
            raise hall.elsewhere.redirect(sighted)
        if code not in hall.resting:
            hall.directory.find(code)
        why = f"The host closed the room. {_line(reason)}".strip()
        hall.directory.close(code, why, trio.current_time(), void=True)
        hall.directory.seal()
        log.info("The admin closed room %s", code)
        await self._server.scribe.write()
        return {"closed": code}

    async def drain(self) -> Data:
        return {
            "drained": self._hall.elsewhere.node,
            "rooms": await self._server.neighbours.drain(),
        }

    async def stop(self) -> Data:
        self._stopping = True
        return {"stopped": True}

    async def _change_bans(self, add: list[Ban], remove: list[str]) -> list[Peer]:
        """Returns who was sent away."""
        bans, scribe = self._hall.guard.bans, self._server.scribe
        remove = [*remove, *(ban.subject for ban in bans.values() if not ban.holds(time.time()))]
        await scribe.call(scribe.store.change_bans, add, remove)
        return self._hall.set_bans(await scribe.call(scribe.store.bans), trio.current_time())


def _line(reason: str) -> str:
    return clean_chat(reason) if reason.strip() else ""
