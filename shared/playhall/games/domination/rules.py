"""A turn: up to three actions, and then new armies at the front."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle, islice, product
from typing import ClassVar

from playhall.dice import Dice, Stream
from playhall.errors import Refused
from playhall.game import Data, Event, Game, Occasion, Result
from playhall.games.domination import battle
from playhall.games.domination.model import (
    ACTIONS,
    ROUND_LIMIT,
    Change,
    DominationAction,
    DominationEvent,
    DominationOptions,
    EndTurn,
    Marched,
    Send,
    Square,
    State,
    square_name,
)

STARTING_ARMIES = 3
LEAST_STEPS_APART = 3
BEATS = {"battle": 2.2, "stole": 0.9, "recruited": 0.9, "turn": 0.3}


class Domination(Game[DominationOptions, State, DominationAction]):
    key = "domination"
    title = "World DOM-ination"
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
        actions = 1 if options.fair_start else ACTIONS
        return State(width, squares, options.limit, opener, opener, actions)

    def to_move(self, state: State) -> int:
        return state.seat

    def turn(self, state: State) -> int:
        return state.turn

    def legal(self, state: State) -> list[DominationAction]:
        sends = (Send(source=s, target=t) for s in able(state) for t in state.neighbours(s))
        return [*sends, EndTurn()]

    def apply(self, state: State, action: DominationAction, dice: Dice) -> list[DominationEvent]:
        if isinstance(action, EndTurn):
            return _end_turn(state)
        check(state, action.source, action.target)
        events = _send(state, action, dice.seat(state.seat))
        held = state.squares[action.target].owner == state.seat
        state.ends.append(action.target if held else action.source)
        state.actions_left -= 1
        if not state.owned(1 - state.seat):
            state.squares = [Square(state.seat, square.armies or 1) for square in state.squares]
            return [*events, _finish(state)]
        return events if state.actions_left and able(state) else events + _end_turn(state)

    def resign(self, state: State, seat: int, dice: Dice) -> list[DominationEvent]:
        state.resigned = seat
        return [{"type": "resigned", "seat": seat}, _finish(state)]

    def result(self, state: State) -> Result | None:
        return _result(state) if state.over else None

    def luck(self, event: Event) -> list[tuple[int, float, float]]:
        if event["type"] != "battle":
            return []
        expected = battle.chance_of_taking(event["attackers"], event["defenders"])
        return [(event["seat"], expected, event["outcome"].endswith("win"))]

    def beats(self, events: Sequence[Event]) -> float:
        return sum(BEATS.get(event["type"], 0.8) for event in events)


def able(state: State) -> list[int]:
    """The mover's squares that can act."""
    return [n for n in state.owned(state.seat) if state.squares[n].armies > 1]


def check(state: State, source: int, target: int | None = None) -> None:
    """Raise `Refused` unless the mover can send armies from here, and to there."""
    for number in (source, target):
        if number is not None and not 0 <= number < len(state.squares):
            raise Refused("illegal", f"There is no square {number} on this board.")
    name = square_name(source, state.width)
    if state.squares[source].owner != state.seat:
        raise Refused("illegal", f"{name} is not yours.")
    if state.squares[source].armies < 2:
        raise Refused("illegal", f"{name} has one army, and one army cannot act.")
    if target is not None and target not in state.neighbours(source):
        raise Refused("illegal", f"{square_name(target, state.width)} is not beside {name}.")


def _starting_squares(width: int, height: int, draws: Stream) -> list[int]:
    """Two for each seat."""
    while True:
        numbers = [draws.below(width * height) for _ in range(4)]
        steps = (
            abs(a % width - b % width) + abs(a // width - b // width)
            for a, b in product(numbers[:2], numbers[2:])
        )
        if len(set(numbers)) == len(numbers) and min(steps) >= LEAST_STEPS_APART:
            return numbers


def _send(state: State, order: Send, draws: Stream) -> list[DominationEvent]:
    seat, source, target = state.seat, state.squares[order.source], state.squares[order.target]
    event: Marched = {
        "type": "merged" if target.owner == seat else "expanded",
        "seat": seat,
        "source": order.source,
        "target": order.target,
        "changes": [],
    }
    left = battle.After(1, target.armies + source.armies - 1, taken=True)
    if target.owner == 1 - seat:
        outcome = battle.decide(source.armies, target.armies, draws.fraction())
        event |= {
            "type": "battle",
            "outcome": outcome,
            "attackers": source.armies,
            "defenders": target.armies,
        }
        left = battle.after(outcome, source.armies, target.armies)
    event["changes"] = [
        _put(state, order.source, seat, left.source),
        _put(state, order.target, seat if left.taken else target.owner, left.target),
    ]
    stealing = event.get("outcome") == "total_win" and draws.chance(battle.STEAL)
    return [event, *_steal(state, order.target, draws)] if stealing else [event]


def _steal(state: State, captured: int, draws: Stream) -> list[DominationEvent]:
    enemies = [n for n in state.neighbours(captured) if state.squares[n].owner == 1 - state.seat]
    if not enemies:
        return []
    fewest = min(state.squares[n].armies for n in enemies)
    stolen = draws.choice([n for n in enemies if state.squares[n].armies == fewest])
    changes = [_put(state, stolen, state.seat, 1)]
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
    seat, owned = state.seat, state.owned(state.seat)
    latest = [n for n in dict.fromkeys(reversed(state.ends)) if state.on_front(n)]
    front = latest or [n for n in owned if state.on_front(n)]
    dealt = Counter(islice(cycle(front), len(owned)))
    changes = [_put(state, n, seat, state.squares[n].armies + count) for n, count in dealt.items()]
    recruited: DominationEvent = {"type": "recruited", "seat": seat, "changes": changes}
    if seat != state.opener:
        if state.limit and state.round == ROUND_LIMIT:
            return [recruited, _finish(state)]
        state.round += 1
    state.seat, state.turn, state.actions_left, state.ends = 1 - seat, state.turn + 1, ACTIONS, []
    return [recruited, {"type": "turn", "seat": state.seat, "round": state.round}]


def _put(state: State, number: int, owner: int | None, armies: int) -> Change:
    gained = armies - state.squares[number].armies
    state.squares[number] = Square(owner, armies)
    return {"square": number, "owner": owner, "armies": armies, "gained": gained}


def _finish(state: State) -> DominationEvent:
    state.over = True
    result = _result(state)
    return {"type": "ended", "winner": result.winner, "capped": result.capped}


def _result(state: State) -> Result:
    score = [len(state.owned(seat)) for seat in (0, 1)]
    if state.resigned is not None:
        return Result(1 - state.resigned, score, state.round)
    first, second = ((score[seat], state.armies(seat)) for seat in (0, 1))
    return Result(None if first == second else int(second > first), score, state.round, all(score))
