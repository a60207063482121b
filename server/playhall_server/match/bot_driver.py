"""The bots of one match: it asks whichever is to move, and reports one that fails."""

import logging
import traceback
from collections.abc import Callable
from typing import cast

from playhall.errors import PlayhallError
from playhall.game import Data
from playhall.match import Match, Step
from playhall_server.bots.failures import illegal, with_position
from playhall_server.bots.loader import BotFailure, is_file_bot
from playhall_server.bots.protocol import MoveRequest, MoveResult, Position
from playhall_server.bots.registry import decide, random_bot, seed_for
from playhall_server.match.context import MatchContext

log = logging.getLogger(__name__)


class BotDriver:
    def __init__(self, table: MatchContext) -> None:
        self._table, self._bot_registry = table, table.server.bot_registry
        self._question: MoveRequest | None = None
        self._reported: set[int] = set()
        self._stalled: set[int] = set()

    @property
    def thinking(self) -> bool:
        return self._question is not None and self._question.answer is None

    def prompt(self, match: Match) -> None:
        """Set a bot that thinks in another process to work, if it is to move and has not begun."""
        seat = match.to_move
        if self._question or seat is None or seat in self._stalled:
            return
        level = self._table.seating[seat].level
        if level and not self._bot_registry.is_quick(match.game, level):
            seen = Position(
                match.game.key, level, match.view(seat), match.legal(), str(seed_for(match))
            )
            self._question = MoveRequest(self._table.room, seen)
            self._table.server.move_requests.append(self._question)

    def forget(self) -> None:
        """The position has changed."""
        self._question = None

    def move(self, match: Match, act: Callable[[int, Data], Step]) -> Step | None:
        """Play the move of the bot whose turn it is. `None` if it failed, and nothing changed."""
        seat = match.to_move
        assert seat is not None
        answer = MoveResult()
        try:
            answer = self._answer(match, seat)
            if not (answer.fault or answer.trace):
                return act(seat, cast(Data, answer.action))
        except PlayhallError as refusal:
            answer = MoveResult(fault=str(illegal(answer.action, refusal)))
        except Exception:
            answer = MoveResult(trace=traceback.format_exc())
        self._report(seat, answer)
        return None

    def _answer(self, match: Match, seat: int) -> MoveResult:
        if self._question and self._question.answer:
            return self._question.answer
        level = self._table.seating[seat].level or ""
        bot = random_bot if seat in self._stalled else self._bot_registry.player(match.game, level)
        return MoveResult(decide(bot, match))

    def _report(self, seat: int, failure: MoveResult) -> None:
        """Once for each seat: a bot that fails on one move tends to fail on all."""
        if failure.stalled:
            self._stalled.add(seat)
        if seat in self._reported:
            return
        self._reported.add(seat)
        table = self._table
        table.server.counters.bot_faults += 1
        if self._question and is_file_bot(self._question.position.level):
            report = with_position(
                BotFailure(failure.fault, failure.trace), self._question.position
            )
            log.warning("%s\n%s", report, report.details)
        else:
            where = f"The bot in seat {seat} of room {table.room}"
            log.warning("%s failed. %s", where, failure.fault, extra={"trace": failure.trace})
        when = "from now on" if failure.stalled else "when it does"
        name = table.seating[seat].name
        table.notice(f"{name} failed, and moves at random {when}. {failure.fault}".strip())
