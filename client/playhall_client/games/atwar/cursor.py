"""The keyboard's way of pointing at a territory."""

from collections.abc import Mapping

from playhall_client.kit import CHOOSE, STEERING, Point, Ui

_ASIDE_COST = 2


class Cursor:
    def __init__(self) -> None:
        self.at: str | None = None
        self._mouse: Point | None = None

    def read_keys(self, ui: Ui, spots: Mapping[str, Point], start: str) -> bool:
        """Returns whether its territory was chosen. The first key only shows it, at `start`."""
        ui.arrows_play = ui.live
        if ui.mouse != self._mouse:  # Whichever was used last does the pointing.
            self.at, self._mouse = None, ui.mouse
        for way, keys in STEERING.items():
            if ui.pressed(*keys):
                self.at = stepped(spots, self.at, way) if self.at else start
        if not ui.pressed(*CHOOSE):
            return False
        shown, self.at = self.at is not None, self.at or start
        return shown


def stepped(spots: Mapping[str, Point], code: str, way: Point) -> str:
    """The nearest territory that way on the screen, so that the keys suit any turn of the map."""
    (x, y), costs = spots[code], {}
    for other, (to_x, to_y) in spots.items():
        ahead = (to_x - x) * way[0] + (to_y - y) * way[1]
        aside = abs((to_x - x) * way[1] - (to_y - y) * way[0])
        if aside < _ASIDE_COST * ahead:
            costs[other] = ahead + _ASIDE_COST * aside
    return min(costs, key=costs.__getitem__, default=code)
