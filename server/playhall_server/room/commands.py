"""What each request does to a room, and who may make it.

A command returns the number of the step that it played, if any. One that raises `Refused` has
changed nothing. `runtime/handlers.py` says which request goes to which command.
"""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from playhall.catalog import find_game
from playhall.errors import ErrorCode, Invalid, Refused, unknown
from playhall.game import AnyGame
from playhall.i18n import gettext, pgettext
from playhall.protocol import requests
from playhall_server.bots.references import is_reference
from playhall_server.bots.registry import DEFAULT_LEVEL
from playhall_server.effects.outbox import Client
from playhall_server.room import showing
from playhall_server.room.describe import pauses_left
from playhall_server.room.options import (
    own_seat_options,
    require_playable,
    require_playable_by,
    with_seat_option,
)
from playhall_server.room.permissions import check_permission
from playhall_server.room.rated_matches import ratings_allowed
from playhall_server.room.room import Room

R = TypeVar("R", bound=requests.RoomRequest)
RoomCommand = Callable[[Room, Client, R, float], int | None]


def act(room: Room, client: Client, request: requests.Act, now: float) -> int:
    if request.seat is None and len(room.seating):
        raise Refused(ErrorCode.NOT_OWNER, "This game has seats, so `seat` must say which acts.")
    if request.seat is None and client.player != room.owner:
        raise Refused(
            ErrorCode.NOT_OWNER, gettext("Only the owner of a game with no seats can do that.")
        )
    return room.play(client, request, now)


def resign(room: Room, client: Client, request: requests.Resign, now: float) -> int:
    room.server.writes.require_working()
    return room.play(client, request, now)


def leave(room: Room, client: Client, request: requests.Leave, now: float) -> None:
    room.leave(client, now)


def rematch(room: Room, client: Client, request: requests.Rematch, now: float) -> None:
    """Note a player's answer, and start the next match once every player has agreed."""
    room.server.writes.require_working()
    if room.parent:
        raise Refused(ErrorCode.IS_TOURNAMENT, gettext("This room's tournament decides that."))
    if not room.seating.held_by(client):
        raise Refused(ErrorCode.NOT_YOUR_SEAT, gettext("Only a seated player can do that."))
    if room.phase != "finished":
        raise Refused(ErrorCode.IN_PROGRESS, gettext("There is no finished match to play again."))
    others = [player for player in room.rematch if player != client.player]
    if not request.agree:
        if others == room.rematch != []:
            room.chat.notice_once(gettext("{name} declined the rematch.", name=client.name))
        room.set_rematch([] if others == room.rematch else others)
        return
    room.server.storage_budget.require(client.ip, now)
    # A client of release 1.0 cannot answer. It leaves rematches to the room's owner.
    old = [each for each in room.seating.connections() if "people" not in each.features]
    agreed = [*others, client.player]
    silent = {each.player for each in old} if room.owner in agreed else set()
    if set(room.seating.players()) <= {*agreed, *silent}:
        room.set_rematch([])
        room.request_start()
        if room.seating.open_seats():
            room.reset()
        room.start_if_ready(now)
    elif agreed != room.rematch:
        room.set_rematch(agreed)
        offer = room.chat.transient_notice(gettext("{name} offers a rematch.", name=client.name))
        room.server.outbox.broadcast(old, offer)


def share_seed(
    room: Room, client: Client, request: requests.Commit | requests.Reveal, now: float
) -> None:
    room.server.writes.require_working()
    if not (room.state.start and room.state.start.exchange):
        raise Refused(ErrorCode.STALE, "No draw is under way.")
    room.state.start.exchange.receive(client, request)
    room.start_if_ready(now)


def predict(room: Room, client: Client, request: requests.Predict, now: float) -> None:
    room.server.writes.require_working()
    if not room.takes_predictions:
        if room.parent:
            why = gettext("Predict this match in its tournament, before its round.")
        else:
            why = gettext("Predictions are for matches with no people and no seed.")
        raise Refused(ErrorCode.BAD_PREDICTION, why)
    if not (sides := room.next_sides):
        raise Refused(ErrorCode.TOO_LATE, gettext("Predictions closed when the match began."))
    room.predict(client, request.winner, sides)


def _changes_setup(command: RoomCommand[R]) -> RoomCommand[R]:
    """Check the client's permission first, and afterwards start the match if it is now ready."""

    @wraps(command)
    def checked(room: Room, client: Client, request: R, now: float) -> None:
        room.server.writes.require_working()
        check_permission(room, client, request)
        command(room, client, request, now)
        room.changes.mark()  # The client gets the room's description even if nothing changed.
        room.start_if_ready(now, vary=isinstance(request, requests.Start) and request.vary)

    return checked


@_changes_setup
def sit(room: Room, client: Client, request: requests.Sit, now: float) -> None:
    require_playable_by(room, client)
    if request.name is None and room.phase == "playing" and room.seating.held_by(client):
        room.take_back_seats(client, now)
        return
    _require_between_matches(room)
    seat = room.free_seat() if request.seat is None else request.seat
    if not room.seating[seat].is_open and room.seating[seat].connection is not client:
        raise Refused(ErrorCode.SEAT_TAKEN, gettext("That seat is taken."))
    room.seating.seat_person(seat, client, request.name)


@_changes_setup
def stand(room: Room, client: Client, request: requests.Stand, now: float) -> None:
    _require_between_matches(room)
    room.seating.require_held(client, request.seat)
    room.seating.clear(request.seat)


@_changes_setup
def assign(room: Room, client: Client, request: requests.Assign, now: float) -> None:
    _require_between_matches(room)
    if (taken := room.seating[request.seat]).connection not in (None, client):
        raise Refused(ErrorCode.SEAT_TAKEN, gettext("{name} is sitting there.", name=taken.name))
    assign_seat(room, client, request.seat, request.to)


