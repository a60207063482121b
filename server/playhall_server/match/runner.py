"""A match in a room: it takes actions, moves the bots, runs the ticks and tells everyone."""

import math
import secrets
import time
from collections import deque
from collections.abc import Callable, Collection
from typing import Any, Self, TypeVar

from pydantic import TypeAdapter

from playhall.errors import ErrorCode, Refused
from playhall.fairness import Commitment
from playhall.game import AnyGame, Data, Event, Options, Pose
from playhall.match import Match, Step
from playhall.protocol import requests
from playhall.protocol.limits import FRAME_SECONDS
from playhall.protocol.messages import Frame, MatchInfo, Snapshot, Update
from playhall.replay import Header, PoseRecord, StepRecord
from playhall_server.bots.registry import DEFAULT_LEVEL, decide, random_bot
from playhall_server.effects.outbox import Client
from playhall_server.effects.write_buffer import unpack
from playhall_server.match.bot_driver import BotDriver
from playhall_server.match.broadcast import FrameBatcher, send_update
from playhall_server.match.context import MatchContext
from playhall_server.match.dedup import ActionDeduplicator
from playhall_server.match.recorder import Participation, Recorder
from playhall_server.match.turn_clock import TurnClock
from playhall_server.store import StoredMatch

T = TypeVar("T")

EVENTS_KEPT = 40
"""A newcomer is told this many of the latest events."""
OPENING_BEATS = 2.0
CHECKPOINT_SECONDS = 1.0
"""Of a game's own time. A crash takes back no more of it than this, and never a step."""
MOST_LATE_SECONDS = 0.25
"""Ticks that are later than this are put off, not caught up on: there is no fast-forward."""
_HAIR = 1e-4
"""Of a frame. It keeps a time that is on the grid from being rounded down to the slot before."""


