"""One frame of the interface: its layers, and what the pointer and the keys are doing to it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import pygame
from imgui_bundle import imgui

from playhall_client.colour import WHITE, Colour
from playhall_client.geometry import Point, Rect
from playhall_client.gl.stage import Stage
from playhall_client.motion import approach
from playhall_client.ui import theme
from playhall_client.ui.input import Input
from playhall_client.ui.painter import CENTRE, Painter

DRAG_THRESHOLD = 6.0
"""A press that moves less than this is a click."""

_Flags = imgui.WindowFlags_
BARE = (
    _Flags.no_decoration | _Flags.no_background | _Flags.no_move
    | _Flags.no_saved_settings | _Flags.no_scroll_with_mouse
)  # fmt: skip
_ENDLESS = 1e6


class Touch(NamedTuple):
    """What is happening to one widget."""

    clicked: bool = False
    hovered: bool = False
    held: bool = False
    focused: bool = False
    """By the keyboard."""
    glow: float = 0.0
    """Rises to 1 while it is hovered or focused."""


@dataclass(frozen=True)
class Pointer:
    """What the mouse or a finger is doing to a scene, where no panel is in the way."""

    at: Point | None = None
    clicked: bool = False
    drag: Point = (0, 0)
    """How far it was dragged in this frame."""
    wheel: float = 0.0
    shift: bool = False
    pull: Point | None = None
    """From where a drag began to where it is now."""
    let_go: bool = False
    """Whether that drag has just ended."""


class Ui:
    """Each frame: `begin`, a `layer` for the screen and one for each dialog, then `end`."""

    def __init__(self, stage: Stage) -> None:
        self._context = imgui.create_context()
        _configure()
        imgui.backends.opengl3_init("#version 330 core")
        self.paint = Painter(stage)
        self.input = Input()
        self.time = self.dt = 0.0
        self.widgets: dict[str, Rect] = {}
        """Where each widget that can be used now is, by name."""
        self.restless = False
        """Whether something is moving, so that the next frame should come soon."""
        self.popup: str | None = None
        """The name of the list that is open. Set it to `None` to close that."""
        self.arrows_play = False
        """Set each frame by a scene that wants the arrows, Space and Enter for itself."""
        self._tabbing = False
        """Whether Tab has taken those keys from such a scene, for the controls."""
        self._eased: dict[str, float] = {}
        self._eased_before: dict[str, float] = {}
        self._solids: list[Rect] = []
        self._solids_before: list[Rect] = []
        self._live = True
        self._front = self._focused = ""
        self._typing = self._typing_before = False
        self._popup_drawn = self._focus_stale = False
        self._pressed_on_surface = False
        self._tip: tuple[Rect, str] | None = None

    def close(self) -> None:
        imgui.backends.opengl3_shutdown()
        imgui.destroy_context(self._context)

    @property
    def window(self) -> Rect:
        return self.paint.window.copy()

    @property
    def narrow(self) -> bool:
        return self.paint.window.w < theme.NARROW

    @property
    def typing(self) -> bool:
        """Whether a text field has the keys, or is about to."""
        return self._typing or self._typing_before

    def claim_keys(self, claimed: bool) -> None:
        self._typing |= claimed and self._live

    def begin(self, pixels: tuple[int, int], density: float, dt: float) -> None:
        density_changed = density != self.paint.density
        self.paint.begin(Rect(0, 0, pixels[0] / density, pixels[1] / density), density)
        self.dt, self.time = dt, self.time + dt
        io = imgui.get_io()
        io.display_size = imgui.ImVec2(self.window.w, self.window.h)
        io.display_framebuffer_scale = imgui.ImVec2(density, density)
        io.delta_time = max(dt, 1e-4)
        self._eased_before, self._eased = self._eased, {}
        self._solids_before, self._solids = self._solids, []
        self._typing_before, self._typing = self._typing, False
        self.input.begin_frame(typing=self.typing)
        tabbed = self._tabbing or pygame.KSCAN_TAB in self.input.pressed
        self._tabbing = self.arrows_play and tabbed and not io.mouse_down[0]
        playing = self.arrows_play and not self._tabbing
        io.config_flags = 0 if playing else imgui.ConfigFlags_.nav_enable_keyboard
        self.widgets, self._tip, self.restless, self.arrows_play = {}, None, False, False
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()
        if density_changed:
            self.paint.fonts.follow_density()

    def end(self) -> None:
        if self._front != self._focused:
            imgui.set_window_focus(self._front)
            self._focused = self._front
        else:
            self._drop_stale_focus()
        if not self._popup_drawn:
            self.popup = None
        self._popup_drawn = False
        if self._tip:
            with self.overlay("tip"):
                self._draw_tip(*self._tip)
        self.restless |= self.input.busy
        imgui.render()
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())

    def rest(self, dt: float) -> None:
        """In place of a frame. Without it, clicks that are minutes apart would be a double one."""
        imgui.get_current_context().time += dt

    # Layers.

    @contextmanager
    def layer(self, name: str, *, live: bool = True, within: Rect | None = None) -> Iterator[None]:
        """A sheet over the ones before. A live one takes all input from them, or only that which
        falls `within` a rectangle."""
        rect, modal = within or self.window, within is None
        imgui.set_next_window_pos((rect.x, rect.y))
        imgui.set_next_window_size((rect.w, rect.h))
        imgui.begin(
            name, None, BARE if live else BARE | _Flags.no_inputs | _Flags.no_focus_on_appearing
        )
        if live and modal:
            self._front = name
        imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())
        was_live, self._live = self._live, live
        try:
            yield
        finally:
            self._live = was_live
            imgui.end()

    @contextmanager
    def inert(self, inert: bool = True) -> Iterator[None]:
        """What is drawn within this block looks as usual, but takes no input."""
        was_live = self._live
        self._live = was_live and not inert
        try:
            yield
        finally:
            self._live = was_live

    def overlay(self, name: str) -> AbstractContextManager[None]:
        """A layer that is only looked at."""
        return self.layer(name, live=False)

    @contextmanager
    def scroll(
        self, name: str, rect: Rect, *, follow: bool = False, keys: bool = False, bar: bool = True
    ) -> Iterator[Rect]:
        """Gives an endless column to cut rows from. With `follow`, it keeps to its end, unless
        the reader has scrolled back. With `keys`, the arrows scroll it if it has no control to
        move to. Its `bar` hangs just outside `rect`, in a panel's padding."""
        imgui.set_cursor_screen_pos((rect.x - 4, rect.y))
        size = (rect.w + 4 + 11, max(rect.h, 1))
        flags = _Flags.no_background | (0 if self._live else _Flags.no_inputs)
        flags |= 0 if bar else _Flags.no_scrollbar
        imgui.begin_child(name, size, imgui.ChildFlags_.nav_flattened, flags)
        scrolled, top = imgui.get_scroll_y(), rect.y - imgui.get_scroll_y()
        at_end = scrolled >= imgui.get_scroll_max_y() - 2
        column, controls = Rect(rect.x, top, rect.w, _ENDLESS), len(self.widgets)
        try:
            yield column
        finally:
            imgui.set_cursor_screen_pos((rect.x, column.y))
            imgui.dummy((1, 0))
            if self._dragging_list():
                imgui.set_scroll_y(scrolled - imgui.get_io().mouse_delta.y)
            elif keys and len(self.widgets) == controls and (way := self._scroll_keys()):
                imgui.set_scroll_y(scrolled + way * rect.h / 2)
            elif follow and at_end:
                imgui.set_scroll_here_y(1.0)
            imgui.end_child()

    def keep_popup(self) -> None:
        """Call each frame from the open list. One whose screen has gone is then forgotten."""
        self._popup_drawn = True
        imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())

    def visible(self, rect: Rect) -> bool:
        """Whether any of it shows. A long list need not draw the rest."""
        return imgui.is_rect_visible(*rect.corners)

    def panel(self, rect: Rect, padding: float = theme.PADDING, tint: Colour = theme.GLASS) -> Rect:
        """Draw glass that keeps the pointer from the scene, and return the room inside it."""
        self.paint.glass(rect, min(theme.PANEL_RADIUS, rect.h / 2), tint)
        self.block(rect)
        return rect.inset(padding)

    def block(self, rect: Rect) -> None:
        """Keep the pointer from the scene here."""
        self._solids.append(rect.copy())

    # Input.

    def touch(
        self,
        name: str,
        rect: Rect,
        *,
        enabled: bool = True,
        solid: bool = True,
        tip: str = "",
        eager: bool = False,
    ) -> Touch:
        """Make a rectangle a widget. If it is not `solid`, the scene gets the pointer too.

        Unless it is `eager`, the second half of a double click does not count: by then something
        else may be under the pointer, or it may be another player's turn.
        """
        if solid:
            self.block(rect)
        if not (enabled and self._live) or rect.w <= 0 or rect.h <= 0:
            return Touch()
        self.widgets[name] = rect.copy()
        imgui.set_cursor_screen_pos((rect.x, rect.y))
        clicked = imgui.invisible_button(name, (rect.w, rect.h), imgui.ButtonFlags_.enable_nav)
        hovered, held = (
            imgui.is_item_hovered(imgui.HoveredFlags_.no_nav_override),
            imgui.is_item_active(),
        )
        focused = imgui.is_item_focused() and imgui.get_io().nav_visible
        clicked &= eager or focused or int(imgui.get_io().mouse_clicked_last_count[0]) < 2
        if tip and (hovered or focused):
            self._tip = (rect.copy(), tip)
        return Touch(clicked, hovered, held, focused, self.ease(name, hovered or focused, start=0))

    def surface(self, rect: Rect) -> Pointer:
        """The pointer, as far as it concerns a scene in this rectangle."""
        io, at = imgui.get_io(), self.mouse
        over = (
            self._live
            and imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
            and rect.contains(at)
            and not any(solid.contains(at) for solid in self._solids_before)
        )
        if imgui.is_mouse_clicked(0):
            self._pressed_on_surface = over
        dragged = float(io.mouse_drag_max_distance_sqr[0]) > DRAG_THRESHOLD**2
        released = imgui.is_mouse_released(0)
        if self._pressed_on_surface and dragged and (released or imgui.is_mouse_down(0)):
            pull, moved = imgui.get_mouse_drag_delta(0), io.mouse_delta
            return Pointer(drag=(moved.x, moved.y), pull=(pull.x, pull.y), let_go=released)
        clicked = self._pressed_on_surface and released
        if not over:
            return Pointer(shift=io.key_shift)
        return Pointer(at, clicked, wheel=io.mouse_wheel, shift=io.key_shift)

    @property
    def mouse(self) -> Point:
        position = imgui.get_io().mouse_pos
        return position.x, position.y

    @property
    def live(self) -> bool:
        """Whether the open layer takes input."""
        return self._live

    @property
    def navigating(self) -> bool:
        """Whether the keyboard's focus is on show, so that Enter and Space belong to a widget."""
        return imgui.get_io().nav_visible

    def pressed(self, *keys: int) -> bool:
        """Whether one of these keys went down, and was not meant for a text field or a dialog."""
        pressed = self.input.pressed
        return bool(pressed) and self._keys_free and any(key in pressed for key in keys)

    def held(self, *keys: int) -> bool:
        return self._keys_free and not self.input.held.isdisjoint(keys)

    @property
    def confirmed(self) -> bool:
        """Whether Enter was pressed with no control in focus, and so means the obvious one."""
        return self.pressed(pygame.KSCAN_RETURN, pygame.KSCAN_KP_ENTER) and not self.navigating

    def stop_tabbing(self) -> bool:
        """Give the keys back to the scene. Returns whether Tab had taken them."""
        had, self._tabbing = self._tabbing, False
        if had:
            imgui.set_nav_cursor_visible(False)
        return had

    def stop_typing(self) -> None:
        """Leave the text field, keeping its text."""
        self._typing = self._typing_before = False
        imgui.internal.clear_active_id()

    # Motion.

    def ease(self, name: str, goal: float, rate: float = 16, start: float | None = None) -> float:
        """A value that glides toward its goal. It is forgotten after a frame without this call."""
        before = self._eased_before.get(name, goal if start is None else start)
        self._eased[name] = value = approach(before, goal, rate, self.dt)
        self.restless |= value != goal
        return value

    @property
    def _keys_free(self) -> bool:
        return self._live and not (self.typing or self.popup or self._tabbing)

    def _drop_stale_focus(self) -> None:
        """Once the control in focus has gone, Tab would look for the one after it for ever. It is
        given a frame, since a list that closes hands the focus back late."""
        context, was_stale = imgui.get_current_context(), self._focus_stale
        self._focus_stale = not (
            context.nav_id_is_alive or context.nav_init_request or context.nav_move_submitted
        )
        if was_stale and self._focus_stale:
            context.nav_id, context.nav_cursor_visible = 0, False

    def _scroll_keys(self) -> int:
        down = self.pressed(pygame.KSCAN_DOWN, pygame.KSCAN_PAGEDOWN)
        return down - self.pressed(pygame.KSCAN_UP, pygame.KSCAN_PAGEUP)

    def _dragging_list(self) -> bool:
        """A finger scrolls a list by dragging it. What it first landed on is then not clicked."""
        io = imgui.get_io()
        window = imgui.internal.get_current_window()
        if not imgui.is_mouse_dragging(0, 2 * DRAG_THRESHOLD) or self.typing:
            return False
        drag = imgui.get_mouse_drag_delta(0)
        started_here = window.inner_rect.contains(io.mouse_pos - drag)
        if not (
            self._live and started_here and abs(drag.y) > abs(drag.x) and imgui.get_scroll_max_y()
        ):
            return False
        imgui.internal.clear_active_id()
        return True

    def _draw_tip(self, owner: Rect, text: str) -> None:
        x, y = owner.centre
        below = owner.bottom + 40 < self.window.h
        y += (owner.h / 2 + 20) * (1 if below else -1)
        rect = Rect.around((x, y), self.paint.width(text, theme.SMALL) + 20, 26)
        rect = rect.kept_in(self.window.inset(4))
        with self.paint.faded(max(0.0, self.ease(f"tip:{text}", 1, 7, start=-6))):
            self.paint.fill(rect, theme.NIGHT.faded(0.95), 8)
            self.paint.outline(rect, theme.EDGE, 8)
            self.paint.text(rect, text, theme.SMALL, align=CENTRE)


