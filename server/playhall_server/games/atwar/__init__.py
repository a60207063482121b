"""AtWar Mini's bots."""

from playhall_server.games.atwar.hard import hard
from playhall_server.games.atwar.simple import easy, normal

BOTS = {"easy": easy, "normal": normal, "hard": hard}
