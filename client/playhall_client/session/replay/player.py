"""Replay playback, with pause, speed, step and seek."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import NamedTuple, Self

from playhall.errors import PlayhallError
from playhall.game import AnyGame, Data
from playhall.i18n import gettext
from playhall.protocol.limits import FRAME_SECONDS, PROTOCOL
from playhall.protocol.messages import MatchInfo, RoomInfo, SeatInfo, Speed, Welcome
from playhall.replay import Replay, StepRecord
from playhall.timeline import Timeline
from playhall.verify import Verdict, verify
from playhall_client.base.easing import clamp
from playhall_client.i18n.formats import joined
from playhall_client.look import Cast, find_installed
from playhall_client.table import Answered, RoomRequest, Table


class Landmark(NamedTuple):
    """A notable event, such as a goal or a conquest."""

    step: int
    seat: int | None


class _NoServer:
    """The `RoomTransport` of a replay, which ignores every request."""

    offline = True
    welcome = Welcome(
        protocol=PROTOCOL, version="", player="", connection=-1, name="", token="", games=[]
    )

    def submit(
        self, room: str, action: Data, seat: int | None, turn: int, answered: Answered
    ) -> None:
        """Do nothing, because nobody has a seat in a replay."""

    def ask_room(self, room: str, request: RoomRequest, answered: Answered | None = None) -> None:
        """Do nothing, because nobody owns a replay's room."""

    def say(self, room: str, text: str, refused: Callable[[], None]) -> None:
        """Do nothing, because a replay has no chat."""

    def show_error(self, text: str) -> None:
        """Do nothing, because no request is ever refused."""


