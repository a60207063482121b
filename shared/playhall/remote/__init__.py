"""The network client. The window, scripts and tests all play through it."""

from playhall.remote.challenge import Challenge
from playhall.remote.connecting import connect
from playhall.remote.hall import Hall
from playhall.remote.reconnecting_pool import Status
from playhall.remote.room import Room
from playhall.remote.tournament import Tournament

__all__ = ["Challenge", "Hall", "Room", "Status", "Tournament", "connect"]
