"""A match in a room: it takes actions, moves the bots, runs the ticks and tells everyone."""

import logging
import math
from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from playhall.errors import PlayhallError, Refused
from playhall.game import AnyGame, Event
from playhall.match import Match, Step
from playhall.protocol import requests
from playhall.protocol.limits import FRAME_SECONDS
from playhall.protocol.messages import Frame, MatchInfo, Snapshot, Update
from playhall_server.config import Settings
from playhall_server.post import Peer, Post
from playhall_server.roster import Bot, Roster, decide, random_bot
from playhall_server.seating import Seating
from playhall_server.serials import Serials

T = TypeVar("T")

log = logging.getLogger(__name__)

EVENTS_KEPT = 40
"""A newcomer is told this many of the latest events."""
OPENING_BEATS = 2.0
MOST_LATE_SECONDS = 0.25
"""Ticks that are later than this are put off, not caught up on: there is no fast-forward."""


@dataclass(frozen=True)
class Services:
    """What the hall lends to every room."""

    settings: Settings
    games: Mapping[str, AnyGame]
    roster: Roster
    post: Post


class Play:
    """`seating` and `audience` are the room's own, and change under it."""

    def __init__(
        self,
        room: str,
        info: MatchInfo,
        match: Match,
        seating: Seating,
        audience: Collection[Peer],
        services: Services,
        now: float,
    ) -> None:
        self.info = info
        self.match = match
        self.paused = False
        self.speed = 1
        self.notice: Callable[[str], None] = lambda text: None
        """Tells everyone in the room."""
        self._faulty_bots: set[int] = set()
        self._room = room
        self._seating = seating
        self._audience = audience
        self._services = services
        self._serials = [Serials() for _ in seating]
        self._recent: deque[Event] = deque(maxlen=EVENTS_KEPT)
        self._saved = match.save()
        self._bot_due = now
        self._tick_slot = 0
        """When the next tick is due, counted in frames. All rooms share the one grid of frames,
        so a single wake-up serves them all."""
        self._frames = 0
        self.resume(now)

    def resume(self, now: float) -> None:
        """Go on from now, after a pause or a rest. People get a moment before a bot moves."""
        self._bot_due = now + OPENING_BEATS * self._services.settings.bot_delay / self.speed
        self._tick_slot = math.floor(now / FRAME_SECONDS) + 1

    @property
    def due(self) -> float:
        """When `wake` next has something to do. With nobody present, a match rests."""
        if self.paused or self.match.result or not self._audience:
            return math.inf
        return min(self._bot_due if self._bot_to_move() else math.inf, self._tick_due)

    def wake(self, now: float) -> None:
        if now < self.due:
            return
        if now >= self._tick_due:
            self._tick(now)
        if now >= self._bot_due and (bot := self._bot_to_move()):
            self._move_bot(bot, now)

    def act(self, peer: Peer, request: requests.Act, now: float) -> int:
        """Play an action at most once, and return its step."""
        self._require_match(request.match)
        self._seating.require_held(peer, request.seat)
        if request.serial is None:
            return self._act(request, now)
        serials = self._serials[request.seat]
        if (step := serials.repeat(request.serial, request.action)) is not None:
            return step
        try:
            step = self._act(request, now)
        except Refused as refusal:
            serials.record(request.serial, request.action, refusal)
            raise
        serials.record(request.serial, request.action, step)
        return step

    def resign(self, peer: Peer, request: requests.Resign, now: float) -> int:
        self._require_match(request.match)
        self._seating.require_held(peer, request.seat)
        return self._publish(self._guarded(self.match.resign, request.seat), now)

    def show(self, peers: Collection[Peer]) -> None:
        """Bring these up to date at once: joining, reconnecting and starting are one case."""
        serials = [each.last for each in self._serials]
        self._tell(peers, Snapshot, None, list(self._recent), serials=serials)
        self._stream(peers)

    def _act(self, request: requests.Act, now: float) -> int:
        if not self.match.result:
            if self.paused:
                raise Refused("paused", "The match is paused.")
            if request.turn != self.match.turn and request.seat == self.match.to_move:
                raise Refused("stale", "That action was meant for another turn.")
        return self._publish(self._guarded(self.match.act, request.seat, request.action), now)

    def _require_match(self, number: int) -> None:
        if number != self.info.number:
            raise Refused("stale", "That was meant for another match.")

    def _bot_to_move(self) -> Bot | None:
        if self.match.to_move is None:
            return None
        seat, roster = self._seating[self.match.to_move], self._services.roster
        if seat.level is None:
            return None
        game = self.match.game
        return roster.fallback(game) if seat.player else roster.find(game, seat.level)

    def _move_bot(self, bot: Bot, now: float) -> None:
        seat = self.match.to_move
        assert seat is not None
        try:
            action = decide(bot, self.match)
            step = self._guarded(self.match.act, seat, action)
        except Exception as error:
            self._report_bot(seat, error)
            action = decide(random_bot, self.match)
            step = self._guarded(self.match.act, seat, action)
        self._publish(step, now)

    def _report_bot(self, seat: int, error: Exception) -> None:
        """Once for each seat: a bot that fails on one move tends to fail on all."""
        if seat not in self._faulty_bots:
            self._faulty_bots.add(seat)
            if not (its_own := isinstance(error, PlayhallError)):
                log.exception("The bot in seat %s of room %s failed", seat, self._room)
            reason = f" {error}" if its_own else ""
            self.notice(
                f"{self._seating[seat].name} failed, and moves at random when it does.{reason}"
            )

    @property
    def _tick_due(self) -> float:
        return self._tick_slot * FRAME_SECONDS if self.match.game.tick_seconds else math.inf

    def _tick(self, now: float) -> None:
        """Speed changes how many ticks a frame holds, or how many frames a tick, never a tick."""
        assert self.match.game.tick_seconds is not None
        frames_a_tick = self.match.game.tick_seconds / self.speed / FRAME_SECONDS
        for _ in range(max(1, round(1 / frames_a_tick))):
            if not self.match.result and (step := self._guarded(self.match.tick)):
                self._publish(step, now)
        self._frames += 1
        self._stream(self._audience)
        if now - self._tick_due > MOST_LATE_SECONDS:
            self._tick_slot = math.floor(now / FRAME_SECONDS)
        self._tick_slot += max(1, round(frames_a_tick))

    def _guarded(self, rule: Callable[..., T], *arguments: Any) -> T:
        """Run the rules. If they crash halfway, the match is back at its last step."""
        try:
            return rule(*arguments)
        except Refused:
            raise
        except Exception:
            self.match = Match.load(self.match.game, self._saved, self.match.dice.key)
            raise

    def _publish(self, step: Step, now: float) -> int:
        self._saved = self.match.save()
        self._recent.extend(step.events)
        beat = self._services.settings.bot_delay / self.speed
        self._bot_due = now + beat * self.match.game.beats(step.events)
        self._tell(self._audience, Update, step.seat, step.events)
        return step.number

    def _tell(
        self,
        peers: Collection[Peer],
        kind: type[Update],
        actor: int | None,
        events: Sequence[Event],
        **extra: Any,
    ) -> None:
        """One encoding for the crowd, and one for each who gets legal moves or a private view."""
        match, to_move = self.match, self.match.to_move
        shared_view, out = match.view(), match.out

        def update(seat: int | None) -> Update:
            return kind(
                room=self._room,
                match=self.info.number,
                step=match.step,
                tick=match.ticks,
                turn=match.turn,
                seat=actor,
                events=events,
                view=match.view(seat) if match.game.hidden and seat is not None else shared_view,
                to_move=to_move,
                legal=match.legal() if seat is not None and seat == to_move else [],
                out=out,
                result=vars(match.result) if match.result else None,
                **extra,
            )

        own = self._own_views(to_move)
        self._services.post.broadcast((peer for peer in peers if peer not in own), update(None))
        for peer, seat in own.items():
            if peer in peers:
                self._services.post.send(peer, update(seat))

    def _own_views(self, to_move: int | None) -> dict[Peer, int]:
        """Whose update differs from a spectator's, and by which of their seats."""
        seats = list(reversed(range(len(self._seating)))) if self.match.game.hidden else []
        if to_move is not None:
            seats.append(to_move)
        return {holder: seat for seat in seats if (holder := self._seating[seat].holder)}

    def _stream(self, peers: Collection[Peer]) -> None:
        if pose := self.match.game.pose(self.match.state):
            frame = Frame(self._room, self.info.number, self._frames, self.match.ticks, *pose)
            self._services.post.stream(peers, frame)