class ReplayPlayer:
    """A player that feeds a replay to a `Table`, in the messages that a server would send.

    Each seek replaces `table` with a new one.
    """

    table: Table
    position: float
    """The playback position, in seconds."""
    step: int
    viewer: int | None
    """The seat whose hand of a hidden game is shown, or None for the spectators' view."""
    seen: Replay
    """The replay with only the views and events that `viewer` could see."""
    marks: list[Landmark]
    _unplayed: float
    """The seconds that have passed but have not been played yet."""

    def __init__(self, replay: Replay) -> None:
        """Seek to the replay's start. Raise `PlayhallError` if it cannot be shown."""
        self.replay = replay
        self.game, self.look = find_installed(replay.header.game)
        self.verdict: Verdict | None = None
        """The result of `check_replay`, once that has run."""
        self.paused = False
        self.speed: Speed = 1
        self.reviewing = False
        """Whether the review is shown beside the replay."""
        self.jumps = 0
        """How often the playhead has been moved by a seek or a step, rather than by playing."""
        try:
            self.timeline = Timeline(replay, self.game)
            self.times, self.length = self.timeline.times, self.timeline.length
            self._take_side(None, None)
            self.seek(0)
        except Exception as error:  # A file can hold anything.
            raise unplayable(error) from error

    @classmethod
    def checked(cls, replay: Replay) -> Self:
        """Return a player whose replay has been checked first."""
        verdict, player = check_replay(replay), cls(replay)
        player.verdict = verdict
        return player

    def show_as(self, seat: int | None, side: Replay | None = None) -> None:
        """Show a `side` that `as_seen_by` has returned for this seat, and keep the playhead.

        With no `side`, the recorded views are shown, which are the spectators'.
        """
        before = self.viewer, self.seen.steps
        self._take_side(seat, side)
        if (self.viewer, self.seen.steps) != before:
            self._new_table()

    def advance(self, dt: float) -> None:
        self.table.info = replace(self.table.info, paused=self.paused, speed=self.speed)
        if self.paused:
            return
        self._unplayed += dt
        while self._unplayed >= FRAME_SECONDS and self.position < self.length:
            self._unplayed -= FRAME_SECONDS
            self.position = min(self.position + FRAME_SECONDS * self.speed, self.length)
            while self.step < self.timeline.step_at(self.position):
                self.step += 1
                self.table.apply_update(self._messages.update(self.step))
            self._send_pose()

    def advance_to(self, seconds: float) -> None:
        """Play on up to a position, or wait if that has been passed."""
        self._unplayed = 0.0
        self.advance((seconds - self.position) / self.speed)

    def seek(self, seconds: float, step: int | None = None) -> None:
        self.position = clamp(seconds, 0, self.length)
        self.step = self.timeline.step_at(self.position) if step is None else step
        self._unplayed = 0.0
        self.jumps += 1
        self._new_table()

    def step_by(self, steps: int) -> None:
        """Pause, and move this many steps forward, or back if the number is negative.

        One step forward in a replay without poses is animated. Any other move is a seek.
        """
        self.paused, step = True, round(clamp(self.step + steps, 0, len(self.times) - 1))
        if step == self.step + 1 and not self.replay.poses:
            self.step, self.position = step, self.times[step]
            self.jumps += 1
            self.table.apply_update(self._messages.update(step))
        else:
            self.seek(self.times[step], step)

    def _take_side(self, seat: int | None, side: Replay | None) -> None:
        self.viewer, self.seen = seat, side or _without_secrets(self.replay, self.game)
        # Every side keeps the same times, so that people who watch together stay in step.
        self._messages = copy(self.timeline)
        self._messages.replay = self.seen
        self.marks = self._landmarks()

    def _new_table(self) -> None:
        self.table, self._frames = Table(self._info(), _NoServer()), 0
        self.table.viewer = self.viewer
        self.table.apply_update(self._messages.snapshot(self.step))
        self._send_pose()

    def _landmarks(self) -> list[Landmark]:
        cast = Cast(self.replay.header.names)
        return [
            Landmark(step, line.seat if line else None)
            for step, entry in enumerate(self.seen.steps)
            for event in entry.events
            if self.look.landmark(event)
            for line in [self.look.narrate(event, entry.view, cast)]
        ]

    def _info(self) -> RoomInfo:
        header = self.replay.header
        seats = [
            SeatInfo(
                kind="bot" if level else "person",
                name=name,
                level=level,
                connection=0 if not level else None,
            )
            for name, level in zip(header.names, header.levels, strict=False)
        ]
        return RoomInfo(
            room="", game=header.game, options=header.options, phase="playing",
            match=MatchInfo(number=1, names=header.names, id=header.id, seal=header.seal),
            seats=seats, spectators=[], watching=0, owner=None, private=False, exhibition=False,
            starting=False, repeat=False, paused=self.paused, speed=self.speed,
            clock=0, drawing=False,
        )  # fmt: skip

    def _send_pose(self) -> None:
        self._frames += 1
        if frame := self.timeline.frame(self.position, self._frames):
            self.table.apply_frame(frame)


def _without_secrets(replay: Replay, game: AnyGame) -> Replay:
    """Drop the events that spectators could not see. Only a finished replay holds those."""

    def public(step: StepRecord) -> StepRecord:
        try:
            return step._replace(events=game.events_for(step.events, None))
        except Exception:  # Other rules may have made events that these cannot judge.
            return step._replace(events=[])

    if replay.result is None or not game.hides_events:
        return replay
    return replace(replay, steps=[public(step) for step in replay.steps])


def check_replay(replay: Replay) -> Verdict:
    """Run the match again, which can take a second. Raise `PlayhallError` if it differs."""
    if (verdict := verify(replay)).status == "failed":
        sentences = (gettext("That replay has been altered."), verdict.message)
        raise PlayhallError("bad_replay", joined(" ", sentences))
    return verdict


def unplayable(error: Exception) -> PlayhallError:
    """Return the error to show for a replay that the game's code failed on."""
    return PlayhallError(
        "bad_replay",
        gettext(
            "That replay has been altered, or is from a version of the game that this one cannot "
            "draw ({error}).",
            error=type(error).__name__,
        ),
    )
