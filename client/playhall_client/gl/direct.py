"""The two OpenGL functions that take an array in every frame, called without PyOpenGL.

PyOpenGL inspects an array argument in Python, which takes longer than the call itself.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_bool, c_char_p, c_int, c_ssize_t, c_uint
from functools import cache

from playhall_client.gl.window import sdl

_PARAMETERS = {
    "glBufferData": (c_uint, c_ssize_t, c_char_p, c_uint),
    "glUniformMatrix4fv": (c_int, c_int, c_bool, c_char_p),
}


@cache
def direct(name: str) -> Callable[..., None]:
    """Return the function of this name, which takes its array as `bytes`. It needs a window."""
    return ctypes.CFUNCTYPE(None, *_PARAMETERS[name])(sdl().SDL_GL_GetProcAddress(name.encode()))
