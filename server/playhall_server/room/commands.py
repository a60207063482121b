"""What each request does to a room, and who may make it."""

from playhall.catalog import find_game
from playhall.errors import ErrorCode, Invalid, Refused, unknown
from playhall.game import AnyGame
from playhall.protocol import requests
from playhall.protocol.limits import BOTS_OFFERED_SECONDS
from playhall_server.bots.loader import is_file_bot
from playhall_server.bots.registry import DEFAULT_LEVEL
from playhall_server.effects.outbox import Client
from playhall_server.match.runner import MatchRunner
from playhall_server.room import visitors
from playhall_server.room.room import Room


def handle(room: Room, client: Client, request: requests.RoomRequest, now: float) -> int | None:
    """Returns the step that the request made, if any. After `Refused`, nothing has changed."""
    if isinstance(request, requests.Act):
        if request.seat is None and (len(room.seating) or client.player != room.owner):
            raise Refused(
                ErrorCode.NOT_OWNER, "Only the owner of a game with no seats can do that."
            )
        step = _play(room).act(client, request, now)
        room.settle(now)
        return step
    if isinstance(request, requests.Leave):
        visitors.leave(room, client, now)
        return None
    room.server.writes.require_working()
    if isinstance(request, requests.Resign):
        step = _play(room).resign(client, request, now)
        room.settle(now)
        return step
    if isinstance(request, requests.Commit | requests.Reveal):
        if room.draw is None:
            raise Refused(ErrorCode.STALE, "No draw is under way.")
        room.draw.hear(client, request)
        room.start_if_ready(now)
        return None
    _check_right(room, client, request)
    _rearrange(room, client, request, now)
    room.announce()
    room.start_if_ready(now, vary=isinstance(request, requests.Start) and request.vary)
    return None


def assign(room: Room, client: Client | None, seat: int, to: str) -> None:
    """Make a seat `me`, `open` or a bot's."""
    to = to.strip()
    if to.lower() == "me" and client:
        room.seating.seat_person(seat, client)
    elif to.lower() == "open":
        room.seating.clear(seat)
    else:
        room.seating.seat_bot(seat, _level(room, to))


def may_be_rated(room: Room) -> bool:
    """Whoever chose a seed knows the dice."""
    return room.server.settings.ratings and room.seed is None


def _check_right(room: Room, client: Client, request: requests.RoomRequest) -> None:
    """An owner's powers stop where they would decide a rated match, or a stranger's quick one."""
    seated = bool(room.seating.held_by(client))
    contested = room.at_stake and room.play and room.play.info.rated
    match request:
        case requests.Pace(paused=False, speed=None) if seated and (contested or room.quick):
            return
        case requests.Fill() if seated and room.bots_offered:
            return
        case requests.OwnerRequest() if client.player != room.owner:
            raise Refused(ErrorCode.NOT_OWNER, "Only the room's owner can do that.")
        case requests.Kick(player=player) if contested and player in room.seating.players():
            raise Refused(ErrorCode.IN_PROGRESS, "A player cannot be removed from a rated match.")
        case requests.OwnerRequest() | requests.Sit() | requests.Stand() if (
            room.quick and room.phase == "waiting"
        ):
            if seated or isinstance(request, requests.OwnerRequest):
                raise Refused(
                    ErrorCode.QUICK_PLAY,
                    "Quick play sets the seats and the options. It offers bots after "
                    f"{BOTS_OFFERED_SECONDS:.0f} s.",
                )