@_changes_setup
def fill(room: Room, client: Client, request: requests.Fill, now: float) -> None:
    level = _bot_level(room, request.level)
    for seat in room.seating.open_seats():
        room.seating.seat_bot(seat, level)


@_changes_setup
def kick(room: Room, owner: Client, request: requests.Kick, now: float) -> None:
    player = request.player
    if player == owner.player:
        raise Refused(
            ErrorCode.ILLEGAL, gettext("You cannot remove yourself. Leave the room instead.")
        )
    clients = [client for client in room.members if client.player == player]
    if not clients and player not in room.seating.players():
        raise Refused(ErrorCode.NO_PLAYER, gettext("That player is not in the room."))
    room.members.access.remove(player)
    for client in clients:
        room.leave(client, now, ErrorCode.REMOVED, gettext("The owner removed you from the room."))
    room.stop_waiting_for(player)


def configure(room: Room, client: Client, request: requests.Configure, now: float) -> None:
    """The owner may change anything, and any other player the option of their own seat."""
    only_options = (request.game, request.seats, request.clock, request.rated) == (None,) * 4
    own = own_seat_options(room, client)
    only_own = only_options and request.options and request.options.keys() <= own.keys()
    arranges = client.player == room.owner and not room.state.quick
    if only_own and not (arranges or room.parent or room.phase == "playing"):
        room.server.writes.require_working()
        for name, value in request.options.items():
            room.configure(options=with_seat_option(room, own[name], value))
    else:
        _configure_as_owner(room, client, request, now)


@_changes_setup
def _configure_as_owner(
    room: Room, client: Client, request: requests.Configure, now: float
) -> None:
    _require_nothing_at_stake(room)
    game = room.game if request.game is None else find_game(request.game, room.server.games)
    same_game = game is room.game
    options = (room.settings.options if same_game else {}) | request.options
    require_playable(room, game, options)
    seats = request.seats
    if seats is None:
        seats = len(room.seating) if same_game else _seats_for_everyone(room, game)
    game.check_seat_count(seats)

    room.reset()
    room.configure(game=game, options=options)
    if request.clock is not None:
        room.configure(clock=request.clock)
    if request.rated is not None:
        allowed = ratings_allowed(room.server.settings, room.settings.seed)
        room.configure(rated=request.rated and allowed)
    if seats != len(room.seating):
        room.configure(position=None)
    room.seating.resize(seats)
    if not same_game:
        room.cancel_start()
        room.configure(speed=1)
        _replace_missing_bots(room, client)


@_changes_setup
def start(room: Room, client: Client, request: requests.Start, now: float) -> None:
    _require_nothing_at_stake(room)
    room.server.storage_budget.require(client.ip, now)
    options = room.settings.options | request.options
    require_playable(room, room.game, options)
    room.configure(options=options)
    room.request_start()
    if room.seating.open_seats():
        room.reset()


@_changes_setup
def cancel_start(room: Room, client: Client, request: requests.CancelStart, now: float) -> None:
    room.cancel_start()


@_changes_setup
def pace(room: Room, client: Client, request: requests.Pace, now: float) -> None:
    if room.settings.showing:
        showing.move(room, now, paused=request.paused, speed=request.speed)
        return
    if request.paused is not None:
        spends = request.paused and pauses_left(room)
        if not (spends and room.require_match().paused):
            room.pause(request.paused, now, client.player if spends else None)
    if request.speed is not None:
        room.configure(speed=request.speed)


@_changes_setup
def seek(room: Room, client: Client, request: requests.Seek, now: float) -> None:
    if not room.settings.showing:
        raise Refused(ErrorCode.ILLEGAL, gettext("Only a room that plays a replay can seek."))
    showing.move(room, now, paused=request.paused, to=(request.step, request.seconds))


def assign_seat(room: Room, client: Client, seat: int, to: str) -> None:
    """Give a seat to the client with `me`, to nobody with `open`, or to a bot with its level."""
    to = to.strip()
    if to.lower() == "me":
        require_playable_by(room, client)
        room.seating.seat_person(seat, client)
    elif to.lower() == "open":
        room.seating.clear(seat)
    else:
        room.seating.seat_bot(seat, _bot_level(room, to))


def _seats_for_everyone(room: Room, game: AnyGame) -> int:
    return min(max(game.default_seats, room.seating.count_people()), game.seat_counts[-1])


def _replace_missing_bots(room: Room, client: Client) -> None:
    """Replace the bots whose level the room's new game does not have."""
    levels = room.server.bot_registry.levels(room.game)
    for index, seat in enumerate(room.seating):
        if seat.level and seat.level not in levels:
            assign_seat(room, client, index, DEFAULT_LEVEL if DEFAULT_LEVEL in levels else "open")


def _bot_level(room: Room, level: str) -> str:
    """Return the level as it is stored, or raise `Invalid` if the game has no such bot."""
    bot_registry = room.server.bot_registry
    if is_reference(level):
        return bot_registry.level_of(room.game, level)
    levels = bot_registry.levels(room.game)
    if level.lower() not in levels:
        raise Invalid(
            ErrorCode.BAD_SEATS,
            unknown(pgettext("unknown", "kind of seat"), level, ["me", "open", *levels]),
        )
    return level.lower()


def _require_between_matches(room: Room) -> None:
    if room.phase == "playing":
        raise Refused(ErrorCode.IN_PROGRESS, gettext("Seats can only change between matches."))


def _require_nothing_at_stake(room: Room) -> None:
    if room.at_stake:
        raise Refused(ErrorCode.IN_PROGRESS, gettext("That must wait until this match is over."))
