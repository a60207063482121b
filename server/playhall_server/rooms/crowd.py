"""Sends a room's poses. A crowd gets several in each write, since a write is most of the cost."""

from collections.abc import Collection, Iterable

from playhall.protocol.framing import encode
from playhall.protocol.messages import Frame
from playhall_server.outboxes.post import Peer
from playhall_server.rooms.services import Table

BUNCH = 4
"""Frames in a write. The oldest is then 150 ms late."""


class Crowd:
    """Spectators, in `BUNCH` shifts, of which one is written to at each frame."""

    def __init__(self, table: Table) -> None:
        self._table, self._post = table, table.services.post
        self._shifts: list[set[Peer]] = [set() for _ in range(BUNCH)]
        self._owed = [b""] * BUNCH
        """For each shift, the frames that it has not had."""

    def stream(self, frame: Frame) -> None:
        audience, data = self._table.audience, encode(frame)
        if len(audience) <= self._table.services.settings.crowd_size:
            self.disperse()
            self._post.stream(audience, data)
            return
        due = frame.number % BUNCH
        others = set(audience).difference(*self._shifts)
        self._post.stream(others, data)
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

    def show(self, peers: Collection[Peer], frame: Frame) -> None:
        """They are being brought up to date, and must not be sent what is older afterwards."""
        self._dismiss(peers)
        self._post.stream(peers, encode(frame))

    def _dismiss(self, peers: Iterable[Peer]) -> None:
        for peer in peers:
            self._shifts[peer.number % BUNCH].discard(peer)

    def _pay(self, shift: int) -> None:
        table, members = self._table, self._shifts[shift]
        members.intersection_update(table.audience)
        if owed := self._owed[shift]:
            self._post.stream(members, owed)
        self._owed[shift] = b""
