"""The desktop client. These describe a game to it, and load no graphics; `kit` has the rest."""

from playhall_client.colour import Colour
from playhall_client.log import Line
from playhall_client.look import Cast, Look

__all__ = ["Cast", "Colour", "Line", "Look"]
