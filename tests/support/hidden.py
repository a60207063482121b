"""Tiny games with secrets, partners, and both ticks and seats."""

from dataclasses import dataclass, field
from typing import Literal

from playhall import Action, Game, Options, Pose, Refused, Result
from playhall.ranks import ranks_by

TURNS = 8


@dataclass
class Deal:
    hands: list[list[str]] = field(default_factory=lambda: [[], [], [], []])
    resigned: int | None = None


class Draw(Action):
    type: Literal["draw"] = "draw"
    name: str = ""


class Partners(Game[Options, Deal, Draw]):
    """Four seats draw two cards each. A card names its owner, so that a leak can be found."""

    key, title, hidden, rated = "partners", "Partners", True, True
    seat_counts, default_seats = range(4, 5), 4

    def setup(self, options, seats, dice):
        return Deal()

    def turn(self, state):
        return sum(map(len, state.hands))

    def to_move(self, state):
        return self.turn(state) % 4

    def legal(self, state):
        return [Draw()]

    def apply(self, state, action, dice):
        seat = self.to_move(state)
        if action.name:
            raise Refused("illegal", f"You hold {state.hands[seat]}, not {action.name}.")
        state.hands[seat].append(card := f"card{seat}-{dice.table.below(10**9)}")
        return [{"type": "drew", "seat": seat, "card": card}, {"type": "hint", "card": card}]

    def resign(self, state, seat, dice):
        state.resigned = seat
        return []

    def view(self, state, seat):
        return {"drawn": self.turn(state), "hand": [] if seat is None else state.hands[seat]}

    def event_for(self, event, seat):
        if event["card"].startswith(f"card{seat}"):
            return event
        return {"type": "drew", "seat": event["seat"]} if event["type"] == "drew" else None

    def result(self, state):
        if state.resigned is None and self.turn(state) < TURNS:
            return None
        score = [8, 2, 8, 2] if state.resigned in (1, 3) else [2, 8, 2, 8]
        return Result(score.index(8), score, TURNS, ranks=ranks_by([-each for each in score]))


@dataclass
class Tug:
    ticks: int = 0
    pulls: int = 0


class Timed(Game[Options, Tug, Draw]):
    """A seat is always to move, but only the ticks end it."""

    key, title, tick_seconds = "timed", "Timed", 0.05

    def setup(self, options, seats, dice):
        return Tug()

    def to_move(self, state):
        return state.pulls % 2

    def turn(self, state):
        return state.pulls

    def legal(self, state):
        return [Draw()]

    def apply(self, state, action, dice):
        state.pulls += 1
        return [{"type": "pulled"}]

    def tick(self, state, dice):
        state.ticks += 1
        return [{"type": "rang"}] if state.ticks == 100 else []

    def pose(self, state):
        return Pose(0, bytes([state.ticks, state.pulls % 256]))

    def result(self, state):
        return Result(None, [0, 0], state.pulls) if state.ticks == 100 else None
