"""World DOM-ination for `playhall.rl`: planes over the board, and four sends for each square."""

from playhall.game import Data
from playhall.games.domination.model import ACTIONS_PER_TURN, ROUND_LIMIT, grid
from playhall.rl.encoding import Encoding, squash


class DominationEncoding(Encoding):
    def features(self, view: Data, seat: int) -> list[list[list[float]]]:
        """Return rows of squares. The last four numbers are the same on every square."""
        ended = {number: order for order, number in enumerate(view["ends"], 1)}
        shared = [
            view["seat"] == seat,
            view["opener"] == seat,
            view["actions_left"] / ACTIONS_PER_TURN,
            view["round"] / ROUND_LIMIT if view["limit"] else 0,
        ]
        squares = [
            [
                square["owner"] == seat,
                square["owner"] == 1 - seat,
                squash(square["armies"]),
                ended.get(number, 0) / ACTIONS_PER_TURN,
                *shared,
            ]
            for number, square in enumerate(view["squares"])
        ]
        width = view["width"]
        return [squares[first : first + width] for first in range(0, len(squares), width)]

    def mask(self, view: Data) -> list[bool]:
        neighbours, offsets = grid(view["width"], len(view["squares"])), _offsets(view)
        mask: list[bool] = []
        for source, square in enumerate(view["squares"]):
            ready = square["owner"] == view["seat"] and square["armies"] > 1
            mask += [ready and source + offset in neighbours[source] for offset in offsets]
        return [*mask, True]

    def action(self, view: Data, index: int) -> Data:
        offsets = _offsets(view)
        source, direction = divmod(index, len(offsets))
        if source == len(view["squares"]):
            return {"type": "end_turn"}
        return {"type": "send", "source": source, "target": source + offsets[direction]}


def _offsets(view: Data) -> tuple[int, ...]:
    """Return what is added to a square's number to go up, left, right and down."""
    return -view["width"], -1, 1, view["width"]
