"""The rules of World DOM-ination. A turn is up to three actions, and then recruitment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import ClassVar

from playhall.dice import Dice, Stream
from playhall.errors import Refused
from playhall.game import Data, Event, Figure, Game, Occasion, Result
from playhall.games.domination import battle
from playhall.games.domination.model import (
    ACTIONS_PER_TURN,
    ROUND_LIMIT,
    Change,
    DominationAction,
    DominationEvent,
    DominationOptions,
    Marched,
    Send,
    Square,
    State,
    grid,
    square_name,
)
from playhall.i18n import gettext

STARTING_ARMIES = 3
MIN_START_DISTANCE = 3
"""The least number of steps between the two seats' starting squares."""
BEATS = {"battle": 2.2, "stole": 0.9, "recruited": 0.9, "turn": 0.3}
"""How long people need to follow each type of event, in multiples of the bot delay."""


class Domination(Game[DominationOptions, State, DominationAction]):
    key = "domination"
    title = "World DOM-ination"
    event_type = DominationEvent
    length_unit = "rounds"
    rated = True
    luck_unit = "attacks won"
    presets: ClassVar[Mapping[Occasion, Data]] = {
        "unattended": {"limit": True},
        "quick": {"limit": True, "fair_start": True},
    }

    def setup(self, options: DominationOptions, seats: int, dice: Dice) -> State:
        width, height = map(int, options.size.split("x"))
        squares = [Square() for _ in range(width * height)]
        for place, number in enumerate(_starting_squares(width, height, dice.table)):
            squares[number] = Square(place // 2, STARTING_ARMIES)
        opener = dice.table.below(2)
        actions = 1 if options.fair_start else ACTIONS_PER_TURN
        return State(width, squares, options.limit, opener, opener, actions)

    def to_move(self, state: State) -> int:
        return state.seat

    def turn(self, state: State) -> int:
        return state.turn

    def legal(self, state: State) -> list[DominationAction]:
        return [self.parse_action(action) for action in _legal_actions(state)]

    def legal_data(self, state: State) -> list[Data]:
        return _legal_actions(state)

    def copy_state(self, state: State) -> State:
        squares = [Square(square.owner, square.armies) for square in state.squares]
        return replace(state, squares=squares, ends=list(state.ends))

    def apply(self, state: State, action: DominationAction, dice: Dice) -> list[DominationEvent]:
        if action.type == "end_turn":
            return _end_turn(state)
        check(state, action.source, action.target)
        events = _send(state, action, dice.seat(state.seat))
        held = state.squares[action.target].owner == state.seat
        state.ends.append(action.target if held else action.source)
        state.actions_left -= 1
        if not state.owned(1 - state.seat):
            state.squares = [Square(state.seat, square.armies or 1) for square in state.squares]
            return [*events, _end_match(state)]
        return (
            events if state.actions_left and movable_squares(state) else events + _end_turn(state)
        )

    def resign(self, state: State, seat: int, dice: Dice) -> list[DominationEvent]:
        state.resigned = seat
        return [{"type": "resigned", "seat": seat}, _end_match(state)]

    def figures(self, state: State) -> dict[str, Figure]:
        return {"Won by the opener": Figure(_result(state).winner == state.opener, 1)}

    def result(self, state: State) -> Result | None:
        return _result(state) if state.over else None

    def score(self, state: State) -> list[int]:
        return _result(state).score

    def luck(self, event: Event) -> list[tuple[int, float, float]]:
        if event["type"] != "battle":
            return []
        expected = battle.chance_of_taking(event["attackers"], event["defenders"])
        return [(event["seat"], expected, event["outcome"].endswith("win"))]

    def beats(self, events: Sequence[Event]) -> float:
        return sum(BEATS.get(event["type"], 0.8) for event in events)


def movable_squares(state: State) -> list[int]:
    """Return the squares from which the seat to move can send armies."""
    seat = state.seat
    return [n for n, each in enumerate(state.squares) if each.armies > 1 and each.owner == seat]


def _legal_actions(state: State) -> list[Data]:
    neighbours = grid(state.width, len(state.squares))
    sends: list[Data] = [
        {"type": "send", "source": source, "target": target}
        for source in movable_squares(state)
        for target in neighbours[source]
    ]
    return [*sends, {"type": "end_turn"}]


def check(state: State, source: int, target: int | None = None) -> None:
    """Raise `Refused` unless the seat to move can send armies from `source` to `target`.

    With no `target`, check only the source.
    """
    for number in (source, target):
        if number is not None and not 0 <= number < len(state.squares):
            reason = gettext("There is no square {number} on this board.", number=number)
            raise Refused("illegal", reason)
    if state.squares[source].owner != state.seat:
        raise Refused("illegal", gettext("{square} is not yours.", square=_name(state, source)))
    if state.squares[source].armies < 2:
        reason = gettext("{square} has one army, and one army cannot act.")
        raise Refused("illegal", reason.format(square=_name(state, source)))
    if target is not None and target not in state.neighbours(source):
        start, end = _name(state, source), _name(state, target)
        reason = gettext("{target} is not beside {source}.", target=end, source=start)
        raise Refused("illegal", reason)


def _name(state: State, number: int) -> str:
    return square_name(number, state.width)


def _starting_squares(width: int, height: int, draws: Stream) -> list[int]:
    """Return four random squares: two for seat 0, and then two for seat 1."""
    while True:
        numbers = [draws.below(width * height) for _ in range(4)]
        steps = (
            abs(a % width - b % width) + abs(a // width - b // width)
            for a, b in product(numbers[:2], numbers[2:])
        )
        if len(set(numbers)) == len(numbers) and min(steps) >= MIN_START_DISTANCE:
            return numbers


def _send(state: State, order: Send, draws: Stream) -> list[DominationEvent]:
    """Take an empty square, merge with a friendly one, or fight for an enemy's."""
    seat, source, target = state.seat, state.squares[order.source], state.squares[order.target]
    event: Marched = {
        "type": "merged" if target.owner == seat else "expanded",
        "seat": seat,
        "source": order.source,
        "target": order.target,
        "changes": [],
    }
    after = battle.After(1, target.armies + source.armies - 1, taken=True)
    if target.owner == 1 - seat:
        outcome = battle.decide(source.armies, target.armies, draws.fraction())
        event |= {
            "type": "battle",
            "outcome": outcome,
            "attackers": source.armies,
            "defenders": target.armies,
        }
        after = battle.after(outcome, source.armies, target.armies)
    event["changes"] = [
        _set_square(state, order.source, seat, after.source),
        _set_square(state, order.target, seat if after.taken else target.owner, after.target),
    ]
    stealing = event.get("outcome") == "total_win" and draws.chance(battle.STEAL_CHANCE)
    return [event, *_steal(state, order.target, draws)] if stealing else [event]


def _steal(state: State, captured: int, draws: Stream) -> list[DominationEvent]:
    """Take the weakest enemy square beside the captured one, and leave one army on it."""
    enemies = [n for n in state.neighbours(captured) if state.squares[n].owner == 1 - state.seat]
    if not enemies:
        return []
    fewest = min(state.squares[n].armies for n in enemies)
    stolen = draws.choice([n for n in enemies if state.squares[n].armies == fewest])
    changes = [_set_square(state, stolen, state.seat, 1)]
    return [
        {
            "type": "stole",
            "seat": state.seat,
            "source": captured,
            "target": stolen,
            "changes": changes,
        }
    ]


def _end_turn(state: State) -> list[DominationEvent]:
    """Recruit one army for each square held, and start the other seat's turn.

    The recruits are dealt, newest first, to the front-line squares where this turn's actions ended.
    If there are none, they are dealt to the whole front line.
    """
    seat, owned = state.seat, state.owned(state.seat)
    latest = [n for n in dict.fromkeys(reversed(state.ends)) if state.on_front(n)]
    front = latest or [n for n in owned if state.on_front(n)]
    changes = [
        _set_square(state, n, seat, state.squares[n].armies + count)
        for n, count in _deal(len(owned), front)
    ]
    recruited: DominationEvent = {"type": "recruited", "seat": seat, "changes": changes}
    if seat != state.opener:
        if state.limit and state.round == ROUND_LIMIT:
            return [recruited, _end_match(state)]
        state.round += 1
    state.seat, state.turn, state.actions_left, state.ends = (
        1 - seat,
        state.turn + 1,
        ACTIONS_PER_TURN,
        [],
    )
    return [recruited, {"type": "turn", "seat": state.seat, "round": state.round}]


def _deal(recruits: int, squares: list[int]) -> list[tuple[int, int]]:
    """Deal recruits to these squares one at a time. Return each square with its share."""
    each, extra = divmod(recruits, len(squares) or 1)
    return [(n, each + (place < extra)) for place, n in enumerate(squares[:recruits])]


def _set_square(state: State, number: int, owner: int | None, armies: int) -> Change:
    gained = armies - state.squares[number].armies
    state.squares[number] = Square(owner, armies)
    return {"square": number, "owner": owner, "armies": armies, "gained": gained}


def _end_match(state: State) -> DominationEvent:
    state.over = True
    result = _result(state)
    return {"type": "ended", "winner": result.winner, "capped": result.capped}


def _result(state: State) -> Result:
    """Decide the match: by resignation, or else by the most squares and then the most armies."""
    score = [len(state.owned(seat)) for seat in (0, 1)]
    if state.resigned is not None:
        return Result(1 - state.resigned, score, state.round)
    first, second = ((score[seat], state.armies(seat)) for seat in (0, 1))
    winner = None if first == second else int(second > first)
    return Result(winner, score, state.round, capped=all(score))
