"""Colours, for both the panels and the 3D scenes."""

from typing import NamedTuple, Self

_new = tuple.__new__
"""This is twice as fast as a named tuple's constructor, and a frame makes hundreds of colours."""
_LEGIBLE_BRIGHTNESS = 0.44


class Colour(NamedTuple):
    """An sRGB colour, `r`, `g` and `b`, and its opacity `a`. Each is from 0 to 1."""

    r: float
    g: float
    b: float
    a: float = 1.0

    @classmethod
    def hex(cls, text: str, a: float = 1.0) -> Self:
        """Return the colour that is written as "#rrggbb", with the opacity `a`."""
        r, g, b = bytes.fromhex(text.removeprefix("#"))
        return cls(r / 255, g / 255, b / 255, a)

    def faded(self, opacity: float) -> "Colour":
        """Return this colour with its opacity multiplied by `opacity`."""
        r, g, b, a = self
        return _new(Colour, (r, g, b, a * opacity))

    def mixed(self, other: "Colour", share: float) -> "Colour":
        """Return the colour that is `share` of the way, from 0 to 1, to the other."""
        (r, g, b, a), (to_r, to_g, to_b, to_a) = self, other
        return _new(
            Colour,
            (
                r + (to_r - r) * share,
                g + (to_g - g) * share,
                b + (to_b - b) * share,
                a + (to_a - a) * share,
            ),
        )

    def lighter(self, share: float) -> "Colour":
        """Return the colour that is `share` of the way to white, with the same opacity."""
        r, g, b, a = self
        return _new(Colour, (r + (1 - r) * share, g + (1 - g) * share, b + (1 - b) * share, a))

    def darker(self, share: float) -> "Colour":
        """Return the colour that is `share` of the way to black, with the same opacity."""
        r, g, b, a = self
        return _new(Colour, (r - r * share, g - g * share, b - b * share, a))

    @property
    def brightness(self) -> float:
        """How bright it looks, from 0 for black to 1 for white."""
        return 0.299 * self.r + 0.587 * self.g + 0.114 * self.b

    @property
    def legible(self) -> "Colour":
        """This colour, lightened if it would be hard to see on a dark panel."""
        missing = _LEGIBLE_BRIGHTNESS - self.brightness
        return self.lighter(missing / (1 - self.brightness)) if missing > 0 else self


WHITE = Colour(1, 1, 1)
"""Opaque white. As a tint, it changes nothing."""
BLACK = Colour(0, 0, 0)
"""Opaque black."""
