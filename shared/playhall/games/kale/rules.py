"""The rules of Mini Kale. In a turn, a player rolls the die, walks, and then shoots or passes."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import ClassVar

from playhall.dice import Dice
from playhall.errors import Refused
from playhall.game import MAX_ACTIONS_PER_TURN, Data, Event, Game, Occasion, Result
from playhall.games.kale import pitch
from playhall.games.kale.legal import sample_actions
from playhall.games.kale.model import (
    LAST_TURN,
    MOVE_LIMIT,
    TURN_LIMIT,
    AnyState,
    KaleAction,
    KaleEvent,
    KaleOptions,
    Kick,
    Shoot,
    State,
    TacticalState,
)
from playhall.games.kale.moves import (
    blockers,
    direction_of,
    in_reach,
    make_move,
    shooting_position,
    turn_is_spent,
)
from playhall.games.kale.pitch import (
    POWER,
    REACH,
    TACTICAL_MOVES,
    WINNING_GOALS,
    distance,
    toward,
    unit,
)
from playhall.games.kale.shot import RUN, WOBBLE, trace_among
from playhall.i18n import gettext

MEAN_ROLL = 3.5

PIXELS_PER_BEAT = 650
"""The pixels that a bot walks in one bot delay.

It then crosses the pitch in little more than a second, whatever its die.
"""
BEATS = {"shot": 3.0, "goal": 1.4, "turn": 0.6, "passed": 0.5, "keeper_moved": 0.4}
"""How long people need to follow each type of event, in multiples of the bot delay."""


class Kale(Game[KaleOptions, AnyState, KaleAction]):
    key = "kale"
    title = "Mini Kale"
    event_type = KaleEvent
    turn_seconds = 45.0
    rated = True
    luck_unit = "pips rolled"
    variants = ("tactical",)
    seat_options = ("home", "away")
    presets: ClassVar[Mapping[Occasion, Data]] = {
        "unattended": {"limit": True},
        "quick": {"limit": True},
    }

    def setup(self, options: KaleOptions, seats: int, dice: Dice) -> State:
        seat = dice.table.below(2)
        classic_moves = MOVE_LIMIT if options.moves else None
        return (TacticalState if options.tactical else State)(
            clubs=[options.home, options.away],
            pitch=options.pitch,
            most_moves=TACTICAL_MOVES if options.tactical else classic_moves,
            limit=options.limit,
            seat=seat,
            die=dice.seat(seat).roll(),
            aim=toward(pitch.CENTRE, pitch.target_goal(seat)),
        )

    def to_move(self, state: State) -> int:
        return state.seat

    def turn(self, state: State) -> int:
        return state.turn

    def legal(self, state: State) -> list[KaleAction]:
        return [self.parse_action(action) for action in sample_actions(state)]

    def legal_data(self, state: State) -> list[Data]:
        return sample_actions(state)

    def copy_state(self, state: State) -> State:
        state = copy(state)
        state.clubs, state.score = list(state.clubs), list(state.score)
        state.players = list(state.players)
        if isinstance(state, TacticalState):
            state.keepers = list(state.keepers)
        return state

    def apply(self, state: State, action: KaleAction, dice: Dice) -> list[KaleEvent]:
        match action.type:
            case "move" | "keeper":
                moved = make_move(state, action)
                if state.moves < MAX_ACTIONS_PER_TURN and not turn_is_spent(state):
                    return [moved]
                return [moved, _start_next_turn(state, 1 - state.seat, dice)]
            case "shoot" | "kick":
                return _shoot(state, action, dice)
            case "pass":
                return [
                    {"type": "passed", "seat": state.seat},
                    _start_next_turn(state, 1 - state.seat, dice),
                ]

    def resign(self, state: State, seat: int, dice: Dice) -> list[KaleEvent]:
        state.resigned = seat
        return [{"type": "resigned", "seat": seat}, _end_match(state)]

    def result(self, state: State) -> Result | None:
        return _result(state) if state.over else None

    def score(self, state: State) -> list[int]:
        return list(state.score)

    def luck(self, event: Event) -> list[tuple[int, float, float]]:
        return [(event["seat"], MEAN_ROLL, event["die"])] if event["type"] == "turn" else []

    def opening_luck(self, state: State) -> list[tuple[int, float, float]]:
        return [(state.seat, MEAN_ROLL, state.die)]

    def beats(self, events: Sequence[Event]) -> float:
        return sum(BEATS.get(e["type"], e.get("length", 0) / PIXELS_PER_BEAT) for e in events)


def _power_of(state: State, shoot: Shoot | Kick) -> int:
    if isinstance(shoot, Shoot):
        return state.power
    if not isinstance(state, TacticalState):
        raise Refused("illegal", gettext("The power can be chosen only in a tactical match."))
    if shoot.pips not in state.pips:
        least, most = state.pips[0], state.pips[-1]
        if least == most:
            why = gettext("The pips of this shot must be {least}, not {pips}.")
        else:
            why = gettext("The pips of this shot must be {least} to {most}, not {pips}.")
        raise Refused("illegal", why.format(least=least, most=most, pips=shoot.pips))
    return shoot.pips * POWER


def _shoot(state: State, shoot: Shoot | Kick, dice: Dice) -> list[KaleEvent]:
    """Step up to the ball and shoot. After a goal, the side that conceded kicks off."""
    seat, power, (ux, uy) = state.seat, _power_of(state, shoot), direction_of(shoot)
    if not in_reach(state):
        away = distance(state.players[seat], state.ball)
        why = gettext("You are {away} from the ball, and must be within {reach}.")
        raise Refused("illegal", why.format(away=round(away), reach=REACH))
    pieces = blockers(state, (ux, uy))
    state.players[seat] = shooting_position(state.ball, (ux, uy))
    aside = dice.seat(seat).uniform(-WOBBLE, WOBBLE)
    path, scorer = trace_among(
        state.ball, unit(ux - aside * uy, uy + aside * ux), float(RUN * power), pieces
    )
    shot: KaleEvent = {
        "type": "shot",
        "seat": seat,
        "power": power,
        "stands": list(state.players[seat]),
        "path": path,
        "scorer": scorer,
    }
    if isinstance(state, TacticalState):
        state.kick_off = scorer is not None
        state.keepers = list(pitch.KEEPERS) if state.kick_off else state.keepers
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
    state.die, state.aim = dice.seat(seat).roll(), toward(state.ball, pitch.target_goal(seat))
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
