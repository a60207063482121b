"""World Nations Sim: nine-a-side football between any two nations, played by itself."""

from playhall.games.nations.rules import Nations

__all__ = ["Nations"]
