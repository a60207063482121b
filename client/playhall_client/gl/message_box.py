"""The system's own message box, for when the window cannot show a dialog."""

import ctypes
import os
import sys
import textwrap
import time
from contextlib import suppress

from playhall.i18n import ENGLISH, Language, gettext
from playhall.text import printable
from playhall_client.assets import FONTS

_ERROR_ICON = 0x10
_WINDOWS_IN_FRONT = 0x10000
_COLUMNS = 90
_MARGIN, _TEXT_WIDTH, _TEXT_SIZE = 24, 560, 16
_POLL_SECONDS = 0.05


def show_message_box(text: str) -> None:
    """Show an error until the player dismisses it. Other threads go on meanwhile.

    A marked text is shown in the language that the window has, or would have had. With no display,
    this does nothing.
    """
    language = _language()
    text = printable(language.translate(text)).encode(errors="replace").decode()
    if sys.platform == "win32":  # This works even if SDL cannot be loaded.
        ctypes.windll.user32.MessageBoxW(None, text, "Playhall", _ERROR_ICON | _WINDOWS_IN_FRONT)
    else:
        with suppress(ImportError, OSError, RuntimeError):  # `pygame.error` is a `RuntimeError`.
            from playhall_client.gl.window import has_display, sdl

            # Unlike pygame's wrapper, a call through ctypes lets go of the GIL.
            lines = textwrap.fill(text, _COLUMNS, break_on_hyphens=False).encode()
            if has_display() and sdl().SDL_ShowSimpleMessageBox(
                _ERROR_ICON, b"Playhall", lines, None
            ):
                _show_plain_window(text, language.translate(gettext("Press Enter to close this.")))


def _language() -> Language:
    """Return the player's language, or English if the failure is such that it cannot be found."""
    try:
        from playhall_client.i18n import languages
        from playhall_client.profile.preferences import Preferences

        return languages.load(languages.choose(Preferences.load()[0].language, _system_languages))
    except Exception:  # The box must appear even if one of these modules is what has failed.
        return ENGLISH


def _system_languages() -> list[str]:
    from playhall_client.gl.window import system_languages

    return system_languages()


def _show_plain_window(text: str, how_to_close: str) -> None:
    """Show the text without OpenGL. SDL's box needs X11's old fonts or zenity, which many lack."""
    import pygame

    os.environ["SDL_FRAMEBUFFER_ACCELERATION"] = "0"
    pygame.font.init()
    font = pygame.Font(FONTS / "Inter-Regular.ttf", _TEXT_SIZE)
    words = font.render(f"{text}\n\n{how_to_close}", True, "black", None, _TEXT_WIDTH)
    box = pygame.Window("Playhall", words.get_rect().inflate(2 * _MARGIN, 2 * _MARGIN).size)
    try:
        while True:
            box.get_surface().fill("white")
            box.get_surface().blit(words, (_MARGIN, _MARGIN))
            box.flip()
            for event in pygame.event.get():
                if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                    if getattr(event, "window", None) is not box:
                        pygame.event.post(event)  # It is meant for the main window.
                    return
                if event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_ESCAPE):
                    return
            time.sleep(_POLL_SECONDS)
    finally:
        box.destroy()
