"""The `Ui` object, which holds a frame's layers, widgets and input state."""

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
from playhall_client.ui.pointer import Pointer, PointerTracker
from playhall_client.ui.scrolling import ScrollArea
from playhall_client.ui.tooltip import draw_tooltip

_Flags = imgui.WindowFlags_
BARE = (
    _Flags.no_decoration | _Flags.no_background | _Flags.no_move
    | _Flags.no_saved_settings | _Flags.no_scroll_with_mouse
)  # fmt: skip
# Flags are looked up and combined here, because that is slow for an enum.
_BARE_AND_INERT = BARE | _Flags.no_inputs | _Flags.no_focus_on_appearing
_TAKES_FOCUS = imgui.ButtonFlags_.enable_nav
_BY_POINTER = imgui.HoveredFlags_.no_nav_override


class Touch(NamedTuple):
    """The state of one widget in this frame."""

    clicked: bool = False
    """Whether it was just clicked, or pressed with Space or Enter while it had the focus."""
    hovered: bool = False
    """Whether the pointer is over it."""
    held: bool = False
    """Whether it is being pressed."""
    focused: bool = False
    """Whether it has the keyboard focus, and that focus is visible."""
    glow: float = 0.0
    """The strength of its highlight, which eases from 0 to 1 while it is hovered or focused."""


_UNTOUCHED = Touch()


class Mention(NamedTuple):
    """A player's name somewhere on the screen."""

    player: str
    """Their id, or a bot's level."""
    name: str
    room: str | None = None
    line: int | None = None
    """The number of the chat line that the name begins, if it does."""


