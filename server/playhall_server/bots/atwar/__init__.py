"""AtWar Mini's bots."""

from playhall_server.bots.atwar.hard import hard
from playhall_server.bots.atwar.simple import easy, normal

BOTS = {"easy": easy, "normal": normal, "hard": hard}
