"""Runs one match: it plays actions, moves the bots, runs the ticks and commits each step."""

import math
import secrets
import time
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, Self, TypeVar

from msgpack import unpackb

from playhall.errors import ErrorCode, Refused
from playhall.fairness import Commitment
from playhall.game import AnyGame, Data, Event, Options, Pose, Result
from playhall.i18n import gettext
from playhall.match import RESIGN, Match, SavedMatch, Step
from playhall.positions import match_from
from playhall.protocol import requests
from playhall.protocol.ladder import OVERTIME_SECONDS, SLOW_CLOCK
from playhall.protocol.limits import FRAME_SECONDS, MAX_MATCH_BYTES
from playhall.protocol.messages import Frame, MatchInfo
from playhall.replay import Header, StepRecord
from playhall.variants import dump_options, header_version
from playhall_server.bots.references import label_of
from playhall_server.bots.registry import decide, random_bot
from playhall_server.effects.outbox import Client
from playhall_server.match.bot_driver import BotDriver
from playhall_server.match.broadcast import FrameBatcher, Recent, UpdateEncoder
from playhall_server.match.context import MatchContext
from playhall_server.match.dedup import ActionDeduplicator
from playhall_server.match.events import (
    BudgetSpent,
    FirstMove,
    MatchEnded,
    MatchEvent,
    SeatTakenBack,
    SeatTimedOut,
    StepPlayed,
)
from playhall_server.match.recorder import (
    PackedWrite,
    Participation,
    Recorder,
    StoredState,
    read_header,
)
from playhall_server.match.turn_clock import TurnClock
from playhall_server.store import StoredMatch

T = TypeVar("T")

EVENTS_KEPT = 40
"""Someone who joins is sent this many of the game's latest events."""
OPENING_BOT_DELAYS = 2.0
"""After a start or a pause, bots wait this many times the usual delay before they move."""
CHECKPOINT_SECONDS = 1.0
"""How often the state is stored between steps, in the game's own time."""
MOST_LATE_SECONDS = 0.25
"""Ticks that are later than this are postponed, so that a match never runs fast to catch up."""
_ROUNDING_MARGIN = 1e-4
"""A fraction of a frame. It keeps a time on the grid from being rounded down to the last slot."""


