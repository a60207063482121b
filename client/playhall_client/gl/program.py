"""Shader programs, built from .glsl files."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from OpenGL import GL
from pyglm import glm

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall_client.gl.direct import direct

SHADERS = Path(__file__).parent / "shaders"

Uniform = int | float | tuple[float, ...] | glm.mat4
Uniforms = Mapping[str, Uniform]

_UNUSED = -1
"""The location of a uniform that the shader does not use."""
_VECTOR_SETTERS: dict[int, Any] = {2: GL.glUniform2f, 3: GL.glUniform3f, 4: GL.glUniform4f}


class Program:
    """A compiled and linked shader program.

    Each shader's source is the version line, then the `defines`, then its files in order.
    """

    def __init__(
        self, vertex: list[Path], fragment: list[Path], defines: Mapping[str, int] | None = None
    ) -> None:
        head = ["#version 330 core", *(f"#define {k} {v:d}" for k, v in (defines or {}).items())]
        self._handle = GL.glCreateProgram()
        self._locations: dict[str, int] = {}
        self._shared: Sequence[Uniforms] = ()
        self._values: dict[str, Uniform] = {}
        for kind, files in ((GL.GL_VERTEX_SHADER, vertex), (GL.GL_FRAGMENT_SHADER, fragment)):
            shader = GL.glCreateShader(kind)
            GL.glShaderSource(shader, "\n".join([*head, *(f.read_text("utf-8") for f in files)]))
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                raise _shader_error(files, GL.glGetShaderInfoLog(shader))
            GL.glAttachShader(self._handle, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self._handle)
        if not GL.glGetProgramiv(self._handle, GL.GL_LINK_STATUS):
            raise _shader_error(fragment, GL.glGetProgramInfoLog(self._handle))

    def use(self, shared: Sequence[Uniforms] = (), own: Uniforms | None = None) -> None:
        """Make this the current program, and set its uniforms.

        An `int` sets a sampler. A uniform that the shader does not use is ignored. Each mapping in
        `shared` is skipped if it is the same object as in the previous call.
        """
        GL.glUseProgram(self._handle)
        if shared is not self._shared:
            for uniforms, before in zip_longest(shared, self._shared):
                if uniforms is not before and uniforms:
                    self._update(uniforms)
            self._shared = shared
        if own:
            self._update(own)

    def _update(self, uniforms: Uniforms) -> None:
        for name, value in uniforms.items():
            if self._locations.get(name) != _UNUSED and self._values.get(name) != value:
                self._values[name] = value
                self._set(name, value)

    def _set(self, name: str, value: Uniform) -> None:
        if name not in self._locations:
            self._locations[name] = GL.glGetUniformLocation(self._handle, name)
        if (location := self._locations[name]) == _UNUSED:
            return
        if isinstance(value, int):
            GL.glUniform1i(location, value)
        elif isinstance(value, float):
            GL.glUniform1f(location, value)
        elif isinstance(value, tuple):
            _VECTOR_SETTERS[len(value)](location, *value)
        else:
            direct("glUniformMatrix4fv")(location, 1, False, value.to_bytes())


def _shader_error(files: list[Path], log: Any) -> PlayhallError:
    reason = " ".join(bytes(log).decode(errors="replace").split())
    text = gettext(
        "The graphics driver rejected {file}: {reason}", file=files[-1].name, reason=reason
    )
    return PlayhallError("bad_shader", text)
