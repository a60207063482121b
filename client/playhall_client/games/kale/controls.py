"""Turns the keys, the pointer and the on-screen buttons into moves, shots and passes."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pygame

from playhall.games.kale.model import Pass, Shoot, State
from playhall.games.kale.pitch import Point, distance, position_after_move, unit
from playhall.games.kale.rules import can_move, in_reach
from playhall_client.games.kale.prediction import MovePredictor
from playhall_client.kit import Pointer, Table, Ui

FIRST_REPEAT_SECONDS = 0.2
WALKING_SPEED = 480
"""The speed while a key is held, in pitch pixels a second."""
QUICKEST_REPEAT_SECONDS = 0.035
CHORD_SECONDS = 0.04
"""How long a key press waits for a second key, so that a diagonal is one move and not two."""
TURNING_SPEED = 1.5
"""The speed at which the keys turn the aim, in radians a second."""
MIN_DRAG = 14
"""A drag that is shorter than this neither walks nor shoots."""


class Keys(NamedTuple):
    left: int
    right: int
    up: int
    down: int
    anticlockwise: int
    clockwise: int
    shoot: int
    pass_turn: int


TEAM_KEYS = (
    Keys(
        pygame.KSCAN_A, pygame.KSCAN_D, pygame.KSCAN_W, pygame.KSCAN_S,
        pygame.KSCAN_Q, pygame.KSCAN_E, pygame.KSCAN_SPACE, pygame.KSCAN_X,
    ),
    Keys(
        pygame.KSCAN_LEFT, pygame.KSCAN_RIGHT, pygame.KSCAN_UP, pygame.KSCAN_DOWN,
        pygame.KSCAN_COMMA, pygame.KSCAN_PERIOD, pygame.KSCAN_RETURN, pygame.KSCAN_BACKSPACE,
    ),
)  # fmt: skip


@dataclass
class Buttons:
    """The input from the on-screen buttons in one frame."""

    direction: Point = (0, 0)
    shoot: bool = False
    pass_turn: bool = False


class Controls:
    def __init__(
        self, table: Table, predictor: MovePredictor, get_phrases: Callable[[], Mapping[str, str]]
    ) -> None:
        self.destination: Point | None = None
        self._table, self._predictor, self._get_phrases = table, predictor, get_phrases
        self._aim: Point = (1, 0)
        self._pointer_aim: Point | None = None
        """The aim set by hovering or dragging. It lasts only while the pointer is over the
        pitch."""
        self._turn = 0
        self._mouse: Point | None = None
        self._next_step_in = 0.0
        self._holding = False
        self._chord: Point | None = None

    @property
    def aim(self) -> Point:
        return self._pointer_aim or self._aim

    def aim_at(self, direction: Point) -> None:
        self._aim, self._pointer_aim = unit(*direction), None

    def read(self, ui: Ui, pointer: Pointer, on_pitch: Point | None, buttons: Buttons) -> None:
        """Handle input. Call it in each frame in which this window may play.

        `on_pitch` is the pointer's position in pitch coordinates, if it is over the pitch.
        """
        state = self._predictor.expected
        if state.turn != self._turn:
            self._turn, self._aim, self._mouse = state.turn, state.aim, pointer.at
            self._pointer_aim = self.destination = self._chord = None
        key_sets = [TEAM_KEYS[state.seat]] if len(self._table.mine) > 1 else TEAM_KEYS
        left, right, up, down, anticlockwise, clockwise, shoot, pass_turn = zip(
            *key_sets, strict=True
        )

        def on(codes: Sequence[int]) -> bool:
            return ui.held(*codes) or ui.pressed(*codes)

        steering = (on(right) - on(left), on(down) - on(up))
        self._turn_aim(ui.dt * (on(clockwise) - on(anticlockwise)))
        dragged = self._read_pointer(state, pointer, on_pitch)
        self._walk(state, next(filter(any, (steering, buttons.direction, dragged)), None), ui.dt)
        if ui.pressed(*shoot) or buttons.shoot:
            self._shoot()
        elif (ui.pressed(*pass_turn) or buttons.pass_turn) and not self._predictor.finished:
            self._predictor.finish(Pass())

    def _turn_aim(self, seconds: float) -> None:
        if seconds:
            angle = math.atan2(self.aim[1], self.aim[0]) + TURNING_SPEED * seconds
            self._aim, self._pointer_aim = (math.cos(angle), math.sin(angle)), None

    def _read_pointer(self, state: State, pointer: Pointer, on_pitch: Point | None) -> Point:
        """Aim, shoot or set a destination. Return the direction in which a drag walks, or zero."""
        if pointer.pull:
            long_enough = math.hypot(*pointer.pull) >= MIN_DRAG
            if long_enough and (self._holding or not in_reach(state)):
                return pointer.pull  # A drag that began as a walk stays one.
            self._pointer_aim = unit(*pointer.pull) if long_enough else None
            if pointer.let_go and long_enough:
                self._shoot()
        elif on_pitch is None:
            self._pointer_aim = None
        elif pointer.clicked and in_reach(state) and on_pitch != state.ball:
            self._aim = unit(on_pitch[0] - state.ball[0], on_pitch[1] - state.ball[1])
        elif pointer.clicked:
            self.destination = on_pitch
        elif pointer.at != self._mouse and on_pitch != state.ball and in_reach(state):
            self._pointer_aim = unit(on_pitch[0] - state.ball[0], on_pitch[1] - state.ball[1])
        self._mouse = pointer.at
        return (0, 0)

    def _walk(self, state: State, direction: Point | None, dt: float) -> None:
        self._next_step_in -= dt
        repeat = max(state.step / WALKING_SPEED, QUICKEST_REPEAT_SECONDS)
        if direction and not self._holding:
            self.destination, self._chord, self._next_step_in = None, direction, CHORD_SECONDS
        elif self._chord:
            self._chord = direction or self._chord
        self._holding = direction is not None
        if self._next_step_in > 0 and (direction or not self._chord):
            return
        if self._chord:
            self._step(state, self._chord, warn_if_stuck=True)
            self._chord, self._next_step_in = None, FIRST_REPEAT_SECONDS
        elif heading := direction or self._direction_to_destination(state):
            self._step(state, heading, warn_if_stuck=False)
            self._next_step_in = max(self._next_step_in, -repeat) + repeat

    def _direction_to_destination(self, state: State) -> Point | None:
        """Return the direction to the destination, or clear it if a step would get no nearer."""
        here, there = state.players[state.seat], self.destination
        if there and there != here and can_move(state):
            ux, uy = unit(there[0] - here[0], there[1] - here[1])
            if (
                distance(position_after_move(here, ux * state.step, uy * state.step), there)
                < distance(here, there) - 1
            ):
                return ux, uy
        self.destination = None
        return None

    def _step(self, state: State, direction: Point, *, warn_if_stuck: bool) -> None:
        self.aim_at(direction)
        here = state.players[state.seat]
        if not can_move(state):
            if warn_if_stuck:
                self._table.warn(self._get_phrases()["no_moves"])
        elif position_after_move(here, *self._aim) != here and not self._predictor.finished:
            self._predictor.move(direction)

    def _shoot(self) -> None:
        if not in_reach(self._predictor.expected):
            self._table.warn(self._get_phrases()["too_far"])
        elif not self._predictor.finished:
            self._predictor.finish(Shoot(dx=self.aim[0], dy=self.aim[1]))
