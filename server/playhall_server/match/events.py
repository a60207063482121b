"""What a match runner reports to its room. The room decides what follows from each event."""

from dataclasses import dataclass

from playhall.errors import followed_by
from playhall.game import Result
from playhall.i18n import Phrase, gettext
from playhall.replay import StepRecord


@dataclass(slots=True)
class StepPlayed:
    number: int
    record: StepRecord
    new_turn: bool


@dataclass(slots=True)
class FirstMove:
    """A person has made their first move of the match."""


@dataclass(slots=True)
class SeatTimedOut:
    """A person's turn clock ran out, and a bot now plays their seat."""

    seat: int


@dataclass(slots=True)
class SeatTakenBack:
    """A person whose clock had run out is playing again."""

    seat: int


@dataclass(slots=True)
class BotFailed:
    """A bot failed for the first time in this match, and a random move was played instead."""

    seat: int
    reason: str
    stalled: bool
    """Whether the bot had to be stopped, in which case it is not asked again."""

    def notice(self, name: str) -> str:
        if self.stalled:
            text = gettext("{name} failed, and moves at random from now on.", name=name)
        else:
            text = gettext("{name} failed, and moves at random when it does.", name=name)
        marked = isinstance(self.reason, Phrase)
        return followed_by(text, self.reason if marked else self.reason.rstrip())


@dataclass(slots=True)
class BudgetSpent:
    """A tick was not run, because the room's address has used up its storage budget."""


@dataclass(slots=True)
class MatchEnded:
    result: Result


MatchEvent = (
    StepPlayed | FirstMove | SeatTimedOut | SeatTakenBack | BotFailed | BudgetSpent | MatchEnded
)
