"""One frame of the interface: its layers, and what the pointer and the keys are doing to it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

import pygame
from imgui_bundle import imgui

from playhall_client.base.colour import Colour
from playhall_client.base.easing import approach
from playhall_client.base.rect import Point, Rect
from playhall_client.gl.renderer import Stage
from playhall_client.ui import theme
from playhall_client.ui.imgui_style import configure
from playhall_client.ui.input import Input
from playhall_client.ui.painter import Painter
from playhall_client.ui.pointer import Gesture, Pointer
from playhall_client.ui.scrolling import ScrollArea
from playhall_client.ui.tooltip import draw_tooltip

_Flags = imgui.WindowFlags_
BARE = (
    _Flags.no_decoration | _Flags.no_background | _Flags.no_move
    | _Flags.no_saved_settings | _Flags.no_scroll_with_mouse
)  # fmt: skip


class Touch(NamedTuple):
    """What is happening to one widget."""

    clicked: bool = False
    hovered: bool = False
    held: bool = False
    focused: bool = False
    """By the keyboard."""
    glow: float = 0.0
    """Rises to 1 while it is hovered or focused."""


class Ui:
    """Each frame: `begin`, a `layer` for the screen and one for each dialog, then `end`."""

    def __init__(self, stage: Stage) -> None:
        self._context = imgui.create_context()
        configure()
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
        self._gesture = Gesture()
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
            self._show_tooltip(*self._tip)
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
        area, widgets_before = ScrollArea(name, rect, live=self._live, bar=bar), len(self.widgets)
        try:
            yield area.column
        finally:
            has_controls = len(self.widgets) != widgets_before
            area.end(
                draggable=self._live and not self.typing,
                half_pages=self._scroll_direction() if keys and not has_controls else 0,
                follow=follow,
            )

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
        at = self.mouse
        over = (
            self._live
            and imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
            and rect.contains(at)
            and not any(solid.contains(at) for solid in self._solids_before)
        )
        return self._gesture.read(at if over else None)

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

    def _scroll_direction(self) -> int:
        """Return 1 if a key that scrolls down was pressed, -1 for one that scrolls up, else 0."""
        down = self.pressed(pygame.KSCAN_DOWN, pygame.KSCAN_PAGEDOWN)
        return down - self.pressed(pygame.KSCAN_UP, pygame.KSCAN_PAGEUP)

    def _show_tooltip(self, control: Rect, text: str) -> None:
        # The opacity starts below zero, which delays the fade-in.
        opacity = max(0.0, self.ease(f"tip:{text}", 1, 7, start=-6))
        with self.overlay("tip"), self.paint.faded(opacity):
            draw_tooltip(self.paint, control, text)

    def _drop_stale_focus(self) -> None:
        """Once the control in focus has gone, Tab would look for the one after it for ever. It is
        given a frame, since a list that closes hands the focus back late."""
        context, was_stale = imgui.get_current_context(), self._focus_stale
        self._focus_stale = not (
            context.nav_id_is_alive or context.nav_init_request or context.nav_move_submitted
        )
        if was_stale and self._focus_stale:
            context.nav_id, context.nav_cursor_visible = 0, False
