"""What each request does to the hall. A command returns its answer, or raises `Refused`.

`runtime/handlers.py` says which request goes to which command.
"""

from collections.abc import Mapping

from playhall import catalog
from playhall.errors import ErrorCode, Invalid, Refused, quote
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.address import room_code
from playhall.protocol.messages import Done, Message
from playhall.text import fold
from playhall_server.effects.outbox import Client
from playhall_server.hall import matchmaking
from playhall_server.hall.hall import Command, Hall
from playhall_server.hall.room_limits import check_running_games
from playhall_server.passwords import PasswordHash
from playhall_server.room import commands as room_commands
from playhall_server.room.commands import R, RoomCommand
from playhall_server.room.model import Showing
from playhall_server.tournament.room import TournamentRoom


def hello_again(hall: Hall, client: Client, request: requests.Hello, now: float) -> Message:
    raise Refused(ErrorCode.MALFORMED, "You have already said hello.")


def ping(hall: Hall, client: Client, request: requests.Ping, now: float) -> Message:
    return Done(id=request.id)


def chat(hall: Hall, client: Client, request: requests.Chat, now: float) -> Message:
    room = None if request.room is None else hall.registry.room_of(client, request.room)
    hall.writes.require_working()
    hall.access.check_mute(client.player)
    hall.limits.chat.check(client, now)
    with hall.transaction(room, now):
        (room.chat if room else hall.lobby.chat).say(client, request.text)
    hall.limits.chat.count(client, now)
    return Done(id=request.id, room=room.code if room else None)


def create(
    hall: Hall,
    client: Client,
    request: requests.Create,
    now: float,
    password: PasswordHash | None = None,
) -> Message:
    if request.position and not hall.offline:  # The rules trust a state, and so must its sender.
        raise Refused(
            ErrorCode.BAD_POSITION, gettext("A position can be tried again only offline.")
        )
    return Done(id=request.id, room=hall.admission.create(client, request, now, password).code)


def watch_together(
    hall: Hall,
    client: Client,
    request: requests.WatchTogether,
    now: float,
    shown: Showing,
    password: PasswordHash | None = None,
) -> Message:
    room = hall.admission.create_showing(client, shown, now, password)
    return Done(id=request.id, room=room.code)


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


def requeue(hall: Hall, client: Client, request: requests.Requeue, now: float) -> Message:
    matchmaking.requeue(hall, client, hall.registry.room_of(client, request.room), now)
    return Done(id=request.id)


def challenge(hall: Hall, client: Client, request: requests.Challenge, now: float) -> Message:
    if not (other := hall.players.find(request.player)):
        raise Refused(
            ErrorCode.NO_PLAYER, gettext("{name} is not online.", name=quote(request.player))
        )
    if other.player == client.player:
        raise Invalid(ErrorCode.ILLEGAL, gettext("You cannot challenge yourself."))
    if not hall.challenges.can_reach(other.player):
        raise Refused(
            ErrorCode.UPDATE_NEEDED,
            gettext(
                "{name} must update Playhall to see challenges. Invite them to a room instead.",
                name=other.name,
            ),
        )
    hall.access.check_mute(client.player)
    hall.limits.offers.check(client, now)
    if any(each.player == client.player for each in hall.challenges.to(other.player)):
        raise Refused(
            ErrorCode.TOO_MANY_OFFERS,
            gettext("You have already challenged {name}.", name=other.name),
        )
    terms = request.model_dump(include={"game", "options", "clock", "rated"})
    create = requests.Create(seats=["me", "open"], **terms)
    room = hall.admission.create(client, create, now, invited=other.player)
    hall.limits.offers.count(client, now)
    return Done(id=request.id, room=room.code)


def decline(hall: Hall, client: Client, request: requests.Decline, now: float) -> Message:
    hall.writes.require_working()
    code = room_code(request.room)
    if not (found := hall.registry.overview(code)) or found.listing.invited != client.player:
        raise Refused(
            ErrorCode.NO_ROOM, gettext("That challenge has been withdrawn, or has lapsed.")
        )
    if code in hall.registry.remote:
        raise hall.cluster.redirect(found)
    if room := hall.rooms.get(code):
        with hall.transaction(room, now):
            room.end_challenge(gettext("{name} declined your challenge.", name=client.name))
    else:
        hall.lifecycle.close(code, "", now)
    return Done(id=request.id)


def rematch(hall: Hall, client: Client, request: requests.Rematch, now: float) -> Message:
    """An offer is limited as a challenge is. An answer to one is not, nor a rematch with bots."""
    room = hall.registry.room_of(client, request.room)
    if offers := request.agree and not room.rematch and len(room.players) > 1:
        hall.limits.offers.check(client, now)
    answer = in_room(room_commands.rematch)(hall, client, request, now)
    if offers:
        hall.limits.offers.count(client, now)
    return answer


def sit(
    hall: Hall,
    client: Client,
    request: requests.Sit,
    now: float,
    owners: Mapping[str, str] | None = None,
) -> Message:
    """A seat's label gets a number if it looks like another player's name, as a name does."""
    seating = hall.registry.room_of(client, request.room).seating
    if request.name and all(fold(seat.name) != fold(request.name.strip()) for seat in seating):
        label = hall.players.free_name(request.name, client.player, owners or {})
        request = request.model_copy(update={"name": label})
    return in_room(room_commands.sit)(hall, client, request, now)


def configure(hall: Hall, client: Client, request: requests.Configure, now: float) -> Message:
    if request.game:
        ip = hall.registry.room_of(client, request.room).members.origin
        game = catalog.find_game(request.game, hall.games)
        check_running_games(hall.registry, hall.settings, ip, game)
    return in_room(room_commands.configure)(hall, client, request, now)


def in_room(command: RoomCommand[R]) -> Command[R]:
    """Return a command that runs a room's command in a transaction on the request's room."""

    def run(hall: Hall, client: Client, request: R, now: float) -> Message:
        room = hall.registry.room_of(client, request.room)
        if isinstance(room, TournamentRoom) and not isinstance(request, requests.Leave):
            raise Refused(
                ErrorCode.IS_TOURNAMENT,
                gettext("{code} is a tournament, not a room.", code=room.code),
            )
        with hall.lifecycle.transaction(room, now):
            step = command(room, client, request, now)
        return Done(id=request.id, room=room.code, step=step)

    return run
