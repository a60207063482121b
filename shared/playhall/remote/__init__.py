"""The one network client: the window, scripts and tests all play through it."""

from playhall.remote.hall import Hall, connect
from playhall.remote.room import Room
from playhall.remote.routes import Status

__all__ = ["Hall", "Room", "Status", "connect"]
