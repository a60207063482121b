"""The GPU buffers that hold a batch."""

import ctypes
import struct
from itertools import starmap

from OpenGL import GL

from playhall_client.gl.batch import FLOATS_PER_INSTANCE, Batch
from playhall_client.gl.direct import direct

_VERTEX_LAYOUT = (3, 3, 2)
_INSTANCE_LAYOUT = (4,) * (FLOATS_PER_INSTANCE // 4)
_FLOAT_BYTES = 4
_INSTANCE = struct.Struct(f"{FLOATS_PER_INSTANCE}f")


class Buffers:
    """The vertex and instance buffers of one batch. Call `free` when it is no longer drawn."""

    def __init__(self, batch: Batch) -> None:
        self._array = int(GL.glGenVertexArrays(1))
        self._vertices, self._instances = map(int, GL.glGenBuffers(2))
        self._vertex_count = len(batch.mesh.vertices)
        self._uploaded: tuple[list[tuple[float, ...]], bytes] = ([], b"")
        self._count = 0
        GL.glBindVertexArray(self._array)
        _set_attributes(self._vertices, _VERTEX_LAYOUT, first=0, divisor=0)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, batch.mesh.vertices, GL.GL_STATIC_DRAW)
        _set_attributes(self._instances, _INSTANCE_LAYOUT, first=len(_VERTEX_LAYOUT), divisor=1)

    def update(self, batch: Batch) -> bool:
        """Upload the instances if they have changed, and return whether they had."""
        if (batch.instances, batch.packed) == self._uploaded:
            return False
        self._uploaded = (list(batch.instances), batch.packed)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._instances)
        data = b"".join(starmap(_INSTANCE.pack, batch.instances)) + batch.packed
        self._count = len(data) // _INSTANCE.size
        direct("glBufferData")(GL.GL_ARRAY_BUFFER, len(data), data, GL.GL_STREAM_DRAW)
        return True

    def draw(self) -> None:
        GL.glBindVertexArray(self._array)
        GL.glDrawArraysInstanced(GL.GL_TRIANGLES, 0, self._vertex_count, self._count)

    def free(self) -> None:
        GL.glDeleteVertexArrays(1, [self._array])
        GL.glDeleteBuffers(2, [self._vertices, self._instances])


def _set_attributes(buffer: int, layout: tuple[int, ...], *, first: int, divisor: int) -> None:
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    stride, offset = sum(layout) * _FLOAT_BYTES, 0
    for location, floats in enumerate(layout, first):
        GL.glEnableVertexAttribArray(location)
        GL.glVertexAttribPointer(
            location, floats, GL.GL_FLOAT, False, stride, ctypes.c_void_p(offset)
        )
        GL.glVertexAttribDivisor(location, divisor)
        offset += floats * _FLOAT_BYTES
