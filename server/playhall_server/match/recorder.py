"""Records a match for the store: its steps, its poses and its latest state."""

import time
from dataclasses import dataclass
from typing import NamedTuple, Self

from pydantic import TypeAdapter

from playhall.game import Pose
from playhall.match import SavedMatch
from playhall.protocol.framing import pack
from playhall.replay import Header, PoseRecord, StepRecord
from playhall_server.effects.write_buffer import unpack
from playhall_server.match.context import MatchContext
from playhall_server.store import MatchRow

_HEADERS = TypeAdapter(Header)


@dataclass(frozen=True)
class Participation:
    """What each seat has done in a match, as far as ratings depend on it."""

    moved: list[int]
    """The seats whose own player has made a move."""
    out: list[int]
    """The seats that resigned, or were beaten while others played on."""

    def adding(self, moved: list[int], out: list[int]) -> "Participation":
        if not out and all(seat in self.moved for seat in moved):
            return self
        return Participation(sorted({*self.moved, *moved}), sorted({*self.out, *out}))


@dataclass
class StoredState:
    """All that is needed to go on with a match. The names of its fields are the stored format."""

    match: SavedMatch
    secret: bytes
    serials: list[int]
    """The serial number of each seat's latest action."""
    frames: int
    conduct: Participation

    @classmethod
    def read(cls, row: MatchRow) -> Self:
        fields = unpack(row.state)
        return cls(**fields | {"conduct": Participation(**fields["conduct"])})


class PackedWrite(NamedTuple):
    """A step or a checkpoint that is ready to be added to a batch."""

    row: MatchRow
    step: tuple[str, int, bytes] | None
    poses: tuple[str, int, bytes] | None


class Recorder:
    """Packs what must be stored, which can fail, apart from writing it, which cannot."""

    def __init__(self, context: MatchContext, header: Header) -> None:
        self._context, self._writes = context, context.server.writes
        self._id, self._header = header.id, pack(header)
        self._unattended = all(header.levels)
        self._poses: list[PoseRecord] = []
        """The poses since the last write."""
        self._last_batch = 0

    def add_pose(self, tick: int, pose: Pose) -> None:
        self._poses.append(PoseRecord(tick, *pose))

    def discard_poses(self) -> None:
        self._poses.clear()

    def pack(self, state: StoredState, step: StepRecord | None = None) -> PackedWrite:
        """Pack the state with the step that led to it, or with none for a checkpoint."""
        result, poses = step.result if step else None, self._poses
        row = MatchRow(
            room=self._context.room,
            header=self._header,
            state=pack(state),
            result=pack(result) if result else None,
            ended=time.time() if result else None,
            audience=self._context.audience.allowed_players(),
            unattended=self._unattended,
        )
        return PackedWrite(
            row,
            (self._id, state.match["step"], pack(step)) if step else None,
            (self._id, poses[-1].tick, pack(poses)) if poses else None,
        )

    def write(self, packed: PackedWrite) -> None:
        """Add a write to the open batch.

        The room's messages wait for a step to be stored. They wait for a checkpoint only if the
        one before is not stored yet, so that a crash takes back at most two checkpoints of ticks.
        """
        batch = self._writes.open
        if packed.step or self._last_batch > self._writes.last_stored:
            self._writes.hold(self._context.room)
        self._last_batch = batch.number
        batch.matches[self._id] = packed.row
        if packed.step:
            batch.steps.append(packed.step)
        if packed.poses:
            batch.poses.append(packed.poses)
            self._poses.clear()


def read_header(row: MatchRow) -> Header:
    return _HEADERS.validate_python(unpack(row.header))
