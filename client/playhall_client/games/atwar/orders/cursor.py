"""The keyboard cursor, which moves from territory to territory."""

from collections.abc import Callable, Mapping

from playhall_client.kit import CONFIRM_KEYS, DIRECTION_KEYS, Point, Ui

_ASIDE_COST = 2
"""Distance to the side of a key's direction counts this many times as much as distance along it."""


class Cursor:
    def __init__(self) -> None:
        self.at: str | None = None
        self._mouse: Point | None = None

    def read_keys(self, ui: Ui, positions: Mapping[str, Point], start: Callable[[], str]) -> bool:
        """Move the cursor, and return whether its territory was chosen.

        The first key press only makes the cursor appear, at `start()`.
        """
        ui.arrows_play = ui.live
        if ui.mouse != self._mouse:  # Moving the mouse hides the keyboard cursor.
            self.at, self._mouse = None, ui.mouse
        for direction, keys in DIRECTION_KEYS.items():
            if ui.pressed(*keys):
                self.at = stepped(positions, self.at, direction) if self.at else start()
        if not ui.pressed(*CONFIRM_KEYS):
            return False
        shown, self.at = self.at is not None, self.at or start()
        return shown


def stepped(positions: Mapping[str, Point], code: str, direction: Point) -> str:
    """Return the nearest territory in a direction, or `code` if there is none.

    Directions are on the screen, so that the keys work however the map is rotated.
    """
    (x, y), costs = positions[code], {}
    for other, (to_x, to_y) in positions.items():
        ahead = (to_x - x) * direction[0] + (to_y - y) * direction[1]
        aside = abs((to_x - x) * direction[1] - (to_y - y) * direction[0])
        if aside < _ASIDE_COST * ahead:
            costs[other] = ahead + _ASIDE_COST * aside
    return min(costs, key=costs.__getitem__, default=code)
