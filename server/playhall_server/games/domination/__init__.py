"""World DOM-ination's bots."""

from playhall_server.games.domination.hard import hard
from playhall_server.games.domination.simple import easy, normal

BOTS = {"easy": easy, "normal": normal, "hard": hard}
