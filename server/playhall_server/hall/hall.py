"""The whole server but for its sockets and its clock: it routes requests, and wakes rooms."""

import itertools
import logging
import secrets
from collections.abc import Iterable, Mapping

from playhall import catalog
from playhall.errors import ErrorCode, Redirect, Refused
from playhall.game import AnyGame
from playhall.protocol import requests
from playhall.protocol.framing import encode, pack
from playhall.protocol.limits import PROTOCOL
from playhall.protocol.messages import Done, Error, GameInfo, Message, RequestId, Welcome
from playhall.version import __version__
from playhall_server.bots.protocol import MoveRequest
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.effects.outbox import Client, Outbox, Transport
from playhall_server.effects.write_buffer import WriteBuffer
from playhall_server.hall.access import AccessControl
from playhall_server.hall.addresses import PublicAddresses
from playhall_server.hall.admission import Admission
from playhall_server.hall.lobby import Lobby
from playhall_server.hall.players import OnlinePlayers, new_token, player_id
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.match.context import ServerContext
from playhall_server.passwords import PasswordHash
from playhall_server.room import commands, visitors
from playhall_server.room.chat import ChatLog, read_lines
from playhall_server.store import Ban

log = logging.getLogger(__name__)

LOBBY = "lobby"


class Hall:
    """Every method takes the time and returns at once. Call `post.deliver()` after any of them."""

    def __init__(
        self,
        settings: Settings,
        games: Mapping[str, AnyGame] | None = None,
        bot_registry: BotRegistry | None = None,
    ) -> None:
        self.settings = settings
        self.outbox = Outbox()
        self.writes = WriteBuffer()
        self.access = AccessControl(settings)
        self.clients: dict[Client, None] = {}
        """Every connection that has said hello, the oldest first."""
        self.addresses = PublicAddresses()
        self.games = games = catalog.games() if games is None else games
        self._server = ServerContext(
            settings, games, bot_registry or BotRegistry(), self.outbox, self.writes
        )
        self.counters, self.move_requests = self._server.counters, self._server.move_requests
        self.registry = RoomRegistry(self._server)
        self.rooms, self.resting = self.registry.rooms, self.registry.resting
        self.admission = Admission(self._server, self.registry, self.access)
        self.cluster_state = self._server.cluster_state
        self.people = OnlinePlayers(self.cluster_state)
        self._lobby = Lobby(self.registry, self.people, self._server)
        self.registry.on_change = self._lobby.changed
        self._connection_numbers = itertools.count(secrets.randbelow(1 << 31))

    @property
    def due(self) -> float:
        """When `wake` must next be called."""
        return min(self.registry.due, self._lobby.due)

    def open_exhibitions(self, now: float) -> None:
        """One endless room for each game that can play by itself, and has none yet."""
        if not self.settings.exhibitions or self.cluster_state.draining:
            return
        stored = {room.listing.game for room in self.registry.survey() if room.listing.exhibition}
        for key in self.games:
            try:
                if key not in stored:
                    self.admission.exhibit(key, now)
            except Exception:
                self.caught(f"opening the exhibition of {key}")
        self.registry.seal()

    def greet(self, transport: Transport, hello: requests.Hello, now: float) -> Client:
        """Let a connection in, or raise `Refused`."""
        if self.cluster_state.draining:
            raise self.cluster_state.redirect_anywhere()
        token = hello.token or new_token()
        self.access.admit(player_id(token), transport.origin, hello.password, now)
        person = self.people.arrive(player_id(token), hello.name, hello.bot)
        client = Client(next(self._connection_numbers), person, transport, hello.draws)
        self.clients[client] = None
        log.info(
            "%s (%s) came from %s",
            client.name,
            client.player,
            client.origin or "this process",
            extra=client.labels,
        )
        welcome = Welcome(
            id=hello.id,
            protocol=PROTOCOL,
            version=__version__,
            player=person.player,
            connection=client.number,
            name=person.name,
            token=token,
            games=[self.describe(key) for key in self.games],
            messages_per_second=self.settings.messages_per_second,
            addresses=self.addresses.told_to(client.origin),
            nodes=self.cluster_state.addresses,
        )
        self.outbox.send(client, welcome)
        self.registry.seal()
        self._lobby.changed(now)
        return client

    def describe(self, key: str) -> GameInfo:
        game = catalog.find_game(key, self.games)
        return GameInfo(
            key=game.key,
            title=game.title,
            version=game.version,
            bots=self._server.bot_registry.levels(game),
            quick=game.default_seats > 1,
            rated=game.rated and self.settings.ratings,
        )

    def handle(
        self,
        client: Client,
        request: requests.AnyRequest,
        now: float,
        password: PasswordHash | None = None,
    ) -> None:
        """Carry out a request and answer it. No exception escapes.

        `password` is the request's, which the caller has hashed off the loop.
        """
        try:
            self.outbox.send(client, self._carry_out(client, request, now, password))
        except Refused as refusal:
            self.refuse(client, request, refusal)
        except Exception:
            self.caught(f"handling {request.type}")
            message = "The server hit a bug, which it has logged. The request was not carried out."
            self.outbox.send(client, Error(id=request.id, code=ErrorCode.INTERNAL, message=message))
        # If the write fails, these are sent again after the redial, and learn their fate then. Of
        # a commit that a database did not answer, nobody can be told that it came to nothing.
        unanswered = isinstance(request, requests.SAFE_TO_RESEND) or self.cluster_state.node
        self.registry.seal(None if unanswered else client, request.id)

    def refuse(self, client: Client, request: requests.Request, why: Refused) -> None:
        """What can wait for the store gets no answer, so the client redials and sends it again."""
        if why.code == ErrorCode.STORAGE and self._can_wait(request):
            client.transport.close(encode(self.refusal(None, why)))
        else:
            self.outbox.send(client, self.refusal(request.id, why))

    def _can_wait(self, request: requests.Request) -> bool:
        if self.cluster_state.node and self.writes.failure:  # Another node may do better.
            return isinstance(request, requests.SAFE_TO_RESEND)
        return isinstance(request, requests.Join) and request.resume

    def refusal(self, request: RequestId, refused: Refused) -> Error:
        """Count a refusal, and put it into a message."""
        self.counters.refusals[refused.code] += 1
        node = refused.node if isinstance(refused, Redirect) else None
        return Error(id=request, code=refused.code, message=refused.message, node=node)

    def only_watches(self, client: Client | None) -> bool:
        """Whether it is in some room, and has nothing to do in any."""
        if client is None or not client.rooms:
            return False
        return not any(self.rooms[code].acts(client) for code in client.rooms)

    def answered(self, question: MoveRequest, now: float) -> None:
        if room := self.rooms.get(question.room):
            self.registry.review(room, now)
            self.registry.seal()

    def checkpoint(self) -> None:
        """Write down all that is not yet, before a stop."""
        for room in self.rooms.values():
            if room.play:
                room.play.checkpoint()

    def announce(self, text: str, now: float, *, lobby: bool = True) -> None:
        """A notice from the host, in every room that has people and in the lobby."""
        self.writes.require_working()
        for room in [room for room in self.rooms.values() if room.members]:
            room.chat.notice(text)
            self.registry.review(room, now)
        if lobby:
            self._lobby.chat.notice(text)
            self._store_lobby()
        self.registry.seal()

    def say_in_lobby(self, client: Client, text: str, now: float) -> None:
        """Raises `Refused`."""
        self._chat(self._lobby.chat, client, text, now)
        self._store_lobby()

    def set_bans(self, bans: Iterable[Ban], now: float) -> list[Client]:
        """Replace them all. Returns who was sent away."""
        self.access.bans, sent_away = {ban.subject: ban for ban in bans}, []
        for client in list(self.clients):
            try:
                self.access.check_bans(client.player, client.origin)
            except Refused as why:
                self.dismiss(client, why, now)
                sent_away.append(client)
        return sent_away

    def dismiss(self, client: Client, why: Refused, now: float) -> None:
        """Hang up on someone. No room waits for them."""
        client.transport.close(encode(self.refusal(None, why)))
        for room in [self.rooms[code] for code in client.rooms]:
            visitors.leave(room, client, now)
            self.registry.review(room, now)
            self.registry.seal()

    def part(self, client: Client, now: float) -> None:
        """A connection has closed."""
        del self.clients[client]
        self.counters.ended += 1
        if client.rooms:
            self.access.recognise(client.player, client.rooms)
        log.info("%s (%s) left", client.name, client.player, extra=client.labels)
        self._lobby.forget(client)
        self.people.depart(client.person)
        self._lobby.changed(now)
        for code in list(client.rooms):
            room = self.rooms[code]
            visitors.drop(room, client, now)
            self.registry.review(room, now)
            self.registry.seal()

    def wake(self, now: float) -> None:
        for room in self.registry.take_due(now):
            try:
                room.wake(now)
            except Exception:
                self.caught(f"running room {room.code}")
                room.halt(now)
            self.registry.review(room, now)
            self.registry.seal()
        self._lobby.wake(now)

    def hear_lobby(self, chat: bytes | None) -> None:
        """As the store has it."""
        for line in read_lines(chat):
            self._lobby.chat.hear(line)

    def vacate(self, why: Refused, now: float) -> None:
        """Forget every room, for other nodes to take from the store, and hang up on everyone."""
        self.registry.put_back(list(self.rooms.values()), now)
        for client in self.clients:
            client.transport.close(encode(self.refusal(None, why)))

    def caught(self, doing: str) -> None:
        """Log and count the exception that is being handled."""
        self.counters.errors += 1
        log.exception("Caught an error while %s", doing)

    def _carry_out(
        self,
        client: Client,
        request: requests.AnyRequest,
        now: float,
        password: PasswordHash | None,
    ) -> Message:
        step = None
        match request:
            case requests.Ping():
                return Done(id=request.id)
            case requests.RoomRequest():
                room = self.registry.room_of(client, request.room)
                if isinstance(request, requests.Configure) and request.game:
                    game = catalog.find_game(request.game, self.games)
                    self.admission.check_load(room.origin, game)
                try:
                    step = commands.handle(room, client, request, now)
                finally:
                    self.registry.review(room, now)
            case requests.GetLobby():
                return self._lobby.look(client, request)
            case requests.Chat(room=None):
                self.say_in_lobby(client, request.text, now)
                return Done(id=request.id)
            case requests.Chat(room=str(code)):
                room = self.registry.room_of(client, code)
                self._chat(room.chat, client, request.text, now)
                self.registry.review(room, now)
            case requests.Create():
                room = self.admission.create(client, request, now, password)
            case requests.QuickPlay():
                room = self.admission.quick_play(client, request, now)
            case requests.Join() | requests.Watch():
                room = self.admission.enter(client, request, now, password)
            case _:
                raise Refused(ErrorCode.MALFORMED, "You have already said hello.")
        return Done(id=request.id, room=room.code, step=step)

    def _chat(self, chat: ChatLog, client: Client, text: str, now: float) -> None:
        self.writes.require_working()
        self.access.check_chat(client, now)
        chat.say(client, text)
        self.access.count_chat(client, now)

    def _store_lobby(self) -> None:
        if not self.cluster_state.node:
            self.registry.write_note(LOBBY, pack(list(self._lobby.chat.lines)))
