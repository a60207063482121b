"""The table that says, for each type of request, what carries it out and what it waits for first.

To add a request, write its command in `commands.py` of `hall`, `room` or `tournament`, or its query
in `store_reader.py`, and add a row to `HANDLERS`.
"""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import trio

from playhall.catalog import find_game
from playhall.errors import Refused
from playhall.protocol import requests
from playhall.protocol.address import room_code
from playhall.protocol.framing import encode
from playhall.protocol.messages import Message
from playhall_server.effects.outbox import Client
from playhall_server.hall import commands as hall_commands
from playhall_server.hall.commands import in_room
from playhall_server.hall.hall import Command, Hall
from playhall_server.hall.lobby.lobby import Lobby
from playhall_server.hall.tournament_commands import create_tournament, in_tournament
from playhall_server.net.throttle import Throttle
from playhall_server.room import commands as room_commands
from playhall_server.runtime.cluster_link import Cluster
from playhall_server.runtime.password_hasher import PasswordHasher
from playhall_server.runtime.storage.player_records import PlayerRecords, unavailable
from playhall_server.runtime.storage.room_loader import RoomLoader
from playhall_server.runtime.storage.store_reader import StoreQuery, StoreReader
from playhall_server.store import StoreError
from playhall_server.tournament import commands as tournament_commands


class Services(NamedTuple):
    """The parts of the server that a request may need."""

    hall: Hall
    cluster: Cluster
    room_loader: RoomLoader
    store_reader: StoreReader
    hasher: PasswordHasher
    players: PlayerRecords


class Call(NamedTuple):
    """A request that is being served. Only its own connection waits while it does."""

    services: Services
    client: Client
    request: Any
    throttle: Throttle

    def run(self, command: Command[Any]) -> None:
        self.services.hall.handle(command, self.client, self.request, trio.current_time())


async def _throttled(call: Call, command: Command[Any]) -> None:
    async with call.throttle:
        call.run(command)


class HallRequest(NamedTuple):
    """A request that the synchronous hall carries out."""

    command: Callable[..., Any]
    serve: Callable[[Call, Any], Awaitable[None]] = _throttled
    """A function that waits for whatever the command needs, and then runs it."""
    urgent: bool = False
    """Whether it belongs to play, and so skips the throttle unless its sender is flooding."""

    async def __call__(self, call: Call) -> None:
        await self.serve(call, self.command)


class Query(NamedTuple):
    """A request that changes no room. Its connection's other requests do not wait for it."""

    encoded_answer: Callable[[Call], Awaitable[bytes]]


def _from_store(query: StoreQuery[Any]) -> Query:
    async def answer(call: Call) -> bytes:
        return encode(await call.services.store_reader.answer(query, call.client, call.request))

    return Query(answer)


def _from_lobby(query: Callable[[Lobby, Client, Any], bytes]) -> Query:
    async def answer(call: Call) -> bytes:
        with suppress(Refused):  # An old answer is better than none.
            await call.services.cluster.sync()
        async with call.throttle:
            with call.services.hall.transaction():
                return query(call.services.hall.lobby, call.client, call.request)

    return Query(answer)


async def _with_chat_relayed(call: Call, command: Command[Any]) -> None:
    """In a cluster, answer a line for the lobby only once the database has it."""
    hall = call.services.hall
    if call.request.room is not None or not hall.cluster.node:
        await _throttled(call, command)
        return
    answer = command(hall, call.client, call.request, trio.current_time())
    await call.services.cluster.sync()
    hall.send(call.client, answer)


async def _with_game_locked(call: Call, command: Command[Any]) -> None:
    """Keep two nodes from each making a room for players who could have met."""
    services, client, request, _ = call
    if isinstance(request, requests.Requeue):
        game = services.hall.registry.room_of(client, request.room).game.key
    else:
        game = find_game(request.game, services.hall.games).key
    if isinstance(request, requests.QuickPlay) or game not in client.rating:
        await services.players.load_rating(client, game)
    async with services.cluster.lock(f"quick {game}"):
        await _throttled(call, command)


async def _with_nodes_synced(call: Call, command: Command[Any]) -> None:
    """Learn first who is online on the other nodes, and afterwards tell them at once."""
    await call.services.cluster.sync()
    await _throttled(call, command)
    call.services.cluster.sync_soon()


async def _with_label_looked_up(call: Call, command: Callable[..., Any]) -> None:
    owners: Mapping[str, str] = {}
    if name := call.request.name:
        try:
            owners = await call.services.players.owners(name, call.client.player)
        except StoreError as error:
            raise unavailable(error) from None
    await _throttled(call, partial(command, owners=owners))


def _on_records(change: Callable[[PlayerRecords, Client, Any], Awaitable[Message]]) -> Query:
    async def answer(call: Call) -> bytes:
        hall = call.services.hall
        hall.writes.require_working()
        hall.limits.record_changes.check(call.client, trio.current_time())
        hall.limits.record_changes.count(call.client, trio.current_time())
        try:
            return encode(await change(call.services.players, call.client, call.request))
        except StoreError as error:
            raise unavailable(error) from None

    return Query(answer)


