"""A record of what a frame has drawn where, and the search for the best place for a toast."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playhall_client.base.rect import Point, Rect
from playhall_client.ui.fonts import Fonts
from playhall_client.ui.theme import Style

DrawnText = tuple[Point, str, Style, float]
"""A text's top left corner, its words, its style, and the width at which it wraps, or 0."""

_CELL = 4
"""The side of a cell of the grid on which places are compared, in layout units."""
_TEXT, _BOARD, _CONTROL = 2.5, 10.0, 1e4
"""What it costs to cover one cell of each."""
_DISTANCE = 0.15
"""What each unit of distance from the middle of the window's top edge costs."""
_NEXT_SIZE = 20.0
"""How much more each size costs than the one before it."""
_MOVE = 150.0
"""What it costs to leave the place that a toast already has."""
_CLEARANCE = 2
"""The least space between a toast and a control."""


class _Area(NamedTuple):
    rect: Rect
    cost: float
    clip: Rect | None = None


class Occupancy:
    """The controls, boards, panels and text of one frame.

    A toast covers as little of them as it can. Covering a control is worst, then the open board of
    a game, and then text. A panel without text costs nothing, even if it lies on the board.
    A rectangle must not be changed after it has been added.
    """

    def __init__(self, fonts: Fonts) -> None:
        self.messages: list[Rect] = []
        """The toasts and the chat bubbles. They are avoided as controls are."""
        self._fonts = fonts
        self._clip: Rect | None = None
        self._backgrounds: list[_Area] = []
        """The boards and the panels, in the order in which they are drawn."""
        self._controls: list[tuple[Rect, Rect | None]] = []
        self._texts: list[tuple[Sequence[DrawnText], Rect | None]] = []
        """Text is measured only when a toast needs a place, so other frames pay little."""

    def clear(self) -> None:
        """Forget everything, because a frame begins or a dialog dims what has been drawn."""
        self.messages, self._backgrounds, self._controls, self._texts = [], [], [], []

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        """Count only the part of what is added in this block that is inside the rectangle."""
        before, self._clip = self._clip, rect.copy()
        try:
            yield
        finally:
            self._clip = before

    def add_board(self, rect: Rect) -> None:
        self._backgrounds.append(_Area(rect, _BOARD, self._clip))

    def add_panel(self, rect: Rect) -> None:
        self._backgrounds.append(_Area(rect, 0.0, self._clip))

    def add_control(self, rect: Rect) -> None:
        self._controls.append((rect, self._clip))

    def add_texts(self, texts: Sequence[DrawnText]) -> None:
        self._texts.append((texts, self._clip))

    def under(self, rect: Rect) -> Sequence[object]:
        """Return everything but text that the rectangle covers, to compare with another frame's."""
        areas = (*self._backgrounds, *self._obstacles())
        return [area for area in areas if area.rect.overlaps(rect)]

    def best_place(self, window: Rect, sizes: Sequence[Point], now: Rect | None) -> Rect:
        """Return the rectangle, of one of these sizes, that costs least.

        The first size is preferred, and so is the place that the toast has `now`.
        """
        bounds = window.inset(_CELL)
        # In a summed-area table, the cost of any rectangle takes four look-ups.
        sums = np.pad(self._costs(bounds).cumsum(0).cumsum(1), ((1, 0), (1, 0)))
        best, least = Rect(bounds.x, bounds.y, *sizes[0]), math.inf
        for number, (w, h) in enumerate(sizes):
            across, down = math.ceil(w / _CELL), math.ceil(h / _CELL)
            rows = sums[down:] - sums[:-down]
            costs = rows[:, across:] - rows[:, :-across] + _NEXT_SIZE * number
            if not costs.size:
                continue
            ys = bounds.y + _CELL * np.arange(costs.shape[0])[:, None]
            xs = bounds.x + _CELL * np.arange(costs.shape[1])
            costs += _DISTANCE * (ys - bounds.y + abs(xs + w / 2 - bounds.centre[0]))
            if now and (now.w, now.h) == (w, h):
                costs -= _MOVE * ((ys == now.y) & (xs == now.x))
            row, column = divmod(int(costs.argmin()), costs.shape[1])
            if costs[row, column] < least:
                best, least = Rect(float(xs[column]), float(ys[row, 0]), w, h), costs[row, column]
        return best

    def _obstacles(self) -> list[_Area]:
        obstacles = (*self._controls, *((rect, None) for rect in self.messages))
        return [_Area(rect.inset(-_CLEARANCE), _CONTROL, clip) for rect, clip in obstacles]

    def _costs(self, bounds: Rect) -> NDArray[np.float64]:
        """Return the cost of covering each cell of the grid."""
        costs = np.zeros((max(int(bounds.h // _CELL), 0), max(int(bounds.w // _CELL), 0)))
        for area in self._backgrounds:
            costs[_cells(area, bounds)] = area.cost
        texts = [
            _Area(Rect(*corner, *self._fonts.measure(text, style, wrap or -1)), _TEXT, clip)
            for group, clip in self._texts
            for corner, text, style, wrap in group
        ]
        for area in (*texts, *self._obstacles()):
            costs[_cells(area, bounds)] += area.cost
        return costs


def _cells(area: _Area, bounds: Rect) -> tuple[slice, slice]:
    """Return the rows and the columns that the visible part of an area touches."""
    rect, clip = area.rect, area.clip or bounds

    def span(start: float, end: float) -> slice:
        if end <= max(start, 0):
            return slice(0)
        return slice(max(int(start // _CELL), 0), math.ceil(end / _CELL))

    return (
        span(max(rect.y, clip.y) - bounds.y, min(rect.bottom, clip.bottom) - bounds.y),
        span(max(rect.x, clip.x) - bounds.x, min(rect.right, clip.right) - bounds.x),
    )
