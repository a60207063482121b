"""The plug-in with which a game says who is winning, and what a better move would have been."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import Any, ClassVar

from playhall.catalog import discover, find_game
from playhall.dice import KEY_BYTES, Dice
from playhall.game import AnyGame, Data, winners_of
from playhall.match import Match
from playhall.replay import StepRecord

SAMPLES = 16
"""How many times an action that draws from the dice is tried, unless a game knows its odds."""


@dataclass(frozen=True)
class Decision:
    """One choice of a player, which may have taken several steps."""

    steps: int
    expected: Sequence[float]
    """Each seat's chance to win once the choice was made, but before any dice were rolled."""
    cost: float = 0.0
    """The chance that the player gave up against the best choice, also before any dice."""
    best: Sequence[Data] = ()
    """The best choice, or nothing if there was no choice to judge.

    Its first action was legal in place of the decision's first step. Any others outline what would
    have followed, so that a scene can draw the idea.
    """


class Evaluator(ABC):
    """A game's `playhall.evaluators` entry point names a subclass of this.

    Its answers must depend on its arguments alone, so that everyone sees the same review.
    """

    mistake: ClassVar[float] = 0.05
    """The cost at which a decision is a clear mistake, and counts as half accurate."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    @abstractmethod
    def chances(self, view: Data) -> Sequence[float]:
        """Return each seat's or side's chance to win, from a spectator's view of a running match.

        Partners share theirs. If the chances add up to less than 1, the rest is that of a draw.
        It should take under a millisecond.
        """

    def decisions(self, turn: Sequence[StepRecord]) -> Iterable[Decision]:
        """Divide a turn into decisions, in order, and judge each of them.

        `turn[0]` is the position before it, and the rest are one seat's steps. By default each step
        is a decision, and is compared with every other legal action. That needs a view which is the
        whole state: with any other view, nothing is judged.
        """
        if not self.game.shows_its_state:
            return
        for before, step in pairwise(turn):
            assert step.seat is not None and step.action is not None
            match = Match(self.game, self.game.load(before.view), Dice(bytes(KEY_BYTES)))
            seat, legal, expected = step.seat, match.legal(), self._expected(match, step.action)
            values = [(self._expected(match, action)[seat], action) for action in legal]
            value, best = max([(expected[seat], step.action), *values], key=lambda pair: pair[0])
            yield Decision(1, expected, value - expected[seat], [best] if len(legal) > 1 else [])

    def chances_after(self, step: StepRecord, sides: int) -> Sequence[float]:
        """Return the chances after any step, even the last."""
        return final_chances(step.result, sides) if step.result else self.chances(step.view)

    def _expected(self, match: Match, action: Data) -> list[float]:
        """Return the mean chances after an action. Every action is tried with the same dice."""
        rng, sides = Random(0), len(self.chances(match.view()))
        samples: list[Sequence[float]] = []
        while len(samples) < SAMPLES:
            trial = match.copy(rng)
            step = trial.act(trial.to_move, action)
            samples.append(self.chances_after(StepRecord.of(trial, step), sides))
            if not trial.dice.drawn():
                break
        return [fmean(column) for column in zip(*samples, strict=True)]


def final_chances(result: Data, sides: int) -> list[float]:
    winners = winners_of(result)
    return [(side in winners) / (len(winners) or 1) for side in range(sides)]


@cache
def evaluators() -> Mapping[str, Evaluator]:
    """Return the evaluator of each installed game that has one, by key."""
    return discover("playhall.evaluators", _instantiate)


def _instantiate(key: str, kind: Any) -> Evaluator:
    if not (isinstance(kind, type) and issubclass(kind, Evaluator)):
        raise TypeError("expected a subclass of playhall.Evaluator")
    return kind(find_game(key))
