"""The system's own message box, for when the window cannot show a dialog."""

import ctypes
import sys
import textwrap
from contextlib import suppress

from playhall.text import printable

_ERROR_ICON = 0x10
_WINDOWS_IN_FRONT = 0x10000
_COLUMNS = 90


def show_message_box(text: str) -> None:
    """Show an error until the player dismisses it. Other threads go on meanwhile.

    With no display, this does nothing.
    """
    text = printable(text).encode(errors="replace").decode()
    if sys.platform == "win32":  # This works even if SDL cannot be loaded.
        ctypes.windll.user32.MessageBoxW(None, text, "Playhall", _ERROR_ICON | _WINDOWS_IN_FRONT)
    else:
        with suppress(ImportError, OSError):
            from playhall_client.gl.window import has_display, sdl

            if has_display():
                lines = textwrap.fill(text, _COLUMNS, break_on_hyphens=False).encode()
                sdl().SDL_ShowSimpleMessageBox(_ERROR_ICON, b"Playhall", lines, None)
