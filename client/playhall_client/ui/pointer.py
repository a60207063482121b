"""Pointer input for a scene, with clicks told apart from drags."""

from dataclasses import dataclass

from imgui_bundle import imgui

from playhall_client.base.rect import Point

DRAG_THRESHOLD = 6.0
"""A press that moves less than this is a click."""


@dataclass(frozen=True)
class Pointer:
    """The mouse or touch input that reaches a scene in one frame, where no panel blocks it."""

    at: Point | None = None
    """Its position, or `None` while it is dragging, blocked or outside the surface."""
    clicked: bool = False
    """Whether the left button was just released at `at`, without a drag."""
    drag: Point = (0, 0)
    """How far it was dragged in this frame."""
    wheel: float = 0.0
    """The notches by which the wheel turned in this frame. Away from the user is positive."""
    shift: bool = False
    """Whether Shift is held."""
    pull: Point | None = None
    """The offset from the start of the current drag to the pointer."""
    let_go: bool = False
    """Whether that drag has just ended."""


class PointerTracker:
    """A tracker of whether the current press began on the scene."""

    def __init__(self) -> None:
        self._began_on_scene = False

    def read(self, at: Point | None) -> Pointer:
        """Return this frame's input.

        `at` is `None` if the pointer is not over the scene. A drag that began on the scene
        continues even then.
        """
        io = imgui.get_io()
        if imgui.is_mouse_clicked(0):
            self._began_on_scene = at is not None
        released = imgui.is_mouse_released(0)
        pressing = self._began_on_scene and (released or imgui.is_mouse_down(0))
        if pressing and float(io.mouse_drag_max_distance_sqr[0]) > DRAG_THRESHOLD**2:
            pull, moved = imgui.get_mouse_drag_delta(0), io.mouse_delta
            return Pointer(drag=(moved.x, moved.y), pull=(pull.x, pull.y), let_go=released)
        if at is None:
            return Pointer(shift=io.key_shift)
        clicked = self._began_on_scene and released
        return Pointer(at, clicked, wheel=io.mouse_wheel, shift=io.key_shift)
