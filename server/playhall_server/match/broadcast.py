"""Encodes a match's updates for each client, and streams its poses."""

from collections.abc import Collection

from playhall.match import Match
from playhall.protocol.framing import encode, pack
from playhall.protocol.messages import Frame, Update
from playhall_server.effects.outbox import Client, Outgoing
from playhall_server.effects.write_buffer import unpack
from playhall_server.match.context import MatchContext
from playhall_server.match.seats import Seating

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


def encode_updates(
    update: Update, clients: Collection[Client], match: Match, seating: Seating
) -> Outgoing:
    """Encode a spectator's update for these clients, with its own view and moves for each player.

    It raises if the game fails, or if it returns data that a client could not decode.
    """
    game = match.game
    views = [match.view(seat) for seat in range(len(seating))] if game.hidden else []
    # msgpack packs some data that it refuses to unpack, such as a map whose keys are numbers.
    unpack(pack(update.events if game.shows_its_state else [update.events, update.view, views]))
    encoded: Outgoing = {}
    for client, seat in _seats_with_own_update(seating, game.hidden, update.to_move).items():
        if client in clients:
            view = views[seat] if views else update.view
            legal = match.legal() if seat == update.to_move else []
            encoded[client] = encode(vars(update) | {"view": view, "legal": legal})
    if len(encoded) < len(clients):
        return dict.fromkeys(clients, encode(update)) | encoded
    return encoded


def _seats_with_own_update(
    seating: Seating, hidden: bool, to_move: int | None
) -> dict[Client, int]:
    """Return the clients whose update differs from a spectator's, each with the seat to show.

    A client with several seats is shown the one that is to move, or else its first.
    """
    seats = list(reversed(range(len(seating)))) if hidden else []
    if to_move is not None:
        seats.append(to_move)
    return {connection: seat for seat in seats if (connection := seating[seat].connection)}
