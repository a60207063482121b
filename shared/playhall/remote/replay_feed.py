"""Plays the replay of a room that is watched together, on the client's side."""

import math
from collections.abc import Callable

import trio

from playhall.catalog import find_game
from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.limits import FRAME_SECONDS
from playhall.protocol.messages import Left, Message, Playhead, RoomInfo
from playhall.remote.pending import PendingRequests
from playhall.replay import Replay
from playhall.timeline import Timeline


class ReplayFeed:
    """Delivers the updates and frames that follow from the server's latest `Playhead`.

    A script can then treat the room as it would a live one.
    """

    def __init__(
        self, info: RoomInfo, pending: PendingRequests, deliver: Callable[[Message], None]
    ) -> None:
        self._info, self._pending, self._deliver = info, pending, deliver
        self._timeline: Timeline | None = None
        self._playhead: Playhead | None = None
        self._received_at = 0.0
        self._step: int | None = None
        self._frames = 0
        self._moved = trio.Event()
        self._running = trio.CancelScope()

    @property
    def replay(self) -> Replay | None:
        """The replay, once it has been downloaded."""
        return self._timeline.replay if self._timeline else None

    def follow(self, playhead: Playhead) -> None:
        self._playhead, self._received_at = playhead, trio.current_time()
        self._catch_up(jumping=True)
        self._moved.set()

    def stop(self) -> None:
        self._running.cancel()

    async def run(self) -> None:
        """Play until `stop`. If the replay cannot be had, leave the room and say why."""
        with self._running:
            try:
                self._timeline = await self._download()
            except PlayhallError as error:
                if not self._pending.failure:
                    self._pending.ask(requests.Leave(room=self._info.room))
                    self._deliver(
                        Left(room=self._info.room, code=error.code, message=error.translatable)
                    )
                return
            while True:
                self._moved = trio.Event()
                with trio.move_on_after(self._catch_up(jumping=self._step is None)):
                    await self._moved.wait()

    async def _download(self) -> Timeline:
        game, code, match = find_game(self._info.game), self._info.room, self._info.match
        replay = await self._pending.download(match.id if match else "", code)
        try:
            return Timeline(replay, game, code)
        except Exception as error:  # The match may be from other rules than those installed here.
            why = gettext(
                "That replay is from a version of {game} that this one cannot play.",
                game=game.title,
            )
            raise PlayhallError("bad_replay", why) from error

    def _catch_up(self, *, jumping: bool) -> float:
        """Deliver whatever is due, and return the seconds until more is."""
        timeline, playhead = self._timeline, self._playhead
        if not (timeline and playhead):
            return math.inf
        elapsed = 0 if playhead.paused else trio.current_time() - self._received_at
        step, position = timeline.locate(playhead.step, playhead.seconds + elapsed * playhead.speed)
        last, self._step = self._step, step
        if last is None or (jumping and step not in (last, last + 1)):
            self._deliver(timeline.snapshot(step))
        else:
            for each in range(last + 1, step + 1):
                self._deliver(timeline.update(each))
        self._frames += 1
        if frame := timeline.frame(position, self._frames):
            self._deliver(frame)
        if playhead.paused or position >= timeline.length:
            return math.inf
        if frame or step + 1 == len(timeline.times):
            return FRAME_SECONDS
        return max(timeline.times[step + 1] - position, 0) / playhead.speed
