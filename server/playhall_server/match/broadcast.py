"""Encodes a match's updates for each client, and streams its poses."""

from collections.abc import Collection
from typing import NamedTuple

from msgpack import unpackb

from playhall.game import AnyGame, Data, Event
from playhall.match import Match
from playhall.protocol.framing import encode, encode_with, pack
from playhall.protocol.messages import Frame
from playhall.replay import StepRecord
from playhall_server.effects.outbox import Client, Outgoing
from playhall_server.match.context import MatchContext

FRAMES_PER_WRITE = 4
"""How many frames a spectator in a crowd gets at once. The oldest is then 150 ms late."""


class FrameBatcher:
    """Streams frames, and batches them for a crowd, since a write is most of the cost.

    The spectators of a crowd are split into `FRAMES_PER_WRITE` groups, and each frame is the turn
    of one group to be written to. Players and newcomers get every frame at once.
    """

    def __init__(self, context: MatchContext) -> None:
        self._audience, self._outbox = context.audience, context.server.outbox
        self._crowd_size = context.server.settings.crowd_size
        self._groups: list[set[Client]] = [set() for _ in range(FRAMES_PER_WRITE)]
        self._pending = [b""] * FRAMES_PER_WRITE
        """For each group, the frames that it has not been sent yet."""

    def stream(self, frame: Frame) -> None:
        clients, data = self._audience.clients, encode(frame)
        if len(clients) <= self._crowd_size:
            self.ungroup()
            self._outbox.stream(clients, data)
            return
        due = frame.number % FRAMES_PER_WRITE
        ungrouped = set(clients).difference(*self._groups)
        self._outbox.stream(ungrouped, data)
        self._pending = [pending + data for pending in self._pending]
        self._flush_group(due)
        self._groups[due].update(
            client
            for client in ungrouped
            if client.number % FRAMES_PER_WRITE == due and not self._audience.can_act(client)
        )

    def flush(self) -> None:
        """Send all pending frames, so that they arrive before a step or a pause."""
        if any(self._groups):
            for group in range(FRAMES_PER_WRITE):
                self._flush_group(group)

    def ungroup(self) -> None:
        """Send all pending frames, and stop batching."""
        if any(self._groups):
            self.flush()
            self._groups = [set() for _ in range(FRAMES_PER_WRITE)]

    def send_latest(self, clients: Collection[Client], frame: Frame) -> None:
        """Send a frame at once. The clients leave their groups, whose frames are older."""
        for client in clients:
            self._groups[client.number % FRAMES_PER_WRITE].discard(client)
        self._outbox.stream(clients, encode(frame))

    def _flush_group(self, group: int) -> None:
        members = self._groups[group]
        members.intersection_update(self._audience.clients)
        if pending := self._pending[group]:
            self._outbox.stream(members, pending)
        self._pending[group] = b""


class Recent(NamedTuple):
    """What a snapshot has that an update has not."""

    events: Collection[tuple[int, Event]]
    """The latest events, each after its step."""
    serials: list[int]


class UpdateEncoder:
    """Encodes the messages `Update` and `Snapshot`, each from one packing of the view."""

    def __init__(self, context: MatchContext, number: int, secret: bytes) -> None:
        self._room, self._seating = context.room, context.seating
        self._number, self._secret = number, secret

    def encode(
        self,
        match: Match,
        record: StepRecord,
        clients: Collection[Client],
        seconds_left: float | None,
        snapshot: Recent | None = None,
    ) -> Outgoing:
        """Encode an update for each client, or with `snapshot` a snapshot.

        It raises if the game fails, or if it returns data that a client could not decode.
        """
        game, to_move = match.game, record.to_move
        mover = None if to_move is None else self._seating[to_move]
        fields: Data = {
            "type": "snapshot" if snapshot else "update",
            "room": self._room,
            "match": self._number,
            "step": match.step,
            "tick": record.tick,
            "turn": record.turn,
            "seat": record.seat,
            "to_move": to_move,
            "legal": (),
            "out": record.out,
            "clock": seconds_left if mover and mover.level is None else None,
            "result": record.result,
            "secret": self._secret if record.result else None,
            **_events_for(game, None, record, snapshot),
        }
        if game.hides_events:
            _pack_checked(record.events)  # These are stored, and are in the finished replay.
        view = pack(record.view) if game.shows_its_state else _pack_checked(record.view)
        encoded = dict.fromkeys(clients, encode_with(fields, "view", view))
        if not game.hidden:
            if mover and mover.connection in encoded:
                fields["legal"] = match.legal()
                encoded[mover.connection] = encode_with(fields, "view", view)
            return encoded
        # A view is built for every seat, so that one which fails stops its step, whoever is here.
        views = [_pack_checked(match.view(seat)) for seat in range(len(self._seating))]
        for client in self._seating.connections() & encoded.keys():
            seats = self._seating.held_by(client)
            # People who share a screen also share its log, so it gets only the public events.
            own: Data = (
                {"public_view": record.view}
                if len(seats) > 1
                else _events_for(game, seats[0], record, snapshot)
            )
            shown = seats[0]
            if to_move is not None and to_move in seats:
                shown, own["legal"] = to_move, match.legal()
            encoded[client] = encode_with(fields | own, "view", views[shown])
        return encoded


def _events_for(
    game: AnyGame, seat: int | None, record: StepRecord, snapshot: Recent | None
) -> Data:
    """Return the fields of a message that hold what a seat or a spectator is shown of events."""
    if snapshot is None:
        if events := game.events_for(record.events, seat):
            _pack_checked(events)
        return {"events": events}
    recent = [
        (n, shown) for n, event in snapshot.events for shown in game.events_for([event], seat)
    ]
    return {
        "events": [event for _, event in recent],
        "event_steps": [step for step, _ in recent],
        "serials": snapshot.serials,
    }


def _pack_checked(data: object) -> bytes:
    """msgpack packs some data that it refuses to unpack, such as a map whose keys are numbers."""
    unpackb(packed := pack(data))
    return packed
