"""Quick play: it seats a player with others who are waiting for the same game."""

from contextlib import suppress

from playhall import catalog
from playhall.errors import ErrorCode, Invalid, Refused
from playhall.game import AnyGame
from playhall.protocol import requests
from playhall_server.effects.outbox import Client
from playhall_server.hall.hall import Hall
from playhall_server.room.options import with_seat_option
from playhall_server.room.room import Room


def quick_play(hall: Hall, client: Client, request: requests.QuickPlay, now: float) -> Room:
    """Seat a client where others wait, or else in the room where it waits itself, or a new one."""
    game = catalog.find_game(request.game, hall.games)
    if game.default_seats < 2:
        raise Refused(ErrorCode.NO_QUICK_PLAY, f"{game.title} has nobody to play against.")
    waiting = [
        room
        for room in hall.rooms.values()
        if room.state.quick and room.game is game and room.phase == "waiting"
    ]
    own = next((room for room in waiting if client.player in room.seating.players()), None)
    others = (room for room in waiting if room is not own and room.seating.open_seats())
    best = max(others, key=_preference, default=None)
    if not own:
        _redirect_to_waiting_room(hall, client, game, any_room=not best)
    # Two players can each be waiting alone, if one came while the other was disconnected.
    if own and best and list(own.members) == [client] and own.seating.count_people() == 1:
        with hall.transaction(own, now):
            own.leave(client, now)
        own = None
    if best and not own:  # The choice comes first, because taking the last seat starts the match.
        _choose(hall, best, best.free_seat(), request.choice, now)
    if room := own or best:
        return hall.admission.enter(client, requests.Join(room=room.code), now)
    create = requests.Create(game=game.key, options=dict(game.presets.get("quick", {})))
    room = hall.admission.create(client, create, now, quick=True)
    _choose(hall, room, 0, request.choice, now)
    return room


def _choose(hall: Hall, room: Room, seat: int, choice: str | None, now: float) -> None:
    """Set a seat's own option, unless the choice is not valid or another player has it."""
    if choice and seat < len(room.game.seat_options):
        with suppress(Invalid, Refused):
            options = with_seat_option(room, seat, choice)
            with hall.transaction(room, now):
                room.configure(options=options)


def _preference(room: Room) -> tuple[bool, int]:
    """Rank first the rooms in which nobody is disconnected, and among those the fullest."""
    people = [seat for seat in room.seating if seat.player]
    return all(seat.connection for seat in people), len(people)


def _redirect_to_waiting_room(hall: Hall, client: Client, game: AnyGame, *, any_room: bool) -> None:
    """Raise `Redirect` if this player waits on another node, or with `any_room` if anyone does."""
    for room in hall.registry.remote.values():
        listing = room.listing
        if listing.quick and (listing.game, listing.phase) == (game.key, "waiting"):
            joinable = listing.open_seats and room.occupied and hall.cluster.ready(room.node)
            if client.player in listing.players or (any_room and joinable):
                raise hall.cluster.redirect(room)
