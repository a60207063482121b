"""Quick play: it seats a player with others of like strength who wait for the same game."""

import math
from contextlib import suppress

from playhall import catalog
from playhall.errors import ErrorCode, Invalid, Refused
from playhall.game import AnyGame
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.messages import Listing
from playhall_server.effects.cluster_state import RoomOverview
from playhall_server.effects.outbox import Client
from playhall_server.hall.hall import Hall
from playhall_server.room.options import with_seat_option
from playhall_server.room.room import Room

FIRST_GAP, GAP_PER_SECOND = 250, 40
ANYONE_SECONDS = 10.0
"""After this long anyone will do. It is shorter than the wait before bots are offered."""


def quick_play(hall: Hall, client: Client, request: requests.QuickPlay, now: float) -> Room:
    """Seat a client where others wait, or else in the room where it waits itself, or a new one."""
    game = catalog.find_game(request.game, hall.games)
    if game.default_seats < 2:
        raise Refused(
            ErrorCode.NO_QUICK_PLAY, gettext("{game} has nobody to play against.", game=game.title)
        )
    own = next((r for r in _waiting(hall, game) if client.player in r.listing.players), None)
    best = _best_room(hall, client, game, own, now, patient=request.patient)
    # Two players can each be waiting alone, if one came while the other was disconnected.
    room = hall.rooms.get(own.listing.code) if own else None
    if room and best and list(room.members) == [client] and room.seating.count_people() == 1:
        with hall.transaction(room, now):
            room.leave(client, now)
        own = None
    if chosen := own or best:
        if not (room := hall.rooms.get(chosen.listing.code)):
            raise hall.cluster.redirect(chosen)
        if not own:  # The choice comes first, because taking the last seat starts the match.
            _choose(hall, room, room.free_seat(), request.choice, now)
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


def requeue(hall: Hall, client: Client, room: Room, now: float) -> None:
    """Take a waiting client out of its room if one that is at least as full suits it by now."""
    waits = room.state.quick and room.phase == "waiting" and room.seating.open_seats()
    if not (waits and room.seating.held_by(client)):
        raise Refused(
            ErrorCode.QUICK_PLAY, gettext("You are not waiting for quick play in that room.")
        )
    hall.writes.require_working()
    best = _best_room(hall, client, room.game, hall.registry.overview(room.code), now, patient=True)
    if best and not best.listing.away and len(best.listing.players) >= len(room.players):
        with hall.transaction(room, now):
            room.leave(client, now, ErrorCode.MOVED, gettext("Other players are waiting for you."))


def widest_gap(waited: float) -> float:
    """Return how far apart two players' ratings may be, once either has waited this long."""
    return math.inf if waited >= ANYONE_SECONDS else FIRST_GAP + GAP_PER_SECOND * max(waited, 0)


def _waiting(hall: Hall, game: AnyGame) -> list[RoomOverview]:
    """Return the quick rooms that wait for players of this game, on any node."""
    codes = [code for code, room in hall.rooms.items() if room.state.quick and not room.runner]
    rooms = [*filter(None, map(hall.registry.overview, codes)), *hall.registry.remote.values()]
    wanted = (True, game.key, "waiting")
    return [r for r in rooms if (r.listing.quick, r.listing.game, r.listing.phase) == wanted]


def _best_room(
    hall: Hall,
    client: Client,
    game: AnyGame,
    own: RoomOverview | None,
    now: float,
    *,
    patient: bool,
) -> RoomOverview | None:
    """Choose a room in which nobody is disconnected, then the fullest, then the most alike."""
    rating, time = client.rating.get(game.key), hall.clock.at(now)
    began = own.listing.seeking[1] if own and own.listing.seeking else time

    def gap(listing: Listing) -> int:
        return abs(listing.seeking[0] - rating) if listing.seeking and rating is not None else 0

    def suits(room: RoomOverview) -> bool:
        listing = room.listing
        reachable = listing.code in hall.rooms or (room.occupied and hall.cluster.ready(room.node))
        waited = time - min(began, listing.seeking[1] if listing.seeking else time)
        alike = not patient or gap(listing) <= widest_gap(waited)
        return (
            reachable
            and alike
            and bool(listing.open_seats)
            and client.player not in listing.players
        )

    return max(
        filter(suits, _waiting(hall, game)),
        key=lambda room: (not room.listing.away, len(room.listing.players), -gap(room.listing)),
        default=None,
    )
