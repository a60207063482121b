"""What the keys, the pointer and the gold buttons mean."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pygame

from playhall.games.kale.model import Pass, Shoot, State
from playhall.games.kale.pitch import Point, distance, stepped, unit
from playhall.games.kale.rules import can_move, in_reach
from playhall_client.games.kale.walker import Walker
from playhall_client.kit import Pointer, Table, Ui

FIRST_REPEAT_SECONDS = 0.2
WALKING_SPEED = 480
"""Pixels a second, while a key is held."""
QUICKEST_REPEAT_SECONDS = 0.035
CHORD_SECONDS = 0.04
"""How long a key waits for a second one, so that a diagonal is one move and not two."""
TURNING_SPEED = 1.5
"""Radians a second."""
SHORTEST_PULL = 14


class Keys(NamedTuple):
    left: int
    right: int
    up: int
    down: int
    anticlockwise: int
    clockwise: int
    shoot: int
    give_way: int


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
    """What the gold ones are asking for."""

    direction: Point = (0, 0)
    shoot: bool = False
    give_way: bool = False


class Controls:
    def __init__(self, table: Table, walker: Walker, say: Callable[[], Mapping[str, str]]) -> None:
        self.destination: Point | None = None
        self._table, self._walker, self._say = table, walker, say
        self._aim: Point = (1, 0)
        self._pointed: Point | None = None
        """The pointer's aim. Unless a click fixes it, it lasts while the pointer is there."""
        self._turn = 0
        self._mouse: Point | None = None
        self._next_step_in = 0.0
        self._holding = False
        self._chord: Point | None = None

    @property
    def aim(self) -> Point:
        return self._pointed or self._aim

    def aim_at(self, direction: Point) -> None:
        self._aim, self._pointed = unit(*direction), None

    def read(self, ui: Ui, pointer: Pointer, on_pitch: Point | None, buttons: Buttons) -> None:
        """Call each frame in which this window may play. `on_pitch` is the pointer's place."""
        state = self._walker.expected
        if state.turn != self._turn:
            self._turn, self._aim, self._mouse = state.turn, state.aim, pointer.at
            self._pointed = self.destination = self._chord = None
        sets = [TEAM_KEYS[state.seat]] if len(self._table.mine) > 1 else TEAM_KEYS
        left, right, up, down, anticlockwise, clockwise, shoot, give_way = zip(*sets, strict=True)

        def on(codes: Sequence[int]) -> bool:
            return ui.held(*codes) or ui.pressed(*codes)

        steering = (on(right) - on(left), on(down) - on(up))
        self._turn_aim(ui.dt * (on(clockwise) - on(anticlockwise)))
        pulled = self._follow_pointer(state, pointer, on_pitch)
        self._walk(state, next(filter(any, (steering, buttons.direction, pulled)), None), ui.dt)
        if ui.pressed(*shoot) or buttons.shoot:
            self._shoot()
        elif (ui.pressed(*give_way) or buttons.give_way) and not self._walker.finished:
            self._walker.finish(Pass())

    def _turn_aim(self, seconds: float) -> None:
        if seconds:
            angle = math.atan2(self.aim[1], self.aim[0]) + TURNING_SPEED * seconds
            self._aim, self._pointed = (math.cos(angle), math.sin(angle)), None

    def _follow_pointer(self, state: State, pointer: Pointer, on_pitch: Point | None) -> Point:
        """Returns the way in which a drag asks to walk."""
        if pointer.pull:
            long_enough = math.hypot(*pointer.pull) >= SHORTEST_PULL
            if long_enough and (self._holding or not in_reach(state)):
                return pointer.pull  # A drag that began as a walk stays one.
            self._pointed = unit(*pointer.pull) if long_enough else None
            if pointer.let_go and long_enough:
                self._shoot()
        elif on_pitch is None:
            self._pointed = None
        elif pointer.clicked and in_reach(state) and on_pitch != state.ball:
            self._aim = unit(on_pitch[0] - state.ball[0], on_pitch[1] - state.ball[1])
        elif pointer.clicked:
            self.destination = on_pitch
        elif pointer.at != self._mouse and on_pitch != state.ball and in_reach(state):
            self._pointed = unit(on_pitch[0] - state.ball[0], on_pitch[1] - state.ball[1])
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
            self._step(state, self._chord, complain=True)
            self._chord, self._next_step_in = None, FIRST_REPEAT_SECONDS
        elif way := direction or self._way_to_destination(state):
            self._step(state, way, complain=False)
            self._next_step_in = max(self._next_step_in, -repeat) + repeat

    def _way_to_destination(self, state: State) -> Point | None:
        """Until another step would lead no nearer."""
        here, there = state.players[state.seat], self.destination
        if there and there != here and can_move(state):
            ux, uy = unit(there[0] - here[0], there[1] - here[1])
            if (
                distance(stepped(here, ux * state.step, uy * state.step), there)
                < distance(here, there) - 1
            ):
                return ux, uy
        self.destination = None
        return None

    def _step(self, state: State, direction: Point, *, complain: bool) -> None:
        self.aim_at(direction)
        here = state.players[state.seat]
        if not can_move(state):
            if complain:
                self._table.warn(self._say()["no_moves"])
        elif stepped(here, *self._aim) != here and not self._walker.finished:
            self._walker.move(direction)

    def _shoot(self) -> None:
        if not in_reach(self._walker.expected):
            self._table.warn(self._say()["too_far"])
        elif not self._walker.finished:
            self._walker.finish(Shoot(dx=self.aim[0], dy=self.aim[1]))
