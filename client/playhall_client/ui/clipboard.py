"""The system's clipboard, which another program may hold, or may have filled with anything."""

from collections.abc import Callable

import pygame
from imgui_bundle import imgui

from playhall.i18n import gettext

CANNOT_COPY = gettext("Nothing was copied, because another program holds the clipboard. Try again.")
CANNOT_PASTE = gettext("Nothing was pasted: the clipboard is in use, or what it holds is not text.")


def copy(text: str) -> bool:
    """Put text on the clipboard, and return whether that worked."""
    try:
        pygame.scrap.put_text(text)
    except (pygame.error, ValueError):
        return False
    return True


def paste() -> str | None:
    """Return the clipboard's text, or None if it cannot be read."""
    try:
        return pygame.scrap.get_text()
    except (pygame.error, UnicodeDecodeError):
        return None


def connect_text_fields(on_fault: Callable[[str], None]) -> None:
    """Give the current ImGui context the clipboard. A failure is described to `on_fault`."""

    def copy_from_field(_: object, text: str) -> None:
        if not copy(text):
            on_fault(CANNOT_COPY)

    def paste_into_field(_: object) -> str:
        if (text := paste()) is None:
            on_fault(CANNOT_PASTE)
        return (text or "").strip()

    platform = imgui.get_platform_io()
    platform.platform_get_clipboard_text_fn = paste_into_field
    platform.platform_set_clipboard_text_fn = copy_from_field
