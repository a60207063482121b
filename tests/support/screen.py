"""Reads a running window as a person would: what it says, and where its controls are."""

from dataclasses import dataclass, field

from imgui_bundle import imgui

from playhall_client.geometry import Rect


@dataclass
class Page:
    """One frame."""

    widgets: dict = field(default_factory=dict)
    texts: list = field(default_factory=list)
    """Each is the words, their rectangle, and the name of the layer that they are on."""

    def says(self, words):
        return any(words in text for text, _, _ in self.texts)


class Reader:
    """Notes all the text that a `Ui` writes. `page` is the last whole frame."""

    def __init__(self, ui):
        self.page = Page()
        texts, write, end = [], ui.paint.write, ui.end

        def noting_write(corner, text, style, colour, wrap=0):
            rect = Rect(*corner, *ui.paint.fonts.measure(text, style, wrap or -1))
            if text and imgui.is_rect_visible(*rect.corners):
                texts.append((text, rect, imgui.internal.get_current_window().name))
            write(corner, text, style, colour, wrap)

        def noting_end():
            end()
            self.page = Page(dict(ui.widgets), texts.copy())
            texts.clear()

        ui.paint.write, ui.end = noting_write, noting_end
