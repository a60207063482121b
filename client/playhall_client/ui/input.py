"""Passes the window's events on to the widgets, and keeps the keyboard's state for games."""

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
_LETTER_PLACES = {
    pygame.KSCAN_A + n: _EDITING_KEYS[ord(c)] for n, c in enumerate(string.ascii_lowercase)
}
"""On a layout with no Latin letters, Ctrl+V is where it is on an English one."""
_MODIFIERS = {
    _Key.mod_ctrl: pygame.KMOD_CTRL,
    _Key.mod_shift: pygame.KMOD_SHIFT,
    _Key.mod_alt: pygame.KMOD_ALT,
    _Key.mod_super: pygame.KMOD_GUI,
}
_SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI
_SPARE_KEY = _Key.f24
_BUTTONS = {pygame.BUTTON_LEFT: 0, pygame.BUTTON_RIGHT: 1}
_NOWHERE = (-imgui.FLT_MAX, -imgui.FLT_MAX)
_NOTCHES_A_PINCH = 24.0


class Input:
    """Keys are scancodes (`pygame.KSCAN_W`): places on the keyboard, whatever its layout."""

    def __init__(self) -> None:
        self.held: set[int] = set()
        self.pressed: list[int] = []
        """Those that count as going down in this frame."""
        self._waiting: deque[tuple[int, int]] = deque()
        """Keys that went down, each with its place among ImGui's events."""
        self._modifiers = 0
        self.units_a_point = 1.0
        """Layout units to each of the units in which the window reports the pointer."""
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: pygame.scrap.get_text().strip()
        platform.platform_set_clipboard_text_fn = lambda _, text: pygame.scrap.put_text(text)

    @property
    def busy(self) -> bool:
        """Whether more frames are needed to work through what has come, or for what is held."""
        queued = self._waiting or imgui.get_current_context().input_events_queue.size()
        return bool(queued or self.held or imgui.is_any_mouse_down())

    def feed(self, event: pygame.Event) -> None:
        """ImGui queues these, and lets each click have a frame to itself, however slow that is."""
        io = imgui.get_io()
        match event.type:
            case pygame.MOUSEMOTION:
                io.add_mouse_pos_event(*self._place(event.pos))
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button in _BUTTONS:
                io.add_mouse_pos_event(*self._place(event.pos))
                io.add_mouse_button_event(
                    _BUTTONS[event.button], event.type == pygame.MOUSEBUTTONDOWN
                )
            case pygame.MOUSEWHEEL:
                io.add_mouse_wheel_event(-event.precise_x, event.precise_y)
            case pygame.MULTIGESTURE:
                io.add_mouse_wheel_event(0, event.pinched * _NOTCHES_A_PINCH)
            case pygame.WINDOWLEAVE if not io.mouse_down[0]:
                io.add_mouse_pos_event(*_NOWHERE)
            case pygame.TEXTINPUT:
                io.add_input_characters_utf8(event.text)
            case pygame.KEYDOWN | pygame.KEYUP:
                self._key(event, down=event.type == pygame.KEYDOWN)

    def begin_frame(self, *, typing: bool) -> None:
        """A key waits for the click or the shortcut before it, which may give the keys to a field.

        Call this before ImGui takes the frame's events from its queue.
        """
        clicks = [
            event.event_id
            for event in imgui.get_current_context().input_events_queue
            if event.type == imgui.internal.InputEventType.mouse_button.value
        ]
        self.pressed = []
        while self._waiting and (typing or not self.pressed):
            key, place = self._waiting[0]
            if clicks and clicks[0] < place:
                break
            self.pressed.append(key)
            self._waiting.popleft()

    def _key(self, event: pygame.Event, *, down: bool) -> None:
        io = imgui.get_io()
        self._modify(event.mod)
        if key := _EDITING_KEYS.get(event.key) or _LETTER_PLACES.get(event.scancode):
            io.add_key_event(key, down)
        if not down:
            self.held.discard(event.scancode)
        elif not event.mod & _SHORTCUT:
            self.held.add(event.scancode)
            place = imgui.get_current_context().input_events_next_event_id
            self._waiting.append((event.scancode, place))

    def _modify(self, modifiers: int) -> None:
        """ImGui reads a frame's keys with its last modifiers, so a change starts a new frame."""
        io = imgui.get_io()
        if modifiers != self._modifiers and imgui.get_current_context().input_events_queue.size():
            # ImGui ends a frame's events at the second change of one key.
            io.add_key_event(_SPARE_KEY, down=True)
            io.add_key_event(_SPARE_KEY, down=False)
        self._modifiers = modifiers
        for modifier, mask in _MODIFIERS.items():
            io.add_key_event(modifier, bool(modifiers & mask))

    def _place(self, position: Point) -> Point:
        return position[0] * self.units_a_point, position[1] * self.units_a_point
