"""Tiny games, for what the platform offers that AtWar Mini does not use."""

from dataclasses import dataclass
from typing import Literal

from playhall import Action, Game, Options, Pose, Result


@dataclass
class Hands:
    cards: list[int]
    played: int = 0


class Play(Action):
    type: Literal["play"] = "play"
    crash: bool = False


class Cards(Game[Options, Hands, Play]):
    """Two seats each hold a secret card, and take turns until four have been played."""

    key, title, hidden = "cards", "Cards", True

    def setup(self, options, seats, dice):
        return Hands([dice.table.below(1000) for _ in range(seats)])

    def to_move(self, state):
        return state.played % 2

    def turn(self, state):
        return state.played

    def legal(self, state):
        return [Play()]

    def apply(self, state, action, dice):
        state.played += 1
        if action.crash:
            raise RuntimeError("a bug in the rules")
        return [{"type": "played"}]

    def view(self, state, seat):
        return {"played": state.played, "card": None if seat is None else state.cards[seat]}

    def result(self, state):
        return Result(0, [1, 0], 4) if state.played == 4 else None


@dataclass
class Count:
    ticks: int = 0


class Clock(Game[Options, Count, None]):
    """Counts 100 ticks of 50 ms, with a step at each twentieth."""

    key, title, tick_seconds = "clock", "Clock", 0.05
    seat_counts, default_seats = range(1), 0

    def setup(self, options, seats, dice):
        return Count()

    def tick(self, state, dice):
        state.ticks += 1
        return [] if state.ticks % 20 else [{"type": "chimed"}]

    def pose(self, state):
        return Pose(0, bytes([state.ticks]))

    def result(self, state):
        return Result(None, [], 100) if state.ticks == 100 else None


class Drift(Game[Options, Count, None]):
    """Two people sit in it, and it streams for ever."""

    key, title, tick_seconds = "drift", "Drift", 0.05

    def setup(self, options, seats, dice):
        return Count()

    def pose(self, state):
        return Pose(0, b"")

    def result(self, state):
        return None


TOYS = {"cards": Cards(), "clock": Clock()}
