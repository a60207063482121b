"""An area that scrolls by the mouse wheel, a drag or the keys. Use it through `Ui.scroll`."""

from functools import cache

from imgui_bundle import imgui

from playhall_client.base.rect import Rect
from playhall_client.ui.pointer import DRAG_THRESHOLD

_Flags = imgui.WindowFlags_
_ENDLESS = 1e6


class ScrollArea:
    """One frame of a scrolling area. Create it, cut rows from its `column`, then call `end`."""

    def __init__(self, name: str, rect: Rect, *, live: bool, bar: bool) -> None:
        """Open an ImGui child window. It takes input only if it is `live`."""
        imgui.set_cursor_screen_pos((rect.x - 4, rect.y))
        size = (rect.w + 4 + 11, max(rect.h, 1))
        imgui.begin_child(name, size, imgui.ChildFlags_.nav_flattened, _window_flags(live, bar))
        self._rect = rect
        self._offset = imgui.get_scroll_y()
        self._at_end = self._offset >= imgui.get_scroll_max_y() - 2
        self.column = Rect(rect.x, rect.y - self._offset, rect.w, _ENDLESS)

    def end(self, *, draggable: bool, half_pages: int, follow: bool) -> None:
        """Close the child window, and set the scroll position for the next frame.

        A drag has priority, then a move down by `half_pages`. Otherwise, with `follow`, an area
        that was scrolled to its end stays there.
        """
        imgui.set_cursor_screen_pos((self._rect.x, self.column.y))
        imgui.dummy((1, 0))
        if draggable and _is_dragged():
            imgui.internal.clear_active_id()  # The widget where the drag began is not clicked.
            imgui.set_scroll_y(self._offset - imgui.get_io().mouse_delta.y)
        elif half_pages:
            imgui.set_scroll_y(self._offset + half_pages * self._rect.h / 2)
        elif follow and self._at_end:
            imgui.set_scroll_here_y(1.0)
        imgui.end_child()


@cache
def _window_flags(live: bool, bar: bool) -> int:
    flags = _Flags.no_background | (0 if live else _Flags.no_inputs)
    return flags | (0 if bar else _Flags.no_scrollbar)


def _is_dragged() -> bool:
    """Return whether a mostly vertical drag began in the current window, and it can scroll."""
    if not imgui.is_mouse_dragging(0, 2 * DRAG_THRESHOLD):
        return False
    drag, window = imgui.get_mouse_drag_delta(0), imgui.internal.get_current_window()
    started_here = window.inner_rect.contains(imgui.get_io().mouse_pos - drag)
    return started_here and abs(drag.y) > abs(drag.x) and bool(imgui.get_scroll_max_y())
