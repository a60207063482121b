"""Screenshots."""

from pathlib import Path

import pygame
from OpenGL import GL

from playhall.errors import PlayhallError
from playhall_client.gl.targets import Size


def capture(size: Size) -> pygame.Surface:
    """Return what has been drawn in the window since the last buffer swap."""
    GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, 0)
    GL.glPixelStorei(GL.GL_PACK_ALIGNMENT, 1)
    pixels = GL.glReadPixels(0, 0, *size, GL.GL_RGB, GL.GL_UNSIGNED_BYTE)
    return pygame.image.frombytes(bytes(pixels), size, "RGB", True)


def save(picture: pygame.Surface, path: Path) -> None:
    try:
        with path.open("wb") as file:
            pygame.image.save(picture, file, path.suffix.lower() or ".png")
    except OSError as error:
        raise PlayhallError("cannot_save", f"Cannot write {path}: {error.strerror}.") from None
