"""Colours, for both the panels and the 3D scenes."""

from typing import NamedTuple, Self

_new = tuple.__new__
"""This is twice as fast as a named tuple's constructor, and a frame makes hundreds of colours."""
_LEGIBLE_BRIGHTNESS = 0.44


class Colour(NamedTuple):
    """An sRGB colour and its opacity, with each component from 0 to 1."""

    r: float
    g: float
    b: float
    a: float = 1.0

    @classmethod
    def hex(cls, text: str, a: float = 1.0) -> Self:
        r, g, b = bytes.fromhex(text.removeprefix("#"))
        return cls(r / 255, g / 255, b / 255, a)

    def faded(self, opacity: float) -> "Colour":
        r, g, b, a = self
        return _new(Colour, (r, g, b, a * opacity))

    def mixed(self, other: "Colour", share: float) -> "Colour":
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
        r, g, b, a = self
        return _new(Colour, (r + (1 - r) * share, g + (1 - g) * share, b + (1 - b) * share, a))

    def darker(self, share: float) -> "Colour":
        r, g, b, a = self
        return _new(Colour, (r - r * share, g - g * share, b - b * share, a))

    @property
    def brightness(self) -> float:
        return 0.299 * self.r + 0.587 * self.g + 0.114 * self.b

    @property
    def legible(self) -> "Colour":
        """This colour, lightened if it would be hard to see on a dark panel."""
        missing = _LEGIBLE_BRIGHTNESS - self.brightness
        return self.lighter(missing / (1 - self.brightness)) if missing > 0 else self


WHITE = Colour(1, 1, 1)
BLACK = Colour(0, 0, 0)
