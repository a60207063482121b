"""Writes one match into the journal: its steps, its poses and its latest state."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from playhall.game import Data
from playhall.protocol.framing import pack
from playhall.replay import Header, PoseRecord, StepRecord
from playhall_server.effects.write_buffer import WriteBuffer
from playhall_server.store import MatchRow


class Recorder:
    def __init__(
        self, writes: WriteBuffer, room: str, header: Header, audience: Callable[[], str | None]
    ) -> None:
        self.header = header
        self.stills: list[PoseRecord] = []
        """The poses that have not been written yet."""
        self._writes, self._room, self._audience = writes, room, audience
        self._packed_header = pack(header)
        self._last_batch = 0

    def step(self, number: int, entry: StepRecord, state: Data) -> None:
        """Nobody hears of it until it is stored."""
        self._writes.open.steps.append((self.header.id, number, pack(entry)))
        self._writes.hold(self._room)
        self.checkpoint(state, entry.result)

    def checkpoint(self, state: Data, result: Data | None = None) -> None:
        """After a crash, the ticks since the last stored one are played again. So that those are
        never more than two checkpoints' worth, the poses wait for a store that is behind."""
        batch = self._writes.open
        if self._last_batch > self._writes.last_stored:
            self._writes.hold(self._room)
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


@dataclass
class Participation:
    moved: set[int] = field(default_factory=set)
    """The seats whose own player has made a move."""
    out: set[int] = field(default_factory=set)
    """Those that resigned, or were beaten while others played on."""

    def record(self) -> Data:
        return {"moved": sorted(self.moved), "out": sorted(self.out)}

    @classmethod
    def from_record(cls, record: Data) -> Self:
        return cls(set(record["moved"]), set(record["out"]))
