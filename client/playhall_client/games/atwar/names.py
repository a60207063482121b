"""The names of the territories and the continents, marked for translation."""

from playhall.games.atwar.world import CONTINENTS, TERRITORIES
from playhall_client.look import gettext, joined

NAMES = {code: gettext(territory.name) for code, territory in TERRITORIES.items()}
"""Each territory's name, by its code."""
BONUSES = {each: joined(" ", (gettext(each.name), f"+{each.bonus}")) for each in CONTINENTS}
"""Each continent's name with its bonus, as in "Africa +2"."""
