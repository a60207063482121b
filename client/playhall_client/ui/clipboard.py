"""The system's clipboard, which another program may hold, or may have filled with anything."""

import pygame

CANNOT_COPY = "Nothing was copied, because another program holds the clipboard. Try again."
CANNOT_PASTE = "Nothing was pasted: the clipboard is in use, or what it holds is not text."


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
