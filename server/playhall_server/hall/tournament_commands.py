"""Passes each request about a tournament to the tournament that it is for."""

from collections.abc import Callable

from playhall.protocol import requests
from playhall.protocol.messages import Done, Message
from playhall_server.effects.outbox import Client
from playhall_server.hall.admission import wrong_kind
from playhall_server.hall.commands import in_room
from playhall_server.hall.hall import Command, Hall
from playhall_server.passwords import PasswordHash
from playhall_server.room.commands import R, RoomCommand
from playhall_server.tournament import commands
from playhall_server.tournament.room import TournamentRoom

TournamentCommand = Callable[[TournamentRoom, Client, R, float], None]


def create_tournament(
    hall: Hall,
    client: Client,
    request: requests.CreateTournament,
    now: float,
    password: PasswordHash | None = None,
) -> Message:
    room = hall.organising.create(client, request, now, password)
    return Done(id=request.id, room=room.code)


def in_tournament(
    command: TournamentCommand[R], otherwise: RoomCommand[R] | None = None
) -> Command[R]:
    """Return a command that runs in a transaction on the request's tournament.

    A request that an ordinary room understands too has that room's command as `otherwise`.
    """

    def run(hall: Hall, client: Client, request: R, now: float) -> Message:
        room = hall.registry.room_of(client, request.room)
        if not isinstance(room, TournamentRoom):
            if otherwise:
                return in_room(otherwise)(hall, client, request, now)
            raise wrong_kind(room)
        hall.writes.require_working()
        if isinstance(request, requests.OrganiserRequest):
            commands.require_organiser(room, client)
        with hall.transaction(room, now):
            command(room, client, request, now)
            room.advance(now)
        return Done(id=request.id, room=room.code)

    return run
