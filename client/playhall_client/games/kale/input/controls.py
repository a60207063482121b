"""Turns the keys, the pointer and the on-screen buttons into moves, shots and passes."""

import math
from dataclasses import dataclass

from playhall.games.kale.model import Kick, MoveKeeper, Pass, Shoot, State, TacticalState
from playhall.games.kale.moves import can_move, in_reach, keeper_moves
from playhall.games.kale.pitch import (
    KEEPER_SPOTS,
    KEEPER_STEP,
    PLAYER,
    POWER,
    Point,
    distance,
    target_goal,
    toward,
    unit,
)
from playhall_client.games.kale.input.keys import keys_for
from playhall_client.games.kale.input.prediction import MovePredictor
from playhall_client.games.kale.input.walking import NO_MOVES, Walker
from playhall_client.kit import Pointer, Table, Ui
from playhall_client.look import gettext

TURNING_SPEED = 1.5
"""The speed at which the keys turn the aim, in radians a second."""
MIN_DRAG = 14
"""A drag that is shorter than this neither walks nor shoots."""
ON_THE_BALL = 45
"""A click this near the ball, in pitch pixels, counts as a click on it."""


@dataclass
class Buttons:
    """The input from the on-screen buttons in one frame."""

    direction: Point = (0, 0)
    shoot: bool = False
    pass_turn: bool = False
    to_ball: bool = False
    keeper: int = 0
    """1 to move the keeper down, or -1 to move it up."""
    power: int = 0
    """The change of power, in pips."""


def destination_at(state: State, on_pitch: Point) -> Point:
    """Return where a click at this point walks to."""
    return state.ball if distance(on_pitch, state.ball) <= ON_THE_BALL else on_pitch


def keeper_step_at(state: State, on_pitch: Point) -> int:
    """Return 1 for a click on a spot below the mover's keeper, -1 for one above, or else 0."""
    if not isinstance(state, TacticalState) or distance(on_pitch, state.ball) <= ON_THE_BALL:
        return 0
    (x, y), half = state.keepers[state.seat], KEEPER_STEP / 2
    on_line = KEEPER_SPOTS[0] - half <= on_pitch[1] <= KEEPER_SPOTS[-1] + half
    if not on_line or abs(on_pitch[0] - x) > PLAYER:
        return 0
    return 1 if on_pitch[1] > y else -1


