"""A recording of what was painted. To repeat it costs a quarter as much as to lay it out again."""

from collections.abc import Callable
from typing import Any, cast

from imgui_bundle import imgui


class DrawCache:
    def __init__(self, inputs: object) -> None:
        self.inputs = inputs
        self.value: object = None
        self._strokes: list[tuple[Callable[..., None] | None, tuple[Any, ...]]] = []
        """Each is a method of a draw list, or `None` for text, and its arguments."""

    def listening_to(self, layer: imgui.ImDrawList) -> imgui.ImDrawList:
        """Stands in for the layer, and notes what passes through."""
        return cast(imgui.ImDrawList, _Tap(layer, self._strokes.append))

    def note_text(self, *arguments: object) -> None:
        self._strokes.append((None, arguments))

    def play(self, layer: imgui.ImDrawList, write: Callable[..., None]) -> None:
        for method, arguments in self._strokes:
            if method:
                method(layer, *arguments)
            else:
                write(*arguments)


class _Tap:
    def __init__(self, layer: imgui.ImDrawList, note: Callable[[Any], None]) -> None:
        self._layer, self._note = layer, note

    def __getattr__(self, name: str) -> Callable[..., None]:
        method = getattr(imgui.ImDrawList, name)

        def call(*arguments: object) -> None:
            self._note((method, arguments))
            method(self._layer, *arguments)

        return call
