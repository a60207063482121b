"""A cache of draw calls. Replaying them costs much less than laying them out again."""

from collections.abc import Callable
from typing import Any, cast

from imgui_bundle import imgui

from playhall_client.ui.occupancy import DrawnText


class DrawCache:
    """The draw calls that one function made, with its inputs and its return value."""

    def __init__(self, inputs: object) -> None:
        self.inputs = inputs
        self.value: object = None
        self.texts: list[DrawnText] = []
        self._calls: list[tuple[Callable[..., None], tuple[Any, ...]]] = []
        """Each call is a draw list method and its arguments."""

    def recording_proxy(self, draw_list: imgui.ImDrawList) -> imgui.ImDrawList:
        """Return a proxy for the draw list, which records each call and then forwards it."""
        return cast(imgui.ImDrawList, _RecordingProxy(draw_list, self._calls.append))

    def replay(self, draw_list: imgui.ImDrawList) -> None:
        for method, arguments in self._calls:
            method(draw_list, *arguments)


class _RecordingProxy:
    def __init__(self, draw_list: imgui.ImDrawList, record: Callable[[Any], None]) -> None:
        self._draw_list, self._record = draw_list, record

    def __getattr__(self, name: str) -> Callable[..., None]:
        method = getattr(imgui.ImDrawList, name)

        def call(*arguments: object) -> None:
            self._record((method, arguments))
            method(self._draw_list, *arguments)

        return call