class Ui:
    """The immediate-mode context through which screens draw and read input.

    A widget exists only in the frames in which it is drawn, and is known by its name.
    """

    def __init__(self, stage: Stage) -> None:
        self._context = imgui.create_context()
        self._io = imgui.get_io()
        configure()
        imgui.backends.opengl3_init("#version 330 core")
        self._submit = imgui.backends.opengl3_render_draw_data
        self.paint = Painter(stage)
        """The `Painter`, which draws in 2D."""
        self.input = Input()
        self.time = self.dt = 0.0
        """The seconds for which the window has drawn, and the seconds that this frame lasts."""
        self.widgets: dict[str, Rect] = {}
        """The rectangle of each widget that takes input in this frame, by name."""
        self.restless = False
        """Whether something is animating, so that the next frame should be drawn soon."""
        self.popup: str | None = None
        """The name of the drop-down list that is open. Set it to `None` to close the list."""
        self.arrows_play = False
        """Whether the arrow keys, Space and Enter go to the scene instead of to the controls. A
        scene that wants them sets this on every frame."""
        self.names_open = False
        """Whether the hall has profiles, so that names can be clicked."""
        self.mention: Mention | None = None
        """The name that was just clicked, until the application has opened its profile."""
        self._top = 0.0
        self._tabbing = False
        """Whether the user has pressed Tab to give those keys to the controls instead."""
        self._eased: dict[str, float] = {}
        self._eased_before: dict[str, float] = {}
        self._blocked: list[Rect] = []
        self._blocked_before: list[Rect] = []
        self._live = True
        self._top_layer = self._focused_layer = ""
        self._typing = self._typing_before = False
        self._popup_drawn = self._focus_stale = False
        self._pointer_tracker = PointerTracker()
        self._tooltip: tuple[Rect, str] | None = None
        self._pressed: Rect | None = None
        """The control that was clicked last. No tooltip is shown until the pointer has left it."""

    def close(self) -> None:
        imgui.backends.opengl3_shutdown()
        imgui.destroy_context(self._context)

    @property
    def window(self) -> Rect:
        """The part of the window that screens and dialogs may use."""
        whole = self.paint.window
        return Rect(whole.x, whole.y + self._top, whole.w, whole.h - self._top)

    @property
    def narrow(self) -> bool:
        """Whether the window is under 820 units wide, so that a layout should have one column."""
        return self.paint.window.w < theme.NARROW

    @property
    def typing(self) -> bool:
        """Whether a text field has the keyboard focus, or is about to get it."""
        return self._typing or self._typing_before

    def claim_keys(self, claimed: bool) -> None:
        """Reserve the keyboard for a text field, if `claimed` and the current layer is live."""
        self._typing |= claimed and self._live

    def begin(self, pixels: tuple[int, int], density: float, dt: float) -> None:
        """Start a frame. Then open a `layer` for the screen and each dialog, and call `end`."""
        density_changed = density != self.paint.density
        self.paint.begin(Rect(0, 0, pixels[0] / density, pixels[1] / density), density)
        self.dt, self.time = dt, self.time + dt
        io = self._io
        io.display_size = imgui.ImVec2(self.paint.window.w, self.paint.window.h)
        io.display_framebuffer_scale = imgui.ImVec2(density, density)
        io.delta_time = max(dt, 1e-4)
        self._eased_before, self._eased = self._eased, {}
        self._blocked_before, self._blocked = self._blocked, []
        self._typing_before, self._typing = self._typing, False
        self.input.begin_frame(typing=self.typing)
        tabbed = self._tabbing or pygame.KSCAN_TAB in self.input.pressed
        self._tabbing = self.arrows_play and tabbed and not io.mouse_down[0]
        playing = self.arrows_play and not self._tabbing
        io.config_flags = 0 if playing else imgui.ConfigFlags_.nav_enable_keyboard
        self.widgets, self._tooltip, self.restless, self.arrows_play = {}, None, False, False
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()
        if self._pressed and not self._pressed.contains(self.mouse):
            self._pressed = None
        if density_changed:
            self.paint.fonts.refresh_density()

    def end(self) -> None:
        if self._top_layer != self._focused_layer:
            imgui.set_window_focus(self._top_layer)
            self._focused_layer = self._top_layer
        else:
            self._drop_stale_focus()
        if not self._popup_drawn:
            self.popup = None
        self._popup_drawn = False
        if self._tooltip:
            self._show_tooltip(*self._tooltip)
        self.restless |= self.input.busy
        imgui.render()
        self._submit(imgui.get_draw_data())

    def skip_frame(self, dt: float) -> None:
        """Advance ImGui's clock when a frame is skipped.

        Otherwise two clicks that are minutes apart would count as a double click.
        """
        imgui.get_current_context().time += dt

    # Layers.

    @contextmanager
    def layer(self, name: str, *, live: bool = True, within: Rect | None = None) -> Iterator[None]:
        """Open a layer on top of the earlier ones.

        A `live` layer takes all input away from them, or only the input that falls `within` a
        rectangle if one is given.
        """
        rect, modal = within or self.window, within is None
        imgui.set_next_window_pos((rect.x, rect.y))
        imgui.set_next_window_size((rect.w, rect.h))
        imgui.begin(name, None, BARE if live else _BARE_AND_INERT)
        if live and modal:
            self._top_layer = name
            self.paint.occupancy.clear()
        imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())
        was_live, self._live = self._live, live
        try:
            yield
        finally:
            self._live = was_live
            imgui.end()

    @contextmanager
    def inert(self, inert: bool = True) -> Iterator[None]:
        """Disable input for the widgets drawn in this block, without changing how they look."""
        was_live = self._live
        self._live = was_live and not inert
        try:
            yield
        finally:
            self._live = was_live

    @contextmanager
    def below(self, height: float) -> Iterator[None]:
        """Leave a strip of this height out of the top of `window`, in this block."""
        before, self._top = self._top, height
        try:
            yield
        finally:
            self._top = before

    def overlay(self, name: str) -> AbstractContextManager[None]:
        """Open a layer that takes no input."""
        return self.layer(name, live=False)

    @contextmanager
    def scroll(
        self, name: str, rect: Rect, *, follow: bool = False, keys: bool = False, bar: bool = True
    ) -> Iterator[Rect]:
        """Open a scrolling area, and yield a column of unlimited height to cut rows from.

        With `follow`, the area stays at its end unless the user has scrolled back. With `keys`, the
        arrow and page keys scroll it if it contains no control. The scroll `bar` is drawn just
        outside `rect`, in a panel's padding.
        """
        area, widgets_before = ScrollArea(name, rect, live=self._live, bar=bar), len(self.widgets)
        try:
            with self.paint.occupancy.clipped(rect):
                yield area.column
        finally:
            has_controls = len(self.widgets) != widgets_before
            area.end(
                draggable=self._live and not self.typing,
                half_pages=self._scroll_direction() if keys and not has_controls else 0,
                follow=follow,
            )

    def keep_popup(self) -> None:
        """Keep the open drop-down list open and in front.

        The list calls this on every frame, so `popup` is cleared when the list's screen has gone.
        """
        self._popup_drawn = True
        imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())

    def visible(self, rect: Rect) -> bool:
        """Return whether any of the rectangle is visible, so that a long list can skip rows."""
        return imgui.is_rect_visible(*rect.corners)

    @property
    def clip(self) -> Rect:
        """What is visible of the layer. A cached drawing that uses `visible` depends on it."""
        area = imgui.internal.get_current_window().clip_rect
        return Rect(area.min.x, area.min.y, area.get_width(), area.get_height())

    def panel(self, rect: Rect, padding: float = theme.PADDING, tint: Colour = theme.GLASS) -> Rect:
        """Draw a glass panel that blocks the pointer, and return the area inside its padding."""
        self.paint.glass(rect, min(theme.PANEL_RADIUS, rect.h / 2), tint)
        self.block(rect)
        return rect.inset(padding)

    def block(self, rect: Rect) -> None:
        """Stop pointer input in this rectangle from reaching the scene."""
        self._blocked.append(rect := rect.copy())
        self.paint.occupancy.add_panel(rect)

    def keep_clear(self, rect: Rect) -> None:
        """Keep toasts off this rectangle, if there is room for them elsewhere.

        They already avoid every control, and all of a scene that is not under a panel. Call this
        after `panel`, for a board that is drawn on one.
        """
        self.paint.occupancy.add_board(rect.copy())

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
        """Make a rectangle a widget, and return its state.

        If it is not `solid`, the scene receives the pointer too. `tip` is its tooltip. Unless it is
        `eager`, the second click of a double click is ignored: by then something else may be under
        the pointer, or it may be another player's turn.
        """
        rect = rect.copy()
        if solid:
            self._blocked.append(rect)
        self.paint.occupancy.add_control(rect)
        if not (enabled and self._live) or rect.w <= 0 or rect.h <= 0:
            return _UNTOUCHED
        self.widgets[name] = rect
        imgui.set_cursor_screen_pos(imgui.ImVec2(rect.x, rect.y))
        clicked = imgui.invisible_button(name, imgui.ImVec2(rect.w, rect.h), _TAKES_FOCUS)
        hovered, held = imgui.is_item_hovered(_BY_POINTER), imgui.is_item_active()
        focused = imgui.is_item_focused() and self._io.nav_visible
        if not (clicked or hovered or held or focused or self._eased_before.get(name)):
            return _UNTOUCHED
        clicked = clicked and (eager or focused or int(self._io.mouse_clicked_last_count[0]) < 2)
        if held and not focused:
            self._pressed = rect
        if tip and (focused or (hovered and not self._pressed)):
            self._tooltip = (rect, tip)
        return Touch(clicked, hovered, held, focused, self.ease(name, hovered or focused, start=0))

    def surface(self, rect: Rect) -> Pointer:
        """Return the pointer input for a scene in this rectangle, except where it is blocked."""
        at = self.mouse
        over = (
            self._live
            and imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
            and rect.contains(at)
            and not any(area.contains(at) for area in self._blocked_before)
        )
        return self._pointer_tracker.read(at if over else None)

    @property
    def mouse(self) -> Point:
        """The pointer's position, whatever it is over. Outside the window, it is far away."""
        position = self._io.mouse_pos
        return position.x, position.y

    @property
    def live(self) -> bool:
        """Whether the current layer takes input."""
        return self._live

    @property
    def navigating(self) -> bool:
        """Whether the keyboard focus is visible, so that Enter and Space go to a widget."""
        return self._io.nav_visible

    def pressed(self, *keys: int) -> bool:
        """Return whether one of these keys went down, and is not meant for a field or a dialog."""
        if not (self.input.pressed and self._keys_free):
            return False
        return not set(self.input.pressed).isdisjoint(_either_enter(keys))

    def held(self, *keys: int) -> bool:
        """Return whether one of these keys is down, and is not meant for a field or a dialog."""
        return self._keys_free and not self.input.held.isdisjoint(_either_enter(keys))

    @property
    def confirmed(self) -> bool:
        """Whether Enter was pressed with no control in focus, which means the default action."""
        return self.pressed(pygame.KSCAN_RETURN) and not self.navigating

    def stop_tabbing(self) -> bool:
        """Give the keys back to the scene, and return whether Tab had taken them."""
        had, self._tabbing = self._tabbing, False
        if had:
            imgui.set_nav_cursor_visible(False)
        return had

    def stop_typing(self) -> None:
        """Leave the text field, keeping its text."""
        self._typing = self._typing_before = False
        imgui.internal.clear_active_id()

    # Animation.

    def ease(self, name: str, goal: float, rate: float = 16, start: float | None = None) -> float:
        """Move the named value toward `goal`, and return it. `rate` is as in `approach`.

        A new value begins at `start`, or else at the goal. It is discarded after a frame without
        this call.
        """
        before = self._eased_before.get(name, goal if start is None else start)
        value = goal if before == goal else approach(before, goal, rate, self.dt)
        self._eased[name] = value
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
        """Clear the keyboard focus if the focused control is no longer drawn.

        Otherwise Tab would search for the next control for ever. The check waits one frame, because
        a drop-down list that closes returns the focus a frame late.
        """
        context, was_stale = imgui.get_current_context(), self._focus_stale
        self._focus_stale = not (
            context.nav_id_is_alive or context.nav_init_request or context.nav_move_submitted
        )
        if was_stale and self._focus_stale:
            context.nav_id, context.nav_cursor_visible = 0, False


def _either_enter(keys: tuple[int, ...]) -> tuple[int, ...]:
    """Return the keys, with the number pad's Enter added wherever Enter is among them."""
    return (*keys, pygame.KSCAN_KP_ENTER) if pygame.KSCAN_RETURN in keys else keys
