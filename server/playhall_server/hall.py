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
from playhall.protocol.messages import Done, Error, GameInfo, Message, Said, Welcome
from playhall.version import __version__
from playhall_server import controls
from playhall_server.config import Settings
from playhall_server.dormitory import Dormitory
from playhall_server.journal import Journal, pack, unpack
from playhall_server.lobby import Lobby
from playhall_server.owners import Owners
from playhall_server.people import People, new_token, player_id
from playhall_server.play import Services
from playhall_server.post import Outlet, Peer, Post
from playhall_server.records import Summary, dump_room, load_room, summarise
from playhall_server.room import REST_AFTER_SECONDS, Room
from playhall_server.roster import DEFAULT_LEVEL, Roster
from playhall_server.schedule import Schedule
from playhall_server.store import Batch, Recorded, RoomRow

log = logging.getLogger(__name__)

CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""No vowels, so no words; and none that looks like another letter or a digit."""
CODE_LENGTH = 5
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
        self.rooms: dict[str, Room] = {}
        """Those that are in memory."""
        self.resting = Dormitory(settings)
        self.errors = 0
        """How many bugs the boundaries have caught."""
        games = catalog.games() if games is None else games
        self._services = Services(settings, games, roster or Roster(), self.post, self.journal)
        self._people = People()
        self._lobby = Lobby(self.rooms, self.resting, self._people, self.post)
        self._schedule = Schedule[str]()
        self._owners = Owners(settings.rooms_per_player)
        self._rows: dict[str, RoomRow] = {}
        """What was last written for each room in memory."""
        self._awaited = 0
        """The batch that the mail being posted must wait for."""
        self._connection_numbers = itertools.count(secrets.randbelow(1 << 31))

    @property
    def due(self) -> float:
        """When `wake` must next be called."""
        return min(self._schedule.next_due, self._lobby.due, self.resting.due)

    def open_exhibitions(self, now: float) -> None:
        """One endless room for each game that can play by itself."""
        stored = {summary.listing.game for summary in self.resting if summary.listing.exhibition}
        for game in self._services.games.values():
            if game.key in stored:
                continue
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
                self._review(room, now)
        self._seal()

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
        self._seal()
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
        self._seal(peer, request.id)

    def part(self, peer: Peer, now: float) -> None:
        """A connection has closed."""
        self._lobby.forget(peer)
        self._people.depart(peer.person)
        self._lobby.changed(now)
        for code in list(peer.rooms):
            room = self.rooms[code]
            room.drop(peer, now)
            self._review(room, now)
            self._seal()

    def wake(self, now: float) -> None:
        for code in self._schedule.take_due(now):
            room = self.rooms[code]
            try:
                room.wake(now)
            except Exception:
                self.caught(f"running room {code}")
                room.halt(now)
            self._review(room, now)
            self._seal()
        for code in self.resting.expired(now):
            self._delete(code, now)
        self._lobby.wake(now)

    # The store's side.

    def stored(self, batch: Batch, now: float) -> None:
        was_failing = self.journal.failure is not None
        self.journal.stored(batch)
        self.post.release(batch.number)
        for room in list(self.rooms.values()) if was_failing else ():
            room.carry_on(now)
            self._review(room, now)
            self._seal()

    def store_failed(self, batch: Batch, cause: str, now: float) -> None:
        """Rooms that are ahead of the store are forgotten, to be read from it again."""
        first = self.journal.failure is None
        reason = f"The server cannot save ({cause}), so play is held until it can."
        ahead = [
            self.rooms[code] for code in self.journal.failed(batch, reason) if code in self.rooms
        ]
        if first:
            self.post.retract(reason, (peer for room in ahead for peer in room.members))
            for room in ahead:
                self._send_to_rest(room, now)
            for room in self.rooms.values():
                self.post.broadcast(room.members, room.chat.aside(reason))

    def let_rest(self, code: str, summary: Summary, now: float) -> None:
        if summary.listing.exhibition and not self.settings.exhibitions:
            self.journal.open.rooms[code] = None
            return
        self.resting.add(code, summary, now)
        self._owners.note(code, summary.owner, spare=not summary.at_stake)

    def wake_from_rest(
        self, code: str, row: RoomRow | None, match: Recorded | None, now: float
    ) -> None:
        """With what the store has of it. Raises as `load_room` does, and then changes nothing."""
        if code not in self.resting:  # It expired while it was being read.
            return
        if row:
            self.rooms[code], self._rows[code] = (
                load_room(code, row, match, self._services, now),
                row,
            )
            self._schedule.book(code, self.rooms[code].due)
        else:
            self._owners.note(code, None)
        self.resting.remove(code)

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
                self.journal.require_working()
                self._lobby.chat.say(peer, request.text)
                self.journal.open.notes[LOBBY] = pack(list(self._lobby.chat.lines))
                self._awaited = self.journal.open.number
                return Done(id=request.id)
            case requests.Chat(room=str(code)):
                room = self._room_of(peer, code)
                self.journal.require_working()
                room.chat.say(peer, request.text)
                self._review(room, now)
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
        room.chosen, room.starting, room.chosen_clock = (
            request.options,
            request.start,
            request.clock,
        )
        room.door.admit(peer.player, request.password)
        if spare := self._owners.make_way(peer.player):
            if spare in self.rooms:
                self.rooms[spare].close("The room was closed to make way for your new one.")
            self._delete(spare, now)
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
            if self.journal.failure:
                self.post.send(peer, room.chat.aside(self.journal.failure))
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
        if room_code(code) in self.resting or peer not in self._find(code).members:
            raise Refused("not_in_room", f"You are not in room {room_code(code)}.")
        return self._find(code)

    def _review(self, room: Room, now: float) -> None:
        """After anything has happened to a room: write it down, and book its next wake-up."""
        code, journal = room.code, self.journal
        if room.closed:
            self._delete(code, now)
        else:
            if room.unsaved or room.chat.changed:
                room.unsaved = room.chat.changed = False
                if (row := dump_room(room)) != self._rows.get(code):
                    journal.open.rooms[code] = self._rows[code] = row
                    journal.hold(code)
            self._owners.note(code, room.owner, spare=room.spare)
            if room.members or now < room.due:
                self._schedule.book(code, room.due)
            elif journal.awaited(code):
                self._schedule.book(code, now + REST_AFTER_SECONDS)
            else:
                self._send_to_rest(room, now)
        if not journal.failure:  # Then only comings and goings get through, and none can wait.
            self._awaited = max(self._awaited, journal.awaited(code))
        if room.listing_changed:
            room.listing_changed = False
            self._lobby.changed(now)

    def _seal(self, asker: Peer | None = None, request: int | str | None = None) -> None:
        self.post.seal(self._awaited, asker, request)
        self._awaited = 0

    def _send_to_rest(self, room: Room, now: float) -> None:
        for peer in room.members:
            peer.rooms.discard(room.code)
        self._forget(room.code)
        self.let_rest(room.code, summarise(room), now)

    def _delete(self, code: str, now: float) -> None:
        if code in self.resting:
            self.resting.remove(code)
        self._forget(code)
        self._owners.note(code, None)
        self.journal.open.rooms[code] = None
        self.journal.hold(code)
        self._lobby.changed(now)

    def _forget(self, code: str) -> None:
        self._schedule.cancel(code)
        self.rooms.pop(code, None)
        self._rows.pop(code, None)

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
            if code not in self.rooms and code not in self.resting:
                return code
