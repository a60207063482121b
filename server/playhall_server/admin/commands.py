"""The server's side of `playhall admin`. Each command is a method of `AdminCommands`."""

import logging
import secrets
from collections.abc import Awaitable, Callable

import trio
from msgpack import unpackb
from pydantic import ValidationError, validate_call

from playhall.errors import (
    ErrorCode,
    Invalid,
    PlayhallError,
    Refused,
    explain,
    followed_by,
    unknown,
)
from playhall.i18n import gettext
from playhall.protocol.address import room_code
from playhall.protocol.framing import Decoder, encode, pack
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall.text import clean_chat
from playhall.version import __version__
from playhall_server import passwords
from playhall_server.admin import messages
from playhall_server.admin.moderation import Moderation, one_line
from playhall_server.hosting import RunningServer
from playhall_server.runtime.cluster_link import AdminOrder

log = logging.getLogger(__name__)

PRUNE_SECONDS = 5.0
"""One request to prune is answered after about this long, so that the admin does not time out."""

_Reply = Callable[[messages.AdminAnswer], Awaitable[None]]


class AdminCommands:
    def __init__(self, hosted: RunningServer, stop: Callable[[], None]) -> None:
        self.secret = secrets.token_urlsafe(32)
        self._hosted, self._server, self._hall = hosted, hosted.server, hosted.server.hall
        self._stop, self._stopping = stop, False
        self._started = trio.current_time()
        commands: list[Callable[..., Awaitable[object]]] = [
            self.status, self.rooms, self.players, self.say, self.close, self.prune, self.drain,
            self.stop, *Moderation(self._server).commands,
        ]  # fmt: skip
        self._commands = {command.__name__: command for command in commands}

    async def serve_stream(self, stream: trio.SocketStream) -> None:
        """Answer one request on the admin port, where it must come with the secret."""

        async def reply(answer: messages.AdminAnswer) -> None:
            await stream.send_all(encode(answer))

        decoder = Decoder(MAX_REQUEST_BYTES)
        try:
            while not decoder.ready:
                if not (data := await stream.receive_some()):
                    return
                decoder.add(data)
            request = decoder.take()
        except PlayhallError as error:
            await reply(messages.failure(error))
        else:
            await self._execute(request, reply, self.secret)

    async def serve_cluster(self) -> None:
        """Answer the requests that are left in the cluster's database, until cancelled."""

        async def serve(order: AdminOrder) -> None:
            try:
                await self._execute(unpackb(order.request), lambda each: order.reply(pack(each)))
            except Exception:
                self._hall.log_error("carrying out an admin's command")

        async with trio.open_nursery() as nursery:
            while True:
                nursery.start_soon(serve, await self._server.cluster.next_admin_order())

    async def _execute(self, request: object, reply: _Reply, secret: str | None = None) -> None:
        try:
            answer: messages.AdminAnswer = {"result": await self._dispatch(request, secret)}
        except PlayhallError as error:
            answer = messages.failure(error)
        try:
            await reply(answer)
        finally:
            if self._stopping:  # The answer to `stop` must be sent first.
                self._stop()

    async def _dispatch(self, value: object, secret: str | None) -> object:
        try:
            request = messages.AdminRequest.model_validate(value)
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

    def _on(self, node: int | None) -> messages.OnNode:
        return {"node": node} if self._hall.cluster.node else {}

    async def status(self) -> messages.Status:
        hall, cluster = self._hall, self._hall.cluster
        damage = hall.counters.store_damage
        node = messages.NodeStatus(
            node=cluster.node, address=cluster.address, drained=cluster.draining
        )
        port = self._hosted.open_port
        router = (
            messages.RouterStatus(router=port.status.message) if port else messages.RouterStatus()
        )
        return {
            **(node if cluster.node else messages.NodeStatus()),
            "version": __version__,
            "listening": str(self._hosted.bound),
            "invites": [address.invite for address in self._hosted.invites],
            **router,
            "uptime": round(trio.current_time() - self._started),
            "connections": len(self._server.connections),
            "players": len({client.player for client in hall.clients}),
            "rooms": len(hall.registry),
            "rooms_in_memory": len(hall.rooms),
            "steps": hall.counters.steps,
            "refusals": hall.counters.refusals.total(),
            "errors": hall.counters.errors,
            "store": hall.writes.failure or (f"damaged: {damage}" if damage else "working"),
            "store_mb": self._store_mb,
        }

    async def rooms(self) -> list[messages.RoomStatus]:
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
            for node, listing, *_ in self._hall.registry.overviews()
        ]

    async def players(self) -> list[messages.PlayerStatus]:
        return [
            {
                "name": client.name,
                "id": client.player,
                "address": client.ip,
                "rooms": sorted(client.rooms),
                "bot": client.person.bot,
                **self._on(self._hall.cluster.node),
            }
            for client in self._hall.clients
        ]

    async def say(self, text: str, lobby: bool = True) -> messages.Announced:
        line = clean_chat(text)
        self._hall.announce(
            gettext("The host says: {text}", text=line), trio.current_time(), lobby=lobby
        )
        await self._server.cluster.sync()
        return {"said": line}

    async def close(self, room: str, reason: str = "") -> messages.RoomClosed:
        hall, code = self._hall, room_code(room)
        if hall.cluster.node:
            hall.writes.require_working()
        if remote := hall.registry.remote.get(code):
            raise hall.cluster.redirect(remote)
        if code not in hall.unloaded_rooms:
            hall.registry.find(code)
        why = followed_by(gettext("The host closed the room."), one_line(reason))
        hall.lifecycle.close(code, why, trio.current_time(), void=True)
        log.info("The admin closed room %s", code)
        writer = self._server.store_writer
        if hall.writes.failure:  # No batch gets through on a full disk, but this frees space.
            await writer.call(writer.store.delete_room, code)
        else:
            await writer.write()
        return {"closed": code}

    async def prune(self, days: float | None = None, mb: float | None = None) -> messages.Pruned:
        until = trio.current_time() + PRUNE_SECONDS
        keep_for = None if days is None else days * 86400
        deleted = await self._server.maintenance.prune(keep_for, mb, until)
        return {"deleted": deleted, "store_mb": self._store_mb, "done": trio.current_time() < until}

    @property
    def _store_mb(self) -> float:
        return round(self._hall.counters.store_size.on_disk / 1e6, 1)

    async def drain(self) -> messages.Drained:
        return {
            "drained": self._hall.cluster.node,
            "rooms": await self._server.cluster.drain(),
        }

    async def stop(self) -> messages.Stopped:
        self._stopping = True
        return {"stopped": True}
