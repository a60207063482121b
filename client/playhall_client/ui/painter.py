"""The painter, which draws shapes, text and pictures on the current layer."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache, partial
from itertools import pairwise, starmap
from pathlib import Path
from typing import TypeVar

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

_DrawList = imgui.ImDrawList
_Vec2 = imgui.ImVec2
"""ImGui also takes a tuple for a point, but then converts it in every replay of the call."""

_MARKS = (
    (0, 0.0, 1.0),
    (3, 0.0, 1.2),
    (4, 0.125, 1.2),
    (4, 0.0, 1.25),
    (3, 0.5, 1.2),
    (5, 0.0, 1.15),
)
"""Each seat's shape: its corner count (0 for a circle), rotation in turns, and relative size."""
_CORNER = [complex(math.cos(n * math.pi / 6), math.sin(n * math.pi / 6)) for n in range(4)]
"""The directions of the points of a shadow's corner. ImGui's own corner has twice as many."""
_LARGEST_OCTAGON = 4
"""Up to this radius in pixels, an octagon looks round. ImGui's own circle has twice the sides."""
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

        The cache is stored under `name`, and includes the return value. `draw` must not draw glass
        or a widget, and nothing in `inputs` may be mutated afterwards. It may call `keep` for its
        parts, so that a change draws only one of them again.
        """
        layer = imgui.get_window_draw_list()
        inputs = (inputs, layer, self._opacity, self.density, self.marks, self.language)
        cache, outer = self._caches_before.get(name), self._recording
        if cache and cache.inputs == inputs:
            cache.inputs = inputs  # The next comparison is quick if it meets the same objects.
            for call in cache.calls:
                call()
            if cache.texts:
                self.occupancy.add_texts(cache.texts)
        else:
            if cache:
                self._caches_before |= cache.nested
            self._recording = cache = DrawCache(inputs)
            try:
                cache.value = draw()
            finally:
                self._recording = outer
        if outer:
            outer.include(name, cache)
        else:
            self._caches[name] = cache
        value: T = cache.value
        return value

    def faded(self, opacity: float) -> AbstractContextManager[None]:
        """Multiply the opacity of everything that is drawn in this block."""
        return _Fade(self, opacity)

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        """Hide whatever is drawn outside the rectangle in this block."""
        self._add(_push_clip, *rect.corners)
        try:
            yield
        finally:
            self._add(_pop_clip)

    # Shapes.

    def fill(self, rect: Rect, colour: Colour, radius: float = 0) -> None:
        """Fill a rectangle, whose corners are rounded by `radius`."""
        ink = _packed(colour, self._opacity)
        self._add(_DrawList.add_rect_filled, *_snapped(rect, self.density), ink, radius)

    def outline(self, rect: Rect, colour: Colour, radius: float = 0, thickness: float = 1) -> None:
        """Draw the border of a rectangle, whose corners are rounded by `radius`."""
        ink = _packed(colour, self._opacity)
        self._add(_DrawList.add_rect, *_snapped(rect, self.density), ink, radius, thickness)

    def gradient(
        self, rect: Rect, start: Colour, end: Colour, radius: float = 0, *, across: bool = False
    ) -> None:
        """Fill with a gradient from top to bottom, or with `across` from left to right.

        With a `radius`, the whole rectangle has the opacity of `start`.
        """
        corners = _snapped(rect, self.density)
        a, b = _packed(start, self._opacity), _packed(end, self._opacity)
        if radius:
            far = rect.at(1, 0) if across else rect.at(0, 1)
            self._add(_add_rounded_gradient, *corners, _Vec2(*far), a, b, radius)
        else:
            inks = (a, b, b, a) if across else (a, a, b, b)
            self._add(_DrawList.add_rect_filled_multi_color, *corners, *inks)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        """Fill a circle."""
        ink = _packed(colour, self._opacity)
        sides = 8 if radius * self.density <= _LARGEST_OCTAGON else 0  # With 0, ImGui chooses.
        self._add(_DrawList.add_circle_filled, _Vec2(*centre), radius, ink, sides)

    def circle(self, centre: Point, radius: float, colour: Colour, thickness: float = 1) -> None:
        """Draw the border of a circle."""
        ink = _packed(colour, self._opacity)
        self._add(_DrawList.add_circle, _Vec2(*centre), radius, ink, 0, thickness)

    def line(self, points: Sequence[Point], colour: Colour, thickness: float = 1) -> None:
        """Draw a line through the points. To close it, repeat the first."""
        ink = _packed(colour, self._opacity)
        self._add(_DrawList.add_polyline, _vectors(points), ink, thickness, 0)

    def dotted(self, points: Sequence[Point], colour: Colour, radius: float = 1) -> None:
        """Draw a line through the points as dots of this radius, about 5 units apart."""
        ink = _packed(colour, self._opacity)
        for (x, y), (to_x, to_y) in pairwise(points):
            dots = max(1, round(math.hypot(to_x - x, to_y - y) / 5))
            for n in range(dots):
                centre = _Vec2(x + (to_x - x) * n / dots, y + (to_y - y) * n / dots)
                self._add(_DrawList.add_circle_filled, centre, radius, ink, 6)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        """Fill a convex polygon, whose points must be in clockwise order."""
        ink = _packed(colour, self._opacity)
        self._add(_DrawList.add_convex_poly_filled, _vectors(points), ink)

    def shape(self, points: Sequence[Point], colour: Colour) -> None:
        """Fill any polygon that does not cross itself. Its points must be in clockwise order."""
        ink = _packed(colour, self._opacity)
        self._add(_DrawList.add_concave_poly_filled, _vectors(points), ink)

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
        blurred = self._stage.blurred if self._stage.quality.blur else None
        inputs = (radius, tint, blurred, self.window.w, self.window.h)
        draw = partial(self._draw_glass, rect, radius, tint, blurred)
        self.keep((rect.x, rect.y, rect.w, rect.h), inputs, draw)

    def picture(self, rect: Rect, path: Path, radius: float = 0, tint: Colour = WHITE) -> None:
        """Draw an image, scaled and cropped to fill the rectangle."""
        handle, (w, h) = self._stage.texture(path)
        scale = max(rect.w / w, rect.h / h, 1e-6)
        shown = Rect.around((0.5, 0.5), rect.w / scale / w, rect.h / scale / h)
        self._add(
            _DrawList.add_image_rounded,
            imgui.ImTextureRef(handle),
            *_snapped(rect, self.density),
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
        self._add(_DrawList.add_text, face, style.size, _Vec2(*corner), ink, text, wrap)

    def icon(self, centre: Point, name: str, size: float = 18, colour: Colour = theme.INK) -> None:
        """Draw an icon of the Lucide set, given its Lucide name."""
        corner = _Vec2(round(centre[0] - size / 2), round(centre[1] - size / 2))
        glyph, ink = chr(self.fonts.icon_codes[name]), _packed(colour, self._opacity)
        self._add(_DrawList.add_text, self.fonts.icons, size, corner, ink, glyph)

    def _draw_glass(self, rect: Rect, radius: float, tint: Colour, blurred: int | None) -> None:
        pane = Rect(round(rect.x), round(rect.y) + 2, round(rect.w), round(rect.h))
        for spread in (1.5, 4.5, 7.5):  # The shadow is three fading outlines.
            shade = _packed(BLACK.faded(0.13 - spread * 0.013), self._opacity)
            border = _coarse_border(pane, min(radius, pane.w / 2, pane.h / 2), spread)
            self._add(_DrawList.add_polyline, border, shade, 3, int(imgui.ImDrawFlags_.closed))
        if blurred is None:
            tint = tint._replace(a=max(tint.a, _UNBLURRED_OPACITY))
        else:
            corners, window = _snapped(rect, self.density), self.window
            behind = [_Vec2(each.x / window.w, 1 - each.y / window.h) for each in corners]
            texture, ink = imgui.ImTextureRef(blurred), _packed(WHITE, self._opacity)
            # The outline covers its edge, so smoothing that would only double its vertices.
            self._add(_DrawList.push_draw_flag, int(imgui.ImDrawFlags_.aa_fill), False)
            self._add(_DrawList.add_image_rounded, texture, *corners, *behind, ink, radius)
            self._add(_DrawList.pop_draw_flag)
        self.fill(rect, tint, radius)
        self.outline(rect, theme.EDGE, radius)

    def _add(self, function: Callable[..., None], *arguments: object) -> None:
        """Call a function with the current layer's draw list, and record that within `keep`."""
        call = partial(function, imgui.get_window_draw_list(), *arguments)
        call()
        if self._recording:
            self._recording.calls.append(call)


