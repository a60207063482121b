"""The whole server except for its sockets, its store and its clock."""

import itertools
import logging
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import TypeVar, cast

from playhall import catalog
from playhall.errors import ErrorCode, Redirect, Refused
from playhall.game import AnyGame
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.framing import encode
from playhall.protocol.limits import CLIENT_FEATURES, FEATURES, PROTOCOL
from playhall.protocol.messages import Error, GameInfo, Message, Person, RequestId, Welcome
from playhall.variants import features_of
from playhall.version import __version__
from playhall_server.bots.protocol import MoveRequest
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.effects.outbox import Client, Transport
from playhall_server.hall.admission import Admission
from playhall_server.hall.lobby.lobby import Lobby
from playhall_server.hall.organising import Organising
from playhall_server.hall.people.access import AccessControl
from playhall_server.hall.people.challenges import ChallengeList
from playhall_server.hall.people.players import Arrival, OnlinePlayers
from playhall_server.hall.rate_limits import RateLimits
from playhall_server.hall.room_lifecycle import RoomLifecycle, family_of
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.match.context import ServerContext
from playhall_server.room.room import Room
from playhall_server.store import Ban, Batch
from playhall_server.tournament.background import MatchJob
from playhall_server.tournament.room import TournamentRoom

log = logging.getLogger(__name__)

LEAST_JOB_SECONDS = 0.05
"""A background match is charged at least this much CPU time, for the server's own work."""

R = TypeVar("R", bound=requests.Request)
Command = Callable[["Hall", Client, R, float], Message]


