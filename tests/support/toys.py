"""Tiny games, for what the platform offers that AtWar Mini does not use."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from playhall import Action, Game, Invalid, Options, Pose, Result
from playhall.competition import Competition, Cup
from playhall.ranks import ranks_by, sole_winner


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


@dataclass
class Picks:
    seats: int
    opener: int
    picks: list[int]
    resigned: list[int]


class Pick(Action):
    type: Literal["pick"] = "pick"
    number: int


class Highest(Game[Options, Picks, Pick]):
    """Each of two seats names a number, starting with one drawn by lot. The highest wins."""

    key, title = "highest", "Highest"

    def setup(self, options, seats, dice):
        return Picks(seats, dice.table.below(seats), [-1] * seats, [])

    def to_move(self, state):
        order = [(state.opener + n) % state.seats for n in range(state.seats)]
        return next(s for s in order if state.picks[s] < 0 and s not in state.resigned)

    def turn(self, state):
        return sum(pick >= 0 for pick in state.picks)

    def legal(self, state):
        return [Pick(number=n) for n in range(10)]

    def apply(self, state, action, dice):
        state.picks[self.to_move(state)] = action.number
        return [{"type": "picked"}]

    def resign(self, state, seat, dice):
        state.resigned.append(seat)
        return [{"type": "resigned"}]

    def out(self, state):
        return list(state.resigned)

    def score(self, state):
        return [max(pick, 0) for pick in state.picks]

    def result(self, state):
        left = [seat for seat in range(state.seats) if seat not in state.resigned]
        if len(left) > 1 and any(state.picks[seat] < 0 for seat in left):
            return None
        ranks = ranks_by([(s not in left, -pick) for s, pick in enumerate(state.picks)])
        return Result(sole_winner(ranks), self.score(state), 1, ranks=ranks)


class HighestOfThree(Highest):
    key, title, seat_counts, default_seats = "three", "Three", range(2, 7), 3


class Runners(Competition):
    noun = "runner"
    presets: ClassVar = {"meet": "Meet"}

    def competitors(self):
        return list("ABCDEFGH")

    def find(self, text):
        if text.upper() not in self.competitors():
            raise Invalid("bad_entrant", "There is no such runner.")
        return text.upper()

    def match_options(self, sides, *, knockout):
        return {"sides": list(sides)}

    def draw(self, preset, draws):
        return Cup(self.competitors(), [list("ADEH"), list("BCFG")], third_place=True)


class RaceOptions(Options):
    sides: list[str] = ["A", "B"]  # noqa: RUF012


@dataclass
class Laps:
    ticks: int
    score: list[int]


class Race(Game[RaceOptions, Laps, None]):
    """Two runners, who are no seats, roll a die each second for a minute. Nobody draws."""

    key, title, tick_seconds = "race", "Race", 1.0
    seat_counts, default_seats = range(1), 0
    competition = Runners()

    def setup(self, options, seats, dice):
        return Laps(0, [0, 0])

    def tick(self, state, dice):
        state.ticks += 1
        state.score[state.ticks % 2] += dice.table.roll()
        return [{"type": "ran"}]

    def sides(self, options):
        return options.sides

    def vary(self, chosen, draws):
        return {"sides": draws.shuffled(self.competition.competitors())[:2]}

    def score(self, state):
        return list(state.score)

    def result(self, state):
        over = state.ticks >= 60 and state.score[0] != state.score[1]
        return Result(int(state.score[1] > state.score[0]), state.score, 60) if over else None


def _naming(number):
    return lambda view, legal, rng: {"type": "pick", "number": number}


_PICKERS = {"easy": _naming(1), "normal": _naming(5), "hard": _naming(8)}
TOURNAMENT_TOYS = {game.key: game for game in (Highest(), HighestOfThree(), Race())}
TOURNAMENT_BOTS = {"highest": _PICKERS, "three": _PICKERS}
