"""Mini Kale for `playhall.rl`. The pitch is mirrored for seat 1, so both seats attack to the right.

A move's angle is measured from the line to the ball, and a shot's from the line to the goal.
"""

from math import cos, sin, tau
from typing import Literal, NamedTuple

from playhall.game import MAX_ACTIONS_PER_TURN, Data
from playhall.games.kale.model import LAST_TURN, State, TacticalState, keepers_of
from playhall.games.kale.moves import can_move, in_reach, keeper_moves
from playhall.games.kale.pitch import CENTRE, WINNING_GOALS, Point, target_goal, toward
from playhall.rl.encoding import Encoding

MOVE_ANGLES = 16
SHOT_ANGLES = 72
"""Shots are 5° apart, which is as much as one may stray anyway."""
KICK_PIPS = (3, 5, 7)
DIE_SIDES = 6


class Choice(NamedTuple):
    """What one index means."""

    kind: Literal["move", "shoot", "pass", "kick", "up", "down"]
    turn: Point = (1.0, 0.0)
    """The cosine and sine of its angle."""
    size: float = 1
    """A move's share of a whole step, or a kick's pips."""


def _turns(count: int) -> list[Point]:
    # The rounding hides the last bits, in which one machine's sines differ from another's.
    angles = [tau * n / count for n in range(count)]
    return [(round(cos(angle), 9), round(sin(angle), 9)) for angle in angles]


CLASSIC = [
    *(Choice("move", turn) for turn in _turns(MOVE_ANGLES)),
    *(Choice("shoot", turn) for turn in _turns(SHOT_ANGLES)),
    Choice("pass"),
]
TACTICAL = [
    *CLASSIC,
    *(Choice("move", turn, 0.5) for turn in _turns(MOVE_ANGLES)),
    *(Choice("kick", turn, pips) for pips in KICK_PIPS for turn in _turns(SHOT_ANGLES)),
    Choice("up"),
    Choice("down"),
]


class KaleEncoding(Encoding):
    def features(self, view: Data, seat: int) -> list[float]:
        state: State = self.game.load(view)
        other, keepers, (cx, cy) = 1 - seat, keepers_of(state), CENTRE
        points = (
            state.ball,
            state.players[seat],
            state.players[other],
            keepers[seat],
            keepers[other],
        )
        return [
            *(each for x, y in points for each in (_mirror(seat) * (x - cx) / cx, (y - cy) / cy)),
            state.score[seat] / WINNING_GOALS,
            state.score[other] / WINNING_GOALS,
            state.seat == seat,
            state.die / DIE_SIDES,
            state.moves / (state.most_moves or MAX_ACTIONS_PER_TURN),
            in_reach(state),
            isinstance(state, TacticalState) and state.kick_off,
            state.turn / LAST_TURN if state.limit else 0,
        ]

    def mask(self, view: Data) -> list[bool]:
        state: State = self.game.load(view)
        allowed = {"move": can_move(state), "shoot": in_reach(state), "pass": True}
        allowed |= {move.direction: True for move in keeper_moves(state)}
        pips = state.pips if isinstance(state, TacticalState) and in_reach(state) else ()
        return [
            size in pips if kind == "kick" else allowed.get(kind, False)
            for kind, _, size in _choices(state)
        ]

    def action(self, view: Data, index: int) -> Data:
        state: State = self.game.load(view)
        kind, turn, size = _choices(state)[index]
        match kind:
            case "move":
                ux, uy = _aim(state.seat, state.players[state.seat], state.ball, turn)
                return {"type": kind, "dx": ux * state.step * size, "dy": uy * state.step * size}
            case "shoot" | "kick":
                ux, uy = _aim(state.seat, state.ball, target_goal(state.seat), turn)
                shot: Data = {"type": kind, "dx": ux, "dy": uy}
                return {**shot, "pips": size} if kind == "kick" else shot
            case "up" | "down":
                return {"type": "keeper", "direction": kind}
            case "pass":
                return {"type": kind}


def _choices(state: State) -> list[Choice]:
    return TACTICAL if isinstance(state, TacticalState) else CLASSIC


def _mirror(seat: int) -> int:
    return -1 if seat else 1


def _aim(seat: int, start: Point, end: Point, turn: Point) -> Point:
    """Return the direction from one point to another, turned clockwise as the seat sees it."""
    (ux, uy), along, aside = toward(start, end), turn[0], turn[1] * _mirror(seat)
    return ux * along - uy * aside, uy * along + ux * aside
