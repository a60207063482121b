"""Makes rooms for people, and shows them into rooms."""

import logging

from playhall import catalog
from playhall.errors import Refused
from playhall.game import AnyGame
from playhall.protocol import requests
from playhall.protocol.address import room_code
from playhall_server.core.directory import Directory
from playhall_server.core.guard import Guard
from playhall_server.outboxes.post import Peer
from playhall_server.passwords import Hashed
from playhall_server.rooms import controls, visitors
from playhall_server.rooms.quick_wait import QuickWait
from playhall_server.rooms.room import Room
from playhall_server.rooms.services import Services
from playhall_server.thinking.roster import DEFAULT_LEVEL

log = logging.getLogger(__name__)


class Reception:
    """A `password` here is the request's, which the caller has hashed off the loop."""

    def __init__(self, services: Services, directory: Directory, guard: Guard) -> None:
        self._services, self._directory, self._guard = services, directory, guard

    def check(self, peer: Peer, request: requests.Create) -> tuple[AnyGame, list[str]]:
        """The game and its seats. Raises `Refused` for most of what `create` would."""
        self._require_creator(peer)
        game = catalog.find_game(request.game, self._services.games)
        seats = request.seats or ["open" if n else "me" for n in range(game.default_seats)]
        game.check_seat_count(len(seats))
        game.parse_options(request.options)
        self.check_load(peer.origin, game)
        return game, seats

    def check_load(self, origin: str | None, game: AnyGame) -> None:
        """A game that runs by itself costs the server time that no message's rate limits."""
        if not (game.tick_seconds and origin):
            return
        most, rooms = self._services.settings.max_per_address, self._directory.rooms.values()
        if (
            sum(r.origin == origin and bool(r.members and r.game.tick_seconds) for r in rooms)
            >= most
        ):
            raise Refused(
                "too_many_rooms",
                f"One address runs at most {most} games that play by themselves. Leave one.",
            )

    def create(
        self,
        peer: Peer,
        request: requests.Create,
        now: float,
        password: Hashed | None,
        quick: QuickWait | None = None,
    ) -> Room:
        game, seats = self.check(peer, request)
        room = Room(
            self._directory.new_code(),
            game,
            len(seats),
            self._services,
            owner=peer.player,
            password=password,
            seed=request.seed,
            repeat=request.repeat,
        )
        for seat, to in enumerate(seats):
            controls.assign(room, peer, seat, to)
        room.chosen, room.chosen_clock = request.options, request.clock
        room.starting, room.quick = request.start, quick
        room.rated = request.rated and controls.may_be_rated(room)
        room.door.admit(peer.player, password)
        self._directory.add(room, now)
        labels = peer.labels | {"room": room.code}
        log.info("%s made room %s, for %s", peer.name, room.code, game.key, extra=labels)
        try:
            visitors.enter(room, peer, now, seat=True)
        finally:
            self._directory.review(room, now)
        return room

    def quick_play(self, peer: Peer, request: requests.QuickPlay, now: float) -> Room:
        """Into a room where others wait; or else this player's own, or a new one."""
        game = catalog.find_game(request.game, self._services.games)
        if game.default_seats < 2:
            raise Refused("no_quick_play", f"{game.title} has nobody to play against.")
        waiting = [
            room
            for room in self._directory.rooms.values()
            if room.quick and room.game is game and room.phase == "waiting"
        ]
        own = next((room for room in waiting if peer.player in room.seating.players()), None)
        others = (room for room in waiting if room is not own and room.seating.open_seats())
        best = max(others, key=_promise, default=None)
        if not own:
            self._look_elsewhere(peer, game, needed=not best)
        if own and best and list(own.members) == [peer] and own.seating.count_people() == 1:
            visitors.leave(own, peer, now)  # They began to wait while the other's link was down.
            self._directory.review(own, now)
            own = None
        if room := own or best:
            return self.enter(peer, requests.Join(room=room.code), now, None)
        options = dict(game.presets.get("quick", {}))
        return self.create(
            peer, requests.Create(game=game.key, options=options), now, None, QuickWait()
        )

    def _look_elsewhere(self, peer: Peer, game: AnyGame, *, needed: bool) -> None:
        """Raises `Redirect` if this player waits on another node; or if `needed`, anyone does."""
        elsewhere = self._services.elsewhere
        for room in elsewhere.rooms.values():
            listing = room.listing
            if listing.quick and (listing.game, listing.phase) == (game.key, "waiting"):
                open_to_them = needed and listing.open_seats and room.occupied
                if peer.player in listing.players or (open_to_them and elsewhere.ready(room.node)):
                    raise elsewhere.redirect(room)

    def password_to_try(self, peer: Peer, code: str, now: float) -> Hashed | None:
        """The room's, if this player must give it. Raises `Refused` if they may not try now."""
        room = self._directory.rooms.get(code)
        if room and room.door.asks(peer.player):
            self._guard.check_room_guesses(peer, now)
            return room.door.password
        return None

    def enter(
        self,
        peer: Peer,
        request: requests.Join | requests.Watch,
        now: float,
        password: Hashed | None,
    ) -> Room:
        room = self._admit(peer, request.room, now, password)
        if not room.members:
            self.check_load(peer.origin, room.game)
        try:
            if isinstance(request, requests.Join):
                visitors.enter(room, peer, now, seat=True, open_seat=not request.resume)
            else:
                visitors.enter(room, peer, now, seat=False)
            if failure := self._services.journal.failure:
                self._services.post.send(peer, room.chat.aside(failure))
        finally:
            self._directory.review(room, now)
        return room

    def exhibit(self, key: str, now: float) -> None:
        """Open an endless room of this game, if it can play by itself."""
        game = self._services.games[key]
        if game.default_seats and DEFAULT_LEVEL not in self._services.roster.levels(game):
            return
        code = self._directory.new_code()
        room = Room(code, game, game.default_seats, self._services, repeat=True)
        for seat in range(game.default_seats):
            room.seating.seat_bot(seat, DEFAULT_LEVEL)
        room.starting = True
        room.start_if_ready(now, vary=True)
        self._directory.add(room, now)
        self._directory.review(room, now)

    def _require_creator(self, peer: Peer) -> None:
        self._services.journal.require_working()
        creators = self._services.settings.creators
        if creators is not None and peer.player not in creators:
            raise Refused(
                "not_a_creator",
                "In this hall only some players may make rooms. To be one, give its host your "
                f"id: {peer.player}.",
            )

    def _admit(self, peer: Peer, code: str, now: float, password: Hashed | None) -> Room:
        """Someone who has guessed too often still gets into a room that they need not guess."""
        if sighted := self._services.elsewhere.rooms.get(room_code(code)):
            listing = sighted.listing
            listed = not listing.private and (sighted.occupied or listing.exhibition)
            theirs = peer.player in (sighted.owner, *listing.players)
            if not (listed or theirs or self._guard.dropped_from(peer.player, listing.code)):
                self._guard.check_room_guesses(peer, now)
            raise self._services.elsewhere.redirect(sighted)
        try:
            room = self._directory.find(code)
            if not self._known_to(peer, room):
                self._guard.check_room_guesses(peer, now)
            room.door.admit(peer.player, password)
        except Refused as refusal:
            if refusal.code in ("no_room", "wrong_password"):
                self._guard.check_room_guesses(peer, now)
                self._guard.count_room_guess(peer, now)
            raise
        return room

    def _known_to(self, peer: Peer, room: Room) -> bool:
        if room.door.private:
            return not room.door.asks(peer.player)
        return bool(
            room.members
            or room.exhibition
            or peer.player in (room.owner, *room.seating.players())
            or self._guard.dropped_from(peer.player, room.code)
        )


def _promise(room: Room) -> tuple[bool, int]:
    """Best is a room in which nobody's link is down, and then the fullest."""
    people = [seat for seat in room.seating if seat.player]
    return all(seat.holder for seat in people), len(people)
