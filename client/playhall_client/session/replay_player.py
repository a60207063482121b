"""Replay playback, with pause, speed, step and seek."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Any, Self

from playhall.errors import PlayhallError
from playhall.game import Data
from playhall.protocol.limits import FRAME_SECONDS, PROTOCOL
from playhall.protocol.messages import (
    Frame,
    MatchInfo,
    RoomInfo,
    SeatInfo,
    Snapshot,
    Speed,
    Update,
    Welcome,
)
from playhall.replay import Replay
from playhall.verify import Verdict, verify
from playhall_client.base.easing import clamp
from playhall_client.look import Cast, find_installed
from playhall_client.table import Answered, RoomRequest, Table

BEAT_SECONDS = 0.9
"""How long one beat (the unit of `Game.beats`) lasts at normal speed."""
RECENT_STEPS = 40
"""How many earlier steps supply events to the snapshot that follows a seek."""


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
        try:
            self.times = self._step_times()
            self.marks = self._landmarks()
        except Exception as error:  # A file can hold anything.
            raise unplayable(error) from error
        self.length = max(self.times[-1], len(replay.poses) * (self.game.tick_seconds or 0), 1e-3)
        self.seek(0)

    @classmethod
    def checked(cls, replay: Replay) -> Self:
        """Return a player whose replay has been checked first."""
        verdict, player = check_replay(replay), cls(replay)
        player.verdict = verdict
        return player

    def advance(self, dt: float) -> None:
        self.table.info = replace(self.table.info, paused=self.paused, speed=self.speed)
        if self.paused:
            return
        self._unplayed += dt
        while self._unplayed >= FRAME_SECONDS and self.position < self.length:
            self._unplayed -= FRAME_SECONDS
            self.position = min(self.position + FRAME_SECONDS * self.speed, self.length)
            while (
                self.step + 1 < len(self.times)
                and self.times[self.step + 1] <= self.position + 1e-6
            ):
                self.step += 1
                self.table.apply_update(self._update(Update))
            self._send_pose()

    def seek(self, seconds: float, step: int | None = None) -> None:
        self.position = clamp(seconds, 0, self.length)
        self.step = bisect_right(self.times, self.position + 1e-6) - 1 if step is None else step
        self._unplayed, self._frames = 0.0, 0
        self.table = Table(self._info(), _NoServer())
        steps = self.replay.steps[max(self.step - RECENT_STEPS, 0) : self.step + 1]
        events = [event for entry in steps for event in entry.events]
        self.table.apply_update(replace(self._update(Snapshot, serials=[]), events=events))
        self._send_pose()

    def step_by(self, steps: int) -> None:
        """Pause, and move this many steps forward, or back if the number is negative.

        One step forward in a replay without poses is animated. Any other move is a seek.
        """
        self.paused, step = True, round(clamp(self.step + steps, 0, len(self.times) - 1))
        if step == self.step + 1 and not self.replay.poses:
            self.step, self.position = step, self.times[step]
            self.table.apply_update(self._update(Update))
        else:
            self.seek(self.times[step], step)

    def _step_times(self) -> list[float]:
        """Return the time of each step, in seconds from the start."""
        steps = self.replay.steps
        if self.game.tick_seconds:
            owner_actions = accumulate(
                entry.seat is None and entry.action is not None for entry in steps
            )
            # Without poses, each of the owner's actions adds a pause, so that it can be seen.
            pause = 0 if self.replay.poses else BEAT_SECONDS
            return [
                e.tick * self.game.tick_seconds + n * pause
                for e, n in zip(steps, owner_actions, strict=True)
            ]
        waits = (BEAT_SECONDS * (self.game.beats(entry.events) or 1) for entry in steps[:-1])
        return list(accumulate(waits, initial=0.0))

    def _landmarks(self) -> list[tuple[float, int | None]]:
        """Return the time and the seat of each notable event, such as a goal or a conquest."""
        cast = Cast(self.replay.header.names)
        return [
            (time, line.seat if line else None)
            for time, entry in zip(self.times, self.replay.steps, strict=True)
            for event in entry.events
            for line in [self.look.narrate(event, entry.view, cast)]
            if self.look.landmark(event)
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

    def _update(self, kind: type[Update], **extra: Any) -> Update:
        entry = self.replay.steps[self.step]
        return kind(
            room="", match=1, step=self.step, tick=entry.tick, turn=entry.turn, seat=entry.seat,
            events=entry.events, view=entry.view, to_move=entry.to_move, legal=[], out=entry.out,
            clock=None, result=entry.result, secret=None, **extra,
        )  # fmt: skip

    def _send_pose(self) -> None:
        if (poses := self.replay.poses) and self.game.tick_seconds:
            tick = round(self.position / self.game.tick_seconds)
            record = poses[max(bisect_right(poses, tick, key=lambda pose: pose.tick) - 1, 0)]
            self._frames += 1
            self.table.apply_frame(Frame("", 1, self._frames, *record))


def check_replay(replay: Replay) -> Verdict:
    """Run the match again, which can take a second. Raise `PlayhallError` if it differs."""
    if (verdict := verify(replay)).status == "failed":
        raise PlayhallError("bad_replay", f"That replay has been altered. {verdict.message}")
    return verdict


def unplayable(error: Exception) -> PlayhallError:
    """Return the error to show for a replay that the game's code failed on."""
    return PlayhallError(
        "bad_replay",
        "That replay has been altered, or is from a version of the game that this one cannot "
        f"draw ({type(error).__name__}).",
    )
