"""The texts that the rules keep as data, listed for the catalogues."""

from playhall.games.nations.cups import NationsCups
from playhall.games.nations.pitch import SQUAD
from playhall_client.games.nations import LOOK


def texts() -> list[str]:
    """Return the unit of the score, what a competitor is called, and the players' positions."""
    return [LOOK.score_unit, NationsCups.noun, *(role.name for role in SQUAD)]