class MatchRunner:
    """Made by `begin` or `recover`."""

    def __init__(
        self, table: MatchContext, number: int, header: Header, match: Match, secret: bytes
    ) -> None:
        self.info = MatchInfo(
            number=number, names=header.names, id=header.id, seal=header.seal, rated=header.rated
        )
        self.match = match
        self.conduct = Participation()
        self.paused = False
        self.speed = 1
        self._table, self._room, self._server = table, table.room, table.server
        self._seating, self._audience = table.seating, table.audience
        self._secret = secret
        self._recorder = Recorder(table.server.writes, table.room, header, table.admitted)
        self._clock = TurnClock(table.clock)
        self._bots, self._crowd = BotDriver(table), FrameBatcher(table)
        self._serials = [ActionDeduplicator() for _ in header.levels or ["the owner"]]
        self._recent: deque[Event] = deque(maxlen=EVENTS_KEPT)
        self._saved = match.save()
        self._turn = match.turn
        self._bot_due = 0.0
        self._tick_due = math.inf
        self._frames = 0

    @classmethod
    def begin(
        cls,
        table: MatchContext,
        number: int,
        game: AnyGame,
        options: Options,
        seal: Commitment,
        secret: bytes,
        now: float,
        *,
        rated: bool,
    ) -> Self:
        header = Header(
            id=secrets.token_hex(8),
            game=game.key,
            version=game.version,
            options=options.model_dump(mode="json"),
            names=[seat.name for seat in table.seating] or game.sides(options),
            levels=[None if seat.player else seat.level for seat in table.seating],
            started=time.time(),
            seal=seal,
            rated=rated,
        )
        play = cls(
            table,
            number,
            header,
            Match.start(game, options, len(table.seating), seal.key(secret)),
            secret,
        )
        play._keep_pose()
        play._recorder.step(0, StepRecord.of(play.match), play._state())
        play.resume(now)
        return play

    @classmethod
    def recover(
        cls, table: MatchContext, game: AnyGame, number: int, stored: StoredMatch, now: float
    ) -> Self:
        """From the stored state, and the latest steps. No rule is run again."""
        header, state = (
            TypeAdapter(Header).validate_python(unpack(stored.match.header)),
            unpack(stored.match.state),
        )
        match = Match.load(game, state["match"], header.seal.key(state["secret"]))
        play = cls(table, number, header, match, state["secret"])
        for step, blob in enumerate(stored.steps, match.step + 1 - len(stored.steps)):
            entry = StepRecord(*unpack(blob))
            play._recent.extend(entry.events)
            if entry.serial is not None and entry.action:
                play._serials[entry.seat or 0].record(entry.serial, entry.action, step)
        for serials, last in zip(play._serials, state["serials"], strict=True):
            serials.last = last
        play._frames, play.conduct = state["frames"], Participation.from_record(state["conduct"])
        play.resume(now)
        return play

    def resume(self, now: float) -> None:
        """Go on from now, after a rest or an outage, with a whole turn on the clock. People get a
        moment before a bot moves."""
        self._go_on(now)
        self._wind_clock(now)

    def pause(self, paused: bool, now: float) -> None:
        if paused and not self.paused:
            self._clock.stop(now)
            self._crowd.catch_up()
        elif self.paused and not paused:
            self._go_on(now)
            self._clock.go_on(now)
        self.paused = paused

    def _go_on(self, now: float) -> None:
        self._bot_due = now + OPENING_BEATS * self._server.settings.bot_delay / self.speed
        if tick_seconds := self.match.game.tick_seconds:
            self._book_tick(now, tick_seconds / self.speed / FRAME_SECONDS)

    @property
    def due(self) -> float:
        """When `wake` next has something to do. With nobody present, a match rests."""
        if self.paused or self.match.result or not self._audience:
            return math.inf
        if (seat := self.match.to_move) is None:
            return self._tick_due
        if self._seating[seat].level is None:
            return min(self._clock.due, self._tick_due)
        return self._tick_due if self._bots.thinking else min(self._bot_due, self._tick_due)

    def wake(self, now: float) -> None:
        if self.paused or self.match.result:
            return
        if now >= self._tick_due:
            self._tick(now)
        if (to_move := self.match.to_move) is None:
            return
        seat = self._seating[to_move]
        if seat.level is None and now >= self._clock.due:
            seat.level = DEFAULT_LEVEL
            self._table.announce()
            self._table.notice(f"{seat.name} ran out of time. A bot stands in.")
        if seat.level and now >= self._bot_due:
            self._bots.prompt(self.match)
            if not self._bots.thinking:
                self._move_bot(now)

    def checkpoint(self) -> None:
        """Write down the ticks that have run since the state was last written."""
        if self.match.ticks != self._saved["ticks"]:
            self._saved = self.match.save()
            self._recorder.checkpoint(self._state())

    def act(self, client: Client, request: requests.Act, now: float) -> int:
        """Play an action at most once, and return its step."""
        self._require_match(request.match)
        if request.seat is not None:
            self._seating[request.seat]  # Refuses a seat that is not there.
        serials = self._serials[request.seat or 0]
        # Someone whose seat has gone since must still learn that their last action was played.
        if request.seat is not None and not serials.knows(request.serial, request.action):
            self._seating.require_held(client, request.seat)
        if (
            request.serial is not None
            and (step := serials.repeat(request.serial, request.action)) is not None
        ):
            return step
        self._server.writes.require_working()
        if request.seat is not None:
            self.take_back(request.seat, now)
        try:
            played = self._act(request)
        except Refused as refusal:
            if request.serial is not None:
                serials.record(request.serial, request.action, refusal)
            raise
        if request.serial is not None:
            serials.record(request.serial, request.action, played.number)
        self.conduct.moved.add(request.seat or 0)
        return self._publish(played, now, request.serial)

    def resign(self, client: Client, request: requests.Resign, now: float) -> int:
        self._require_match(request.match)
        self._seating.require_held(client, request.seat)
        step = self._guarded(self.match.resign, request.seat)
        self.conduct.moved.add(request.seat)
        self.conduct.out.add(request.seat)
        return self._publish(step, now)

    def take_back(self, index: int, now: float) -> None:
        """Someone who ran out of time is playing again."""
        if (seat := self._seating[index]).level:
            seat.level = None
            self.restart_clock([index], now)
            self._table.announce()
            self._table.notice(f"{seat.name} is back.")

    def restart_clock(self, seats: Collection[int], now: float) -> None:
        """These have just been taken back from a stand-in."""
        if self.match.to_move in seats:
            self._wind_clock(now)

    def _wind_clock(self, now: float, grace: float = 0.0) -> None:
        self._clock.start(now, grace)
        if self.paused:
            self._clock.stop(now)

    def show(self, clients: Collection[Client], now: float) -> None:
        """Bring these up to date at once: joining, reconnecting and starting are one case."""
        serials = [each.last for each in self._serials]
        entry = StepRecord.of(self.match)._replace(events=list(self._recent))
        self._tell(clients, Snapshot, entry, now, serials=serials)
        if pose := self.match.game.pose(self.match.state):
            self._crowd.show(clients, self._frame(pose))

    def _act(self, request: requests.Act) -> Step:
        if not self.match.result and request.seat is not None:
            if self.paused:
                raise Refused(ErrorCode.PAUSED, "The match is paused.")
            if request.turn != self.match.turn and request.seat == self.match.to_move:
                raise Refused(ErrorCode.STALE, "That action was meant for another turn.")
        return self._guarded(self.match.act, request.seat, request.action)

    def _require_match(self, number: int) -> None:
        if number != self.info.number:
            raise Refused(ErrorCode.STALE, "That was meant for another match.")

    def _move_bot(self, now: float) -> None:
        def act(seat: int | None, action: Data) -> Step:
            return self._guarded(self.match.act, seat, action)

        step = self._bots.move(self.match, act)
        self._publish(step or act(self.match.to_move, decide(random_bot, self.match)), now)

    def _tick(self, now: float) -> None:
        """Speed changes how many ticks a frame holds, or how many frames a tick, never a tick."""
        match, late, pose = self.match, now - self._tick_due, None
        tick_seconds = match.game.tick_seconds
        assert tick_seconds is not None
        self._server.counters.tick_lateness.add(late)
        frames_a_tick = tick_seconds / self.speed / FRAME_SECONDS
        for _ in range(round(1 / frames_a_tick) or 1):
            step = self._guarded(match.tick)
            pose = self._keep_pose()
            if step:
                self._publish(step, now)
                if match.result:
                    break
            elif (match.ticks - self._saved["ticks"]) * tick_seconds >= CHECKPOINT_SECONDS:
                self.checkpoint()
        self._frames += 1
        if pose:
            self._crowd.stream(self._frame(pose))
        if match.result:
            self._crowd.disperse()
        self._book_tick(now if late > MOST_LATE_SECONDS else self._tick_due, frames_a_tick)

    def _book_tick(self, after: float, frames: float) -> None:
        """All rooms share the one grid of frames, so that a single wake-up serves them all."""
        slot = math.floor(after / FRAME_SECONDS + _HAIR)
        self._tick_due = (slot + (round(frames) or 1)) * FRAME_SECONDS

    def _guarded(self, rule: Callable[..., T], *arguments: Any) -> T:
        """Run the rules. If they crash halfway, the match is back at its last step."""
        try:
            return rule(*arguments)
        except Refused:
            raise
        except Exception:
            self.match = Match.load(self.match.game, self._saved, self.match.dice.key)
            self._recorder.stills.clear()
            raise

    def _publish(self, step: Step, now: float, serial: int | None = None) -> int:
        self._saved = self.match.save()
        view = self._saved["state"] if self.match.game.shows_its_state else None
        entry = StepRecord.of(self.match, step, serial, view)
        self.conduct.out.update(entry.out)
        self._recorder.step(step.number, entry, self._state())
        self._recent.extend(step.events)
        watching = self._server.settings.bot_delay / self.speed * self.match.game.beats(step.events)
        self._bot_due = now + watching
        if step.action or entry.turn != self._turn:
            self._bots.forget()
        if entry.turn != self._turn:
            self._turn = entry.turn
            self._wind_clock(now, grace=watching)
        self._crowd.catch_up()
        self._tell(self._audience, Update, entry, now)
        self._server.counters.steps += 1
        self._bots.prompt(self.match)  # It thinks while people watch this step.
        return step.number

    def _state(self) -> Data:
        serials = [each.last for each in self._serials]
        return {
            "match": self._saved,
            "secret": self._secret,
            "serials": serials,
            "frames": self._frames,
            "conduct": self.conduct.record(),
        }

    def _keep_pose(self) -> Pose | None:
        if pose := self.match.game.pose(self.match.state):
            self._recorder.stills.append(PoseRecord(self.match.ticks, *pose))
        return pose

    def _tell(
        self,
        clients: Collection[Client],
        kind: type[Update],
        entry: StepRecord,
        now: float,
        **extra: Any,
    ) -> None:
        on_the_clock = entry.to_move is not None and self._seating[entry.to_move].level is None
        update = kind(
            room=self._room,
            match=self.info.number,
            step=self.match.step,
            tick=entry.tick,
            turn=entry.turn,
            seat=entry.seat,
            events=entry.events,
            view=entry.view,
            to_move=entry.to_move,
            legal=[],
            out=entry.out,
            clock=self._clock.left(now) if on_the_clock else None,
            result=entry.result,
            secret=self._secret if entry.result else None,
            **extra,
        )
        send_update(self._server.outbox, clients, update, self.match, self._seating)

    def _frame(self, pose: Pose) -> Frame:
        return Frame(self._room, self.info.number, self._frames, self.match.ticks, *pose)
