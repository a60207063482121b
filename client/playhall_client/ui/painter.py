"""The painter, which draws shapes, text and pictures on the current layer."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import TypeVar, cast

from imgui_bundle import imgui

from playhall.i18n import ENGLISH
from playhall_client.base.colour import BLACK, WHITE, Colour
from playhall_client.base.rect import Point, Rect
from playhall_client.gl.renderer import Stage
from playhall_client.ui import theme
from playhall_client.ui.draw_cache import DrawCache
from playhall_client.ui.fonts import Fonts
from playhall_client.ui.occupancy import Occupancy
from playhall_client.ui.text_fitting import TextFitter
from playhall_client.ui.theme import Style

T = TypeVar("T")

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

_MARKS = (
    (0, 0.0, 1.0),
    (3, 0.0, 1.2),
    (4, 0.125, 1.2),
    (4, 0.0, 1.25),
    (3, 0.5, 1.2),
    (5, 0.0, 1.15),
)
"""Each seat's shape: its corner count (0 for a circle), rotation in turns, and relative size."""
_UNBLURRED_OPACITY = 0.92
"""The least opacity of glass without blur. A sharp background makes text hard to read."""


class Painter:
    """The 2D drawing API. Positions and sizes are in layout units. Later calls draw on top."""

    def __init__(self, stage: Stage) -> None:
        self.fonts = Fonts()
        """The loaded `Fonts`."""
        self.window = Rect(0, 0, 1, 1)
        """The whole window, including any strip that `Ui.window` leaves out."""
        self.density = 1.0
        """Pixels per layout unit."""
        self.marks = False
        """Whether each seat has a shape as well as a colour."""
        self.language = ENGLISH
        """The `Language` into which marked text is translated as it is measured and drawn."""
        self.occupancy = Occupancy(self.fonts)
        """What this frame has drawn where, so that a toast can avoid it."""
        self._fitter = TextFitter(self.fonts)
        self._stage = stage
        self._opacity = 1.0
        self._draw_list: Callable[[], imgui.ImDrawList] = imgui.get_window_draw_list
        self._caches: dict[Hashable, DrawCache] = {}
        self._caches_before: dict[Hashable, DrawCache] = {}
        self._recording: DrawCache | None = None

    def begin(self, window: Rect, density: float) -> None:
        """Start a frame, and drop the draw caches that the previous frame did not use."""
        if density != self.density:
            self._fitter.forget()
        self.window, self.density = window, density
        self.occupancy.clear()
        self._caches_before, self._caches = self._caches, {}

    def keep(self, name: Hashable, inputs: object, draw: Callable[[], T]) -> T:
        """Call `draw` and cache its drawing, or replay the cache if `inputs` have not changed.

        The cache is stored under `name`, and includes the return value. `draw` must not draw glass,
        a gradient or a widget, and nothing in `inputs` may be mutated afterwards.
        """
        inputs = (inputs, self._opacity, self.density, self.marks, self.language)
        cache = self._caches_before.get(name)
        if cache and cache.inputs == inputs:
            self._caches[name] = cache
            cache.replay(self._draw_list())
            self.occupancy.add_texts(cache.texts)
            return cast(T, cache.value)
        self._recording = self._caches[name] = cache = DrawCache(inputs)
        draw_list = self._draw_list
        self._draw_list = partial(cache.recording_proxy, draw_list())
        try:
            cache.value = value = draw()
            return value
        finally:
            self._draw_list, self._recording = draw_list, None

    @contextmanager
    def faded(self, opacity: float) -> Iterator[None]:
        """Multiply the opacity of everything that is drawn in this block."""
        before = self._opacity
        self._opacity *= opacity
        try:
            yield
        finally:
            self._opacity = before

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        """Hide whatever is drawn outside the rectangle in this block."""
        imgui.push_clip_rect(*rect.corners, True)
        try:
            yield
        finally:
            imgui.pop_clip_rect()

    # Shapes.

    def fill(self, rect: Rect, colour: Colour, radius: float = 0) -> None:
        """Fill a rectangle, whose corners are rounded by `radius`."""
        self._draw_list().add_rect_filled(
            *self._snapped(rect), _packed(colour, self._opacity), radius
        )

    def outline(self, rect: Rect, colour: Colour, radius: float = 0, thickness: float = 1) -> None:
        """Draw the border of a rectangle, whose corners are rounded by `radius`."""
        self._draw_list().add_rect(
            *self._snapped(rect), _packed(colour, self._opacity), radius, thickness
        )

    def gradient(
        self, rect: Rect, start: Colour, end: Colour, radius: float = 0, *, across: bool = False
    ) -> None:
        """Fill with a gradient from top to bottom, or with `across` from left to right.

        With a `radius`, the whole rectangle has the opacity of `start`.
        """
        draw_list, (low, high) = self._draw_list(), self._snapped(rect)
        a, b = _packed(start, self._opacity), _packed(end, self._opacity)
        if not radius:
            draw_list.add_rect_filled_multi_color(
                low, high, *((a, b, b, a) if across else (a, a, b, b))
            )
            return
        first = draw_list.vtx_buffer.size()
        draw_list.add_rect_filled(low, high, a, radius)
        far = rect.at(1, 0) if across else rect.at(0, 1)
        imgui.internal.shade_verts_linear_color_gradient_keep_alpha(
            draw_list, first, draw_list.vtx_buffer.size(), low, far, a, b
        )

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        """Fill a circle."""
        self._draw_list().add_circle_filled(centre, radius, _packed(colour, self._opacity))

    def circle(self, centre: Point, radius: float, colour: Colour, thickness: float = 1) -> None:
        """Draw the border of a circle."""
        self._draw_list().add_circle(centre, radius, _packed(colour, self._opacity), 0, thickness)

    def line(self, points: Sequence[Point], colour: Colour, thickness: float = 1) -> None:
        """Draw a line through the points. To close it, repeat the first."""
        self._draw_list().add_polyline(list(points), _packed(colour, self._opacity), thickness, 0)

    def dotted(self, points: Sequence[Point], colour: Colour, radius: float = 1) -> None:
        """Draw a line through the points as dots of this radius, about 5 units apart."""
        draw_list, ink = self._draw_list(), _packed(colour, self._opacity)
        for (x, y), (to_x, to_y) in pairwise(points):
            dots = max(1, round(math.hypot(to_x - x, to_y - y) / 5))
            for n in range(dots):
                centre = (x + (to_x - x) * n / dots, y + (to_y - y) * n / dots)
                draw_list.add_circle_filled(centre, radius, ink, 6)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        """Fill a convex polygon, whose points must be in clockwise order."""
        self._draw_list().add_convex_poly_filled(list(points), _packed(colour, self._opacity))

    def shape(self, points: Sequence[Point], colour: Colour) -> None:
        """Fill any polygon that does not cross itself. Its points must be in clockwise order."""
        self._draw_list().add_concave_poly_filled(list(points), _packed(colour, self._opacity))

    def mark(self, centre: Point, radius: float, colour: Colour, seat: int) -> None:
        """Draw a seat's marker: a dot, or the seat's own shape if colour-blind marks are on."""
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
        """Draw a translucent panel, which blurs the scene behind it if the quality allows."""
        draw_list, place = self._draw_list(), (rect.x, rect.y, rect.w, rect.h)
        for corners, shade, rounding in _shadow(*place, radius, self._opacity):
            draw_list.add_rect(*corners, shade, rounding, 3)
        (left, top), (right, bottom) = corners = self._snapped(rect)
        if self._stage.quality.blur:
            w, h = self.window.w, self.window.h
            behind = ((left / w, 1 - top / h), (right / w, 1 - bottom / h))
            blurred = imgui.ImTextureRef(self._stage.blurred)
            draw_list.add_image_rounded(
                blurred, *corners, *behind, _packed(WHITE, self._opacity), radius
            )
        else:
            tint = tint._replace(a=max(tint.a, _UNBLURRED_OPACITY))
        draw_list.add_rect_filled(*corners, _packed(tint, self._opacity), radius)
        draw_list.add_rect(*corners, _packed(theme.EDGE, self._opacity), radius, 1)

    def picture(self, rect: Rect, path: Path, radius: float = 0, tint: Colour = WHITE) -> None:
        """Draw an image, scaled and cropped to fill the rectangle."""
        handle, (w, h) = self._stage.texture(path)
        scale = max(rect.w / w, rect.h / h, 1e-6)
        shown = Rect.around((0.5, 0.5), rect.w / scale / w, rect.h / scale / h)
        self._draw_list().add_image_rounded(
            imgui.ImTextureRef(handle),
            *self._snapped(rect),
            *shown.corners,
            _packed(tint, self._opacity),
            radius,
        )

    # Text.

    def width(self, text: str, style: Style = theme.BODY) -> float:
        """Return the width of the text on one line."""
        return self.fonts.measure(self.language.translate(text), style)[0]

    def height(self, text: str, width: float, style: Style = theme.BODY) -> float:
        """Return the height of the text when it is wrapped to `width`."""
        return self.fonts.measure(self.language.translate(text), style, max(width, 1))[1]

    def text(
        self,
        rect: Rect,
        text: str,
        style: Style = theme.BODY,
        colour: Colour = theme.INK,
        align: float = LEFT,
    ) -> float:
        """Draw one line, centred vertically and made to fit, and return its width."""
        text, style, width, _ = self._fitter.fit(text, self.language, style, (rect.w + 0.5) // 1)
        corner = (rect.x + (rect.w - width) * align, rect.y + (rect.h - style.size) / 2)
        self.write(corner, str(text), style, colour)
        return width

    def digits(self, centre: Point, text: str, style: Style, colour: Colour = theme.INK) -> None:
        """Draw a changing number with every digit as wide as a 0, so that it does not jitter."""
        text = self.language.translate(text)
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
        """Draw wrapped text, and cut its height and `gap` off the top of the column."""
        rect = column.cut_top(self.height(text, column.w, style), gap)
        self.write((rect.x, rect.y), text, style, colour, wrap=max(rect.w, 1))

    def write(
        self, corner: Point, text: str, style: Style, colour: Colour, wrap: float = 0
    ) -> None:
        """Draw text from its top left corner, unshortened. A `wrap` above 0 is its width."""
        text = self.language.translate(text)
        drawn = [(corner, text, style, wrap)]
        if self._recording:
            self._recording.texts += drawn
        self.occupancy.add_texts(drawn)
        face = self.fonts.faces[style.weight]
        if not text.isascii():
            text = self.fonts.arrange(text, style, wrap)
        ink = _packed(colour, self._opacity)
        self._draw_list().add_text(face, style.size, corner, ink, text, wrap)

    def icon(self, centre: Point, name: str, size: float = 18, colour: Colour = theme.INK) -> None:
        """Draw an icon of the Lucide set, given its Lucide name."""
        corner = (round(centre[0] - size / 2), round(centre[1] - size / 2))
        glyph = chr(self.fonts.icon_codes[name])
        self._draw_list().add_text(
            self.fonts.icons, size, corner, _packed(colour, self._opacity), glyph
        )

    def _snapped(self, rect: Rect) -> tuple[Point, Point]:
        """Return the rectangle's corners rounded to whole pixels, so that its edges are sharp."""
        d = self.density
        x, y = rect.x * d + 0.5, rect.y * d + 0.5
        return (x // 1 / d, y // 1 / d), ((x + rect.w * d) // 1 / d, (y + rect.h * d) // 1 / d)


@lru_cache(1024)
def _packed(colour: Colour, opacity: float) -> int:
    return imgui.color_convert_float4_to_u32(colour.faded(opacity))


@lru_cache(64)
def _shadow(
    x: float, y: float, w: float, h: float, radius: float, opacity: float
) -> list[tuple[tuple[Point, Point], int, float]]:
    """Return a shadow as three fading outlines, each with its corners, colour and radius."""
    pane = Rect(round(x), round(y) + 2, round(w), round(h))
    return [
        (
            pane.inset(-spread - 1.5).corners,
            _packed(BLACK.faded(0.13 - spread * 0.013), opacity),
            radius + spread,
        )
        for spread in (1.5, 4.5, 7.5)
    ]
