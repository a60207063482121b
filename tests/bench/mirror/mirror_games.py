"""The workloads of ../peers/workload.mjs, as games. With this folder on the path, they plug in."""

import struct
from dataclasses import dataclass
from math import cos, sin, trunc
from typing import Literal

from playhall import Action, Game, Options, Pose

ENTITIES, TERRITORIES, PLAYERS = 19, 17, 3
LAYOUT = struct.Struct(f">{3 * ENTITIES}h")


@dataclass
class Pitch:
    tick: int
    entities: list[int]
    """The x, z and heading of each."""


class Spectate(Game[Options, Pitch, None]):
    """Every field of every entity changes on every tick."""

    key, title = "spectate", "Spectate"
    seat_counts, default_seats, tick_seconds = range(1), 0, 0.05

    def setup(self, options, seats, dice):
        return Pitch(0, [0] * 3 * ENTITIES)

    def tick(self, state, dice):
        state.tick += 1
        state.entities = fields = []
        for i in range(ENTITIES):
            a = state.tick * 0.02 + i
            fields += trunc(5000 * sin(a)), trunc(3000 * cos(a)), trunc(100 * (a % 6.28 - 3.14))
        return ()

    def pose(self, state):
        return Pose(0, LAYOUT.pack(*state.entities))

    def result(self, state):
        return None


@dataclass
class Territory:
    owner: int
    troops: int


@dataclass
class Board:
    tick: int
    territories: list[Territory]


class Act(Action):
    type: Literal["act"] = "act"
    src: int
    dst: int


class Turns(Game[Options, Board, Act]):
    """Even actions change one territory, and odd ones two."""

    key, title = "turns", "Turns"
    seat_counts, default_seats = range(PLAYERS, PLAYERS + 1), PLAYERS

    def setup(self, options, seats, dice):
        return Board(0, [Territory(i % PLAYERS, 5) for i in range(TERRITORIES)])

    def to_move(self, state):
        return state.tick % PLAYERS

    def turn(self, state):
        return state.tick

    def legal(self, state):
        src = state.tick % TERRITORIES
        return [Act(src=src, dst=(src + 5) % TERRITORIES if state.tick % 2 else src)]

    def apply(self, state, action, dice):
        source, target = state.territories[action.src], state.territories[action.dst]
        source.troops = source.troops % 99 + 1
        if target is not source:
            target.owner, target.troops = state.tick % PLAYERS, target.troops % 99 + 1
        state.tick += 1
        return ()

    def result(self, state):
        return None
