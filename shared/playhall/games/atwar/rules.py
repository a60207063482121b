"""The rules of AtWar Mini. A turn has three phases: reinforce, attack and move."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from playhall.dice import Dice, Stream
from playhall.errors import Refused
from playhall.game import MAX_ACTIONS_PER_TURN, Data, Event, Game, Occasion, Result
from playhall.games.atwar import combat
from playhall.games.atwar.checks import check
from playhall.games.atwar.deal import deal
from playhall.games.atwar.legal import legal_actions
from playhall.games.atwar.model import (
    ROUND_LIMIT,
    SEAT_COUNTS,
    Attack,
    AtWarAction,
    AtWarEvent,
    AtWarOptions,
    Move,
    Phase,
    Reinforce,
    State,
    Tile,
)
from playhall.games.atwar.world import continent_bonus, income
from playhall.i18n import gettext
from playhall.ranks import ranks_by

NEXT_PHASE: dict[Phase, Phase] = {"reinforce": "attack", "attack": "move", "move": "reinforce"}
BEATS = {"reinforced": 0.08, "phase": 0.02, "moved": 0.06, "rolled": 0.45, "conquered": 0.3}
"""How long people need to follow each type of event, in multiples of the bot delay.

Placements and moves come in runs, and the client shows each run as one motion.
"""


class AtWar(Game[AtWarOptions, State, AtWarAction]):
    key = "atwar"
    title = "AtWar Mini"
    event_type = AtWarEvent
    seat_counts = SEAT_COUNTS
    default_seats = 3
    length_unit = "rounds"
    turn_seconds = 120.0
    rated = True
    luck_unit = "armies destroyed"
    presets: ClassVar[Mapping[Occasion, Data]] = {
        "unattended": {"limit": True},
        "quick": {"limit": True, "fair_deal": True},
        "tournament": {"limit": True, "fair_deal": True},
    }
    variants = ("fair_deal",)

    def setup(self, options: AtWarOptions, seats: int, dice: Dice) -> State:
        state = State(deal(seats, dice.table, fair=options.fair_deal), seats, options.limit)
        state.troops = income(state.owned(state.seat))
        return state

    def to_move(self, state: State) -> int:
        return state.seat

    def turn(self, state: State) -> int:
        return state.turn

    def legal(self, state: State) -> list[AtWarAction]:
        return [self.parse_action(action) for action in legal_actions(state)]

    def legal_data(self, state: State) -> list[Data]:
        return legal_actions(state)

    def copy_state(self, state: State) -> State:
        tiles = {code: Tile(tile.owner, tile.armies) for code, tile in state.tiles.items()}
        return replace(state, tiles=tiles, fights=list(state.fights), resigned=list(state.resigned))

    def apply(self, state: State, action: AtWarAction, dice: Dice) -> list[AtWarEvent]:
        check(state, action)
        match action.type:
            case "reinforce":
                events = _reinforce(state, action)
            case "attack":
                events = _attack(state, action, dice)
            case "move":
                events = _move(state, action)
            case "next_phase":
                events = _next_phase(state)
            case "end_turn":
                return _end_turn(state)
        state.actions += 1
        if state.actions >= MAX_ACTIONS_PER_TURN and not state.over:
            events += _end_turn(state)
        return events

    def resign(self, state: State, seat: int, dice: Dice) -> list[AtWarEvent]:
        """Take the seat out of the match. Its armies stay where they are, and still defend."""
        if seat not in state.contenders():
            raise Refused("illegal", gettext("You are already out of this match."))
        state.resigned.append(seat)
        events: list[AtWarEvent] = [{"type": "resigned", "seat": seat}]
        if len(state.contenders()) == 1:
            return [*events, _end_match(state)]
        return events + _start_next_turn(state) if seat == state.seat else events

    def out(self, state: State) -> list[int]:
        owners = {tile.owner for tile in state.tiles.values()}
        if len(owners) == state.seats and not state.resigned:
            return []
        return [seat for seat in range(state.seats) if seat not in owners or seat in state.resigned]

    def result(self, state: State) -> Result | None:
        return _result(state) if state.over else None

    def score(self, state: State) -> list[int]:
        return _result(state).score

    def ranks(self, state: State, went_out: Sequence[int]) -> list[int]:
        """Place the contenders by strength, and the others by how long they lasted."""
        strength = _strength(state)
        lasted = {seat: order for order, seat in enumerate(went_out)}
        return ranks_by(
            [
                (-lasted.get(seat, state.seats), *(-n for n in strength.get(seat, (0, 0))))
                for seat in range(state.seats)
            ]
        )

    def luck(self, event: Event) -> list[tuple[int, float, float]]:
        if event["type"] != "rolled":
            return []
        odds = combat.roll_odds(len(event["attack"]), len(event["defence"])).items()
        expected_defender_loss = float(sum(lost.defender * chance for lost, chance in odds))
        expected_attacker_loss = float(sum(lost.attacker * chance for lost, chance in odds))
        return [
            (event["seat"], expected_defender_loss, event["defender_lost"]),
            (event["defender"], expected_attacker_loss, event["attacker_lost"]),
        ]

    def beats(self, events: Sequence[Event]) -> float:
        return sum(BEATS.get(event["type"], 0.8) for event in events)


def _reinforce(state: State, action: Reinforce) -> list[AtWarEvent]:
    state.tiles[action.territory].armies += 1
    state.troops -= 1
    return [{"type": "reinforced", "seat": state.seat, "territory": action.territory}]


def _attack(state: State, action: Attack, dice: Dice) -> list[AtWarEvent]:
    source, target = state.tiles[action.source], state.tiles[action.target]
    attacker, defender = source.owner, target.owner
    attack_dice, defence_dice = combat.dice_counts(source.armies, target.armies)
    attack = _roll(dice.seat(attacker), attack_dice)
    defence = _roll(dice.seat(defender), defence_dice)
    lost = combat.losses(attack, defence)
    source.armies -= lost.attacker
    target.armies -= lost.defender
    if state.fights[-1:] != [(action.source, action.target)]:
        state.fights.append((action.source, action.target))
    rolled: AtWarEvent = {
        "type": "rolled",
        "seat": attacker,
        "defender": defender,
        "source": action.source,
        "target": action.target,
        "attack": attack,
        "defence": defence,
        "attacker_lost": lost.attacker,
        "defender_lost": lost.defender,
    }
    return [rolled] if target.armies else [rolled, *_conquer(state, action, attack_dice)]


def _roll(draws: Stream, count: int) -> list[int]:
    return sorted([draws.roll() for _ in range(count)], reverse=True)


def _conquer(state: State, action: Attack, attack_dice: int) -> list[AtWarEvent]:
    """Take the emptied territory, and move in one army for each attack die."""
    target = state.tiles[action.target]
    loser, target.owner = target.owner, state.seat
    armies = _march(state, action, attack_dice)
    events: list[AtWarEvent] = [
        {
            "type": "conquered",
            "seat": state.seat,
            "source": action.source,
            "target": action.target,
            "armies": armies,
        }
    ]
    if not state.owned(loser) and loser not in state.resigned:
        events.append({"type": "eliminated", "seat": loser})
    if len(state.contenders()) == 1:
        events.append(_end_match(state))
    return events


def _move(state: State, action: Move) -> list[AtWarEvent]:
    state.moves += 1
    return [
        {
            "type": "moved",
            "seat": state.seat,
            "source": action.source,
            "target": action.target,
            "armies": _march(state, action, action.armies),
        }
    ]


def _march(state: State, route: Attack | Move, wanted: int) -> int:
    """Move up to `wanted` armies, always leaving one behind. Return how many moved."""
    armies = min(wanted, state.tiles[route.source].armies - 1)
    state.tiles[route.source].armies -= armies
    state.tiles[route.target].armies += armies
    return armies


def _next_phase(state: State) -> list[AtWarEvent]:
    events = _forfeit_troops(state)
    state.phase = NEXT_PHASE[state.phase]
    return [*events, {"type": "phase", "seat": state.seat, "phase": state.phase}]


def _end_turn(state: State) -> list[AtWarEvent]:
    return _forfeit_troops(state) + _start_next_turn(state)


def _forfeit_troops(state: State) -> list[AtWarEvent]:
    """Discard the reinforcements that were not placed."""
    troops, state.troops = state.troops, 0
    return [{"type": "forfeited", "seat": state.seat, "troops": troops}] if troops else []


def _start_next_turn(state: State) -> list[AtWarEvent]:
    """Start the next contender's turn, or end the match at the round limit."""
    contenders = state.contenders()
    later = [seat for seat in contenders if seat > state.seat]
    if not later:
        if state.limit and state.round == ROUND_LIMIT:
            return [_end_match(state)]
        state.round += 1
    state.seat = (later or contenders)[0]
    owned = state.owned(state.seat)
    state.turn += 1
    state.phase, state.troops = "reinforce", income(owned)
    state.actions, state.fights, state.moves = 0, [], 0
    return [
        {
            "type": "turn",
            "seat": state.seat,
            "round": state.round,
            "troops": state.troops,
            "bonus": continent_bonus(owned),
        }
    ]


def _end_match(state: State) -> AtWarEvent:
    state.over = True
    result = _result(state)
    return {"type": "ended", "winner": result.winner, "capped": result.capped}


def _strength(state: State) -> dict[int, tuple[int, int]]:
    """Return each contender's territories and armies."""
    return {seat: (len(state.owned(seat)), state.armies(seat)) for seat in state.contenders()}


def _result(state: State) -> Result:
    """Decide the match. The last contender wins.

    At the round limit, the seat with the most territories wins, and the most armies break a tie.
    """
    strength = _strength(state)
    leaders = [seat for seat in strength if strength[seat] == max(strength.values())]
    return Result(
        winner=leaders[0] if len(leaders) == 1 else None,
        score=[len(state.owned(seat)) for seat in range(state.seats)],
        length=state.round,
        capped=len(strength) > 1,
    )
