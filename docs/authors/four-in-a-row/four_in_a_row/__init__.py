"""Four in a row: all but its scene. A server loads this, so it imports no graphics."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from playhall import Action, Data, Dice, Evaluator, Event, Game, Options, Refused, Result
from playhall.i18n import gettext
from playhall_client.look import Cast, Line, Look

COLUMNS, ROWS = 7, 6


@dataclass
class Board:
    columns: list[list[int]]
    """For each column, the seat that owns each of its discs, from the bottom up."""
    seat: int
    discs: int = 0
    winner: int | None = None


class Drop(Action):
    type: Literal["drop"] = "drop"
    column: int


class FourInARow(Game[Options, Board, Drop]):
    key = "four"
    title = "Four in a Row"

    def setup(self, options: Options, seats: int, dice: Dice) -> Board:
        return Board([[] for _ in range(COLUMNS)], seat=dice.table.below(2))

    def to_move(self, state: Board) -> int:
        return state.seat

    def turn(self, state: Board) -> int:
        return state.discs

    def legal(self, state: Board) -> list[Drop]:
        return [Drop(column=n) for n in range(COLUMNS) if len(state.columns[n]) < ROWS]

    def apply(self, state: Board, action: Drop, dice: Dice) -> list[Event]:
        if action not in self.legal(state):
            raise Refused("illegal", gettext("That column is full, or is not on the board."))
        seat = state.seat
        if makes_four(state.columns, action.column, seat):
            state.winner = seat
        state.columns[action.column].append(seat)
        state.seat, state.discs = 1 - seat, state.discs + 1
        return [{"type": "dropped", "seat": seat, "column": action.column}]

    def resign(self, state: Board, seat: int, dice: Dice) -> list[Event]:
        state.winner = 1 - seat
        return [{"type": "resigned", "seat": seat}]

    def result(self, state: Board) -> Result | None:
        if state.winner is None and state.discs < COLUMNS * ROWS:
            return None
        return Result(state.winner, [int(state.winner == seat) for seat in (0, 1)], state.discs)


def makes_four(columns: list[list[int]], column: int, seat: int) -> bool:
    """Return whether dropping this seat's disc into this column would make four in a row."""

    def run(across: int, up: int) -> int:
        x, y, length = column + across, len(columns[column]) + up, 0
        while 0 <= x < COLUMNS and 0 <= y < len(columns[x]) and columns[x][y] == seat:
            x, y, length = x + across, y + up, length + 1
        return length

    return any(run(x, y) + run(-x, -y) >= 3 for x, y in ((1, 0), (0, 1), (1, 1), (1, -1)))


def normal(view: Data, legal: list[Data], rng: Random) -> Data:
    """Choose a winning move, or else a blocking move, or else a random one."""
    for seat in (view["seat"], 1 - view["seat"]):
        for action in legal:
            if makes_four(view["columns"], action["column"], seat):
                return action
    return rng.choice(legal)


class OpenLines(Evaluator):
    """A rough guess at the chances, from the columns in which each seat could make four."""

    def chances(self, view: Data) -> list[float]:
        columns, mover = view["columns"], view["seat"]
        free = [n for n in range(COLUMNS) if len(columns[n]) < ROWS]
        ours, theirs = (sum(makes_four(columns, n, s) for n in free) for s in (mover, 1 - mover))
        chance = 0.95 if ours else 0.05 if theirs > 1 else 0.5
        return [chance if seat == mover else 1 - chance for seat in (0, 1)]


def narrate(event: Event, view: Data, cast: Cast) -> Line | None:
    if event["type"] == "dropped":
        name, column = cast.names[event["seat"]], event["column"] + 1
        return Line(gettext("{name} played column {column}", name=name, column=column))
    return None


BOTS = {"normal": normal}
LOOK = Look(
    blurb=gettext("Drop discs in turn. The first to line up four wins."),
    scene="four_in_a_row.scene:BoardScene",
    narrate=narrate,
    help=[(gettext("The aim"), gettext("Click a column. Four in a row, in any direction, wins."))],
    catalogues=Path(__file__).parent,
)
