"""The colours of the clubs, the pitches and the controls."""

from typing import NamedTuple

from playhall_client.look import Colour


class Kit(NamedTuple):
    """A club's football kit: its two colours."""

    shirt: Colour
    trim: Colour


class Turf(NamedTuple):
    field: Colour
    surround: Colour


KITS = {
    "Galatasaray": Kit(Colour.hex("#e0252f"), Colour.hex("#ffc21f")),
    "Fenerbahçe": Kit(Colour.hex("#2459d6"), Colour.hex("#ffe135")),
    "Beşiktaş": Kit(Colour.hex("#f5f6f8"), Colour.hex("#15161a")),
}
TURFS = {
    "classic": Turf(Colour.hex("#2f9a4f"), Colour.hex("#124427")),
    "night": Turf(Colour.hex("#186340"), Colour.hex("#093338")),
}
PAGE = Colour.hex("#071a1c")
GLASS = Colour.hex("#06171a", 0.8)
GOLD = Colour.hex("#ffcb45")
BLOCKED = Colour.hex("#ff7a59")
"""The ring round a piece that the aimed shot would hit."""
