"""Screen rectangles in layout units. A unit is a pixel at interface scale 1 on a 1x display."""

from dataclasses import dataclass
from typing import Self

Point = tuple[float, float]
"""A position `(x, y)` in layout units, from the window's top left corner, with y downward."""


@dataclass(slots=True)
class Rect:
    """A rectangle with its top left corner at `x` and `y`, of width `w` and height `h`.

    A layout cuts pieces from it. Only the `cut_` methods mutate it.
    """

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: Point, w: float, h: float) -> Self:
        """Return a rectangle of this size whose middle is at `centre`."""
        return cls(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @property
    def right(self) -> float:
        """The x of the right edge."""
        return self.x + self.w

    @property
    def bottom(self) -> float:
        """The y of the bottom edge."""
        return self.y + self.h

    @property
    def centre(self) -> Point:
        """The point in the middle."""
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def corners(self) -> tuple[Point, Point]:
        """The top left and bottom right corners."""
        return (self.x, self.y), (self.x + self.w, self.y + self.h)

    def at(self, across: float, down: float) -> Point:
        """Return the point at these fractions of the width and the height."""
        return self.x + self.w * across, self.y + self.h * down

    def contains(self, point: Point) -> bool:
        """Return whether the point is inside. The right and bottom edges are not."""
        return self.x <= point[0] < self.x + self.w and self.y <= point[1] < self.y + self.h

    def overlaps(self, other: "Rect") -> bool:
        """Return whether the two share any area."""
        across = self.x < other.right and other.x < self.right
        return across and self.y < other.bottom and other.y < self.bottom

    def copy(self) -> "Rect":
        """Return an equal rectangle, which can be cut without changing this one."""
        return Rect(self.x, self.y, self.w, self.h)

    def inset(self, across: float, down: float | None = None) -> "Rect":
        """Return it with a margin taken off each side. By default, `down` equals `across`."""
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)

    def moved(self, across: float, down: float) -> "Rect":
        """Return a rectangle of the same size, moved right and down by these distances."""
        return Rect(self.x + across, self.y + down, self.w, self.h)

    def centred(self, w: float | None = None, h: float | None = None) -> "Rect":
        """Return a rectangle of this size with the same centre, but no larger than this one."""
        return Rect.around(self.centre, min(w or self.w, self.w), min(h or self.h, self.h))

    def kept_in(self, bounds: "Rect") -> "Rect":
        """Return a rectangle of the same size, moved just far enough to be inside `bounds`."""
        x = max(bounds.x, min(self.x, bounds.right - self.w))
        return Rect(x, max(bounds.y, min(self.y, bounds.bottom - self.h)), self.w, self.h)

    def columns(self, count: int, gap: float = 0) -> list["Rect"]:
        """Return `count` columns of equal width, from left to right, with `gap` between them."""
        w = (self.w - gap * (count - 1)) / max(count, 1)
        return [Rect(self.x + n * (w + gap), self.y, w, self.h) for n in range(count)]

    def cut_top(self, h: float, gap: float = 0) -> "Rect":
        """Return a strip of height `h` from the top, and shrink by that and by `gap`."""
        piece = Rect(self.x, self.y, self.w, h)
        self.y, self.h = self.y + h + gap, self.h - h - gap
        return piece

    def cut_bottom(self, h: float, gap: float = 0) -> "Rect":
        """Return a strip of height `h` from the bottom, and shrink by that and by `gap`."""
        piece = Rect(self.x, self.bottom - h, self.w, h)
        self.h -= h + gap
        return piece

    def cut_left(self, w: float, gap: float = 0) -> "Rect":
        """Return a strip of width `w` from the left, and shrink by that and by `gap`."""
        piece = Rect(self.x, self.y, w, self.h)
        self.x, self.w = self.x + w + gap, self.w - w - gap
        return piece

    def cut_right(self, w: float, gap: float = 0) -> "Rect":
        """Return a strip of width `w` from the right, and shrink by that and by `gap`."""
        piece = Rect(self.right - w, self.y, w, self.h)
        self.w -= w + gap
        return piece
