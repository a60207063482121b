"""Input handling, which forwards window events to ImGui and tracks the keyboard for games."""

import string
from collections import deque

import pygame
from imgui_bundle import imgui

from playhall_client.base.rect import Point

_Key = imgui.Key
_EDITING_KEYS = {
    pygame.K_TAB: _Key.tab,
    pygame.K_LEFT: _Key.left_arrow,
    pygame.K_RIGHT: _Key.right_arrow,
    pygame.K_UP: _Key.up_arrow,
    pygame.K_DOWN: _Key.down_arrow,
    pygame.K_PAGEUP: _Key.page_up,
    pygame.K_PAGEDOWN: _Key.page_down,
    pygame.K_HOME: _Key.home,
    pygame.K_END: _Key.end,
    pygame.K_INSERT: _Key.insert,
    pygame.K_DELETE: _Key.delete,
    pygame.K_BACKSPACE: _Key.backspace,
    pygame.K_SPACE: _Key.space,
    pygame.K_RETURN: _Key.enter,
    pygame.K_KP_ENTER: _Key.keypad_enter,
    **{ord(letter): getattr(_Key, letter) for letter in string.ascii_lowercase},
}
_LETTERS_BY_SCANCODE = {
    pygame.KSCAN_A + n: _EDITING_KEYS[ord(c)] for n, c in enumerate(string.ascii_lowercase)
}
"""Letters by scancode, so that Ctrl+V works on a layout that has no Latin letters."""
_MODIFIERS = {
    _Key.mod_ctrl: pygame.KMOD_CTRL,
    _Key.mod_shift: pygame.KMOD_SHIFT,
    _Key.mod_alt: pygame.KMOD_ALT,
    _Key.mod_super: pygame.KMOD_GUI,
}
_SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI
_SPARE_KEY = _Key.f24
_BUTTONS = {pygame.BUTTON_LEFT: 0, pygame.BUTTON_RIGHT: 1}
_NO_POSITION = (-imgui.FLT_MAX, -imgui.FLT_MAX)
_NOTCHES_PER_PINCH = 24.0


class Input:
    """The keyboard's state, and the entry point for window events.

    Keys are scancodes (`pygame.KSCAN_W`), which name physical positions whatever the layout.
    """

    def __init__(self) -> None:
        self.held: set[int] = set()
        self.pressed: list[int] = []
        """The keys that count as pressed in this frame."""
        self._pending_keys: deque[tuple[int, int]] = deque()
        """Key presses not yet delivered, each with its position in ImGui's event sequence."""
        self._modifiers = 0
        self.units_a_point = 1.0
        """Layout units per window point, which is the unit of the pointer's position."""

    @property
    def busy(self) -> bool:
        """Whether more frames are needed, because events are queued or a key or button is held."""
        queued = self._pending_keys or imgui.get_current_context().input_events_queue.size()
        return bool(queued or self.held or imgui.is_any_mouse_down())

    def feed(self, event: pygame.Event) -> None:
        """Queue an event with ImGui, which gives each click its own frame at any frame rate."""
        io = imgui.get_io()
        match event.type:
            case pygame.MOUSEMOTION:
                io.add_mouse_pos_event(*self._to_layout_units(event.pos))
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button in _BUTTONS:
                io.add_mouse_pos_event(*self._to_layout_units(event.pos))
                io.add_mouse_button_event(
                    _BUTTONS[event.button], event.type == pygame.MOUSEBUTTONDOWN
                )
            case pygame.MOUSEWHEEL:
                io.add_mouse_wheel_event(-event.precise_x, event.precise_y)
            case pygame.MULTIGESTURE:
                io.add_mouse_wheel_event(0, event.pinched * _NOTCHES_PER_PINCH)
            case pygame.WINDOWLEAVE if not io.mouse_down[0]:
                io.add_mouse_pos_event(*_NO_POSITION)
            case pygame.TEXTINPUT:
                io.add_input_characters_utf8(event.text)
            case pygame.KEYDOWN | pygame.KEYUP:
                self._feed_key(event, down=event.type == pygame.KEYDOWN)

    def begin_frame(self, *, typing: bool) -> None:
        """Move this frame's key presses from the queue to `pressed`.

        A key waits until any earlier click or shortcut has been handled, because that may give the
        focus to a text field. Call this before ImGui takes the frame's events from its queue.
        """
        clicks = [
            event.event_id
            for event in imgui.get_current_context().input_events_queue
            if event.type == imgui.internal.InputEventType.mouse_button.value
        ]
        self.pressed = []
        while self._pending_keys and (typing or not self.pressed):
            key, event_id = self._pending_keys[0]
            if clicks and clicks[0] < event_id:
                break
            self.pressed.append(key)
            self._pending_keys.popleft()

    def _feed_key(self, event: pygame.Event, *, down: bool) -> None:
        io = imgui.get_io()
        self._feed_modifiers(event.mod)
        if key := _EDITING_KEYS.get(event.key) or _LETTERS_BY_SCANCODE.get(event.scancode):
            io.add_key_event(key, down)
        if not down:
            self.held.discard(event.scancode)
        elif not event.mod & _SHORTCUT:
            self.held.add(event.scancode)
            event_id = imgui.get_current_context().input_events_next_event_id
            self._pending_keys.append((event.scancode, event_id))

    def _feed_modifiers(self, modifiers: int) -> None:
        """Send the modifier keys to ImGui, and make a change in them start a new frame.

        ImGui would otherwise apply the last modifiers of a frame to all of that frame's keys.
        """
        io = imgui.get_io()
        if modifiers != self._modifiers and imgui.get_current_context().input_events_queue.size():
            # ImGui ends a frame's events at the second change of one key.
            io.add_key_event(_SPARE_KEY, down=True)
            io.add_key_event(_SPARE_KEY, down=False)
        self._modifiers = modifiers
        for modifier, mask in _MODIFIERS.items():
            io.add_key_event(modifier, bool(modifiers & mask))

    def _to_layout_units(self, position: Point) -> Point:
        return position[0] * self.units_a_point, position[1] * self.units_a_point
