"""A list that scrolls by the wheel, a finger or the keys. Use it through `Ui.scroll`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pygame
from imgui_bundle import imgui

from playhall_client.base.rect import Rect
from playhall_client.ui.pointer import DRAG_THRESHOLD

if TYPE_CHECKING:
    from playhall_client.ui.context import Ui

_Flags = imgui.WindowFlags_
_ENDLESS = 1e6


@contextmanager
def scrolling(
    ui: "Ui", name: str, rect: Rect, *, follow: bool, keys: bool, bar: bool
) -> Iterator[Rect]:
    imgui.set_cursor_screen_pos((rect.x - 4, rect.y))
    size = (rect.w + 4 + 11, max(rect.h, 1))
    flags = _Flags.no_background | (0 if ui.live else _Flags.no_inputs)
    flags |= 0 if bar else _Flags.no_scrollbar
    imgui.begin_child(name, size, imgui.ChildFlags_.nav_flattened, flags)
    scrolled, top = imgui.get_scroll_y(), rect.y - imgui.get_scroll_y()
    at_end = scrolled >= imgui.get_scroll_max_y() - 2
    column, controls = Rect(rect.x, top, rect.w, _ENDLESS), len(ui.widgets)
    try:
        yield column
    finally:
        imgui.set_cursor_screen_pos((rect.x, column.y))
        imgui.dummy((1, 0))
        if _dragged(ui):
            imgui.set_scroll_y(scrolled - imgui.get_io().mouse_delta.y)
        elif keys and len(ui.widgets) == controls and (way := _keys(ui)):
            imgui.set_scroll_y(scrolled + way * rect.h / 2)
        elif follow and at_end:
            imgui.set_scroll_here_y(1.0)
        imgui.end_child()


def _keys(ui: "Ui") -> int:
    down = ui.pressed(pygame.KSCAN_DOWN, pygame.KSCAN_PAGEDOWN)
    return down - ui.pressed(pygame.KSCAN_UP, pygame.KSCAN_PAGEUP)


def _dragged(ui: "Ui") -> bool:
    """A finger scrolls a list by dragging it. What it first landed on is then not clicked."""
    if not imgui.is_mouse_dragging(0, 2 * DRAG_THRESHOLD) or ui.typing:
        return False
    drag, window = imgui.get_mouse_drag_delta(0), imgui.internal.get_current_window()
    started_here = window.inner_rect.contains(imgui.get_io().mouse_pos - drag)
    if not (ui.live and started_here and abs(drag.y) > abs(drag.x) and imgui.get_scroll_max_y()):
        return False
    imgui.internal.clear_active_id()
    return True
