"""The whole server but for its sockets and its clock: it routes requests, and wakes rooms."""

import hmac
import itertools
import logging
import secrets
from collections.abc import Mapping

from playhall import catalog
from playhall.errors import Refused
from playhall.game import AnyGame
from playhall.protocol import requests
from playhall.protocol.limits import PROTOCOL
from playhall.protocol.messages import Done, Error, GameInfo, Message, Said, Welcome
from playhall.version import __version__
from playhall_server import controls
from playhall_server.config import Settings
from playhall_server.directory import Directory
from playhall_server.journal import Journal, pack, unpack
from playhall_server.lobby import Lobby
from playhall_server.people import People, new_token, player_id
from playhall_server.post import Outlet, Peer, Post
from playhall_server.room import Room
from playhall_server.roster import DEFAULT_LEVEL, Roster
from playhall_server.services import Services

log = logging.getLogger(__name__)

LOBBY = "lobby"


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
        self.journal = Journal()
        self.errors = 0
        """How many bugs the boundaries have caught."""
        games = catalog.games() if games is None else games
        self._services = Services(settings, games, roster or Roster(), self.post, self.journal)
        self.directory = Directory(self._services)
        self.rooms, self.resting = self.directory.rooms, self.directory.resting
        self._people = People()
        self._lobby = Lobby(self.rooms, self.resting, self._people, self.post)
        self.directory.on_change = self._lobby.changed
        self._connection_numbers = itertools.count(secrets.randbelow(1 << 31))

    @property
    def due(self) -> float:
        """When `wake` must next be called."""
        return min(self.directory.due, self._lobby.due)

    def open_exhibitions(self, now: float) -> None:
        """One endless room for each game that can play by itself, and has none yet."""
        if not self.settings.exhibitions:
            return
        listings = (*(s.listing for s in self.resting), *(r.listing() for r in self.rooms.values()))
        stored = {listing.game for listing in listings if listing.exhibition}
        for game in self._services.games.values():
            if game.key in stored:
                continue
            if game.default_seats and DEFAULT_LEVEL not in self._services.roster.levels(game):
                continue
            room = Room(
                self.directory.new_code(), game, game.default_seats, self._services, repeat=True
            )
            for seat in range(game.default_seats):
                room.seating.seat_bot(seat, DEFAULT_LEVEL)
            room.starting = True
            try:
                room.start_if_ready(now, vary=True)
            except Exception:
                self.caught(f"opening the exhibition of {game.key}")
            else:
                self.directory.add(room, now)
                self.directory.review(room, now)
        self.directory.seal()

    def greet(self, outlet: Outlet, hello: requests.Hello, now: float) -> Peer:
        """Let a connection in, or raise `Refused`."""
        self._check_password(hello.password)
        token = hello.token or new_token()
        person = self._people.arrive(player_id(token), hello.name, hello.bot)
        peer = Peer(next(self._connection_numbers), person, outlet, hello.draws)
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
        self.directory.seal()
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
        # If the write fails, these are sent again after the redial, and learn their fate then.
        resent = isinstance(request, requests.SAFE_TO_RESEND)
        self.directory.seal(None if resent else peer, request.id)

    def part(self, peer: Peer, now: float) -> None:
        """A connection has closed."""
        self._lobby.forget(peer)
        self._people.depart(peer.person)
        self._lobby.changed(now)
        for code in list(peer.rooms):
            room = self.rooms[code]
            room.drop(peer, now)
            self.directory.review(room, now)
            self.directory.seal()

    def wake(self, now: float) -> None:
        for room in self.directory.take_due(now):
            try:
                room.wake(now)
            except Exception:
                self.caught(f"running room {room.code}")
                room.halt(now)
            self.directory.review(room, now)
            self.directory.seal()
        self._lobby.wake(now)

    def restore_lobby(self, chat: bytes | None) -> None:
        try:
            self._lobby.chat.lines.extend(Said(**line) for line in (unpack(chat) if chat else ()))
        except (ValueError, TypeError):
            log.warning("The lobby's stored chat is damaged, and starts afresh")

    def caught(self, doing: str) -> None:
        """Log and count the exception that is being handled."""
        self.errors += 1
        log.exception("Caught an error while %s", doing)

    def _carry_out(self, peer: Peer, request: requests.AnyRequest, now: float) -> Message:
        step = None
        match request:
            case requests.RoomRequest():
                room = self.directory.room_of(peer, request.room)
                try:
                    step = controls.carry_out(room, peer, request, now)
                finally:
                    self.directory.review(room, now)
            case requests.Ping():
                return Done(id=request.id)
            case requests.Look():
                return self._lobby.look(peer, request)
            case requests.Chat(room=None):
                self.journal.require_working()
                self._lobby.chat.say(peer, request.text)
                self.directory.write_note(LOBBY, pack(list(self._lobby.chat.lines)))
                return Done(id=request.id)
            case requests.Chat(room=str(code)):
                room = self.directory.room_of(peer, code)
                self.journal.require_working()
                room.chat.say(peer, request.text)
                self.directory.review(room, now)
            case requests.Create():
                room = self._create(peer, request, now)
            case requests.Join() | requests.Watch():
                room = self._enter(peer, request, now)
            case _:
                raise Refused("malformed", "You have already said hello.")
        return Done(id=request.id, room=room.code, step=step)

    def _create(self, peer: Peer, request: requests.Create, now: float) -> Room:
        self.journal.require_working()
        game = catalog.find_game(request.game, self._services.games)
        seats = request.seats or ["open" if n else "me" for n in range(game.default_seats)]
        game.check_seat_count(len(seats))
        game.parse_options(request.options)
        room = Room(
            self.directory.new_code(),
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
        room.chosen, room.chosen_clock = request.options, request.clock
        room.starting = request.start
        room.door.admit(peer.player, request.password)
        self.directory.add(room, now)
        try:
            room.enter(peer, now, seat=True)
        finally:
            self.directory.review(room, now)
        return room

    def _enter(self, peer: Peer, request: requests.Join | requests.Watch, now: float) -> Room:
        room = self.directory.find(request.room)
        room.door.admit(peer.player, request.password)
        try:
            if isinstance(request, requests.Join):
                room.enter(peer, now, seat=True, open_seat=not request.resume)
            else:
                room.enter(peer, now, seat=False)
            if self.journal.failure:
                self.post.send(peer, room.chat.aside(self.journal.failure))
        finally:
            self.directory.review(room, now)
        return room

    def _check_password(self, given: str | None) -> None:
        if not self.settings.password:
            return
        if not given:
            raise Refused("password_needed", "This hall has a password. Ask its host for it.")
        wanted = self.settings.password.get_secret_value()
        if not hmac.compare_digest(given.encode(), wanted.encode()):
            raise Refused("wrong_password", "That is not the hall's password.")