def _configure() -> None:
    imgui.get_io().set_ini_filename("")
    imgui.get_io().config_input_text_cursor_blink = False  # A still screen is not drawn again.
    imgui.get_io().config_input_text_enter_keep_active = True
    style = imgui.get_style()
    style.window_padding = style.item_spacing = imgui.ImVec2(0, 0)
    style.window_border_size = style.child_border_size = style.popup_border_size = 0
    style.scrollbar_size, style.scrollbar_padding = 8, 2
    style.circle_tessellation_max_error = 0.12
    clear = WHITE.faded(0)
    colours = {
        imgui.Col_.text: theme.INK,
        imgui.Col_.text_disabled: theme.FAINT,
        imgui.Col_.text_selected_bg: theme.ACCENT.faded(0.35),
        imgui.Col_.input_text_cursor: theme.ACCENT,
        imgui.Col_.frame_bg: clear,
        imgui.Col_.nav_cursor: clear,
        imgui.Col_.scrollbar_bg: clear,
        imgui.Col_.scrollbar_grab: WHITE.faded(0.2),
        imgui.Col_.scrollbar_grab_hovered: WHITE.faded(0.35),
        imgui.Col_.scrollbar_grab_active: WHITE.faded(0.5),
    }
    for role, colour in colours.items():
        style.set_color_(role, colour)
