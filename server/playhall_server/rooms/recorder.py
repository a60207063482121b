"""Writes one match into the journal: its steps, its poses and its latest state."""

import time
from collections.abc import Callable

from playhall.game import Data
from playhall.protocol.framing import pack
from playhall.replay import Header, PoseRecord, StepRecord
from playhall_server.outboxes.journal import Journal
from playhall_server.store import MatchRow


class Recorder:
    def __init__(
        self, journal: Journal, room: str, header: Header, audience: Callable[[], str | None]
    ) -> None:
        self.header = header
        self.stills: list[PoseRecord] = []
        """The poses that have not been written yet."""
        self._journal, self._room, self._audience = journal, room, audience
        self._packed_header = pack(header)
        self._last_batch = 0

    def step(self, number: int, entry: StepRecord, state: Data) -> None:
        """Nobody hears of it until it is stored."""
        self._journal.open.steps.append((self.header.id, number, pack(entry)))
        self._journal.hold(self._room)
        self.checkpoint(state, entry.result)

    def checkpoint(self, state: Data, result: Data | None = None) -> None:
        """After a crash, the ticks since the last stored one are played again. So that those are
        never more than two checkpoints' worth, the poses wait for a store that is behind."""
        batch = self._journal.open
        if self._last_batch > self._journal.last_stored:
            self._journal.hold(self._room)
        self._last_batch = batch.number
        batch.matches[self.header.id] = MatchRow(
            room=self._room,
            header=self._packed_header,
            state=pack(state),
            result=pack(result) if result else None,
            ended=time.time() if result else None,
            audience=self._audience(),
            unattended=all(self.header.levels),
        )
        if self.stills:
            batch.poses.append((self.header.id, self.stills[-1].tick, pack(self.stills)))
            self.stills = []
