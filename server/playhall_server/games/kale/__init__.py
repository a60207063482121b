"""Mini Kale's bots."""

from playhall_server.games.kale.hard import hard
from playhall_server.games.kale.simple import easy, normal

BOTS = {"easy": easy, "normal": normal, "hard": hard}
