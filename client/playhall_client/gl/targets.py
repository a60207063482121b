"""Framebuffers to render into, and textures loaded from files."""

from pathlib import Path
from typing import Any, NamedTuple

import pygame
from OpenGL import GL

Size = tuple[int, int]


class Texture(NamedTuple):
    handle: int
    size: Size


class Target:
    """A framebuffer. Call `free` when it is no longer needed."""

    def __init__(self, size: Size) -> None:
        self.size = (max(1, size[0]), max(1, size[1]))
        self.handle = int(GL.glGenFramebuffers(1))
        self.texture = 0
        self._renderbuffers: list[int] = []
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.handle)

    def with_colour(self) -> "Target":
        self._attach_texture(GL.GL_COLOR_ATTACHMENT0, GL.GL_RGBA8, GL.GL_RGBA)
        return self

    def with_depth(self, samples: int = 0) -> "Target":
        """Attach a depth buffer and, with `samples`, a multisampled colour buffer."""
        self._attach_buffer(GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT24, samples)
        if samples:
            self._attach_buffer(GL.GL_COLOR_ATTACHMENT0, GL.GL_RGBA8, samples)
        return self

    def as_shadow_map(self) -> "Target":
        self._attach_texture(GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_COMPONENT)
        GL.glTexParameteri(
            GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE
        )
        GL.glDrawBuffer(GL.GL_NONE)
        GL.glReadBuffer(GL.GL_NONE)
        return self

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.handle)
        GL.glViewport(0, 0, *self.size)

    def copy_to(self, framebuffer: int, size: Size | None = None) -> None:
        """Copy the colour buffer to another framebuffer, resolving any multisampling.

        Only a target without multisampling may be stretched to another `size`.
        """
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.handle)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, framebuffer)
        size = size or self.size
        blend = GL.GL_NEAREST if size == self.size else GL.GL_LINEAR
        GL.glBlitFramebuffer(0, 0, *self.size, 0, 0, *size, GL.GL_COLOR_BUFFER_BIT, blend)

    def free(self) -> None:
        GL.glDeleteFramebuffers(1, [self.handle])
        GL.glDeleteTextures(1, [self.texture])
        for buffer in self._renderbuffers:
            GL.glDeleteRenderbuffers(1, [buffer])

    def _attach_texture(self, attachment: Any, internal_format: Any, pixel_format: Any) -> None:
        self.texture = _new_texture(self.size, internal_format, pixel_format, None)
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, attachment, GL.GL_TEXTURE_2D, self.texture, 0)

    def _attach_buffer(self, attachment: Any, internal_format: Any, samples: int) -> None:
        self._renderbuffers.append(buffer := int(GL.glGenRenderbuffers(1)))
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
        GL.glRenderbufferStorageMultisample(
            GL.GL_RENDERBUFFER, samples, internal_format, *self.size
        )
        GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)


def load_texture(path: Path) -> Texture:
    """Load an image as a texture, in which v runs from 0 at the top to 1 at the bottom."""
    picture = pygame.image.load(path)
    pixels = pygame.image.tobytes(picture, "RGBA")
    handle = _new_texture(picture.size, GL.GL_RGBA8, GL.GL_RGBA, pixels)
    GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)
    return Texture(handle, picture.size)


def _new_texture(size: Size, internal_format: Any, pixel_format: Any, pixels: bytes | None) -> int:
    handle = int(GL.glGenTextures(1))
    GL.glBindTexture(GL.GL_TEXTURE_2D, handle)
    GL.glTexImage2D(
        GL.GL_TEXTURE_2D, 0, internal_format, *size, 0, pixel_format, GL.GL_UNSIGNED_BYTE, pixels
    )
    for name in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
        GL.glTexParameteri(GL.GL_TEXTURE_2D, name, GL.GL_LINEAR)
    for name in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
        GL.glTexParameteri(GL.GL_TEXTURE_2D, name, GL.GL_CLAMP_TO_EDGE)
    return handle
