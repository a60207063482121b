"""The graph of everyone's chances: a band for each seat, as tall as its chance at that time."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from playhall.review import Swing
from playhall_client.base.colour import WHITE, Colour
from playhall_client.base.easing import clamp
from playhall_client.base.rect import Point, Rect
from playhall_client.screens.replay.words import most_moved
from playhall_client.session.replay.findings import Findings
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import focus_ring

DRAW_COLOUR = theme.NAVY.lighter(0.12)
_COLUMN = 2.0
"""The width for which one step is looked up, so that a long match costs no more to draw."""
_SNAP = 6.0
"""A click this close to a marked moment chooses it."""
_BLUNDER = 0.2
"""A decision's dot grows with its cost, up to this."""
_LEAST_BAND = 14.0
"""The height that a band needs for its seat's mark."""


class Graph:
    def __init__(self, player: ReplayPlayer, findings: Findings) -> None:
        self.pointed: int | None = None
        """The step under the pointer."""
        self._player, self._findings = player, findings
        self._colours = [player.table.panel_colour(seat) for seat in findings.seats]
        self._bands: list[int | None] = list(findings.seats)
        """The seats from the bottom up. None is the chance of a draw, which lies between two."""
        self._bands.insert(1 if len(findings.seats) == 2 else len(findings.seats), None)
        self._pressed_at: Point | None = None

    def draw(self, ui: Ui, rect: Rect, *, steers: bool) -> Swing | None:
        """Draw the graph and seek where it is pressed. Return a marked moment if one is chosen.

        With the keyboard, pressing it chooses the next marked moment.
        """
        player, paint = self._player, ui.paint
        touch = ui.touch("graph", rect, enabled=steers, eager=True)
        paint.keep("graph", (self._findings, rect.copy()), partial(self._draw_still, ui, rect))
        wanted = clamp((ui.mouse[0] - rect.x) / rect.w) * player.length
        self.pointed = player.timeline.step_at(wanted) if touch.hovered else None
        if touch.hovered:
            self._draw_cursor(ui, rect, wanted, WHITE.faded(0.45))
        x = self._draw_cursor(ui, rect, player.position, WHITE)
        paint.polygon([(x - 5, rect.y - 5), (x + 5, rect.y - 5), (x, rect.y + 2)], WHITE)
        focus_ring(ui, rect.inset(-2), touch, 4)
        if touch.focused:
            listed = self._findings.listed
            later = (swing for swing in listed if swing.step - 1 > player.step)
            return next(later, listed[0]) if touch.clicked else None
        if not touch.held:
            self._pressed_at = None
        elif ui.mouse != self._pressed_at:
            first, self._pressed_at = self._pressed_at is None, ui.mouse
            if first and (swing := self._marked_near(rect, ui.mouse)):
                return swing
            player.seek(wanted)
        return None

    def _draw_cursor(self, ui: Ui, rect: Rect, seconds: float, colour: Colour) -> float:
        x = rect.x + rect.w * seconds / self._player.length
        ui.paint.fill(Rect(x - 1, rect.y, 2, rect.h), colour)
        return x

    def _draw_still(self, ui: Ui, rect: Rect) -> None:
        paint, count = ui.paint, max(round(rect.w / _COLUMN), 1)
        shares = [n / count for n in range(count + 1)]
        timeline = self._player.timeline
        columns = [self._edges(timeline.step_at(share * timeline.length)) for share in shares]
        edges = [
            [rect.at(share, 1 - height) for share, height in zip(shares, edge, strict=True)]
            for edge in zip(*columns, strict=True)
        ]
        floor = [(rect.right, rect.bottom + 1), (rect.x, rect.bottom + 1)]
        # Each band is filled down to the floor, from the top one down, so that no seam shows.
        for seat, edge in reversed(list(zip(self._bands, edges[1:], strict=True))):
            colour = DRAW_COLOUR if seat is None else self._colours[seat].mixed(theme.NAVY, 0.38)
            paint.shape([*edge, *floor], colour)
        for edge in edges[1:-1]:
            paint.line(edge, theme.NIGHT.faded(0.55))
        if len(self._findings.seats) == 2:
            paint.dotted([rect.at(0, 0.5), rect.at(1, 0.5)], WHITE.faded(0.4), 0.8)
        paint.outline(Rect(rect.x, rect.y, rect.w, rect.h + 1), theme.EDGE)
        for seat, lower, upper in zip(self._bands, edges, edges[1:], strict=False):
            if seat is not None and paint.marks:
                self._draw_band_mark(ui, rect, seat, lower, upper)
        for swing in self._findings.listed:
            if swing is not self._findings.turning_point:
                radius = 1.5 + 2 * min(swing.cost / _BLUNDER, 1)
                paint.disc(place := self._place(rect, swing), radius + 1.2, theme.NIGHT)
                paint.disc(place, radius, theme.RED)
        paint.disc(place := self._place(rect, self._findings.turning_point), 9, theme.NIGHT)
        paint.icon(place, "zap", 13, theme.GOLD)

    def _draw_band_mark(
        self, ui: Ui, rect: Rect, seat: int, lower: Sequence[Point], upper: Sequence[Point]
    ) -> None:
        """Draw a seat's mark where its band is tallest, and clear of the dots if it can be."""
        reach = round(_LEAST_BAND / 2 / _COLUMN)
        taken = [self._place(rect, swing) for swing in self._findings.listed]
        places = []
        for n in range(reach, len(lower) - reach):
            around = slice(n - reach, n + reach + 1)
            bottom, top = min(y for _, y in lower[around]), max(y for _, y in upper[around])
            if bottom - top >= min(_LEAST_BAND, rect.h / len(self._bands)):
                centre = (lower[n][0], (top + bottom) / 2)
                clear = all(math.dist(centre, dot) > _LEAST_BAND for dot in taken)
                places.append((clear, bottom - top, centre))
        if places:
            ui.paint.mark(max(places)[2], 4, WHITE, seat)

    def _edges(self, step: int) -> list[float]:
        """Return the heights from 0 to 1 at which the bands begin and end."""
        chances = self._findings.review.chances[step]
        draw = max(1 - sum(chances), 0)
        heights = (draw if seat is None else chances[seat] for seat in self._bands)
        return [min(edge, 1.0) for edge in accumulate(heights, initial=0.0)]

    def _place(self, rect: Rect, swing: Swing) -> Point:
        """Return a moment's point: on the line between two sides, or in its own seat's band."""
        seat = most_moved(swing) if swing.seat is None else swing.seat
        band = self._bands.index(seat)
        lower, upper = self._edges(swing.step - 1)[band : band + 2]
        height = (lower + upper) / 2 if len(self._findings.seats) != 2 else lower if band else upper
        x, y = rect.at(self._player.times[swing.step] / self._player.length, 1 - height)
        return Rect.around((x, y), 10, 10).kept_in(rect).centre

    def _marked_near(self, rect: Rect, point: Point) -> Swing | None:
        around = Rect.around(point, 2 * _SNAP, 2 * _SNAP)
        listed = self._findings.listed
        return next((swing for swing in listed if around.contains(self._place(rect, swing))), None)