class MatchRunner:
    """A match in a room, made by `begin` or `recover`. Its room reads `take_events` after a call.

    Whatever goes wrong in a game's code, the match is back at its last committed step.
    """

    def __init__(
        self, context: MatchContext, number: int, header: Header, match: Match, secret: bytes
    ) -> None:
        self.info = MatchInfo(
            number=number, names=header.names, id=header.id, seal=header.seal, rated=header.rated,
            continues_at=header.continues_at,
        )  # fmt: skip
        self.match = match
        self.participation = Participation([], list(match.went_out))
        self.paused = False
        self.speed = 1
        self._context, self._server, self._seating = context, context.server, context.seating
        self._clients = context.audience.clients
        self._secret, self._has_seats = secret, bool(header.levels)
        self._recorder = Recorder(context, header)
        self._updates = UpdateEncoder(context, number, secret)
        self._clock = TurnClock.of(context.turn_seconds)
        self._bots, self._frame_batcher = BotDriver(context), FrameBatcher(context)
        # In a game with no seats, the owner's actions count as those of seat 0.
        self._dedup = [ActionDeduplicator() for _ in range(len(header.levels) or 1)]
        self._events: list[MatchEvent] = []
        self._recent_game_events: deque[tuple[int, Event]] = deque(maxlen=EVENTS_KEPT)
        """The latest events, each with its step."""
        self._saved = match.save()
        """The match as it was last committed, which is what a rollback returns to."""
        self._turn = match.turn
        self._overtime_turn: int | None = None
        """The latest turn in which a player who came back was given more time."""
        self._bot_due = 0.0
        self._tick_due = math.inf
        self._frames = 0
        self._has_written = True
        """Whether anything has been stored since the storage budget was last checked."""

    @classmethod
    def begin(
        cls,
        context: MatchContext,
        number: int,
        game: AnyGame,
        options: Options,
        seal: Commitment,
        secret: bytes,
        now: float,
        *,
        rated: bool,
        position: requests.Position | None = None,
    ) -> Self:
        """Set up a new match, or take it from a position, and record the setup as its step 0."""
        dumped = dump_options(game, options)
        header = Header(
            id=secrets.token_hex(8),
            game=game.key,
            version=header_version(game, dumped),
            options=dumped,
            names=[seat.name for seat in context.seating] or game.sides(options),
            levels=[
                None if seat.player else label_of(seat.level or "") for seat in context.seating
            ],
            started=time.time(),
            seal=seal,
            rated=rated,
        )
        if position:
            header = replace(header, continues=position.match, continues_at=position.step)
            match = match_from(game, position, seal.key(secret))
        else:
            match = Match.start(game, options, len(context.seating), seal.key(secret))
        runner = cls(context, number, header, match, secret)
        runner._commit_setup(now)
        return runner

    def continuation(self, now: float) -> Self:
        """End this match's recording, and return a new match that goes on from its position."""
        old, recorder = self.match, self._recorder
        header = replace(
            recorder.header, id=secrets.token_hex(8), continues=self.info.id, continues_at=None
        )
        match = Match(old.game, old.state, old.dice, went_out=old.went_out)
        runner = type(self)(self._context, self.info.number + 1, header, match, self._secret)
        runner._bots = self._bots
        runner.participation, runner.speed, runner.paused = (
            self.participation,
            self.speed,
            self.paused,
        )
        unfinished = Result(None, [0] * len(header.names), old.step, capped=True)
        ending = recorder.pack_ending(self._stored_state(old.save()), unfinished)
        runner._commit_setup(now)
        recorder.write(ending)
        return runner

    @classmethod
    def recover(
        cls, context: MatchContext, game: AnyGame, number: int, stored: StoredMatch, now: float
    ) -> Self:
        """Go on from a match's stored state and its latest steps. No rule is run again."""
        header, state = read_header(stored.match), StoredState.read(stored)
        match = Match.load(game, state.match, header.seal.key(state.secret))
        runner = cls(context, number, header, match, state.secret)
        for step, blob in enumerate(stored.steps, match.step + 1 - len(stored.steps)):
            record = StepRecord(*unpackb(blob))
            runner._recent_game_events.extend((step, event) for event in record.events)
            if record.serial is not None and record.action:
                runner._dedup[record.seat or 0].record(record.serial, record.action, step)
        for dedup, last in zip(runner._dedup, state.serials, strict=True):
            dedup.last = last
        runner._frames, runner.participation = state.frames, state.conduct
        runner._recorder.size = state.size
        runner.resume(now)
        return runner

    @property
    def recording_full(self) -> bool:
        """Whether the match must go on as its `continuation`, so that its replay still opens."""
        return self._recorder.size > MAX_MATCH_BYTES and not self.match.result

    def dismiss_bots(self) -> None:
        """Stop the bots, since the match is over or has been given up."""
        self._bots.dismiss(self.match.result)

    def take_events(self) -> list[MatchEvent]:
        """Return what has happened since the last call, also in a call that went on to raise."""
        events, self._events = self._events, []
        return events

    # What people ask for.

    def act(self, client: Client, request: requests.Act, now: float) -> int:
        """Play an action at most once, and return the number of its step."""
        self._require_match(request.match)
        seat, serial, action = request.seat, request.serial, request.action
        holder = None if seat is None else self._seating[seat]  # This refuses an unknown seat.
        dedup = self._dedup[seat or 0]
        # Someone who has lost their seat since must still learn that their last action was played.
        if holder and holder.connection is not client and not dedup.knows(serial, action):
            self._seating.require_held(client, seat or 0)
        if serial is not None and (step := dedup.repeat(serial, action)) is not None:
            return step
        self._server.writes.require_working()
        self._server.storage_budget.require(client.ip, now)
        if holder and holder.level:
            self.take_back(seat or 0, now)
        try:
            self._require_current(request, now)
            step = self._guarded(
                lambda: self._commit(self.match.act(seat, action), now, request, client)
            )
        except Refused as refusal:
            dedup.record(serial, action, refusal)
            raise
        dedup.record(serial, action, step)
        return step

    def resign(self, client: Client, request: requests.Resign, now: float) -> int:
        """Resign a seat. A request that is sent again gets its first answer."""
        self._require_match(request.match)
        seat, serial = request.seat, request.serial
        self._seating.require_held(client, seat)
        if serial is not None and (step := self._dedup[seat].repeat(serial, RESIGN)) is not None:
            return step
        step = self._guarded(lambda: self._commit(self.match.resign(seat), now, request, client))
        self._dedup[seat].record(serial, RESIGN, step)
        return step

    def forfeit(self, seat: int, now: float) -> None:
        """Resign a seat for a player who is not there to do it."""
        self._guarded(lambda: self._commit(self.match.resign(seat), now))

    def take_back(self, seat: int, now: float) -> None:
        """Give a seat back to its player, if a bot has been standing in."""
        if self._seating[seat].level:
            self._require_time(seat, now)
            self._seating.dismiss_stand_in(seat)
            self.restart_clock([seat], now)
            self._events.append(SeatTakenBack(seat))

    def restart_clock(self, seats: Collection[int], now: float) -> None:
        """Give more time to the seat that is to move, if it is one of these.

        If other people are waiting, that is only a little, and only once in a turn.
        """
        if self.match.to_move not in seats:
            return
        if len(self._seating.players()) < 2:
            self._clock = self._restarted_clock(now)
        elif self._overtime_turn != self.match.turn:
            self._clock = self._clock.with_at_least(OVERTIME_SECONDS, now)
            self._overtime_turn = self.match.turn

    def _require_time(self, seat: int, now: float) -> None:
        in_overtime = (self.match.to_move, self.match.turn) == (seat, self._overtime_turn)
        if in_overtime and self._clock.left(now) == 0:
            why = gettext("Your time has run out twice in this turn, so the bot finishes it.")
            raise Refused(ErrorCode.OUT_OF_TIME, why)

    @property
    def slow(self) -> bool:
        """Whether a turn is so long that players may come and go, and its clock never restarts."""
        return self._context.turn_seconds >= SLOW_CLOCK

    @property
    def turn_ends(self) -> float | None:
        """When a slow clock runs out, in seconds since 1970."""
        running = self.slow and not (self.paused or self.match.result)
        return round(self._server.clock.at(self._clock.due)) if running else None

    def restore_clock(self, turn_ends: float, now: float) -> None:
        """Set a slow clock as it was stored. It never runs out just after the server was down."""
        wall = self._server.clock
        left = max(turn_ends, wall.started + SLOW_CLOCK) - wall.at(now)
        self._clock = self._clock._replace(due=now + min(left, self._clock.seconds))

    def pause(self, paused: bool, now: float) -> None:
        self._context.changes.mark()
        if paused and not self.paused:
            self._clock = self._clock.stopped(now)
            self._frame_batcher.flush()
        elif self.paused and not paused:
            self._schedule_from(now)
            self._clock = self._clock.resumed(now)
        self.paused = paused

    def send_snapshot(self, clients: Collection[Client], now: float) -> None:
        """Bring these clients up to date, whether they have joined, reconnected or just started."""
        recent = Recent(self._recent_game_events, [dedup.last for dedup in self._dedup])
        record, left = StepRecord.of(self.match), self._clock.left(now)
        snapshots = self._updates.encode(self.match, record, clients, left, recent)
        self._server.outbox.send_encoded(snapshots)
        if pose := self.match.game.pose(self.match.state):
            self._frame_batcher.send_latest(clients, self._frame(pose))

    def _require_match(self, number: int) -> None:
        if number != self.info.number:
            raise Refused(ErrorCode.STALE, gettext("That was meant for another match."))

    def _require_current(self, request: requests.Act, now: float) -> None:
        if not self.match.result and request.seat is not None:
            if self.paused:
                raise Refused(ErrorCode.PAUSED, gettext("The match is paused."))
            if request.turn != self.match.turn and request.seat == self.match.to_move:
                raise Refused(ErrorCode.STALE, gettext("That action was meant for another turn."))
            self._require_time(request.seat, now)

    # What time brings: ticks, the turn clock and the bots' moves.

    @property
    def due(self) -> float:
        """When `wake` next has something to do."""
        if self.paused or self.match.result:
            return math.inf
        if not self._has_seats or (seat := self.match.to_move) is None:
            return self._tick_due
        if self._seating[seat].level is None:
            return min(self._clock.due, self._tick_due)
        return self._tick_due if self._bots.thinking else min(self._bot_due, self._tick_due)

    def wake(self, now: float) -> None:
        if self.paused or self.match.result:
            return
        if now >= self._tick_due:
            if self._has_written and self._over_budget(now):
                self._events.append(BudgetSpent())
                return
            self._has_written = False
            self._guarded(self._run_frame, now)
        if not self._has_seats or (seat := self.match.to_move) is None:
            return
        if self._seating[seat].level is None and now >= self._clock.due:
            self._seating.add_stand_in(seat)
            self._events.append(SeatTimedOut(seat))
        if self._seating[seat].level and now >= self._bot_due:
            self._bots.submit(self._bots.next_request(self.match, position_changed=False))
            if not self._bots.thinking:
                self._move_bot(seat, now)

    def resume(self, now: float) -> None:
        """Go on after the room was empty or the store was down. A fast clock starts again."""
        self._schedule_from(now)
        if not self.slow or self._clock.due == math.inf:
            self._clock = self._restarted_clock(now)

    def checkpoint(self, now: float) -> None:
        """Record the ticks that have run since the state was last recorded."""
        if self.match.ticks != self._saved["ticks"]:
            self._guarded(self._commit_checkpoint, now)

    def _over_budget(self, now: float) -> bool:
        return self._server.storage_budget.wait(self._context.audience.origin, now) > 0

    def _schedule_from(self, now: float) -> None:
        self._bot_due = now + OPENING_BOT_DELAYS * self._server.settings.bot_delay / self.speed
        if tick_seconds := self.match.game.tick_seconds:
            self._schedule_tick(now, tick_seconds / self.speed / FRAME_SECONDS)

    def _schedule_tick(self, after: float, frames: float) -> None:
        """Put the next tick on the grid of frames that all rooms share, to need fewer wake-ups."""
        slot = math.floor(after / FRAME_SECONDS + _ROUNDING_MARGIN)
        self._tick_due = (slot + (round(frames) or 1)) * FRAME_SECONDS

    def _restarted_clock(self, now: float, grace: float = 0.0) -> TurnClock:
        clock = self._clock.restarted(now, grace)
        return clock.stopped(now) if self.paused else clock

    def _move_bot(self, seat: int, now: float) -> None:
        def play(action: Data) -> None:
            self._guarded(lambda: self._commit(self.match.act(seat, action), now))

        if failure := self._bots.move(self.match, play):
            if event := self._bots.report(self.match, seat, failure):
                self._events.append(event)
            play(decide(random_bot, self.match))

    def _run_frame(self, now: float) -> None:
        """Run one frame's ticks. Speed changes how many there are, and never what a tick does."""
        match, late, pose = self.match, now - self._tick_due, None
        tick_seconds = match.game.tick_seconds
        assert tick_seconds is not None
        self._server.counters.tick_lateness.add(late)
        frames_per_tick = tick_seconds / self.speed / FRAME_SECONDS
        for _ in range(round(1 / frames_per_tick) or 1):
            step = match.tick()
            pose = self._record_pose()
            if step:
                self._commit(step, now)
                if match.result:
                    break
            elif (match.ticks - self._saved["ticks"]) * tick_seconds >= CHECKPOINT_SECONDS:
                self._commit_checkpoint(now)
        self._frames += 1
        if pose:
            self._frame_batcher.stream(self._frame(pose))
        if match.result:
            self._frame_batcher.ungroup()
        self._schedule_tick(now if late > MOST_LATE_SECONDS else self._tick_due, frames_per_tick)

    def _record_pose(self) -> Pose | None:
        if pose := self.match.game.pose(self.match.state):
            self._recorder.add_pose(self.match.ticks, pose)
        return pose

    def _frame(self, pose: Pose) -> Frame:
        return Frame(self._context.room, self.info.number, self._frames, self.match.ticks, *pose)

    # Committing.

    def _guarded(self, change: Callable[..., T], *arguments: Any) -> T:
        """Make a change to the match. If it raises, go back to what was last committed."""
        self._context.changes.require_transaction()
        try:
            return change(*arguments)
        except Exception as error:
            # The rules refuse an action before they change anything.
            if not isinstance(error, Refused) or self.match.step != self._saved["step"]:
                self.match = Match.load(self.match.game, self._saved, self.match.dice.key)
                self._recorder.discard_poses()
            raise

    def _commit(
        self,
        step: Step,
        now: float,
        request: requests.Act | requests.Resign | None = None,
        sender: Client | None = None,
    ) -> int:
        """Store and send the step that was just played. A person's move has a request."""
        # First build and pack everything. Any of this may raise, so none of it changes anything.
        match, saved = self.match, self.match.save()
        serial = request.serial if request else None
        view = saved["state"] if match.game.shows_its_state else None
        record = StepRecord.of(match, step, serial, view)
        state = self._stored_state(saved)
        if serial is not None:
            state.serials[step.seat or 0] = serial
        moved = [step.seat or 0] if isinstance(request, requests.Act) else []
        resigned = [step.seat or 0] if step.action is RESIGN else []
        if record.out or resigned or (moved and step.seat not in state.conduct.moved):
            state.conduct = state.conduct.adding(moved, [*resigned, *record.out])
        packed = self._recorder.pack(state, record)
        delay = self._server.settings.bot_delay / self.speed * match.game.beats(step.events)
        new_turn = record.turn != self._turn
        clock = self._restarted_clock(now, grace=delay) if new_turn else self._clock
        updates = self._updates.encode(match, record, self._clients, clock.left(now))
        heard = self._bots.events_for_programs(match, step)
        bot_request = self._bots.next_request(match, position_changed=bool(step.action) or new_turn)

        # Then commit. Nothing from here on runs a game's code or packs its data.
        if state.conduct.moved != self.participation.moved:
            self._events.append(FirstMove())
        self._saved, self.participation = saved, state.conduct
        self._turn, self._clock, self._bot_due = record.turn, clock, now + delay
        self._recent_game_events.extend((match.step, event) for event in step.events)
        self._write(packed, now, sender)
        self._frame_batcher.flush()
        self._server.outbox.send_encoded(updates)
        self._bots.hear(heard)
        self._bots.submit(bot_request)  # The next bot thinks while people watch this step.
        self._events.append(StepPlayed(step.number, record, new_turn))
        if match.result:
            self._events.append(MatchEnded(match.result))
        return step.number

    def _commit_setup(self, now: float) -> None:
        self._record_pose()
        view = self._saved["state"] if self.match.game.shows_its_state else None
        setup = StepRecord.of(self.match, view=view)
        packed = self._recorder.pack(self._stored_state(self._saved), setup)
        # A match that cannot be shown must not be stored.
        self._updates.encode(self.match, setup, self._clients, None)
        self._write(packed, now)
        self.resume(now)
        if self.match.result:
            self._events.append(MatchEnded(self.match.result))

    def _commit_checkpoint(self, now: float) -> None:
        saved = self.match.save()
        self._write(self._recorder.pack(self._stored_state(saved)), now)
        self._saved = saved

    def _write(self, packed: PackedWrite, now: float, sender: Client | None = None) -> None:
        """Write to the store, at the cost of the sender's address or else of the room's."""
        ip = sender.ip if sender else self._context.audience.origin
        self._server.storage_budget.spend(ip, self._recorder.write(packed), now)
        self._has_written = True

    def _stored_state(self, saved: SavedMatch) -> StoredState:
        serials = [dedup.last for dedup in self._dedup]
        return StoredState(
            saved, self._secret, serials, self._frames, self.participation, self._recorder.size
        )
