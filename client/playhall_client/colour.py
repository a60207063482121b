"""Colours, for both the panels and the 3D scenes."""

from typing import NamedTuple, Self


class Colour(NamedTuple):
    """sRGB and opacity, each from 0 to 1."""

    r: float
    g: float
    b: float
    a: float = 1.0

    @classmethod
    def hex(cls, text: str, a: float = 1.0) -> Self:
        r, g, b = bytes.fromhex(text.removeprefix("#"))
        return cls(r / 255, g / 255, b / 255, a)

    def faded(self, opacity: float) -> "Colour":
        return Colour(self.r, self.g, self.b, self.a * opacity)

    def mixed(self, other: "Colour", share: float) -> "Colour":
        return Colour(
            *(ours + (theirs - ours) * share for ours, theirs in zip(self, other, strict=True))
        )

    def lighter(self, share: float) -> "Colour":
        return self.mixed(Colour(1, 1, 1, self.a), share)

    def darker(self, share: float) -> "Colour":
        return self.mixed(Colour(0, 0, 0, self.a), share)

    @property
    def brightness(self) -> float:
        return 0.299 * self.r + 0.587 * self.g + 0.114 * self.b


WHITE = Colour(1, 1, 1)
BLACK = Colour(0, 0, 0)
