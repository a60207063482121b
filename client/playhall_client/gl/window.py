"""The operating system's window, and its OpenGL context."""

import ctypes
import os
import sys
from functools import cache
from pathlib import Path

import pygame

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall_client import assets

Size = tuple[int, int]

DEFAULT_SIZE = (1280, 720)
SMALLEST_SIZE = (400, 540)
TITLE_BAR = 40
"""The points to leave for the window's frame, which cannot be measured before it is shown."""
CLOSE_EVENTS = (pygame.QUIT, pygame.WINDOWCLOSE)

_INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")
_GL_ATTRIBUTES = {
    pygame.GL_CONTEXT_MAJOR_VERSION: 3,
    pygame.GL_CONTEXT_MINOR_VERSION: 3,
    pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
    # Without this flag, macOS gives an OpenGL 2.1 context.
    pygame.GL_CONTEXT_FLAGS: pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG,
    pygame.GL_DEPTH_SIZE: 0,
}
_HINTS = {
    "SDL_WINDOWS_DPI_SCALING": "1",
    "SDL_IME_SHOW_UI": "1",  # Otherwise Windows hides an input method's candidates.
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_QUIT_ON_LAST_WINDOW_CLOSE": "0",  # Otherwise the close button sends two events.
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
}


def has_display() -> bool:
    """Initialise SDL's video, and return whether it can open a visible window.

    SDL silently falls back to an invisible driver, so this checks which driver it chose.
    """
    for hint, value in _HINTS.items():
        os.environ.setdefault(hint, value)
    if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in _INVISIBLE_DRIVERS


def system_languages() -> list[str]:
    """Return the system's preferred locales, such as `tr_TR`, with the favourite first."""
    preferred = pygame.system.get_pref_locales()
    return ["_".join(filter(None, (each["language"], each["country"]))) for each in preferred]


class Window:
    """A window with an OpenGL 3.3 context. Call `close` when it is no longer needed.

    The constructor raises `PlayhallError` if the window cannot be opened.
    """

    def __init__(self, size: Size | None, *, fullscreen: bool, needs_display: bool) -> None:
        self.visible = has_display()
        if not self.visible:
            if needs_display:
                raise PlayhallError(
                    "no_display",
                    "There is no display to open a window on. Without one you can use "
                    "`playhall watch GAME --text`, or --screenshot.",
                )
            pygame.display.quit()
            # This is the only invisible driver that supports OpenGL.
            os.environ["SDL_VIDEODRIVER"] = "offscreen"
        self._window = _open(size, _usable_area() if self.visible else None)
        width, height = SMALLEST_SIZE if size else self.size
        self._window.minimum_size = min(width, SMALLEST_SIZE[0]), min(height, SMALLEST_SIZE[1])
        self._window.set_icon(pygame.image.load(assets.FOLDER / "icon.png"))
        self.fullscreen = False
        if fullscreen and self.visible:
            self.toggle_fullscreen()
        sdl().SDL_GL_SetSwapInterval(1)

    @property
    def size(self) -> Size:
        """The size in points, which are the units of the pointer's position."""
        return self._window.size

    @property
    def pixels(self) -> Size:
        """The size in pixels, which is twice `size` on a 2x display."""
        w, h = ctypes.c_int(), ctypes.c_int()
        window = ctypes.c_void_p(sdl().SDL_GL_GetCurrentWindow())
        sdl().SDL_GL_GetDrawableSize(window, ctypes.byref(w), ctypes.byref(h))
        return max(w.value, 1), max(h.value, 1)

    @property
    def focused(self) -> bool:
        return self._window.focused

    def set_title(self, title: str) -> None:
        if self._window.title != title:
            self._window.title = title

    def toggle_fullscreen(self) -> None:
        self.fullscreen = not self.fullscreen
        if self.fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def flash(self) -> None:
        try:
            self._window.flash(pygame.FLASH_UNTIL_FOCUSED)
        except pygame.error:  # Some desktops cannot flash a window.
            return

    def events(self) -> list[pygame.Event]:
        """Return the pending events without waiting, since pygame waits by polling every 1 ms."""
        if sys.platform != "win32":
            return pygame.event.get()
        # `get` holds the GIL while Windows drags the window, which would freeze the network.
        first = pygame.event.wait(1)
        return [first, *pygame.event.get(pump=False)] if first.type != pygame.NOEVENT else []

    def flip(self) -> None:
        self._window.flip()

    def close(self) -> None:
        self._window.destroy()
        pygame.quit()


def place(size: Size | None, usable: pygame.Rect) -> pygame.Rect:
    """Return where a window goes, with its title bar inside the usable area of the screen.

    The default size shrinks to fit. A `size` that the player asked for is kept.
    """
    room = pygame.Rect(usable.x, usable.y + TITLE_BAR, usable.w, max(1, usable.h - TITLE_BAR))
    w, h = size or (min(DEFAULT_SIZE[0], room.w), min(DEFAULT_SIZE[1], room.h))
    return pygame.Rect(room.x + max(0, room.w - w) // 2, room.y + max(0, room.h - h) // 2, w, h)


def _usable_area() -> pygame.Rect | None:
    """Return the main screen without its task bars, in points, or None if that is not known."""
    area = (ctypes.c_int * 4)()
    return None if sdl().SDL_GetDisplayUsableBounds(0, area) else pygame.Rect(*area)


def _open(size: Size | None, usable: pygame.Rect | None) -> pygame.Window:
    rect = place(size, usable) if usable else pygame.Rect((0, 0), size or DEFAULT_SIZE)
    try:
        pygame.display.init()
        for attribute, value in _GL_ATTRIBUTES.items():
            pygame.display.gl_set_attribute(attribute, value)
        return pygame.Window(
            "Playhall", rect.size, rect.topleft, opengl=True, resizable=True, allow_high_dpi=True
        )
    except pygame.error as error:
        raise no_opengl(error) from None


def no_opengl(cause: Exception) -> PlayhallError:
    return PlayhallError(
        "no_opengl",
        gettext(
            "The window needs OpenGL 3.3, which is not available here ({reason}). Update the "
            "graphics driver; on Debian or Ubuntu, install libgl1 libegl1 libgl1-mesa-dri.",
            reason=str(cause),
        ),
    )


@cache
def sdl() -> ctypes.CDLL:
    """Return pygame's own copy of SDL, for the functions that pygame does not wrap."""
    folder = Path(pygame.__file__).parent
    library = folder / "SDL2.dll" if sys.platform == "win32" else Path(pygame.base.__file__)
    loaded = ctypes.CDLL(str(library))
    loaded.SDL_GL_GetCurrentWindow.restype = ctypes.c_void_p
    loaded.SDL_GL_GetProcAddress.restype = ctypes.c_void_p
    return loaded
