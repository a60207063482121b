"""What the evaluator sees in a position of Mini Kale: who has a shot, and how good it is."""

from collections.abc import Sequence
from math import dist
from typing import Literal, NamedTuple, Self

from playhall.games.kale.model import MOVE_LIMIT, State, TacticalState, keepers_of
from playhall.games.kale.pitch import (
    CENTRE,
    LEAST_PIPS,
    LEFT,
    REACH,
    STEP,
    STRIDE,
    TACTICAL_MOVES,
    WIDTH,
    Point,
)
from playhall_server.games.kale.hard import table_chance
from playhall_server.games.kale.positions import SPREAD, pips_to_goal, spare_moves, widest_gap

Form = Literal["classic", "moves", "tactical"]

ROLLS = range(1, 7)
WIDE = 4 * SPREAD
"""Even a careless shot goes through a gap of this angle."""

FEATURES = (
    # The chance of a goal in this turn, for a careful shot and for a careless one.
    "goal", "easy_goal",
    # These apply if the mover can get a shot.
    "shot", "power", "territory", "power_territory", "table", "rival_away", "rival_forward",
    # These apply if it cannot.
    "no_shot", "no_shot_territory", "no_shot_away", "no_shot_rival_away",
    "rival_shot", "rival_goal", "rival_easy_goal",
)  # fmt: skip
THIS_TURN = 2
"""This many of the first features are about the turn that is being played."""


class Position(NamedTuple):
    """The pieces, and the seat that is to move. It leaves out the die, which may not be rolled."""

    form: Form
    seat: int
    ball: Point
    players: Sequence[Point]
    keepers: Sequence[Point]
    kick_off: bool
    moves: int = 0
    """The number of moves in this turn so far."""

    @classmethod
    def of(cls, state: State) -> Self:
        kick_off = isinstance(state, TacticalState) and state.kick_off
        pieces = state.ball, state.players, keepers_of(state)
        return cls(form_of(state), state.seat, *pieces, kick_off, state.moves)


def form_of(state: State) -> Form:
    if isinstance(state, TacticalState):
        return "tactical"
    return "classic" if state.most_moves is None else "moves"


def features(position: Position, rolls: Sequence[int]) -> list[float]:
    """Return the `FEATURES` of the seat to move, as their means over these rolls of its die."""
    seat, rival, (x, y) = position.seat, 1 - position.seat, position.ball
    away, rival_away = (dist(position.players[each], (x, y)) for each in (seat, rival))
    powers = _powers(position, away, position.moves, rolls)
    shot, power = len(powers) / len(rolls), sum(powers) / len(rolls) / max(ROLLS)
    forward = (-1 if seat else 1) / (CENTRE[0] - LEFT)
    territory = forward * (x - CENTRE[0])
    classic = position.form != "tactical"
    table = table_chance((WIDTH - x if seat else x, y)) - 0.5 if classic and shot else 0.0
    with_shot = [
        *_goal_chances(position, seat, powers, 1 / len(rolls)),
        shot,
        power,
        shot * territory,
        power * territory,
        shot * table,
        shot * rival_away / WIDTH,
        shot * forward * (position.players[rival][0] - CENTRE[0]),
    ]
    if not (no_shot := 1 - shot):
        return with_shot + [0.0] * (len(FEATURES) - len(with_shot))
    if classic:
        walk = (MOVE_LIMIT - position.moves) * STEP * sum(rolls) / len(rolls)
    else:
        walk = (TACTICAL_MOVES - position.moves) * STRIDE
    replies = _powers(position, rival_away, 0, ROLLS)
    return [
        *with_shot,
        no_shot,
        no_shot * territory,
        no_shot * max(away - walk, REACH) / WIDTH,
        no_shot * rival_away / WIDTH,
        no_shot * len(replies) / len(ROLLS),
        *_goal_chances(position, rival, replies, no_shot / len(ROLLS)),
    ]


def _powers(position: Position, away: float, moves: int, rolls: Sequence[int]) -> Sequence[int]:
    """Return a shot's most pips for each roll that gets a player this far from the ball a shot."""
    if position.form == "classic":
        return rolls
    if position.form == "moves":
        return [roll for roll in rolls if away <= (MOVE_LIMIT - moves) * STEP * roll + REACH]
    if (spare := spare_moves(away) - moves) < 0:
        return ()
    return [LEAST_PIPS if position.kick_off else max(roll + spare, LEAST_PIPS) for roll in rolls]


def _goal_chances(
    position: Position, seat: int, powers: Sequence[int], each: float
) -> tuple[float, float]:
    """Return the chances of a careful and of a careless shot, if each power has this chance."""
    needed = pips_to_goal(position.ball, seat)
    if not (enough := each * sum(power >= needed for power in powers)):
        return 0.0, 0.0
    defenders = [position.keepers[1 - seat]]
    if position.form == "tactical":
        defenders.append(position.players[1 - seat])
    gap = widest_gap(position.ball, seat, defenders)
    return enough * min(gap / SPREAD, 1), enough * min(gap / WIDE, 1)