class Hall:
    """Holds the parts of the hall, and is what the runtime calls.

    No method waits. Those that change anything open their own transactions.
    """

    def __init__(
        self,
        settings: Settings,
        games: Mapping[str, AnyGame] | None = None,
        bot_registry: BotRegistry | None = None,
        *,
        offline: bool = False,
    ) -> None:
        """An `offline` hall has no port, and so can trust its one client to supply positions."""
        self.settings, self.offline = settings, offline
        self.games = catalog.games() if games is None else games
        self._server = server = ServerContext(settings, self.games, bot_registry or BotRegistry())
        self.outbox, self.writes, self.cluster = server.outbox, server.writes, server.cluster
        self.counters, self.move_requests = server.counters, server.move_requests
        self.transaction_group = server.transaction.group
        self.bot_registry, self.clock, self.visits = (
            server.bot_registry,
            server.clock,
            server.visits,
        )
        self.clients: dict[Client, None] = {}
        """Every connection that has said hello, the oldest first."""
        self.players = OnlinePlayers(server.cluster)
        self.limits = RateLimits(settings)
        self.access = AccessControl(settings, self.limits)
        self.registry = RoomRegistry(server)
        self.rooms, self.unloaded_rooms = self.registry.loaded, self.registry.unloaded
        self.challenges = ChallengeList(server, self.registry, self.clients)
        self.lobby = Lobby(server, self.registry, self.players)
        self.lifecycle = RoomLifecycle(server, self.registry, self.lobby)
        self.admission = Admission(server, self.registry, self.lifecycle, self.access, self.limits)
        self.organising = Organising(server, self.registry, self.lifecycle, self.lobby)
        self._variants = features_of(self.games.values())
        self._connection_numbers = itertools.count(secrets.randbelow(1 << 31))

    def transaction(
        self, room: Room | None = None, now: float = 0.0
    ) -> AbstractContextManager[None]:
        """Return the context in which messages may be sent and this room, if any, may change.

        When it ends, the room is stored, and the messages go out as soon as that is on disk.
        """
        return self.lifecycle.transaction(room, now) if room else self._server.transaction

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Call the listener after each transaction, which may have left work for the runtime."""
        self._server.transaction.subscribe(listener)

    def log_error(self, doing: str) -> None:
        """Log and count the unexpected exception that is being handled."""
        self.counters.errors += 1
        log.exception("Caught an error while %s", doing)

    # Connections.

    def connect(
        self,
        transport: Transport,
        hello: requests.Hello,
        now: float,
        addresses: Iterable[str] = (),
        arrival: Arrival | None = None,
    ) -> Client:
        """Let a connection in, or raise `Refused`. It is told that the server has `addresses`."""
        if self.cluster.draining:
            raise self.cluster.redirect_anywhere()
        arrival = arrival or Arrival.of(hello)
        self.access.admit(arrival, transport.ip, hello.password, now)
        name = self.players.free_name(hello.name, arrival.player, arrival.owners)
        person, known = Person(player=arrival.player, name=name, bot=hello.bot), arrival.known
        client = Client(
            next(self._connection_numbers), person, transport, hello.draws,
            features=tuple(f for f in (*self._variants, *CLIENT_FEATURES) if f in hello.features),
            since=known.since if known else self.clock.at(now),
            has_played=bool(known and known.played),
        )  # fmt: skip
        self.players.add(person)
        if known or not self.limits.new_players.wait(client.ip, now):
            self.visits.note(client, now)
            if not known:
                self.limits.new_players.count(client.ip, now)
        self.clients[client] = None
        source = client.ip or "this process"
        log.info(
            "%s (%s) came from %s", client.name, client.player, source, extra=client.log_fields
        )
        welcome = Welcome(
            id=hello.id,
            protocol=PROTOCOL,
            version=__version__,
            player=person.player,
            connection=client.number,
            name=person.name,
            token=arrival.token,
            games=[self.describe_game(key) for key in self.games],
            messages_per_second=self.settings.messages_per_second,
            addresses=list(addresses),
            nodes=self.cluster.addresses,
            features=[*FEATURES, *self._variants, *(["positions"] if self.offline else [])],
        )
        with self.transaction():
            self.outbox.send(client, welcome)
            self.challenges.send_list(client)
            self.lobby.changed(now)
        return client

    def disconnect(self, client: Client, now: float) -> None:
        """Forget a connection that has closed. Its rooms keep its player's place for a while."""
        del self.clients[client]
        self.counters.ended += 1
        if client.has_played:
            self.visits.note(client, now)
        if client.rooms:
            self.access.remember(client.player, client.rooms)
        log.info("%s (%s) left", client.name, client.player, extra=client.log_fields)
        with self.transaction():
            self.lobby.unfollow(client)
            self.players.remove(client.person)
            self.lobby.changed(now)
        for room in self._rooms_of(client):
            self._run(room, now, room.disconnect, client, now)

    def kick(self, client: Client, why: Refused, now: float) -> None:
        """Close a client's connection. No room keeps its place."""
        client.transport.close(encode(self.refusal(None, why)))
        for room in self._rooms_of(client):
            self._run(room, now, room.leave, client, now)

    def _rooms_of(self, client: Client) -> Iterator[Room]:
        """Yield each room that the client is still in. Leaving one can close another."""
        return (self.rooms[code] for code in list(client.rooms) if code in client.rooms)

    def set_bans(self, bans: Iterable[Ban], now: float) -> list[Client]:
        """Replace all bans, and return the clients that were kicked because of them."""
        self.access.set_bans(bans)
        kicked = []
        for client in list(self.clients):
            try:
                self.access.check_bans(client.player, client.ip, client.since)
            except Refused as why:
                self.kick(client, why, now)
                kicked.append(client)
        return kicked

    def only_watches(self, client: Client) -> bool:
        """Return whether a client is in some room, and has no seat in any nor owns any."""
        rooms = (self.rooms[code] for code in client.rooms)
        return bool(client.rooms) and not any(room.members.can_act(client) for room in rooms)

    # Requests.

    def handle(self, command: Command[R], client: Client, request: R, now: float) -> None:
        """Run a request's command in a transaction, and send its answer or its error."""
        with self._server.transaction:
            try:
                self.outbox.send(client, command(self, client, request, now))
            except Refused as refusal:
                self.refuse(client, request, refusal)
            except Exception:
                self.log_error(f"handling {type(request).__name__}")
                text = gettext(
                    "The server hit a bug, which it has logged. The request was not carried out."
                )
                self.outbox.send(
                    client, Error(id=request.id, code=ErrorCode.INTERNAL, message=text)
                )
            # If the write fails, a request that is safe to resend is not refused, so that the
            # client sends it again. Nor is any in a cluster, where the write may have succeeded.
            if not (isinstance(request, requests.SAFE_TO_RESEND) or self.cluster.node):
                self.outbox.refuse_if_lost(client, request.id)

    def send(self, client: Client, message: Message) -> None:
        """Send a message that reports no change."""
        with self._server.transaction:
            self.outbox.send(client, message)

    def refuse(self, client: Client, request: requests.Request, why: Refused) -> None:
        """Refuse a request. One that can wait for the store to recover gets no answer, and its
        connection is closed instead, so that the client reconnects and sends it again."""
        if why.code == ErrorCode.STORAGE and self._can_wait(request):
            client.transport.close(encode(self.refusal(None, why)))
        else:
            self.send(client, self.refusal(request.id, why))

    def _can_wait(self, request: requests.Request) -> bool:
        if self.cluster.node and self.writes.failure:  # Another node may be able to serve it.
            return isinstance(request, requests.SAFE_TO_RESEND)
        return isinstance(request, requests.Join) and request.resume

    def refusal(self, request: RequestId, refused: Refused) -> Error:
        """Count a refusal, and return it as a message."""
        self.counters.refusals[refused.code] += 1
        node = refused.node if isinstance(refused, Redirect) else None
        return Error(id=request, code=refused.code, message=refused.translatable, node=node)

    def describe_game(self, key: str) -> GameInfo:
        game = catalog.find_game(key, self.games)
        return GameInfo(
            key=game.key,
            title=game.title,
            version=game.version,
            bots=self._server.bot_registry.levels(game),
            quick=game.default_seats > 1,
            rated=game.rated and self.settings.ratings,
        )

    # Rooms.

    @property
    def due(self) -> float:
        """When `wake` must next be called."""
        return min(self.lifecycle.due, self.lobby.due, self.challenges.due)

    def wake(self, now: float) -> None:
        """Do some of the work that is due."""
        with self.transaction_group:
            for room in self.lifecycle.take_due(now):
                self._run(room, now, room.wake, now)
            self.lobby.wake(now)
            self.challenges.send_changes()

    def bot_answered(self, request: MoveRequest, now: float) -> None:
        """Have the request's room woken when its bot's move is due."""
        if room := self.rooms.get(request.room):
            self.lifecycle.reschedule(room, now)

    def awaits(self, job: MatchJob) -> bool:
        """Return whether a tournament still wants this match. It may have closed or moved."""
        room = self.rooms.get(job.tournament)
        return isinstance(room, TournamentRoom) and room.rounds.jobs.get(job.pairing) is job

    def match_played(self, job: MatchJob, now: float) -> None:
        """Give a tournament the outcome of a match that was played in the background.

        Its CPU time is charged even if the tournament has been cancelled since.
        """
        self._server.cpu_budget.spend(job.origin, max(job.cpu_seconds, LEAST_JOB_SECONDS), now)
        if self.awaits(job):
            room = cast(TournamentRoom, self.rooms[job.tournament])
            self._run(room, now, room.match_played, job, now)

    def open_exhibitions(self, now: float) -> None:
        """Create an endless room for each game that can play by itself and has none yet.

        A game with a `competition` gets an endless series of cups instead.
        """
        if not self.settings.exhibitions or self.cluster.draining:
            return
        shown = [room for room in self.registry.overviews() if room.listing.exhibition]
        for key, game in self.games.items():
            own = [room for room in shown if room.listing.game == key]
            try:
                if game.competition and not any(room.tournament for room in own):
                    self.organising.create_exhibition(game, own, now)
                elif not own:
                    self.admission.create_exhibition(game, now)
            except Exception:
                self.log_error(f"opening the exhibition of {key}")

    def announce(self, text: str, now: float, *, lobby: bool = True) -> None:
        """Add the host's notice to the chat of every room that has people, and of the lobby."""
        self.writes.require_working()
        for room in [room for room in self.rooms.values() if room.members]:
            with self.transaction(room, now):
                room.chat.notice(text)
        if lobby:
            with self.transaction():
                self.lobby.chat.notice(text)

    def checkpoint(self, now: float) -> None:
        """Record the latest ticks of every match, before the server stops or is drained."""
        for room in list(self.rooms.values()):
            self._run(room, now, room.checkpoint, now)

    def release_all(self, why: Refused, now: float) -> None:
        """Unload every room, for other nodes to take from the store, and disconnect everyone."""
        with self.transaction():
            self.lifecycle.discard(self.rooms.values(), now)
        for client in self.clients:
            client.transport.close(encode(self.refusal(None, why)))

    def _run(self, room: Room, now: float, method: Callable[..., None], *arguments: object) -> None:
        """Call a method of a room in a transaction. A bug in it stops that room, and no other."""
        if self.rooms.get(room.code) is not room:  # It has just gone with its tournament.
            return
        try:
            with self.lifecycle.transaction(room, now):
                try:
                    method(*arguments)
                except Exception:
                    self.log_error(f"running room {room.code}")
                    room.halt(now)
        except Exception:
            self.log_error(f"committing room {room.code}")

    # What the store writer reports.

    def batch_stored(self, batch: Batch, now: float) -> None:
        """Send the messages that waited for this batch. After an outage, let play go on."""
        after_outage = self.writes.failure is not None
        with self.transaction():
            self.writes.stored(batch)
            self.outbox.release(batch.number)
        self.lifecycle.stored(batch, now)
        for room in list(self.rooms.values()) if after_outage else ():
            self._run(room, now, room.resume_after_outage, now)

    def batch_failed(self, batch: Batch, cause: str, now: float) -> None:
        """Stop all play, and unload the rooms with unstored changes, to be read again later."""
        first = self.writes.failure is None
        reason = gettext(
            "The server cannot save ({cause}), so play is held until it can.", cause=cause
        )
        codes = self.writes.failed(batch, reason) & self.rooms.keys()
        ahead = {each for code in codes for each in family_of(self.rooms[code])}
        if first:
            with self.transaction():
                self.outbox.retract(reason, (client for room in ahead for client in room.members))
                self.lifecycle.discard(ahead, now)
                for room in self.rooms.values():
                    self.outbox.broadcast(room.members, room.chat.transient_notice(reason))
