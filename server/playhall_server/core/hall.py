"""The whole server but for its sockets and its clock: it routes requests, and wakes rooms."""

import itertools
import logging
import secrets
from collections.abc import Iterable, Mapping

from playhall import catalog
from playhall.errors import Redirect, Refused
from playhall.game import AnyGame
from playhall.protocol import requests
from playhall.protocol.framing import encode, pack
from playhall.protocol.limits import PROTOCOL
from playhall.protocol.messages import Done, Error, GameInfo, Message, RequestId, Welcome
from playhall.version import __version__
from playhall_server.config import Settings
from playhall_server.core.directory import Directory
from playhall_server.core.guard import Guard
from playhall_server.core.lobby import Lobby
from playhall_server.core.people import People, new_token, player_id
from playhall_server.core.reception import Reception
from playhall_server.core.whereabouts import Whereabouts
from playhall_server.outboxes.journal import Journal
from playhall_server.outboxes.post import Outlet, Peer, Post
from playhall_server.outboxes.questions import Question
from playhall_server.passwords import Hashed
from playhall_server.rooms import controls, visitors
from playhall_server.rooms.chatlog import ChatLog, read_lines
from playhall_server.rooms.services import Services
from playhall_server.store import Ban
from playhall_server.thinking.roster import Roster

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
        self.guard = Guard(settings)
        self.peers: dict[Peer, None] = {}
        """Every connection that has said hello, the oldest first."""
        self.whereabouts = Whereabouts()
        self.games = games = catalog.games() if games is None else games
        self._services = Services(settings, games, roster or Roster(), self.post, self.journal)
        self.figures, self.questions = self._services.figures, self._services.questions
        self.directory = Directory(self._services)
        self.rooms, self.resting = self.directory.rooms, self.directory.resting
        self.reception = Reception(self._services, self.directory, self.guard)
        self.elsewhere = self._services.elsewhere
        self.people = People(self.elsewhere)
        self._lobby = Lobby(self.directory, self.people, self._services)
        self.directory.on_change = self._lobby.changed
        self._connection_numbers = itertools.count(secrets.randbelow(1 << 31))

    @property
    def due(self) -> float:
        """When `wake` must next be called."""
        return min(self.directory.due, self._lobby.due)

    def open_exhibitions(self, now: float) -> None:
        """One endless room for each game that can play by itself, and has none yet."""
        if not self.settings.exhibitions or self.elsewhere.draining:
            return
        stored = {room.listing.game for room in self.directory.survey() if room.listing.exhibition}
        for key in self.games:
            try:
                if key not in stored:
                    self.reception.exhibit(key, now)
            except Exception:
                self.caught(f"opening the exhibition of {key}")
        self.directory.seal()

    def greet(self, outlet: Outlet, hello: requests.Hello, now: float) -> Peer:
        """Let a connection in, or raise `Refused`."""
        if self.elsewhere.draining:
            raise self.elsewhere.redirect_anywhere()
        token = hello.token or new_token()
        self.guard.admit(player_id(token), outlet.origin, hello.password, now)
        person = self.people.arrive(player_id(token), hello.name, hello.bot)
        peer = Peer(next(self._connection_numbers), person, outlet, hello.draws)
        self.peers[peer] = None
        log.info(
            "%s (%s) came from %s",
            peer.name,
            peer.player,
            peer.origin or "this process",
            extra=peer.labels,
        )
        welcome = Welcome(
            id=hello.id,
            protocol=PROTOCOL,
            version=__version__,
            player=person.player,
            connection=peer.number,
            name=person.name,
            token=token,
            games=[self.describe(key) for key in self.games],
            messages_per_second=self.settings.messages_per_second,
            addresses=self.whereabouts.told_to(peer.origin),
            nodes=self.elsewhere.addresses,
        )
        self.post.send(peer, welcome)
        self.directory.seal()
        self._lobby.changed(now)
        return peer

    def describe(self, key: str) -> GameInfo:
        game = catalog.find_game(key, self.games)
        return GameInfo(
            key=game.key,
            title=game.title,
            version=game.version,
            bots=self._services.roster.levels(game),
            quick=game.default_seats > 1,
            rated=game.rated and self.settings.ratings,
        )

    def handle(
        self, peer: Peer, request: requests.AnyRequest, now: float, password: Hashed | None = None
    ) -> None:
        """Carry out a request and answer it. No exception escapes.

        `password` is the request's, which the caller has hashed off the loop.
        """
        try:
            self.post.send(peer, self._carry_out(peer, request, now, password))
        except Refused as refusal:
            self.refuse(peer, request, refusal)
        except Exception:
            self.caught(f"handling {request.type}")
            message = "The server hit a bug, which it has logged. The request was not carried out."
            self.post.send(peer, Error(id=request.id, code="internal", message=message))
        # If the write fails, these are sent again after the redial, and learn their fate then. Of
        # a commit that a database did not answer, nobody can be told that it came to nothing.
        unanswered = isinstance(request, requests.SAFE_TO_RESEND) or self.elsewhere.node
        self.directory.seal(None if unanswered else peer, request.id)

    def refuse(self, peer: Peer, request: requests.Request, why: Refused) -> None:
        """What can wait for the store gets no answer, so the client redials and sends it again."""
        if why.code == "storage" and self._can_wait(request):
            peer.outlet.hang_up(encode(self.refusal(None, why)))
        else:
            self.post.send(peer, self.refusal(request.id, why))

    def _can_wait(self, request: requests.Request) -> bool:
        if self.elsewhere.node and self.journal.failure:  # Another node may do better.
            return isinstance(request, requests.SAFE_TO_RESEND)
        return isinstance(request, requests.Join) and request.resume

    def refusal(self, request: RequestId, refused: Refused) -> Error:
        """Count a refusal, and put it into a message."""
        self.figures.refusals[refused.code] += 1
        node = refused.node if isinstance(refused, Redirect) else None
        return Error(id=request, code=refused.code, message=refused.message, node=node)

    def only_watches(self, peer: Peer | None) -> bool:
        """Whether it is in some room, and has nothing to do in any."""
        if peer is None or not peer.rooms:
            return False
        return not any(self.rooms[code].acts(peer) for code in peer.rooms)

    def answered(self, question: Question, now: float) -> None:
        if room := self.rooms.get(question.room):
            self.directory.review(room, now)
            self.directory.seal()

    def checkpoint(self) -> None:
        """Write down all that is not yet, before a stop."""
        for room in self.rooms.values():
            if room.play:
                room.play.checkpoint()

    def announce(self, text: str, now: float, *, lobby: bool = True) -> None:
        """A notice from the host, in every room that has people and in the lobby."""
        self.journal.require_working()
        for room in [room for room in self.rooms.values() if room.members]:
            room.chat.notice(text)
            self.directory.review(room, now)
        if lobby:
            self._lobby.chat.notice(text)
            self._store_lobby()
        self.directory.seal()

    def say_in_lobby(self, peer: Peer, text: str, now: float) -> None:
        """Raises `Refused`."""
        self._chat(self._lobby.chat, peer, text, now)
        self._store_lobby()

    def set_bans(self, bans: Iterable[Ban], now: float) -> list[Peer]:
        """Replace them all. Returns who was sent away."""
        self.guard.bans, sent_away = {ban.subject: ban for ban in bans}, []
        for peer in list(self.peers):
            try:
                self.guard.check_bans(peer.player, peer.origin)
            except Refused as why:
                self.dismiss(peer, why, now)
                sent_away.append(peer)
        return sent_away

    def dismiss(self, peer: Peer, why: Refused, now: float) -> None:
        """Hang up on someone. No room waits for them."""
        peer.outlet.hang_up(encode(self.refusal(None, why)))
        for room in [self.rooms[code] for code in peer.rooms]:
            visitors.leave(room, peer, now)
            self.directory.review(room, now)
            self.directory.seal()

    def part(self, peer: Peer, now: float) -> None:
        """A connection has closed."""
        del self.peers[peer]
        self.figures.ended += 1
        if peer.rooms:
            self.guard.recognise(peer.player, peer.rooms)
        log.info("%s (%s) left", peer.name, peer.player, extra=peer.labels)
        self._lobby.forget(peer)
        self.people.depart(peer.person)
        self._lobby.changed(now)
        for code in list(peer.rooms):
            room = self.rooms[code]
            visitors.drop(room, peer, now)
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

    def hear_lobby(self, chat: bytes | None) -> None:
        """As the store has it."""
        for line in read_lines(chat):
            self._lobby.chat.hear(line)

    def vacate(self, why: Refused, now: float) -> None:
        """Forget every room, for other nodes to take from the store, and hang up on everyone."""
        self.directory.put_back(list(self.rooms.values()), now)
        for peer in self.peers:
            peer.outlet.hang_up(encode(self.refusal(None, why)))

    def caught(self, doing: str) -> None:
        """Log and count the exception that is being handled."""
        self.figures.errors += 1
        log.exception("Caught an error while %s", doing)

    def _carry_out(
        self, peer: Peer, request: requests.AnyRequest, now: float, password: Hashed | None
    ) -> Message:
        step = None
        match request:
            case requests.Ping():
                return Done(id=request.id)
            case requests.RoomRequest():
                room = self.directory.room_of(peer, request.room)
                if isinstance(request, requests.Configure) and request.game:
                    game = catalog.find_game(request.game, self.games)
                    self.reception.check_load(room.origin, game)
                try:
                    step = controls.carry_out(room, peer, request, now)
                finally:
                    self.directory.review(room, now)
            case requests.GetLobby():
                return self._lobby.look(peer, request)
            case requests.Chat(room=None):
                self.say_in_lobby(peer, request.text, now)
                return Done(id=request.id)
            case requests.Chat(room=str(code)):
                room = self.directory.room_of(peer, code)
                self._chat(room.chat, peer, request.text, now)
                self.directory.review(room, now)
            case requests.Create():
                room = self.reception.create(peer, request, now, password)
            case requests.QuickPlay():
                room = self.reception.quick_play(peer, request, now)
            case requests.Join() | requests.Watch():
                room = self.reception.enter(peer, request, now, password)
            case _:
                raise Refused("malformed", "You have already said hello.")
        return Done(id=request.id, room=room.code, step=step)

    def _chat(self, chat: ChatLog, peer: Peer, text: str, now: float) -> None:
        self.journal.require_working()
        self.guard.check_chat(peer, now)
        chat.say(peer, text)
        self.guard.count_chat(peer, now)

    def _store_lobby(self) -> None:
        if not self.elsewhere.node:
            self.directory.write_note(LOBBY, pack(list(self._lobby.chat.lines)))
