"""What each seat has done in a match, as far as its rating depends on that."""

from dataclasses import dataclass, field
from typing import Self

from playhall.game import Data


@dataclass
class Conduct:
    moved: set[int] = field(default_factory=set)
    """The seats whose own player has made a move."""
    out: set[int] = field(default_factory=set)
    """Those that resigned, or were beaten while others played on."""

    def record(self) -> Data:
        return {"moved": sorted(self.moved), "out": sorted(self.out)}

    @classmethod
    def from_record(cls, record: Data) -> Self:
        return cls(set(record["moved"]), set(record["out"]))
