"""AtWar Mini: conquer the world's 17 territories with dice."""

from playhall.games.atwar.rules import AtWar

__all__ = ["AtWar"]
