"""The names of the territories and the continents, marked for translation."""

from collections.abc import Sequence

from playhall.games.atwar.world import CONTINENTS, TERRITORIES
from playhall_client.look import gettext, joined, listed, ngettext

LISTED_PLACES = 3
NAMES = {code: gettext(territory.name) for code, territory in TERRITORIES.items()}
"""Each territory's name, by its code."""
BONUSES = {each: joined(" ", (gettext(each.name), f"+{each.bonus}")) for each in CONTINENTS}
"""Each continent's name with its bonus, as in "Africa +2"."""


def places(codes: Sequence[str]) -> str:
    """Return the names of a few territories, or else their number."""
    if len(codes) > LISTED_PLACES:
        return ngettext("{count} territory", "{count} territories", len(codes))
    return listed(NAMES[code] for code in codes)
