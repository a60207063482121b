"""Font loading and text measurement."""

import json
from functools import lru_cache
from typing import get_args

from imgui_bundle import imgui

from playhall_client.assets import FONTS
from playhall_client.base.rect import Point
from playhall_client.ui.text_shaping import has_right_to_left, shape_line
from playhall_client.ui.theme import Style, Weight

_CACHE_SIZE = 4096
_LEAST_ATLAS_SIDE = 1024
"""The atlas starts large, because after it grows ImGui may rasterise glyphs at the wrong size."""


class Fonts:
    """The loaded fonts, with caches of text measurements.

    Glyphs are rasterised when first needed, at each size and at the display's pixel density.
    """

    def __init__(self) -> None:
        atlas = imgui.get_io().fonts
        atlas.tex_min_width = atlas.tex_min_height = _LEAST_ATLAS_SIDE
        load = atlas.add_font_from_file_ttf
        merged = imgui.ImFontConfig()
        merged.merge_mode = True
        self.faces: dict[Weight, imgui.ImFont] = {}
        for weight in get_args(Weight):
            self.faces[weight] = load(str(FONTS / f"Inter-{weight}.ttf"), 0)
            load(str(FONTS / "Fallback.ttf"), 0, merged)
        self.icons = load(str(FONTS / "lucide.ttf"), 0)
        self.icon_codes: dict[str, int] = json.loads((FONTS / "lucide.json").read_bytes())
        self.measure = lru_cache(_CACHE_SIZE)(self._measure)
        self.fit = lru_cache(_CACHE_SIZE)(self._fit)
        self.arrange = lru_cache(_CACHE_SIZE)(self._arrange)

    def refresh_density(self) -> None:
        """Update the fonts after the pixel density has changed. Call this within a frame.

        ImGui applies the new density to a face only when that face is made current. Glyph widths
        are then rounded differently, so the caches are cleared.
        """
        for face in (*self.faces.values(), self.icons):
            imgui.push_font(face, 0)
            imgui.pop_font()
        self.clear_caches()

    def clear_caches(self) -> None:
        self.measure.cache_clear()
        self.fit.cache_clear()
        self.arrange.cache_clear()

    def _arrange(self, text: str, style: Style, wrap: float) -> str:
        """Return the text with its characters in drawing order.

        Right-to-left text is wrapped before it is reversed, or its last line would come first.
        """
        lines = text.split("\n")
        if wrap > 0 and has_right_to_left(text):
            lines = [part for line in lines for part in self._wrap_line(line, style, wrap)]
        return "\n".join(map(shape_line, lines))

    def _wrap_line(self, line: str, style: Style, width: float) -> list[str]:
        first, *words = line.split(" ")
        lines = [first]
        for word in words:
            if self._size(shape_line(longer := f"{lines[-1]} {word}"), style, -1)[0] <= width:
                lines[-1] = longer
            else:
                lines.append(word)
        return lines

    def _measure(self, text: str, style: Style, wrap: float = -1) -> Point:
        return self._size(self._arrange(text, style, wrap), style, wrap)

    def _size(self, text: str, style: Style, wrap: float) -> Point:
        imgui.push_font(self.faces[style.weight], style.size)
        size = imgui.calc_text_size(text, False, wrap)
        imgui.pop_font()
        return size.x, size.y

    def _fit(self, text: str, style: Style, width: float) -> tuple[str, float]:
        text = self.shorten(text, style, width)
        return text, self.measure(text, style)[0]

    def shorten(self, text: str, style: Style, width: float) -> str:
        """Return the text if it fits, or else as much of it as fits before an ellipsis."""
        if self.measure(text, style)[0] <= width + 1:
            return text
        fits, too_long = 0, len(text)
        while too_long - fits > 1:
            middle = (fits + too_long) // 2
            if self._measure(text[:middle] + "…", style)[0] <= width:
                fits = middle
            else:
                too_long = middle
        return text[:fits].rstrip() + "…"
