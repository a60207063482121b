"""What a game with no seats must supply, so that tournaments can be played in it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from playhall.dice import Stream

__all__ = ["Competition", "Cup"]


class Cup(NamedTuple):
    """The field of a preset tournament."""

    entrants: list[str]
    """The competitors, with the strongest first."""
    groups: list[list[str]]
    third_place: bool = False
    """Whether the losers of the semi-finals play each other."""


class Competition(ABC):
    """The competitors of a game, such as nations, any two of which can play a match."""

    noun: ClassVar[str]
    """What one competitor is called, such as "nation"."""
    presets: ClassVar[Mapping[str, str]]
    """The title of each preset tournament, by its name. The first is a server's exhibition."""
    tie_break: ClassVar[str | None] = None
    """The label of a knockout match that ends level, such as "Won on penalties"."""

    @abstractmethod
    def competitors(self) -> list[str]:
        """Return every competitor's name, with the strongest first."""

    @abstractmethod
    def find(self, text: str) -> str:
        """Return the name of the competitor that somebody typed, or raise `Invalid`."""

    @abstractmethod
    def match_options(self, sides: Sequence[str], *, knockout: bool) -> dict[str, Any]:
        """Return the options that make these two play. A knockout match should not be drawn."""

    @abstractmethod
    def draw(self, preset: str, draws: Stream) -> Cup:
        """Return the field of one of the `presets`."""
