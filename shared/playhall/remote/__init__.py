"""The network client. The window, scripts and tests all play through it."""

from playhall.remote.hall import Hall, connect
from playhall.remote.reconnecting_pool import Status
from playhall.remote.room import Room
from playhall.remote.tournament import Tournament

__all__ = ["Hall", "Room", "Status", "Tournament", "connect"]
