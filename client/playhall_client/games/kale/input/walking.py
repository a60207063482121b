"""Turns a held direction or a chosen destination into moves, at a pace that can be followed."""

from collections.abc import Callable
from copy import deepcopy

from playhall.games.kale.model import Move, State, TacticalState
from playhall.games.kale.moves import can_move, end_of_move, in_reach, make_move, move_toward
from playhall.games.kale.pitch import Point, distance, position_after_move, unit
from playhall_client.games.kale.input.prediction import MovePredictor
from playhall_client.look import gettext

FIRST_REPEAT_SECONDS = 0.2
WALKING_SPEED = 480
"""The speed while a key is held, in pitch pixels a second."""
QUICKEST_REPEAT_SECONDS = 0.035
CHORD_SECONDS = 0.04
"""How long a key press waits for a second key, so that a diagonal is one move and not two."""
NO_MOVES = gettext("No moves are left. Shoot or pass.")


def next_move(state: State, destination: Point) -> Move | None:
    """Return the next move to a destination, or `None` if a move would get no nearer.

    A walk to the ball itself ends as soon as the player can shoot.
    """
    here = state.players[state.seat]
    if not can_move(state) or (destination == state.ball and in_reach(state)):
        return None
    move = move_toward(state, destination)
    end = end_of_move(state, here, move.dx, move.dy)
    return move if distance(end, destination) < distance(here, destination) - 1 else None


def route(state: State, destination: Point) -> list[Point]:
    """Return where each move on the way to a destination ends."""
    state, stops = deepcopy(state), []
    while move := next_move(state, destination):
        make_move(state, move)
        stops.append(state.players[state.seat])
    return stops


class Walker:
    def __init__(self, predictor: MovePredictor, warn: Callable[[str], None]) -> None:
        """`warn` tells the player why a move was not made."""
        self.destination: Point | None = None
        self.holding = False
        """Whether a direction was held in the last frame."""
        self._predictor, self._warn = predictor, warn
        self._next_step_in = 0.0
        self._chord: Point | None = None

    def stop(self) -> None:
        self.destination = self._chord = None

    def walk(self, direction: Point | None, dt: float) -> Point | None:
        """Make the move that is due, if one is. Return the direction to aim in after it, if any."""
        state = self._predictor.expected
        self._next_step_in -= dt
        if direction and not self.holding:
            self.destination, self._chord, self._next_step_in = None, direction, CHORD_SECONDS
        elif self._chord:
            self._chord = direction or self._chord
        self.holding = direction is not None
        if self._next_step_in > 0 and (direction or not self._chord):
            return None
        if chord := self._chord:
            self._chord, self._next_step_in = None, FIRST_REPEAT_SECONDS
            if not can_move(state):
                self._warn(NO_MOVES)
            return self._step(state, chord)
        if direction and isinstance(state, TacticalState):
            return None  # Moves are few, so a held key does not repeat.
        if direction or self.destination:
            repeat = max(state.step / WALKING_SPEED, QUICKEST_REPEAT_SECONDS)
            self._next_step_in = max(self._next_step_in, -dt, -repeat) + repeat
        return self._step(state, direction) if direction else self._follow_route(state)

    def _step(self, state: State, direction: Point) -> Point:
        here, (ux, uy) = state.players[state.seat], unit(*direction)
        against_margin = position_after_move(here, ux, uy) == here
        if can_move(state) and not against_margin:
            self._predictor.move(Move(dx=ux * state.step, dy=uy * state.step))
        return direction

    def _follow_route(self, state: State) -> Point | None:
        if not (self.destination and (move := next_move(state, self.destination))):
            self.destination = None
            return None
        self._predictor.move(move)
        return None if self.destination == state.ball else (move.dx, move.dy)