def _rearrange(room: Room, client: Client, request: requests.RoomRequest, now: float) -> None:
    match request:
        case requests.Sit(name=None) if room.phase == "playing" and room.seating.held_by(client):
            for seat in room.seating.held_by(client):
                _play(room).take_back(seat, now)
            _play(room).show(room.members, now)
        case requests.Sit():
            _sit(room, client, request)
        case requests.Stand():
            _between_matches(room)
            room.seating.require_held(client, request.seat)
            room.seating.clear(request.seat)
        case requests.Assign():
            _between_matches(room)
            if (taken := room.seating[request.seat]).connection not in (None, client):
                raise Refused(ErrorCode.SEAT_TAKEN, f"{taken.name} is sitting there.")
            assign(room, client, request.seat, request.to)
        case requests.Fill():
            level = _level(room, request.level)
            for seat in room.seating.open_seats():
                room.seating.seat_bot(seat, level)
        case requests.Kick():
            _kick(room, client, request.player, now)
        case requests.Configure():
            _configure(room, request)
        case requests.Start():
            _nothing_at_stake(room)
            chosen = room.chosen | request.options
            room.options(chosen)
            room.chosen, room.starting = chosen, True
            if room.seating.open_seats():
                room.clear_table()
        case requests.CancelStart():
            room.starting = False
        case requests.Pace():
            _pace(room, request, now)


def _sit(room: Room, client: Client, request: requests.Sit) -> None:
    _between_matches(room)
    seat = room.free_seat() if request.seat is None else request.seat
    if not room.seating[seat].is_open and room.seating[seat].connection is not client:
        raise Refused(ErrorCode.SEAT_TAKEN, "That seat is taken.")
    room.seating.seat_person(seat, client, request.name)


def _kick(room: Room, owner: Client, player: str, now: float) -> None:
    if player == owner.player:
        raise Refused(ErrorCode.ILLEGAL, "You cannot remove yourself. Leave the room instead.")
    clients = [client for client in room.members if client.player == player]
    if not clients and player not in room.seating.players():
        raise Refused(ErrorCode.NO_PLAYER, "That player is not in the room.")
    room.door.shut_out(player)
    for client in clients:
        visitors.leave(room, client, now, ErrorCode.REMOVED, "The owner removed you from the room.")
    room.stop_waiting_for(player)


def _configure(room: Room, request: requests.Configure) -> None:
    _nothing_at_stake(room)
    game = room.game if request.game is None else find_game(request.game, room.server.games)
    same_game = game is room.game
    chosen = (room.chosen if same_game else {}) | request.options
    game.parse_options(chosen)
    seats = request.seats
    if seats is None:
        seats = len(room.seating) if same_game else _seats_for_party(room, game)
    game.check_seat_count(seats)

    room.clear_table()
    room.game, room.chosen = game, chosen
    if request.clock is not None:
        room.chosen_clock = request.clock
    if request.rated is not None:
        room.rated = request.rated and may_be_rated(room)
    room.seating.resize(seats)
    if not same_game:
        room.starting, room.speed = False, 1
        _replace_missing_bots(room)


def _seats_for_party(room: Room, game: AnyGame) -> int:
    return min(max(game.default_seats, room.seating.count_people()), game.seat_counts[-1])


def _replace_missing_bots(room: Room) -> None:
    levels = room.server.bot_registry.levels(room.game)
    for index, seat in enumerate(room.seating):
        if seat.level and seat.level not in levels:
            assign(room, None, index, DEFAULT_LEVEL if DEFAULT_LEVEL in levels else "open")


def _pace(room: Room, request: requests.Pace, now: float) -> None:
    if request.paused is not None:
        _play(room).pause(request.paused, now)
    if request.speed is not None:
        room.speed = request.speed
        if room.play:
            room.play.speed = request.speed


def _level(room: Room, level: str) -> str:
    bot_registry = room.server.bot_registry
    if is_file_bot(level):
        bot_registry.find(room.game, level)
        return level
    levels = bot_registry.levels(room.game)
    if level.lower() not in levels:
        raise Invalid(ErrorCode.BAD_SEATS, unknown("kind of seat", level, ["me", "open", *levels]))
    return level.lower()


def _play(room: Room) -> MatchRunner:
    if room.play is None:
        raise Refused(ErrorCode.NO_MATCH, "No match is being played yet.")
    return room.play


def _between_matches(room: Room) -> None:
    if room.phase == "playing":
        raise Refused(ErrorCode.IN_PROGRESS, "Seats can only change between matches.")


def _nothing_at_stake(room: Room) -> None:
    if room.at_stake:
        raise Refused(ErrorCode.IN_PROGRESS, "That must wait until this match is over.")
