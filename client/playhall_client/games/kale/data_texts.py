"""The texts that the rules keep as data, for the catalogues."""

from playhall.games.kale import Kale
from playhall_client.games.kale.colours import TURFS


def texts() -> list[str]:
    """Return the unit of luck, and the pitches as a room's options list them. Clubs are names."""
    return [Kale.luck_unit, *(turf.capitalize() for turf in TURFS)]
