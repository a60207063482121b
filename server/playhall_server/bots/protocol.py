"""The requests and results that pass between the hall and its bot worker processes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playhall.game import Data, Event
from playhall_server.bots.program import Program


class Position(NamedTuple):
    """Everything that a bot is given to choose a move."""

    game: str
    level: str
    view: Data
    legal: list[Data]
    seed: str
    """The seed of the bot's random generator, as decimal text: it is too large for msgpack."""
    seat: int = 0
    events: Sequence[Event] = ()
    """A program is given these two as well."""

    @property
    def seed_number(self) -> int:
        return int(self.seed)


class MoveResult(NamedTuple):
    """A bot's action, or the reason why it gave none."""

    action: Data | None = None
    fault: str = ""
    """The reason why there is no action, in one line."""
    trace: str = ""
    stalled: bool = False
    """Whether the bot's process crashed, or was stopped for taking too long."""


@dataclass(eq=False)
class MoveRequest:
    """A request for a bot's move. The bot pool stores the result in it."""

    room: str
    position: Position
    program: Program | None = None
    """The seat's own process, if it has one. If not, a worker is asked."""
    answer: MoveResult | None = None
