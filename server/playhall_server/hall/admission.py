"""Makes rooms for people, and shows them into rooms."""

import logging

from playhall import catalog
from playhall.errors import ErrorCode, Refused
from playhall.game import AnyGame
from playhall.protocol import requests
from playhall.protocol.address import room_code
from playhall_server.bots.registry import DEFAULT_LEVEL
from playhall_server.effects.outbox import Client
from playhall_server.hall.access import AccessControl
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.match.context import ServerContext
from playhall_server.passwords import PasswordHash
from playhall_server.room import commands, visitors
from playhall_server.room.quick_wait import QuickWait
from playhall_server.room.room import Room

log = logging.getLogger(__name__)


class Admission:
    """A `password` here is the request's, which the caller has hashed off the loop."""

    def __init__(
        self, server: ServerContext, registry: RoomRegistry, access: AccessControl
    ) -> None:
        self._server, self._registry, self._access = server, registry, access

    def check(self, client: Client, request: requests.Create) -> tuple[AnyGame, list[str]]:
        """The game and its seats. Raises `Refused` for most of what `create` would."""
        self._require_creator(client)
        game = catalog.find_game(request.game, self._server.games)
        seats = request.seats or ["open" if n else "me" for n in range(game.default_seats)]
        game.check_seat_count(len(seats))
        game.parse_options(request.options)
        self.check_load(client.origin, game)
        return game, seats

    def check_load(self, origin: str | None, game: AnyGame) -> None:
        """A game that runs by itself costs the server time that no message's rate limits."""
        if not (game.tick_seconds and origin):
            return
        most, rooms = self._server.settings.max_per_address, self._registry.rooms.values()
        if (
            sum(r.origin == origin and bool(r.members and r.game.tick_seconds) for r in rooms)
            >= most
        ):
            raise Refused(
                ErrorCode.TOO_MANY_ROOMS,
                f"One address runs at most {most} games that play by themselves. Leave one.",
            )

    def create(
        self,
        client: Client,
        request: requests.Create,
        now: float,
        password: PasswordHash | None,
        quick: QuickWait | None = None,
    ) -> Room:
        game, seats = self.check(client, request)
        room = Room(
            self._registry.new_code(),
            game,
            len(seats),
            self._server,
            owner=client.player,
            password=password,
            seed=request.seed,
            repeat=request.repeat,
        )
        for seat, to in enumerate(seats):
            commands.assign(room, client, seat, to)
        room.chosen, room.chosen_clock = request.options, request.clock
        room.starting, room.quick = request.start, quick
        room.rated = request.rated and commands.may_be_rated(room)
        room.door.admit(client.player, password)
        self._registry.add(room, now)
        labels = client.labels | {"room": room.code}
        log.info("%s made room %s, for %s", client.name, room.code, game.key, extra=labels)
        try:
            visitors.enter(room, client, now, seat=True)
        finally:
            self._registry.review(room, now)
        return room

    def quick_play(self, client: Client, request: requests.QuickPlay, now: float) -> Room:
        """Into a room where others wait; or else this player's own, or a new one."""
        game = catalog.find_game(request.game, self._server.games)
        if game.default_seats < 2:
            raise Refused(ErrorCode.NO_QUICK_PLAY, f"{game.title} has nobody to play against.")
        waiting = [
            room
            for room in self._registry.rooms.values()
            if room.quick and room.game is game and room.phase == "waiting"
        ]
        own = next((room for room in waiting if client.player in room.seating.players()), None)
        others = (room for room in waiting if room is not own and room.seating.open_seats())
        best = max(others, key=_promise, default=None)
        if not own:
            self._look_elsewhere(client, game, needed=not best)
        if own and best and list(own.members) == [client] and own.seating.count_people() == 1:
            visitors.leave(own, client, now)  # They began to wait while the other's link was down.
            self._registry.review(own, now)
            own = None
        if room := own or best:
            return self.enter(client, requests.Join(room=room.code), now, None)
        options = dict(game.presets.get("quick", {}))
        return self.create(
            client, requests.Create(game=game.key, options=options), now, None, QuickWait()
        )

    def _look_elsewhere(self, client: Client, game: AnyGame, *, needed: bool) -> None:
        """Raises `Redirect` if this player waits on another node; or if `needed`, anyone does."""
        cluster_state = self._server.cluster_state
        for room in cluster_state.rooms.values():
            listing = room.listing
            if listing.quick and (listing.game, listing.phase) == (game.key, "waiting"):
                open_to_them = needed and listing.open_seats and room.occupied
                if client.player in listing.players or (
                    open_to_them and cluster_state.ready(room.node)
                ):
                    raise cluster_state.redirect(room)

    def password_to_try(self, client: Client, code: str, now: float) -> PasswordHash | None:
        """The room's, if this player must give it. Raises `Refused` if they may not try now."""
        room = self._registry.rooms.get(code)
        if room and room.door.asks(client.player):
            self._access.check_room_guesses(client, now)
            return room.door.password
        return None

    def enter(
        self,
        client: Client,
        request: requests.Join | requests.Watch,
        now: float,
        password: PasswordHash | None,
    ) -> Room:
        room = self._admit(client, request.room, now, password)
        if not room.members:
            self.check_load(client.origin, room.game)
        try:
            if isinstance(request, requests.Join):
                visitors.enter(room, client, now, seat=True, open_seat=not request.resume)
            else:
                visitors.enter(room, client, now, seat=False)
            if failure := self._server.writes.failure:
                self._server.outbox.send(client, room.chat.transient_notice(failure))
        finally:
            self._registry.review(room, now)
        return room

    def exhibit(self, key: str, now: float) -> None:
        """Open an endless room of this game, if it can play by itself."""
        game = self._server.games[key]
        if game.default_seats and DEFAULT_LEVEL not in self._server.bot_registry.levels(game):
            return
        code = self._registry.new_code()
        room = Room(code, game, game.default_seats, self._server, repeat=True)
        for seat in range(game.default_seats):
            room.seating.seat_bot(seat, DEFAULT_LEVEL)
        room.starting = True
        room.start_if_ready(now, vary=True)
        self._registry.add(room, now)
        self._registry.review(room, now)

    def _require_creator(self, client: Client) -> None:
        self._server.writes.require_working()
        creators = self._server.settings.creators
        if creators is not None and client.player not in creators:
            raise Refused(
                ErrorCode.NOT_A_CREATOR,
                "In this hall only some players may make rooms. To be one, give its host your "
                f"id: {client.player}.",
            )

    def _admit(self, client: Client, code: str, now: float, password: PasswordHash | None) -> Room:
        """Someone who has guessed too often still gets into a room that they need not guess."""
        if sighted := self._server.cluster_state.rooms.get(room_code(code)):
            listing = sighted.listing
            listed = not listing.private and (sighted.occupied or listing.exhibition)
            theirs = client.player in (sighted.owner, *listing.players)
            if not (listed or theirs or self._access.dropped_from(client.player, listing.code)):
                self._access.check_room_guesses(client, now)
            raise self._server.cluster_state.redirect(sighted)
        try:
            room = self._registry.find(code)
            if not self._known_to(client, room):
                self._access.check_room_guesses(client, now)
            room.door.admit(client.player, password)
        except Refused as refusal:
            if refusal.code in (ErrorCode.NO_ROOM, ErrorCode.WRONG_PASSWORD):
                self._access.check_room_guesses(client, now)
                self._access.count_room_guess(client, now)
            raise
        return room

    def _known_to(self, client: Client, room: Room) -> bool:
        if room.door.private:
            return not room.door.asks(client.player)
        return bool(
            room.members
            or room.exhibition
            or client.player in (room.owner, *room.seating.players())
            or self._access.dropped_from(client.player, room.code)
        )


def _promise(room: Room) -> tuple[bool, int]:
    """Best is a room in which nobody's link is down, and then the fullest."""
    people = [seat for seat in room.seating if seat.player]
    return all(seat.connection for seat in people), len(people)
