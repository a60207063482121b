"""The typefaces, and how much room text takes in them."""

import json
from functools import lru_cache
from typing import get_args

from imgui_bundle import imgui

from playhall_client.assets import FONTS
from playhall_client.base.rect import Point
from playhall_client.ui.shaping import as_written, runs_leftward
from playhall_client.ui.theme import Style, Weight

_MEASUREMENTS_KEPT = 4096


class Fonts:
    """Glyphs are drawn when first needed, at each size and at the display's own density."""

    def __init__(self) -> None:
        load = imgui.get_io().fonts.add_font_from_file_ttf
        merged = imgui.ImFontConfig()
        merged.merge_mode = True
        self.faces: dict[Weight, imgui.ImFont] = {}
        for weight in get_args(Weight):
            self.faces[weight] = load(str(FONTS / f"Inter-{weight}.ttf"), 0)
            load(str(FONTS / "Fallback.ttf"), 0, merged)
        self.icons = load(str(FONTS / "lucide.ttf"), 0)
        self.icon_codes: dict[str, int] = json.loads((FONTS / "lucide.json").read_bytes())
        self.measure = lru_cache(_MEASUREMENTS_KEPT)(self._measure)
        self.fit = lru_cache(_MEASUREMENTS_KEPT)(self._fit)
        self.arrange = lru_cache(_MEASUREMENTS_KEPT)(self._arrange)

    def follow_density(self) -> None:
        """Call within a frame, when the density has changed. Glyphs are then rounded to other
        widths; and a face takes up the new density only by being made the current one."""
        for face in (*self.faces.values(), self.icons):
            imgui.push_font(face, 0)
            imgui.pop_font()
        self.measure.cache_clear()
        self.fit.cache_clear()
        self.arrange.cache_clear()

    def _arrange(self, text: str, style: Style, wrap: float) -> str:
        """The glyphs in the order in which to set them. Lines that run leftward are broken before
        they are turned round, or the last would come first."""
        lines = text.split("\n")
        if wrap > 0 and runs_leftward(text):
            lines = [part for line in lines for part in self._broken(line, style, wrap)]
        return "\n".join(map(as_written, lines))

    def _broken(self, line: str, style: Style, width: float) -> list[str]:
        first, *words = line.split(" ")
        lines = [first]
        for word in words:
            if self._size(as_written(longer := f"{lines[-1]} {word}"), style, -1)[0] <= width:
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
        """The text, or as much of it as fits before an ellipsis."""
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
