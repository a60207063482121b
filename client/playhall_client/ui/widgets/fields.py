"""Text fields and drop-down lists."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from imgui_bundle import imgui

from playhall.i18n import ENGLISH, gettext, pgettext
from playhall.text import fold
from playhall_client.base.colour import WHITE
from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.context import BARE, Ui
from playhall_client.ui.text_shaping import has_right_to_left
from playhall_client.ui.widgets.controls import focus_ring

T = TypeVar("T")

_PLAIN_FLAGS = imgui.InputTextFlags_.enter_returns_true
_SECRET_FLAGS = _PLAIN_FLAGS | imgui.InputTextFlags_.password
_PADDING = imgui.StyleVar_.frame_padding
_ROW = 34
_ROWS_SHOWN = 8
_LEAST_LIST_WIDTH, _ROW_MARGINS = 200, 54


@dataclass
class TextField:
    """A single-line text field. Its screen keeps it from frame to frame."""

    text: str = ""
    """What has been typed. It may also be assigned."""
    hint: str = ""
    """The faint text that is shown while the field is empty."""
    secret: bool = False
    """Whether the text is masked, as a password is."""
    wants_focus: bool = False
    """Set this to give the field the keyboard focus."""
    _shown: str = ""

    def draw(self, ui: Ui, name: str, rect: Rect) -> bool:
        """Draw the field, and return whether Enter was pressed in it."""
        paint = ui.paint
        style = theme.BODY if rect.h >= theme.CONTROL else theme.SMALL
        paint.fill(rect, theme.WELL, theme.RADIUS)
        ui.block(rect)
        paint.occupancy.add_control(rect := rect.copy())
        if ui.live:
            ui.widgets[name] = rect
        imgui.set_cursor_screen_pos((rect.x, rect.y))
        imgui.set_next_item_width(rect.w)
        imgui.push_font(paint.fonts.faces[style.weight], style.size)
        imgui.push_style_var(_PADDING, imgui.ImVec2(12, (rect.h - style.size) / 2))
        flags = _SECRET_FLAGS if self.secret else _PLAIN_FLAGS
        if self.text != self._shown and (
            editor := imgui.internal.get_input_text_state(imgui.get_id(f"##{name}"))
        ):
            editor.reload_user_buf_and_move_to_end()  # Code, not the user, changed the text.
        # ImGui draws right-to-left text backward, so its text is hidden and ours is drawn on top.
        overlaid = has_right_to_left(self.text) and not self.secret
        if overlaid:
            imgui.push_style_color(imgui.Col_.text, theme.INK.faded(0))
        hint = paint.language.translate(self.hint)
        entered, self.text = imgui.input_text_with_hint(f"##{name}", hint, self.text, flags)
        self._shown = self.text
        if overlaid:
            imgui.pop_style_color()
            paint.text(rect.inset(12, 0), self.text, style)
        imgui.pop_style_var()
        imgui.pop_font()
        # A layer takes a frame to get the focus, so the request repeats until it succeeds.
        editing = imgui.is_item_active()
        self.wants_focus &= not editing
        if self.wants_focus and ui.live:
            imgui.set_keyboard_focus_here(-1)
        ui.claim_keys(self.wants_focus or editing)
        active = editing or (imgui.is_item_focused() and ui.navigating)
        paint.outline(rect, theme.EDGE.mixed(theme.ACCENT, ui.ease(name, active)), theme.RADIUS)
        return entered


class Select(Generic[T]):
    """A button that opens a drop-down list. A long list has a search field.

    Its screen keeps it from frame to frame. `choices` has the label of each value.
    """

    def __init__(
        self, search: Callable[[str], list[T]] | None = None, rows: int = _ROWS_SHOWN
    ) -> None:
        """Take an optional `search`, which returns the choices that match a query, best first.

        A list of more than `rows` choices counts as long.
        """
        self._search, self._rows = search, rows
        self._query = TextField(hint=gettext("Search"))
        self._opening = False

    def draw(
        self,
        ui: Ui,
        name: str,
        rect: Rect,
        choices: Mapping[T, str],
        chosen: T,
        *,
        enabled: bool = True,
    ) -> T:
        """Draw the button and any open list, and return the choice after this frame."""
        touch, paint = ui.touch(name, rect, enabled=enabled), ui.paint
        paint.fill(rect, WHITE.faded(0.09 + 0.07 * touch.glow if enabled else 0.04), theme.RADIUS)
        row = rect.inset(12, 0)
        if enabled:
            paint.icon(row.cut_right(14, 4).centre, "chevron-down", 16, theme.MUTED)
        style = theme.BODY if rect.h >= theme.CONTROL else theme.SMALL
        paint.text(row, choices.get(chosen, str(chosen)), style)
        focus_ring(ui, rect, touch)
        picked = self.menu(ui, name, rect, choices, chosen, opens=touch.clicked)
        return picked[0] if picked else chosen

    def menu(
        self,
        ui: Ui,
        name: str,
        under: Rect,
        choices: Mapping[T, str],
        chosen: T | None = None,
        *,
        opens: bool,
    ) -> list[T]:
        """Draw only the list, under the caller's own button. Return what was picked, if anything.

        Call it in every frame, with `opens` true in the one in which the button is pressed.
        """
        if opens:
            imgui.open_popup(name)
            ui.popup, self._opening = name, True
            self._query.text, self._query.wants_focus = "", True
        if not imgui.is_popup_open(name):
            return []
        return self._draw_list(ui, name, under, choices, chosen)

    def _draw_list(
        self, ui: Ui, name: str, under: Rect, choices: Mapping[T, str], chosen: T | None
    ) -> list[T]:
        searchable, matches = len(choices) > self._rows, self._matches(ui, choices)
        height = min(len(matches) or 1, self._rows) * _ROW + 12 + searchable * (theme.CONTROL + 6)
        # A long list is not measured, so that its width is the same whatever is searched for.
        widest = 0 if searchable else max(map(ui.paint.width, choices.values()), default=0)
        bounds = ui.window.inset(8)
        width = min(max(under.w, _LEAST_LIST_WIDTH, widest + _ROW_MARGINS), bounds.w)
        rect = Rect(under.x, under.bottom + 4, width, height).kept_in(bounds)
        imgui.set_next_window_pos((rect.x, rect.y))
        imgui.set_next_window_size((rect.w, rect.h))
        if not imgui.begin_popup(name, BARE):
            return []
        ui.keep_popup()
        ui.paint.fill(rect, theme.NAVY.lighter(0.04), 12)
        ui.paint.outline(rect, theme.EDGE, 12)
        inside, picked = rect.inset(6), []
        if searchable and self._query.draw(ui, f"{name}:search", inside.cut_top(theme.CONTROL, 6)):
            picked = self._matches(ui, choices)[:1]
        inside.cut_right(5 * searchable)
        with ui.scroll("choices", inside) as column:
            for value in matches:
                if self._draw_row(ui, f"{name}:{value}", column, choices[value], value == chosen):
                    picked = [value]
            if not matches:
                ui.paint.text(
                    column.cut_top(_ROW).inset(10, 0),
                    pgettext("search", "No match"),
                    colour=theme.FAINT,
                )
        self._opening = False
        if picked or ui.popup != name:
            ui.popup = None
            imgui.close_current_popup()
        imgui.end_popup()
        return picked

    def _draw_row(self, ui: Ui, name: str, column: Rect, label: str, chosen: bool) -> bool:
        rect = column.cut_top(_ROW)
        if not ui.visible(rect.inset(0, -2 * _ROW)) and not (chosen and self._opening):
            return False
        touch, row = ui.touch(name, rect), rect.inset(10, 0)
        if chosen and self._opening:
            imgui.set_scroll_here_y()
        if chosen:
            ui.paint.fill(rect, theme.ACCENT.faded(0.14), 8)
            ui.paint.icon(row.cut_right(16, 4).centre, "check", 16, theme.ACCENT)
        ui.paint.fill(rect, WHITE.faded(0.1 * touch.glow), 8)
        ui.paint.text(row, label)
        focus_ring(ui, rect, touch, 8)
        return touch.clicked

    def _matches(self, ui: Ui, choices: Mapping[T, str]) -> list[T]:
        if not (query := self._query.text.strip()):
            return list(choices)
        translate, wanted = ui.paint.language.translate, fold(query)
        shown = [value for value, label in choices.items() if wanted in fold(translate(label))]
        if not self._search:
            return shown
        found = self._search(query)
        # `search` knows the English labels, so in another language the ones on screen come first.
        return found if ui.paint.language is ENGLISH else list(dict.fromkeys([*shown, *found]))
