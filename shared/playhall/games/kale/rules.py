"""The rules of Mini Kale. In a turn, a player rolls the die, walks, and then shoots or passes."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import ClassVar

from playhall.dice import Dice
from playhall.errors import Refused
from playhall.game import MAX_ACTIONS_PER_TURN, Data, Event, Game, Occasion, Result
from playhall.games.kale import pitch
from playhall.games.kale.model import (
    LAST_TURN,
    MOVE_LIMIT,
    TURN_LIMIT,
    KaleAction,
    KaleEvent,
    KaleOptions,
    Move,
    Pass,
    Shoot,
    State,
)
from playhall.games.kale.pitch import BALL, PLAYER, REACH, WINNING_GOALS, Point, distance, unit
from playhall.games.kale.shot import RUN, WOBBLE, trace

STEP_TOLERANCE = 0.01
COMPASS = [unit(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_SAMPLE_SHOTS = [
    Shoot(dx=x, dy=y) for x in range(-2, 3) for y in range(-2, 3) if 2 in (abs(x), abs(y))
]

PIXELS_PER_BEAT = 650
"""The pixels that a bot walks in one bot delay.

It then crosses the pitch in little more than a second, whatever its die.
"""
BEATS = {"shot": 3.0, "goal": 1.4, "turn": 0.6, "passed": 0.5}
"""How long people need to follow each type of event, in multiples of the bot delay."""


class Kale(Game[KaleOptions, State, KaleAction]):
    key = "kale"
    title = "Mini Kale"
    turn_seconds = 45.0
    rated = True
    luck_unit = "pips rolled"
    presets: ClassVar[Mapping[Occasion, Data]] = {
        "unattended": {"limit": True},
        "quick": {"limit": True},
    }

    def setup(self, options: KaleOptions, seats: int, dice: Dice) -> State:
        seat = dice.table.below(2)
        return State(
            clubs=[options.home, options.away],
            pitch=options.pitch,
            most_moves=MOVE_LIMIT if options.moves else None,
            limit=options.limit,
            seat=seat,
            die=dice.seat(seat).roll(),
            aim=_toward(pitch.CENTRE, pitch.target_goal(seat)),
        )

    def to_move(self, state: State) -> int:
        return state.seat

    def turn(self, state: State) -> int:
        return state.turn

    def legal(self, state: State) -> list[KaleAction]:
        """Return a sample of the actions, since any direction is allowed.

        It has a move toward the ball and 8 others, a shot at the goal and 16 others, and a pass.
        """
        actions: list[KaleAction] = []
        if can_move(state):
            ux, uy = _toward(state.players[state.seat], state.ball)
            actions += (Move(dx=ux * state.step, dy=uy * state.step), *_sample_moves(state.step))
        if in_reach(state):
            ux, uy = _toward(state.ball, pitch.target_goal(state.seat))
            actions += (Shoot(dx=ux, dy=uy), *_SAMPLE_SHOTS)
        return [*actions, Pass()]

    def apply(self, state: State, action: KaleAction, dice: Dice) -> list[KaleEvent]:
        if isinstance(action, Pass):
            return [
                {"type": "passed", "seat": state.seat},
                _start_next_turn(state, 1 - state.seat, dice),
            ]
        if not (action.dx or action.dy):
            raise Refused("illegal", "A direction cannot be zero.")
        return (
            _move(state, action, dice) if isinstance(action, Move) else _shoot(state, action, dice)
        )

    def resign(self, state: State, seat: int, dice: Dice) -> list[KaleEvent]:
        state.resigned = seat
        return [{"type": "resigned", "seat": seat}, _end_match(state)]

    def result(self, state: State) -> Result | None:
        return _result(state) if state.over else None

    def score(self, state: State) -> list[int]:
        return list(state.score)

    def luck(self, event: Event) -> list[tuple[int, float, float]]:
        return [(event["seat"], 3.5, event["die"])] if event["type"] == "turn" else []

    def beats(self, events: Sequence[Event]) -> float:
        return sum(BEATS.get(e["type"], e.get("length", 0) / PIXELS_PER_BEAT) for e in events)


def in_reach(state: State) -> bool:
    """Return whether the player to move is near enough to the ball to shoot."""
    return distance(state.players[state.seat], state.ball) <= REACH


def can_move(state: State) -> bool:
    return state.most_moves is None or state.moves < state.most_moves


@cache
def _sample_moves(step: int) -> list[Move]:
    return [Move(dx=x * step, dy=y * step) for x, y in COMPASS]


def _toward(start: Point, end: Point) -> Point:
    return (1.0, 0.0) if start == end else unit(end[0] - start[0], end[1] - start[1])


def _move(state: State, move: Move, dice: Dice) -> list[KaleEvent]:
    if not can_move(state):
        raise Refused("illegal", f"You have made your {state.most_moves} moves. Shoot or pass.")
    length = distance((0, 0), (move.dx, move.dy))
    if abs(length - state.step) > STEP_TOLERANCE:
        raise Refused(
            "illegal", f"With a {state.die}, a move is {state.step} long, not {length:.6g}."
        )
    ux, uy = state.aim = unit(move.dx, move.dy)
    state.players[state.seat] = pitch.position_after_move(
        state.players[state.seat], ux * state.step, uy * state.step
    )
    state.moves += 1
    moved: KaleEvent = {"type": "moved", "seat": state.seat, "length": state.step}
    if state.moves < MAX_ACTIONS_PER_TURN:
        return [moved]
    return [moved, _start_next_turn(state, 1 - state.seat, dice)]


def _shoot(state: State, shoot: Shoot, dice: Dice) -> list[KaleEvent]:
    """Step up to the ball and shoot. After a goal, the side that conceded kicks off."""
    seat = state.seat
    if not in_reach(state):
        away = distance(state.players[seat], state.ball)
        raise Refused("illegal", f"You are {away:.0f} from the ball, and must be within {REACH}.")
    ux, uy = unit(shoot.dx, shoot.dy)
    state.players[seat] = pitch.position_after_move(
        state.ball, -ux * (BALL + PLAYER), -uy * (BALL + PLAYER)
    )
    aside = dice.seat(seat).uniform(-WOBBLE, WOBBLE)
    path, scorer = trace(
        state.ball, unit(ux - aside * uy, uy + aside * ux), float(RUN * state.power)
    )
    shot: KaleEvent = {
        "type": "shot",
        "seat": seat,
        "power": state.power,
        "stands": list(state.players[seat]),
        "path": path,
        "scorer": scorer,
    }
    if scorer is None:
        state.ball = (path[-1][0], path[-1][1])
        return [shot, _start_next_turn(state, 1 - seat, dice)]
    state.score[scorer] += 1
    state.ball, state.players = pitch.CENTRE, list(pitch.STARTS)
    goal: KaleEvent = {
        "type": "goal",
        "seat": scorer,
        "own": scorer != seat,
        "score": list(state.score),
    }
    return [shot, goal, _start_next_turn(state, 1 - scorer, dice)]


def _start_next_turn(state: State, seat: int, dice: Dice) -> KaleEvent:
    """Roll the die for this seat's turn, or end the match if it is won or out of turns."""
    level = state.score[0] == state.score[1]
    out_of_time = state.limit and state.turn >= (LAST_TURN if level else TURN_LIMIT)
    if WINNING_GOALS in state.score or out_of_time:
        return _end_match(state)
    state.seat, state.turn, state.moves = seat, state.turn + 1, 0
    state.die, state.aim = dice.seat(seat).roll(), _toward(state.ball, pitch.target_goal(seat))
    return {"type": "turn", "seat": seat, "die": state.die}


def _end_match(state: State) -> KaleEvent:
    state.over = True
    return {"type": "ended", "winner": _result(state).winner}


def _result(state: State) -> Result:
    home, away = score = list(state.score)
    if state.resigned is not None:
        return Result(1 - state.resigned, score, state.turn)
    winner = None if home == away else int(away > home)
    return Result(winner, score, state.turn, capped=WINNING_GOALS not in score)
