"""What the hall asks of bots that think in another process."""

from dataclasses import dataclass
from typing import NamedTuple

from playhall.game import Data


class Position(NamedTuple):
    """All that a bot is told."""

    game: str
    level: str
    view: Data
    legal: list[Data]
    seed: str
    """In decimal: it is too long a number for msgpack."""

    @property
    def seed_number(self) -> int:
        return int(self.seed)


class MoveResult(NamedTuple):
    action: Data | None = None
    fault: str = ""
    """Why there is no action, in one line."""
    trace: str = ""
    stalled: bool = False
    """Whether the bot had to be stopped."""


@dataclass(eq=False)
class MoveRequest:
    room: str
    position: Position
    answer: MoveResult | None = None