class Controls:
    def __init__(self, table: Table, predictor: MovePredictor) -> None:
        self.aimed = False
        """Whether the player has set the aim in this turn, other than by walking."""
        self.adjusted = False
        """Whether the player has changed the power or moved the keeper in this turn."""
        self._table, self._predictor = table, predictor
        self._walker = Walker(predictor, table.warn)
        self._aim: Point = (1, 0)
        self._pointer_aim: Point | None = None
        """The aim set by hovering or dragging. It lasts only while the pointer is over the
        pitch."""
        self._pips: int | None = None
        """The chosen power, or `None` for the most."""
        self._turn = 0
        self._mouse: Point | None = None

    @property
    def aim(self) -> Point:
        return self._pointer_aim or self._aim

    @property
    def destination(self) -> Point | None:
        return self._walker.destination

    @property
    def power(self) -> int:
        """The power that a shot would have now."""
        most = self._predictor.expected.power
        return min(self._pips * POWER, most) if self._pips else most

    def aim_at(self, direction: Point, pips: int | None = None) -> None:
        self._aim, self._pointer_aim, self.aimed = unit(*direction), None, True
        self._pips = pips or self._pips

    def read(self, ui: Ui, pointer: Pointer, on_pitch: Point | None, buttons: Buttons) -> None:
        """Handle input. Call it in each frame in which this window may play.

        `on_pitch` is the pointer's position in pitch coordinates, if it is over the pitch.
        """
        state = self._predictor.expected
        if state.turn != self._turn:
            self._turn, self._aim, self._mouse = state.turn, state.aim, pointer.at
            self._pointer_aim = self._pips = None
            self.aimed = self.adjusted = False
            self._walker.stop()
        key_sets = keys_for(self._table, state.seat)

        def pressed(purpose: str) -> bool:
            return ui.pressed(*(getattr(keys, purpose) for keys in key_sets))

        def on(purpose: str) -> bool:
            return pressed(purpose) or ui.held(*(getattr(keys, purpose) for keys in key_sets))

        self._turn_aim(ui.dt * (on("clockwise") - on("anticlockwise")))
        dragged = self._read_pointer(state, pointer, on_pitch)
        if pressed("to_ball") or buttons.to_ball:
            self._walk_to(state, state.ball)
        if isinstance(state, TacticalState):
            wheel = (pointer.wheel > 0) - (pointer.wheel < 0)
            self._change_power(state, buttons.power + wheel + pressed("harder") - pressed("softer"))
            self._move_keeper(buttons.keeper + pressed("keeper_down") - pressed("keeper_up"))
        steering = (on("right") - on("left"), on("down") - on("up"))
        direction = next(filter(any, (steering, buttons.direction, dragged)), None)
        if not self._predictor.finished and (heading := self._walker.walk(direction, ui.dt)):
            self._aim, self._pointer_aim = unit(*heading), None
        if self._predictor.finished:
            return
        if pressed("shoot") or buttons.shoot:
            self._shoot()
        elif pressed("pass_turn") or buttons.pass_turn:
            self._predictor.finish(Pass())

    def _turn_aim(self, seconds: float) -> None:
        if seconds:
            angle = math.atan2(self.aim[1], self.aim[0]) + TURNING_SPEED * seconds
            self.aim_at((math.cos(angle), math.sin(angle)))

    def _read_pointer(self, state: State, pointer: Pointer, on_pitch: Point | None) -> Point:
        """Aim, shoot or set a destination. Return the direction in which a drag walks, or zero."""
        if pointer.pull:
            long_enough = math.hypot(*pointer.pull) >= MIN_DRAG
            if long_enough and (self._walker.holding or not in_reach(state)):
                return pointer.pull  # A drag that began as a walk stays one.
            self._pointer_aim = unit(*pointer.pull) if long_enough else None
            if pointer.let_go and long_enough:
                self._shoot()
        elif on_pitch is None:
            self._pointer_aim = None
        elif pointer.clicked and (step := keeper_step_at(state, on_pitch)):
            self._move_keeper(step)
        elif pointer.clicked and in_reach(state):
            self.aim_at(toward(state.ball, on_pitch))
        elif pointer.clicked:
            self._walk_to(state, destination_at(state, on_pitch))
        elif pointer.at != self._mouse and in_reach(state):
            self._pointer_aim = toward(state.ball, on_pitch)
        self._mouse = pointer.at
        return (0, 0)

    def _walk_to(self, state: State, destination: Point) -> None:
        """Set a destination. A walk to the ball ends with the aim at the goal."""
        if in_reach(state):
            return
        if not can_move(state):
            self._table.warn(NO_MOVES)
        self._walker.destination = destination
        if destination == state.ball:
            self._aim = toward(state.ball, target_goal(state.seat))

    def _change_power(self, state: TacticalState, change: int) -> None:
        if change:
            self._pips = max(min(self.power // POWER + change, state.pips[-1]), state.pips[0])
            self.adjusted = True

    def _move_keeper(self, step: int) -> None:
        if not step:
            return
        state, move = self._predictor.expected, MoveKeeper(direction="down" if step > 0 else "up")
        if move in keeper_moves(state):
            self._predictor.move(move)
            self.adjusted = True
        else:
            stuck = gettext("Your keeper cannot go that way.")
            self._table.warn(stuck if can_move(state) else NO_MOVES)

    def _shoot(self) -> None:
        state, (dx, dy) = self._predictor.expected, self.aim
        if not in_reach(state):
            self._table.warn(gettext("Get inside the ring to shoot."))
        elif self.power < state.power:
            self._predictor.finish(Kick(dx=dx, dy=dy, pips=self.power // POWER))
        else:
            self._predictor.finish(Shoot(dx=dx, dy=dy))