async def _with_password_hashed(call: Call, command: Callable[..., Any]) -> None:
    password = None
    if call.request.password:
        hall = call.services.hall
        maker = hall.admission if isinstance(call.request, requests.Create) else hall.organising
        maker.check_create(call.client, call.request)  # Hashing is slow.
        password = await call.services.hasher.hash(call.client, call.request.password)
    await _throttled(call, partial(command, password=password))


async def _with_match_read(call: Call, command: Callable[..., Any]) -> None:
    services, client, request, _ = call
    shown = await services.store_reader.answer(StoreReader.match_to_show, client, request)
    password = await services.hasher.hash(client, request.password) if request.password else None
    await _throttled(call, partial(command, shown=shown, password=password))


async def _with_room_loaded(call: Call, command: Callable[..., Any]) -> None:
    services, client, request, throttle = call
    hall, code, tried = services.hall, room_code(request.room), None
    while True:  # The room may be unloaded again during any of these waits.
        await services.room_loader.fetch(code)
        right = hall.admission.password_to_try(client, code, trio.current_time())
        if right and request.password and not tried:
            tried = await services.hasher.hash(client, request.password, right)
        async with throttle:
            if code not in hall.unloaded_rooms:
                return call.run(partial(command, password=tried))


HANDLERS: dict[type[requests.Request], HallRequest | Query] = {
    requests.Hello: HallRequest(hall_commands.hello_again),
    requests.Ping: HallRequest(hall_commands.ping, urgent=True),
    requests.GetLobby: _from_lobby(Lobby.look),
    requests.Browse: _from_lobby(Lobby.browse),
    requests.Chat: HallRequest(hall_commands.chat, _with_chat_relayed),
    requests.Create: HallRequest(hall_commands.create, _with_password_hashed),
    requests.WatchTogether: HallRequest(hall_commands.watch_together, _with_match_read),
    requests.QuickPlay: HallRequest(hall_commands.quick_play, _with_game_locked),
    requests.Requeue: HallRequest(hall_commands.requeue, _with_game_locked),
    requests.Challenge: HallRequest(hall_commands.challenge, _with_nodes_synced),
    requests.Decline: HallRequest(hall_commands.decline, _with_nodes_synced),
    requests.Rematch: HallRequest(hall_commands.rematch),
    requests.Join: HallRequest(hall_commands.enter, _with_room_loaded),
    requests.Watch: HallRequest(hall_commands.enter, _with_room_loaded),
    requests.Configure: HallRequest(hall_commands.configure),
    requests.Act: HallRequest(in_room(room_commands.act), urgent=True),
    requests.Resign: HallRequest(in_room(room_commands.resign), urgent=True),
    requests.Commit: HallRequest(in_room(room_commands.share_seed), urgent=True),
    requests.Reveal: HallRequest(in_room(room_commands.share_seed), urgent=True),
    requests.Leave: HallRequest(in_room(room_commands.leave)),
    requests.Sit: HallRequest(hall_commands.sit, _with_label_looked_up),
    requests.Stand: HallRequest(in_room(room_commands.stand)),
    requests.Assign: HallRequest(in_room(room_commands.assign)),
    requests.Fill: HallRequest(in_room(room_commands.fill)),
    requests.Kick: HallRequest(in_tournament(tournament_commands.kick, room_commands.kick)),
    requests.Start: HallRequest(in_room(room_commands.start)),
    requests.CancelStart: HallRequest(in_room(room_commands.cancel_start)),
    requests.Pace: HallRequest(in_room(room_commands.pace)),
    requests.Seek: HallRequest(in_room(room_commands.seek)),
    requests.Predict: HallRequest(
        in_tournament(tournament_commands.predict, room_commands.predict)
    ),
    requests.CreateTournament: HallRequest(create_tournament, _with_password_hashed),
    requests.GetTournaments: _from_lobby(Lobby.list_tournaments),
    requests.Follow: HallRequest(hall_commands.enter, _with_room_loaded),
    requests.EnterTournament: HallRequest(in_tournament(tournament_commands.enter)),
    requests.Withdraw: HallRequest(in_tournament(tournament_commands.withdraw)),
    requests.Adopt: HallRequest(in_tournament(tournament_commands.adopt)),
    requests.ShowLive: HallRequest(in_tournament(tournament_commands.show_live)),
    requests.AddEntrants: HallRequest(in_tournament(tournament_commands.add)),
    requests.FillTournament: HallRequest(in_tournament(tournament_commands.fill)),
    requests.StartTournament: HallRequest(in_tournament(tournament_commands.start)),
    requests.Skip: HallRequest(in_tournament(tournament_commands.skip)),
    requests.CancelTournament: HallRequest(in_tournament(tournament_commands.cancel)),
    requests.GetHistory: _from_store(StoreReader.history),
    requests.GetLeaderboard: _from_store(StoreReader.leaderboard),
    requests.GetRatingChanges: _from_store(StoreReader.rating_changes),
    requests.GetProfile: _from_store(StoreReader.profile),
    requests.Transfer: _on_records(PlayerRecords.transfer),
    requests.Redeem: _on_records(PlayerRecords.redeem),
    requests.DeleteProfile: _on_records(PlayerRecords.delete_profile),
    requests.Report: _on_records(PlayerRecords.report),
    requests.Download: _from_store(StoreReader.download),
}

URGENT_COMMANDS = {
    kind: handler.command
    for kind, handler in HANDLERS.items()
    if isinstance(handler, HallRequest) and handler.urgent
}
