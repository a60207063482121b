"""Keeps a window's replay at the playhead of a room that watches it together."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from playhall.errors import PlayhallError
from playhall.protocol.messages import Playhead, Speed
from playhall.remote import Room
from playhall.replay import Replay
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.table import Answered, RoomRequest, Table

REQUEST_SECONDS = 0.25
"""The least time between two of the owner's requests, which a drag would make on every frame."""
PROMPT_SECONDS = 1.5
"""After an answer that comes within this time, the owner keeps their own playhead."""
AHEAD_SECONDS, BEHIND_SECONDS = 0.4, 0.9
"""A window that is no further than this from a running playhead waits or hurries, with no jump."""
STILL_SECONDS = 0.2
"""How far a window may be from a paused playhead without a jump, in a game that streams poses."""


class _Heard(NamedTuple):
    """A playhead, and the time at which it was true."""

    playhead: Playhead
    at: float


class SharedReplay:
    """A replay that a room watches together, with the room's owner in control.

    The owner's controls act on `player` at once, as in any replay, and `update` then tells the
    room. In any other window, `update` moves `player` to where the room is.
    """

    def __init__(
        self,
        table: Table,
        ask_room: Callable[[str, RoomRequest, Answered], None],
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.table = table
        """The room's members and chat. The replayed match is in `player.table`."""
        self.player: ReplayPlayer | None = None
        """The replay's player, or None until the replay has been downloaded."""
        self.failure: PlayhallError | None = None
        self._ask_room, self._clock = ask_room, clock
        self._heard: _Heard | None = None
        self._own: _Heard | None = None
        """Where the owner has put the playhead, until the server has answered for that."""
        self._followed: tuple[int, bool, Speed] | None = None
        """The controls as `update` left them. If they differ now, the user has changed them."""
        self._unsent = self._unanswered = False
        self._sent_at = -math.inf

    def load(self, replay: Replay) -> None:
        try:
            self.player = ReplayPlayer(replay)
        except PlayhallError as error:
            self.fail(error)
        else:
            self.player.reviewing = True

    def fail(self, error: PlayhallError) -> None:
        self.failure = error

    def follow(self, playhead: Playhead) -> None:
        self._heard = _Heard(playhead, self._clock())

    def update(self) -> None:
        """Synchronise `player` with the room. Call this often, even while nothing is drawn."""
        player, now = self.player, self._clock()
        if not (player and self._heard):
            return
        if self.table.owned and self._followed not in (None, _controls(player)):
            self._own, self._unsent = _Heard(self._playhead_of(player), now), True
        playhead, at = self._own or self._heard
        elapsed = 0 if playhead.paused else (now - at) * playhead.speed
        _move(player, replace(playhead, seconds=playhead.seconds + elapsed))
        self._followed = _controls(player)
        if self._unsent and not self._unanswered and now >= self._sent_at + REQUEST_SECONDS:
            self._unsent, self._unanswered, self._sent_at = False, True, now
            self._send(self._playhead_of(player), self._heard.playhead.speed)

    def _playhead_of(self, player: ReplayPlayer) -> Playhead:
        seconds = max(player.position - player.times[player.step], 0.0)
        return Playhead(
            room=self.table.info.room, step=player.step, seconds=seconds,
            paused=player.paused, speed=player.speed,
        )  # fmt: skip

    def _send(self, playhead: Playhead, known_speed: Speed) -> None:
        async def request(room: Room) -> None:
            await room.seek(playhead.step, playhead.seconds, paused=playhead.paused)
            if playhead.speed != known_speed:
                await room.pace(speed=playhead.speed)

        self._ask_room(playhead.room, request, self._answered)

    def _answered(self, refusal: PlayhallError | None) -> None:
        """Follow the room again, whose new playhead has come before this answer.

        After a prompt answer that playhead is the owner's own, but late by the round trip.
        """
        self._unanswered = False
        if not self._unsent:
            prompt = not refusal and self._clock() < self._sent_at + PROMPT_SECONDS
            self._heard, self._own = self._own if prompt else self._heard, None
        if refusal:
            self.table.warn(refusal.translatable)


def _controls(player: ReplayPlayer) -> tuple[int, bool, Speed]:
    return player.jumps, player.paused, player.speed


def _move(player: ReplayPlayer, playhead: Playhead) -> None:
    """Put the player at a playhead, by playing or by one animated step if it is near enough."""
    step, position = player.timeline.locate(playhead.step, playhead.seconds)
    behind = (position - player.position) / playhead.speed
    player.speed = playhead.speed
    if not playhead.paused:
        if not -AHEAD_SECONDS <= behind <= BEHIND_SECONDS:
            player.seek(position, step)
    elif player.replay.poses:
        if step != player.step or abs(position - player.position) > STILL_SECONDS:
            player.seek(position, step)
    else:
        if step != player.step:
            player.step_by(step - player.step)
        player.position = position
    player.paused = playhead.paused
    player.advance_to(position)
