"""Shapes, text and pictures, drawn onto whichever layer is open."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from imgui_bundle import imgui

from playhall_client.colour import BLACK, WHITE, Colour
from playhall_client.geometry import Point, Rect
from playhall_client.gl.stage import Stage
from playhall_client.ui import theme
from playhall_client.ui.fonts import Fonts
from playhall_client.ui.theme import Style

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

_MARKS = (
    (0, 0.0, 1.0),
    (3, 0.0, 1.2),
    (4, 0.125, 1.2),
    (4, 0.0, 1.25),
    (3, 0.5, 1.2),
    (5, 0.0, 1.15),
)
"""Each seat's shape: its corners (none for a circle), its turn, and its size beside the circle."""


class Painter:
    def __init__(self, stage: Stage) -> None:
        self.fonts = Fonts()
        self.window = Rect(0, 0, 1, 1)
        self.density = 1.0
        """Pixels to a layout unit."""
        self.marks = False
        """Whether each seat has a shape as well as a colour."""
        self._stage = stage
        self._opacity = 1.0

    @contextmanager
    def faded(self, opacity: float) -> Iterator[None]:
        before = self._opacity
        self._opacity *= opacity
        try:
            yield
        finally:
            self._opacity = before

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        imgui.push_clip_rect(*rect.corners, True)
        try:
            yield
        finally:
            imgui.pop_clip_rect()

    # Shapes.

    def fill(self, rect: Rect, colour: Colour, radius: float = 0) -> None:
        _layer().add_rect_filled(*self._snapped(rect), self._ink(colour), radius)

    def outline(self, rect: Rect, colour: Colour, radius: float = 0, thickness: float = 1) -> None:
        _layer().add_rect(*self._snapped(rect), self._ink(colour), radius, thickness)

    def gradient(
        self, rect: Rect, start: Colour, end: Colour, radius: float = 0, *, across: bool = False
    ) -> None:
        """From top to bottom, or left to right. Rounded, it has the opacity of `start` all over."""
        layer, (low, high) = _layer(), self._snapped(rect)
        a, b = self._ink(start), self._ink(end)
        if not radius:
            layer.add_rect_filled_multi_color(
                low, high, *((a, b, b, a) if across else (a, a, b, b))
            )
            return
        first = layer.vtx_buffer.size()
        layer.add_rect_filled(low, high, a, radius)
        far = rect.at(1, 0) if across else rect.at(0, 1)
        imgui.internal.shade_verts_linear_color_gradient_keep_alpha(
            layer, first, layer.vtx_buffer.size(), low, far, a, b
        )

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        _layer().add_circle_filled(centre, radius, self._ink(colour))

    def circle(self, centre: Point, radius: float, colour: Colour, thickness: float = 1) -> None:
        _layer().add_circle(centre, radius, self._ink(colour), 0, thickness)

    def line(self, points: Sequence[Point], colour: Colour, thickness: float = 1) -> None:
        _layer().add_polyline(list(points), self._ink(colour), thickness, 0)

    def dotted(self, points: Sequence[Point], colour: Colour, radius: float = 1) -> None:
        layer, ink = _layer(), self._ink(colour)
        for (x, y), (to_x, to_y) in pairwise(points):
            dots = max(1, round(math.hypot(to_x - x, to_y - y) / 5))
            for n in range(dots):
                centre = (x + (to_x - x) * n / dots, y + (to_y - y) * n / dots)
                layer.add_circle_filled(centre, radius, ink, 6)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        """Convex, and clockwise."""
        _layer().add_convex_poly_filled(list(points), self._ink(colour))

    def mark(self, centre: Point, radius: float, colour: Colour, seat: int) -> None:
        """A seat's dot: with colour-blind marks on, a shape of its own."""
        corners, turn, size = _MARKS[seat % len(_MARKS) if self.marks else 0]
        if not corners:
            self.disc(centre, radius, colour)
            return
        (x, y), reach = centre, radius * size
        angles = (math.tau * (turn + n / corners) for n in range(corners))
        self.polygon([(x + reach * math.sin(a), y - reach * math.cos(a)) for a in angles], colour)

    def glass(
        self, rect: Rect, radius: float = theme.PANEL_RADIUS, tint: Colour = theme.GLASS
    ) -> None:
        """A pane that shows the scene behind it, blurred."""
        for spread in (1.5, 4.5, 7.5):
            shade = BLACK.faded(0.13 - spread * 0.013)
            self.outline(rect.inset(-spread - 1.5).moved(0, 2), shade, radius + spread, 3)
        (left, top), (right, bottom) = corners = self._snapped(rect)
        w, h = self.window.w, self.window.h
        behind = ((left / w, 1 - top / h), (right / w, 1 - bottom / h))
        blurred = imgui.ImTextureRef(self._stage.blurred)
        _layer().add_image_rounded(blurred, *corners, *behind, self._ink(WHITE), radius)
        self.fill(rect, tint, radius)
        self.outline(rect, theme.EDGE, radius)

    def picture(self, rect: Rect, path: Path, radius: float = 0, tint: Colour = WHITE) -> None:
        """Cropped to fill the rectangle."""
        handle, (w, h) = self._stage.texture(path)
        scale = max(rect.w / w, rect.h / h, 1e-6)
        shown = Rect.around((0.5, 0.5), rect.w / scale / w, rect.h / scale / h)
        _layer().add_image_rounded(
            imgui.ImTextureRef(handle),
            *self._snapped(rect),
            *shown.corners,
            self._ink(tint),
            radius,
        )

    # Text.

    def width(self, text: str, style: Style = theme.BODY) -> float:
        return self.fonts.measure(text, style)[0]

    def height(self, text: str, width: float, style: Style = theme.BODY) -> float:
        """How tall the text is when it is wrapped."""
        return self.fonts.measure(text, style, max(width, 1))[1]

    def text(
        self,
        rect: Rect,
        text: str,
        style: Style = theme.BODY,
        colour: Colour = theme.INK,
        align: float = LEFT,
    ) -> float:
        """One line, midway up the rectangle, and shortened to fit. Returns its width."""
        text = self.fonts.shorten(text, style, round(rect.w))
        width = self.width(text, style)
        corner = (rect.x + (rect.w - width) * align, rect.y + (rect.h - style.size) / 2)
        self.write(corner, text, style, colour)
        return width

    def digits(self, centre: Point, text: str, style: Style, colour: Colour = theme.INK) -> None:
        """A running figure, in which every digit is as wide as a 0, so that it does not wobble."""
        widths = [self.width("0" if c.isdigit() else c, style) for c in text]
        row = Rect.around(centre, sum(widths), style.size)
        for character, width in zip(text, widths, strict=True):
            self.text(row.cut_left(width).inset(-2, 0), character, style, colour, CENTRE)

    def paragraph(
        self,
        column: Rect,
        text: str,
        style: Style = theme.BODY,
        colour: Colour = theme.INK,
        gap: float = 0,
    ) -> None:
        """Wrapped text. The room that it takes, and the gap, are cut off the top of the column."""
        rect = column.cut_top(self.height(text, column.w, style), gap)
        self.write((rect.x, rect.y), text, style, colour, wrap=max(rect.w, 1))

    def write(
        self, corner: Point, text: str, style: Style, colour: Colour, wrap: float = 0
    ) -> None:
        face = self.fonts.faces[style.weight]
        if not text.isascii():
            text = self.fonts.arrange(text, style, wrap)
        _layer().add_text(face, style.size, corner, self._ink(colour), text, wrap)

    def icon(self, centre: Point, name: str, size: float = 18, colour: Colour = theme.INK) -> None:
        """Any icon of the Lucide set, by its name there."""
        corner = (round(centre[0] - size / 2), round(centre[1] - size / 2))
        glyph = chr(self.fonts.icon_codes[name])
        _layer().add_text(self.fonts.icons, size, corner, self._ink(colour), glyph)

    def _ink(self, colour: Colour) -> int:
        return _packed(colour, self._opacity)

    def _snapped(self, rect: Rect) -> tuple[Point, Point]:
        """On whole pixels, so that edges are sharp."""
        d = self.density
        low = (round(rect.x * d) / d, round(rect.y * d) / d)
        return low, (round(rect.right * d) / d, round(rect.bottom * d) / d)


_layer = imgui.get_window_draw_list


@lru_cache(1024)
def _packed(colour: Colour, opacity: float) -> int:
    return imgui.color_convert_float4_to_u32(colour.faded(opacity))