class _Fade:
    """The context manager of `Painter.faded`. A generator would take three times as long."""

    def __init__(self, painter: Painter, opacity: float) -> None:
        self._painter, self._opacity = painter, opacity

    def __enter__(self) -> None:
        self._before = self._painter._opacity
        self._painter._opacity *= self._opacity

    def __exit__(self, *_: object) -> None:
        self._painter._opacity = self._before


def _snapped(rect: Rect, density: float) -> tuple[imgui.ImVec2, imgui.ImVec2]:
    """Return the rectangle's corners rounded to whole pixels, so that its edges are sharp."""
    x, y = rect.x * density + 0.5, rect.y * density + 0.5
    right, bottom = x + rect.w * density, y + rect.h * density
    return (
        _Vec2(x // 1 / density, y // 1 / density),
        _Vec2(right // 1 / density, bottom // 1 / density),
    )


def _coarse_border(rect: Rect, radius: float, spread: float) -> list[imgui.ImVec2]:
    """Return the points of a line that runs `spread` outside a rectangle with round corners."""
    inner, reach = rect.inset(radius), radius + spread
    centres = (inner.at(1, 1), inner.at(0, 1), inner.at(0, 0), inner.at(1, 0))
    points = (
        complex(*centre) + reach * direction * 1j**quarter
        for quarter, centre in enumerate(centres)
        for direction in _CORNER
    )
    return [_Vec2(point.real, point.imag) for point in points]


def _vectors(points: Sequence[Point]) -> list[imgui.ImVec2]:
    return list(starmap(_Vec2, points))


@lru_cache(1024)
def _packed(colour: Colour, opacity: float) -> int:
    return imgui.color_convert_float4_to_u32(colour.faded(opacity))


def _push_clip(_: imgui.ImDrawList, low: Point, high: Point) -> None:
    imgui.push_clip_rect(low, high, True)


def _pop_clip(_: imgui.ImDrawList) -> None:
    imgui.pop_clip_rect()


def _add_rounded_gradient(
    draw_list: imgui.ImDrawList,
    low: imgui.ImVec2,
    high: imgui.ImVec2,
    far: imgui.ImVec2,
    start: int,
    end: int,
    radius: float,
) -> None:
    """Fill from `low` to `high`, in a colour that goes from `start` at `low` to `end` at `far`."""
    first = draw_list.vtx_buffer.size()
    draw_list.add_rect_filled(low, high, start, radius)
    imgui.internal.shade_verts_linear_color_gradient_keep_alpha(
        draw_list, first, draw_list.vtx_buffer.size(), low, far, start, end
    )
