"""Records a match for the store: its steps, its poses and its latest state."""

import time
from dataclasses import dataclass
from typing import NamedTuple, Self

from msgpack import unpackb
from pydantic import TypeAdapter

from playhall.game import Data, Pose, Result
from playhall.match import SavedMatch
from playhall.protocol.framing import pack
from playhall.replay import Header, StepRecord, unpacked_size
from playhall_server.effects.budgets import FINISHED_MATCH_BYTES, ROW_BYTES
from playhall_server.match.context import MatchContext
from playhall_server.store import MatchPlayer, MatchRow, StoredMatch
from playhall_server.store.recording import EntryWriter

_PLAYER_BYTES = 160
"""What the index by player, and the audience, need for one player."""
_HEADERS = TypeAdapter(Header)


@dataclass(frozen=True)
class Participation:
    """What each seat has done in a match, as far as ratings depend on it."""

    moved: list[int]
    """The seats whose own player has made a move. To resign is not one."""
    out: list[int]
    """The seats that resigned, or were beaten while others played on, with the earliest first."""

    def adding(self, moved: list[int], out: list[int]) -> "Participation":
        return Participation(sorted({*self.moved, *moved}), list(dict.fromkeys(self.out + out)))


@dataclass
class StoredState:
    """All that is needed to go on with a match. The names of its fields are the stored format."""

    match: SavedMatch
    secret: bytes
    serials: list[int]
    """The serial number of each seat's latest action."""
    frames: int
    conduct: Participation
    """This is not the room's `Conduct`. The stored format fixes its name."""
    size: int
    """About how large the match's replay is once unpacked, in bytes."""

    @classmethod
    def read(cls, stored: StoredMatch) -> Self:
        """Take the state from the match's row or from the last step, whichever is the later."""
        states = []
        if stored.match.state:
            fields = unpackb(stored.match.state)
            # Format 1 did not count the size.
            fields.setdefault("size", fields["match"]["step"] * len(stored.steps[-1]))
            states.append(cls(**fields | {"conduct": Participation(**fields["conduct"])}))
        if stored.progress:
            states.append(cls._from_progress(stored.progress, stored.steps[-1]))
        latest = max(states, key=lambda each: each.match["step"])  # A checkpoint wins a tie.
        if not stored.match.result:  # The progress of a running match has this only once.
            latest.match["went_out"] = latest.conduct.out
        return latest

    def includes(self, view: Data) -> bool:
        """Return whether a view is the game's state, or some of its fields."""
        state = self.match["state"]
        return view is state or (isinstance(state, dict) and view.items() <= state.items())

    def pack_progress(self, view: Data) -> bytes:
        """Pack all that the view lacks, as a list, since this is stored with every step."""
        match, conduct, state = self.match, self.conduct, self.match["state"]
        rest = [] if view is state else [{k: v for k, v in state.items() if k not in view}]
        return pack(
            (
                match["version"], match["step"], match["ticks"], match["drawn"], self.secret,
                self.serials, self.frames, conduct.moved, conduct.out, self.size, *rest,
            )
        )  # fmt: skip

    @classmethod
    def _from_progress(cls, progress: bytes, last_step: bytes) -> Self:
        fields, state = unpackb(progress), StepRecord(*unpackb(last_step)).view
        version, step, ticks, drawn, secret, serials, frames, moved, out, size, *rest = fields
        state = state | rest[0] if rest else state
        match = SavedMatch(version=version, step=step, ticks=ticks, drawn=drawn, state=state)
        return cls(match, secret, serials, frames, Participation(moved, out), size)


class PackedWrite(NamedTuple):
    """A step or a checkpoint that is ready to be added to a batch."""

    row: MatchRow | None
    step: tuple[str, int, bytes] | None
    poses: tuple[str, int, bytes] | None
    replay_bytes: int
    """How much it adds to the unpacked replay."""


