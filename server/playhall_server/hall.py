"""The whole server but for its sockets and its clock: it routes requests, and wakes rooms."""

import hmac
import itertools
import logging
import secrets
from collections.abc import Mapping

from playhall import catalog
from playhall.errors import Refused, quote
from playhall.game import AnyGame
from playhall.protocol import requests
from playhall.protocol.address import room_code
from playhall.protocol.limits import PROTOCOL
from playhall.protocol.messages import Done, Error, GameInfo, Message, Welcome
from playhall.version import __version__
from playhall_server import controls
from playhall_server.config import Settings
from playhall_server.lobby import Lobby
from playhall_server.owners import Owners
from playhall_server.people import People, new_token, player_id
from playhall_server.play import Services
from playhall_server.post import Outlet, Peer, Post
from playhall_server.room import Room
from playhall_server.roster import DEFAULT_LEVEL, Roster
from playhall_server.schedule import Schedule

log = logging.getLogger(__name__)

CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""No vowels, so no words; and none that looks like another letter or a digit."""
CODE_LENGTH = 5


class Hall:
    """Every method takes the time and returns at once. Call `post.deliver()` after any of them."""

    def __init__(
        self,
        settings: Settings,
        games: Mapping[str, AnyGame] | None = None,
        roster: Roster | None = None,
    ) -> None:
        self.settings = settings
        self.post = Post()
        self.rooms: dict[str, Room] = {}
        self.errors = 0
        """How many bugs the boundaries have caught."""
        games = catalog.games() if games is None else games
        self._services = Services(settings, games, roster or Roster(), self.post)
        self._people = People()
        self._lobby = Lobby(self.rooms, self._people, self.post)
        self._schedule = Schedule[str]()
        self._owners = Owners()
        self._connection_numbers = itertools.count(secrets.randbelow(1 << 31))

    @property
    def due(self) -> float:
        """When `wake` must next be called."""
        return min(self._schedule.next_due, self._lobby.due)

    def open_exhibitions(self, now: float) -> None:
        """One endless room for each game that can play by itself."""
        for game in self._services.games.values():
            if game.default_seats and DEFAULT_LEVEL not in self._services.roster.levels(game):
                continue
            room = Room(self._new_code(), game, game.default_seats, self._services, repeat=True)
            for seat in range(game.default_seats):
                room.seating.seat_bot(seat, DEFAULT_LEVEL)
            room.starting = True
            try:
                room.start_if_ready(now, vary=True)
            except Exception:
                self.caught(f"opening the exhibition of {game.key}")
            else:
                self.rooms[room.code] = room

    def greet(self, outlet: Outlet, hello: requests.Hello, now: float) -> Peer:
        """Let a connection in, or raise `Refused`."""
        self._check_password(hello.password)
        token = hello.token or new_token()
        person = self._people.arrive(player_id(token), hello.name, hello.bot)
        peer = Peer(next(self._connection_numbers), person, outlet)
        games, roster = self._services.games.values(), self._services.roster
        welcome = Welcome(
            id=hello.id,
            protocol=PROTOCOL,
            version=__version__,
            player=person.player,
            connection=peer.number,
            name=person.name,
            token=token,
            games=[
                GameInfo(key=g.key, title=g.title, version=g.version, bots=roster.levels(g))
                for g in games
            ],
        )
        self.post.send(peer, welcome)
        self._lobby.changed(now)
        return peer

    def handle(self, peer: Peer, request: requests.AnyRequest, now: float) -> None:
        """Carry out a request and answer it. No exception escapes."""
        try:
            answer = self._carry_out(peer, request, now)
        except Refused as refusal:
            answer = Error(id=request.id, code=refusal.code, message=refusal.message)
        except Exception:
            self.caught(f"handling {request.type}")
            message = "The server hit a bug, which it has logged. The request was not carried out."
            answer = Error(id=request.id, code="internal", message=message)
        self.post.send(peer, answer)

    def part(self, peer: Peer, now: float) -> None:
        """A connection has closed."""
        self._lobby.forget(peer)
        self._people.depart(peer.person)
        self._lobby.changed(now)
        for code in list(peer.rooms):
            room = self.rooms[code]
            room.drop(peer, now)
            self._review(room, now)

    def wake(self, now: float) -> None:
        for code in self._schedule.take_due(now):
            room = self.rooms[code]
            try:
                room.wake(now)
            except Exception:
                self.caught(f"running room {code}")
                room.halt(now)
            self._review(room, now)
        self._lobby.wake(now)

    def caught(self, doing: str) -> None:
        """Log and count the exception that is being handled."""
        self.errors += 1
        log.exception("Caught an error while %s", doing)

    def _carry_out(self, peer: Peer, request: requests.AnyRequest, now: float) -> Message:
        step = None
        match request:
            case requests.RoomRequest():
                room = self._room_of(peer, request.room)
                try:
                    step = controls.carry_out(room, peer, request, now)
                finally:
                    self._review(room, now)
            case requests.Ping():
                return Done(id=request.id)
            case requests.Look():
                return self._lobby.look(peer, request)
            case requests.Chat(room=None):
                self._lobby.chat.say(peer, request.text)
                return Done(id=request.id)
            case requests.Chat(room=str(code)):
                room = self._room_of(peer, code)
                room.chat.say(peer, request.text)
            case requests.Create():
                room = self._create(peer, request, now)
            case requests.Join() | requests.Watch():
                room = self._enter(peer, request, now)
            case _:
                raise Refused("malformed", "You have already said hello.")
        return Done(id=request.id, room=room.code, step=step)

    def _create(self, peer: Peer, request: requests.Create, now: float) -> Room:
        game = catalog.find_game(request.game, self._services.games)
        seats = request.seats or ["open" if n else "me" for n in range(game.default_seats)]
        game.check_seat_count(len(seats))
        game.parse_options(request.options)
        room = Room(
            self._new_code(),
            game,
            len(seats),
            self._services,
            owner=peer.player,
            password=request.password,
            seed=request.seed,
            repeat=request.repeat,
        )
        for seat, to in enumerate(seats):
            controls.assign(room, peer, seat, to)
        room.chosen, room.starting = request.options, request.start
        room.door.admit(peer.player, request.password)
        if spare := self._owners.make_way(peer.player):
            spare.close("The room was closed to make way for your new one.")
            self._review(spare, now)
        self.rooms[room.code] = room
        try:
            room.enter(peer, now, seat=True)
        finally:
            self._review(room, now)
        return room

    def _enter(self, peer: Peer, request: requests.Join | requests.Watch, now: float) -> Room:
        room = self._find(request.room)
        room.door.admit(peer.player, request.password)
        try:
            if isinstance(request, requests.Join):
                room.enter(peer, now, seat=True, open_seat=not request.resume)
            else:
                room.enter(peer, now, seat=False)
        finally:
            self._review(room, now)
        return room

    def _find(self, code: str) -> Room:
        if room := self.rooms.get(code) or self.rooms.get(room_code(code)):
            return room
        raise Refused(
            "no_room",
            f"There is no room {quote(room_code(code))}. Check the code: it may have closed.",
        )

    def _room_of(self, peer: Peer, code: str) -> Room:
        room = self._find(code)
        if peer not in room.members:
            raise Refused("not_in_room", f"You are not in room {room.code}.")
        return room

    def _review(self, room: Room, now: float) -> None:
        """After anything has happened to a room: book its next wake-up, or forget it."""
        self._owners.review(room)
        if room.closed:
            self._schedule.cancel(room.code)
            del self.rooms[room.code]
        else:
            self._schedule.book(room.code, room.due)
        if room.listing_changed or room.closed:
            room.listing_changed = False
            self._lobby.changed(now)

    def _check_password(self, given: str | None) -> None:
        if not self.settings.password:
            return
        if not given:
            raise Refused("password_needed", "This hall has a password. Ask its host for it.")
        wanted = self.settings.password.get_secret_value()
        if not hmac.compare_digest(given.encode(), wanted.encode()):
            raise Refused("wrong_password", "That is not the hall's password.")

    def _new_code(self) -> str:
        while True:
            code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
            if code not in self.rooms:
                return code
