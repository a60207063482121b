"""The bots in the seats of a match that is played in this process, with no room."""

import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Self

from playhall.errors import PlayhallError
from playhall.match import Match, Step
from playhall_server.bots.failures import illegal, with_position
from playhall_server.bots.loader import BotFailure, too_slow
from playhall_server.bots.program import Program
from playhall_server.bots.protocol import Position
from playhall_server.bots.references import is_file_bot, is_program
from playhall_server.bots.registry import BotRegistry, decide


class SeatedBots:
    """A context manager, whose end is the end of the seats' programs."""

    def __init__(
        self, match: Match, levels: Sequence[str], registry: BotRegistry, seconds: float
    ) -> None:
        """A user's own bot has this many `seconds` for a move."""
        self._match, self._levels, self._seconds = match, levels, seconds
        self._programs = {n: Program(each) for n, each in enumerate(levels) if is_program(each)}
        self._functions = [registry.find_or_fallback(match.game, level) for level in levels]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for program in self._programs.values():
            if result := self._match.result:
                program.finish(result.as_data())
            program.stop()

    def hear(self, step: Step) -> None:
        for seat, program in self._programs.items():
            program.hear(self._match.game.events_for(step.events, seat))

    def move(self, seat: int) -> Step:
        """Play the move of a seat's bot. If a user's own bot fails, raise `BotFailure`."""
        if program := self._programs.get(seat):
            return self._move_program(seat, program)
        if is_file_bot(self._levels[seat]):
            with _time_limited(self._seconds):
                action = decide(self._functions[seat], self._match)
        else:
            action = decide(self._functions[seat], self._match)
        try:
            return self._match.act(seat, action)
        except PlayhallError as refusal:
            raise illegal(action, refusal) from None

    def _move_program(self, seat: int, program: Program) -> Step:
        match = self._match
        view, legal = match.view(seat), match.legal()
        try:
            action = program.choose(seat, view, legal, self._seconds)
            try:
                return match.act(seat, action)
            except PlayhallError as refusal:
                raise program.failure(str(illegal(action, refusal))) from None
        except BotFailure as failure:
            key, events = match.game.key, program.events
            position = Position(key, program.reference, view, legal, "0", seat, events)
            raise with_position(failure, position, named=False) from None


class _OutOfTime(BaseException):
    """It is no `Exception`, so that a bot does not catch it by mistake."""


@contextmanager
def _time_limited(seconds: float) -> Iterator[None]:
    """Interrupt the block after this long, unless it is being debugged. Main thread only."""
    expired = threading.Event()

    def interrupt(number: int, frame: FrameType | None) -> None:
        if sys.platform == "win32" and not expired.is_set():
            raise KeyboardInterrupt
        files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
        if not (sys.gettrace() or any(name.endswith("bdb.py") for name in files)):
            raise _OutOfTime

    def expire() -> None:
        expired.set()
        signal.raise_signal(signal.SIGINT)

    if sys.platform == "win32":  # It has no alarm, and only SIGINT ends a sleep there.
        number, timer = signal.SIGINT, threading.Timer(seconds, expire)
        previous = signal.signal(number, interrupt)
        timer.start()
    else:
        previous = signal.signal(number := signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    except _OutOfTime as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if "playhall_server" not in each.filename]
        trace = "".join(traceback.format_list(own))
        raise BotFailure(too_slow(seconds), f"It had got to:\n{trace}", stalled=True) from None
    finally:
        if sys.platform == "win32":
            timer.cancel()
        else:
            signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(number, previous)
