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
"""The darkest navy, for text on a bright colour."""
NAVY = Colour.hex("#101a33")
"""An opaque navy, for the background of a dialog or a list."""
GLASS = Colour.hex("#0e1730", 0.76)
"""The tint of a panel."""
EDGE = Colour.hex("#c5d2ff", 0.17)
"""The border of a panel or a field."""
WELL = Colour.hex("#03060f", 0.42)
"""A translucent dark fill, for a sunken area such as a field."""
WASH = WHITE.faded(0.075)
"""A translucent light fill, for a row or a card on a panel."""
SCRIM = NIGHT.faded(0.62)

INK = Colour.hex("#f3f6ff")
"""The colour of ordinary text."""
MUTED = Colour.hex("#a7b3cf")
"""The colour of secondary text."""
FAINT = Colour.hex("#7c89a8")
"""The colour of captions and placeholders."""
ACCENT = Colour.hex("#48e5ac")
"""The green of whatever is chosen, or is the main action."""
ACCENT_DEEP = Colour.hex("#23c495")
ON_ACCENT = Colour.hex("#05231b")
GOLD = Colour.hex("#ffcf5c")
"""The colour of a warning or a prize."""
MEDALS = (GOLD, Colour.hex("#cfd8ea"), Colour.hex("#e0a070"))
RED = Colour.hex("#ff8585")
"""The colour of an error or a loss."""
LAVENDER = Colour.hex("#dcd4ff")
"""The colour of chat."""

MARGIN = 12
"""The space between a panel and its neighbour or the window's edge."""
PADDING = 16
"""The space between a panel's edge and its content."""
GAP = 8
"""The space between two controls."""
CONTROL = 40
"""The height of a button or a field."""
SMALL_CONTROL = 32
"""The height of a compact button or field."""
PANEL_RADIUS = 16
"""The radius of a panel's corners."""
RADIUS = 10
"""The radius of a control's corners."""
NARROW = 820
"""A window that is narrower than this is laid out in one column."""

Weight = Literal["Regular", "SemiBold", "Bold"]


class Style(NamedTuple):
    """A size and a weight of the typeface, Inter."""

    size: float
    """The height of a line, in layout units."""
    weight: Weight = "Regular"
    """One of "Regular", "SemiBold" and "Bold"."""


DISPLAY = Style(48, "Bold")
"""The text of a score or a banner."""
TITLE = Style(27, "Bold")
"""The text of a screen's title."""
HEADING = Style(20, "SemiBold")
"""The text of a panel's heading."""
BODY = Style(17)
"""Ordinary text."""
STRONG = Style(17, "SemiBold")
"""Emphasised text, and the label of a button."""
SMALL = Style(15)
"""Secondary text, and the log."""
SMALL_STRONG = Style(15, "SemiBold")
"""Emphasised secondary text, and the label of a compact button."""
TINY = Style(13)
"""The text of a note under a control."""
CAPTION = Style(13, "SemiBold")
"""The text of a tag, or of a group's small heading."""