class Recorder:
    """Packs what must be stored, which can fail, apart from writing it, which cannot.

    In most games the view is the whole state, or some of its fields. A step then stores only its
    entry, and the match's row is left alone.
    """

    def __init__(self, context: MatchContext, header: Header) -> None:
        self.header = header
        self.size = 0
        """About how large the match's replay is once unpacked, in bytes."""
        self._context, self._writes = context, context.server.writes
        self._entries = EntryWriter()
        self._row: MatchRow | None = None
        """The row as it was last written, but without its state."""
        self._poses: list[tuple[int, int, bytes]] = []
        """The poses since the last write, each with the fields of a `PoseRecord`."""
        self._last_batch = 0

    def add_pose(self, tick: int, pose: Pose) -> None:
        self._poses.append((tick, *pose))

    def discard_poses(self) -> None:
        self._poses.clear()

    def pack(self, state: StoredState, step: StepRecord | None = None) -> PackedWrite:
        """Pack the state with the step that led to it, or with none for a checkpoint."""
        match, result = self.header.id, step.result if step else None
        in_entry = step is not None and not result and state.includes(step.view)
        row, entry, poses, replay_bytes = None, None, None, 0
        audience = self._context.audience.allowed_players()
        if not (in_entry and self._row and self._row.audience == audience):
            row = self._new_row(b"" if in_entry else pack(state), result, audience)
        if step:
            number, packed = state.match["step"], pack(step)
            progress = state.pack_progress(step.view) if in_entry else b""
            compressed = self._entries.compress(number, packed, progress)
            entry, replay_bytes = (match, number, compressed), unpacked_size(packed)
        if self._poses:
            poses = (match, self._poses[-1][0], pack(self._poses))
            replay_bytes += len(poses[2])
        return PackedWrite(row, entry, poses, replay_bytes)

    def pack_ending(self, state: StoredState, result: Result) -> PackedWrite:
        """Pack a last checkpoint, which ends the match with a result that is not the rules'."""
        audience = self._context.audience.allowed_players()
        return self.pack(state)._replace(row=self._new_row(pack(state), result.as_data(), audience))

    def write(self, packed: PackedWrite) -> int:
        """Add a write to the open batch, and return about how many bytes the store grows by.

        The room's messages wait for a step to be stored. They wait for a checkpoint only if the
        one before is not stored yet, so that a crash takes back at most two checkpoints of ticks.
        """
        batch, (row, step, poses, replay_bytes), grown = self._writes.open, packed, 0
        if step or self._last_batch > self._writes.last_stored or (row and row.result):
            self._writes.hold(self._context.room)
        self._last_batch = batch.number
        self.size += replay_bytes
        batch.played_in.add(self._context.room)
        if row:
            grown += self._write_row(row)
        if step:
            batch.steps.append(step)
            self._entries.advance()
            grown += len(step[2]) + ROW_BYTES
        if poses:
            batch.poses.append(poses)
            self._poses.clear()
            grown += len(poses[2]) + ROW_BYTES
        return grown

    def _write_row(self, row: MatchRow) -> int:
        batch, match = self._writes.open, self.header.id
        batch.matches[match], self._row = row, row._replace(state=b"")
        if row.ended is None:
            return 0
        seated = [seat.player for seat in self._context.seating]
        players = MatchPlayer.all_of(match, row.ended, seated, row.audience)
        batch.players += players
        return len(row.header) + FINISHED_MATCH_BYTES + len(players) * _PLAYER_BYTES

    def _new_row(self, state: bytes, result: Data | None, audience: str | None) -> MatchRow:
        return MatchRow(
            room=self._context.room,
            header=self._row.header if self._row else pack(self.header),
            state=state,
            result=pack(result) if result else None,
            ended=time.time() if result else None,
            audience=audience,
            unattended=all(self.header.levels),
            tournament=self._context.tournament,
            game=self.header.game,
        )


def read_header(row: MatchRow) -> Header:
    return _HEADERS.validate_python(unpackb(row.header))
