"""Asks the bots of one match for their moves, and reports a bot that fails."""

import logging
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import cast

from playhall.errors import PlayhallError
from playhall.game import Data, Event, Result
from playhall.match import Match, Step
from playhall_server.bots.failures import illegal, with_position
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.program import Program
from playhall_server.bots.protocol import MoveRequest, MoveResult, Position
from playhall_server.bots.references import is_program, is_reference
from playhall_server.bots.registry import decide, random_bot, seed_for
from playhall_server.match.context import MatchContext
from playhall_server.match.events import BotFailed

log = logging.getLogger(__name__)


class BotDriver:
    """Gets the moves of a match's bots. It calls quick ones itself, and the bot pool the rest."""

    def __init__(self, context: MatchContext) -> None:
        self._context, self._registry = context, context.server.bot_registry
        references = (self._registry.reference(seat.level or "") for seat in context.seating)
        self._programs = {n: Program(each) for n, each in enumerate(references) if is_program(each)}
        self._request: MoveRequest | None = None
        self._reported: set[int] = set()
        self._stalled: set[int] = set()
        """The seats whose bot had to be stopped. They move at random from then on."""

    @property
    def thinking(self) -> bool:
        return self._request is not None and self._request.answer is None

    def next_request(self, match: Match, *, position_changed: bool) -> MoveRequest | None:
        """Return the request for the bot that is to move, if it thinks in another process."""
        if self._request and not position_changed:
            return self._request
        seat = match.to_move
        if seat is None or seat in self._stalled:
            return None
        level = self._context.seating[seat].level
        if not level or self._registry.is_quick(match.game, level):
            return None
        seed, level = str(seed_for(match)), self._registry.reference(level)
        position = Position(match.game.key, level, match.view(seat), match.legal(), seed, seat)
        return MoveRequest(self._context.room, position, self._programs.get(seat))

    def events_for_programs(self, match: Match, step: Step) -> dict[int, Sequence[Event]]:
        """Return what each seat that a program plays may see of a step's events, for `hear`."""
        return {seat: match.game.events_for(step.events, seat) for seat in self._programs}

    def hear(self, events: Mapping[int, Sequence[Event]]) -> None:
        for seat, shown in events.items():
            self._programs[seat].hear(shown)

    def dismiss(self, result: Result | None) -> None:
        """Stop asking for moves, and end the seats' programs."""
        self.submit(None)
        for program in self._programs.values():
            if result:  # It has a moment to end by itself, for which the hall cannot wait.
                threading.Thread(target=program.finish, args=[result.as_data()]).start()
            else:
                program.stop()

    def submit(self, request: MoveRequest | None) -> None:
        """Wait for the answer to this request. An earlier one is withdrawn, if it is still queued.

        So a match has at most one request in the queue, however often its position changes.
        """
        if request is self._request:
            return
        queue = self._context.server.move_requests
        if self._request and self.thinking and self._request in queue:
            queue.remove(self._request)
        if request:
            queue.append(request)
        self._request = request

    def move(self, match: Match, play: Callable[[Data], object]) -> MoveResult | None:
        """Call `play` with the move of the bot whose turn it is. Return its failure, if any."""
        result = MoveResult()
        try:
            result = self._choose(match)
            if result.fault or result.trace:
                return result
            play(cast(Data, result.action))
        except PlayhallError as refusal:
            return MoveResult(fault=str(illegal(result.action, refusal)))
        except Exception:
            return MoveResult(trace=traceback.format_exc())
        return None

    def report(self, match: Match, seat: int, failure: MoveResult) -> BotFailed | None:
        """Log a failure, but only a seat's first: a bot that fails once tends to fail always."""
        if program := self._programs.get(seat):
            details = program.failure(failure.fault).details
            failure = failure._replace(trace=details, stalled=True)
        if failure.stalled:
            self._stalled.add(seat)
        if seat in self._reported:
            return None
        self._reported.add(seat)
        self._context.server.counters.bot_faults += 1
        if self._request and is_reference(self._request.position.level):
            position = self._request.position._replace(events=program.events if program else ())
            report = with_position(BotFailure(failure.fault, failure.trace), position)
            log.warning("%s\n%s", report, report.details)
        else:
            where = f"The bot in seat {seat} of room {self._context.room}"
            log.warning("%s failed. %s", where, failure.fault, extra={"trace": failure.trace})
        # Everyone is told, and the reason may name a card that the bot tried to play.
        return BotFailed(seat, "" if match.game.hidden else failure.fault, failure.stalled)

    def _choose(self, match: Match) -> MoveResult:
        if self._request and self._request.answer:
            return self._request.answer
        seat = match.to_move
        assert seat is not None
        if seat in self._stalled:
            return MoveResult(decide(random_bot, match))
        bot = self._registry.find_or_fallback(match.game, self._context.seating[seat].level or "")
        return MoveResult(decide(bot, match))
