"""Mini Kale: a tabletop football duel. Roll the die, walk to the ball, and shoot."""

from playhall.games.kale.rules import Kale

__all__ = ["Kale"]
