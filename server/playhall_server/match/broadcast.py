"""Sends a room's poses. A crowd gets several in each write, since a write is most of the cost."""

from collections.abc import Collection, Iterable

from playhall.match import Match
from playhall.protocol.framing import encode
from playhall.protocol.messages import Frame, Update
from playhall_server.effects.outbox import Client, Outbox
from playhall_server.match.context import MatchContext
from playhall_server.match.seats import Seating

BUNCH = 4
"""Frames in a write. The oldest is then 150 ms late."""


class FrameBatcher:
    """Spectators, in `BUNCH` shifts, of which one is written to at each frame."""

    def __init__(self, table: MatchContext) -> None:
        self._table, self._outbox = table, table.server.outbox
        self._shifts: list[set[Client]] = [set() for _ in range(BUNCH)]
        self._owed = [b""] * BUNCH
        """For each shift, the frames that it has not had."""

    def stream(self, frame: Frame) -> None:
        audience, data = self._table.audience, encode(frame)
        if len(audience) <= self._table.server.settings.crowd_size:
            self.disperse()
            self._outbox.stream(audience, data)
            return
        due = frame.number % BUNCH
        others = set(audience).difference(*self._shifts)
        self._outbox.stream(others, data)
        self._owed = [owed + data for owed in self._owed]
        self._pay(due)
        spectators = (p for p in others if p.number % BUNCH == due and not self._table.acts(p))
        self._shifts[due].update(spectators)

    def catch_up(self) -> None:
        """Send all that is owed, ahead of a step or a pause."""
        if any(self._shifts):
            for shift in range(BUNCH):
                self._pay(shift)

    def disperse(self) -> None:
        if any(self._shifts):
            self.catch_up()
            self._shifts = [set() for _ in range(BUNCH)]

    def show(self, clients: Collection[Client], frame: Frame) -> None:
        """They are being brought up to date, and must not be sent what is older afterwards."""
        self._dismiss(clients)
        self._outbox.stream(clients, encode(frame))

    def _dismiss(self, clients: Iterable[Client]) -> None:
        for client in clients:
            self._shifts[client.number % BUNCH].discard(client)

    def _pay(self, shift: int) -> None:
        table, members = self._table, self._shifts[shift]
        members.intersection_update(table.audience)
        if owed := self._owed[shift]:
            self._outbox.stream(members, owed)
        self._owed[shift] = b""


def send_update(
    outbox: Outbox, clients: Collection[Client], update: Update, match: Match, seating: Seating
) -> None:
    """`update` is a spectator's."""
    own = _own_views(match, seating, update.to_move)
    outbox.broadcast(
        [client for client in clients if client not in own] if own else clients, update
    )
    for client, seat in own.items():
        if client in clients:
            view = match.view(seat) if match.game.hidden else update.view
            legal = match.legal() if seat == update.to_move else []
            outbox.send(client, vars(update) | {"view": view, "legal": legal})


def _own_views(match: Match, seating: Seating, to_move: int | None) -> dict[Client, int]:
    """Whose update differs from a spectator's, and by which of their seats."""
    seats = list(reversed(range(len(seating)))) if match.game.hidden else []
    if to_move is not None:
        seats.append(to_move)
    return {connection: seat for seat in seats if (connection := seating[seat].connection)}
