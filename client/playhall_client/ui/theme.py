"""The colours, text styles and sizes that all screens share."""

from typing import Literal, NamedTuple

from playhall_client.base.colour import WHITE, Colour

__all__ = [
    "ACCENT", "BODY", "CAPTION", "CONTROL", "DISPLAY", "EDGE", "FAINT", "GAP", "GLASS", "GOLD",
    "HEADING", "INK", "LAVENDER", "MARGIN", "MUTED", "NAVY", "NIGHT", "PADDING", "PANEL_RADIUS",
    "RADIUS", "RED", "SMALL", "SMALL_CONTROL", "SMALL_STRONG", "STRONG", "TINY", "TITLE", "WASH",
    "WELL", "Style",
]  # fmt: skip

NIGHT = Colour.hex("#070c1a")
NAVY = Colour.hex("#101a33")
GLASS = Colour.hex("#0e1730", 0.76)
EDGE = Colour.hex("#c5d2ff", 0.17)
WELL = Colour.hex("#03060f", 0.42)
WASH = WHITE.faded(0.075)
SCRIM = NIGHT.faded(0.62)

INK = Colour.hex("#f3f6ff")
MUTED = Colour.hex("#a7b3cf")
FAINT = Colour.hex("#7c89a8")
ACCENT = Colour.hex("#48e5ac")
ACCENT_DEEP = Colour.hex("#23c495")
ON_ACCENT = Colour.hex("#05231b")
GOLD = Colour.hex("#ffcf5c")
RED = Colour.hex("#ff8585")
LAVENDER = Colour.hex("#dcd4ff")

MARGIN = 12
"""The space between a panel and its neighbour or the window's edge."""
PADDING = 16
GAP = 8
CONTROL = 40
"""The height of a button or a field."""
SMALL_CONTROL = 32
PANEL_RADIUS = 16
RADIUS = 10
NARROW = 820
"""A window that is narrower than this is laid out in one column."""

Weight = Literal["Regular", "SemiBold", "Bold"]


class Style(NamedTuple):
    size: float
    """The height of a line."""
    weight: Weight = "Regular"


DISPLAY = Style(48, "Bold")
TITLE = Style(27, "Bold")
HEADING = Style(20, "SemiBold")
BODY = Style(17)
STRONG = Style(17, "SemiBold")
SMALL = Style(15)
SMALL_STRONG = Style(15, "SemiBold")
TINY = Style(13)
CAPTION = Style(13, "SemiBold")
