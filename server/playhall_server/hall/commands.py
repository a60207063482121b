"""What each request does to the hall. A command returns its answer, or raises `Refused`.

`runtime/handlers.py` says which request goes to which command.
"""

from playhall import catalog
from playhall.errors import ErrorCode, Refused
from playhall.protocol import requests
from playhall.protocol.messages import Done, Message
from playhall_server.effects.outbox import Client
from playhall_server.hall import matchmaking
from playhall_server.hall.hall import Command, Hall
from playhall_server.hall.room_limits import check_running_games
from playhall_server.passwords import PasswordHash
from playhall_server.room import commands as room_commands
from playhall_server.room.commands import R, RoomCommand
from playhall_server.tournament.room import TournamentRoom


def hello_again(hall: Hall, client: Client, request: requests.Hello, now: float) -> Message:
    raise Refused(ErrorCode.MALFORMED, "You have already said hello.")


def ping(hall: Hall, client: Client, request: requests.Ping, now: float) -> Message:
    return Done(id=request.id)


def chat(hall: Hall, client: Client, request: requests.Chat, now: float) -> Message:
    room = None if request.room is None else hall.registry.room_of(client, request.room)
    hall.writes.require_working()
    hall.limits.check_chat(client, now)
    with hall.transaction(room, now):
        (room.chat if room else hall.lobby.chat).say(client, request.text)
    hall.limits.count_chat(client, now)
    return Done(id=request.id, room=room.code if room else None)


def create(
    hall: Hall,
    client: Client,
    request: requests.Create,
    now: float,
    password: PasswordHash | None = None,
) -> Message:
    return Done(id=request.id, room=hall.admission.create(client, request, now, password).code)


def enter(
    hall: Hall,
    client: Client,
    request: requests.Join | requests.Watch | requests.Follow,
    now: float,
    password: PasswordHash | None = None,
) -> Message:
    return Done(id=request.id, room=hall.admission.enter(client, request, now, password).code)


def quick_play(hall: Hall, client: Client, request: requests.QuickPlay, now: float) -> Message:
    return Done(id=request.id, room=matchmaking.quick_play(hall, client, request, now).code)


def configure(hall: Hall, client: Client, request: requests.Configure, now: float) -> Message:
    if request.game:
        ip = hall.registry.room_of(client, request.room).members.first_ip
        game = catalog.find_game(request.game, hall.games)
        check_running_games(hall.registry, hall.settings, ip, game)
    return in_room(room_commands.configure)(hall, client, request, now)


def in_room(command: RoomCommand[R]) -> Command[R]:
    """Return a command that runs a room's command in a transaction on the request's room."""

    def run(hall: Hall, client: Client, request: R, now: float) -> Message:
        room = hall.registry.room_of(client, request.room)
        if isinstance(room, TournamentRoom) and not isinstance(request, requests.Leave):
            raise Refused(ErrorCode.IS_TOURNAMENT, f"{room.code} is a tournament, not a room.")
        with hall.lifecycle.transaction(room, now):
            step = command(room, client, request, now)
        return Done(id=request.id, room=room.code, step=step)

    return run
