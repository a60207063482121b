"""World DOM-ination: two players fight over a grid of squares."""

from playhall.games.domination.rules import Domination

__all__ = ["Domination"]
