"""Mini Kale's bots."""

from playhall_server.bots.kale.hard import hard
from playhall_server.bots.kale.simple import easy, normal

BOTS = {"easy": easy, "normal": normal, "hard": hard}
