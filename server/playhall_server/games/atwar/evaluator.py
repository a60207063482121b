"""AtWar Mini's evaluator. It judges a turn by its placement, its fights and how it stopped."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

from playhall.game import Data
from playhall.games.atwar import combat
from playhall.replay import StepRecord
from playhall.review import Decision, Evaluator
from playhall_server.games.atwar.board import BESIDE, TILES, Board
from playhall_server.games.atwar.chances import FEATURES, chances, features, stage
from playhall_server.games.atwar.hard import FULL_STRENGTH
from playhall_server.games.atwar.outlines import outline
from playhall_server.games.atwar.plans import (
    attack_plan,
    best_placement,
    guarded,
    holding_worth,
    region_plan,
    turn_plan,
)
from playhall_server.games.evaluation import Contenders

__all__ = ["FEATURES", "AtWarEvaluator", "sample"]

TRUST = 0.3
"""The share of a better plan's estimated gain that is charged.

The best of many estimates tends to be too high, and an attack that is put off can often still be
made in the next turn. Forfeited troops, and the harm of an attack that is worse than none, are
charged in full.
"""
NEGLIGIBLE = 0.001
"""A choice that is this close to the best one is as good, since the search is not exact."""

Steps = Sequence[StepRecord]
"""The position before a decision, and then its steps."""


class AtWarEvaluator(Evaluator):
    mistake = 0.01

    def chances(self, view: Data) -> Sequence[float]:
        return list(chances(Board.of(view)))

    def decisions(self, turn: Steps) -> Iterator[Decision]:
        rolls = [n for n in range(1, len(turn)) if _action(turn[n])["type"] == "attack"]
        start = _placement_length(turn, attacks=bool(rolls))
        if start:
            ready = Board.of(turn[rolls[0] - 1].view) if rolls else None
            yield _placement(turn[: start + 1], ready)
        for roll, following in pairwise([*rolls, None]):
            assert roll is not None
            if not following or _action(turn[following])["target"] != _action(turn[roll])["target"]:
                yield _fight(turn[start : roll + 1])
                start = roll
        # Another seat's resignation can cut a turn short before the mover has stopped.
        if start < len(turn) - 1 and _ends_turn(turn[-1]):
            yield _stop(turn[start:])


def sample(view: Data) -> tuple[int, Contenders]:
    """Return the stage and each seat's features, for `server/tools/fit_atwar_chances.py`."""
    board = Board.of(view)
    return stage(board), features(board)


def _placement_length(turn: Steps, *, attacks: bool) -> int:
    """Return how many steps the placement has. Forfeiting troops to go and attack is one."""
    placed = sum(_action(step)["type"] == "reinforce" for step in turn[1:])
    return placed + bool(attacks and turn[placed].view["troops"])


def _placement(steps: Steps, ready: Board | None) -> Decision:
    """Judge the regions that got troops, and the troops that were forfeited or left idle.

    `ready` is the board before the turn's first roll, if it has one.
    """
    before, after = Board.of(steps[0].view), Board.of(steps[-1].view)
    forfeits = _action(steps[-1])["type"] != "reinforce"
    own = before.own_regions()
    inland = [t for region in own for t in region.tiles if set(BESIDE[t]) <= set(region.tiles)]
    if len(own) == 1 and not forfeits and not (ready and inland):
        return Decision(len(steps) - 1, chances(after))  # Any placement was as good as another.
    placed = Board.of(steps[-1 - forfeits].view)
    best, region = best_placement(before)
    lost = best_placement(placed)[0].worth - turn_plan(after).worth if forfeits else 0
    # Troops that were placed inland, and were still there when the fighting began, do not count.
    useful = placed.with_armies(
        (t, max(before.armies[t], placed.armies[t] - max(ready.armies[t] - before.armies[t], 0)))
        for t in inland
        if ready
    )
    cost = max(lost, 0) + _trust(before) * max(best.worth - best_placement(useful)[0].worth, 0)
    if cost < NEGLIGIBLE:
        return Decision(len(steps) - 1, chances(after), best=_actions(steps))
    return Decision(len(steps) - 1, chances(after), cost, outline(steps[0].view, best, region))


def _fight(steps: Steps) -> Decision:
    """Judge the choice of a target, from the position before the first roll."""
    first = next(n for n in range(1, len(steps)) if _action(steps[n])["type"] == "attack")
    source, target = (TILES[_action(steps[first])[end]] for end in ("source", "target"))
    ready = Board.of(steps[first - 1].view)
    board, region = ready.pooled(), ready.region_at(source)
    best, hold, force = region_plan(board, region), holding_worth(board), board.force(region)
    cost = 1.0
    for committed in _commitments(force, ready.armies[source] - 1, ready.armies[target]):
        worth = attack_plan(board, region, target, force - committed).worth
        cost = min(cost, max(hold - worth, 0) + _trust(board) * (best.worth - max(worth, hold)))
        if cost < NEGLIGIBLE:
            return Decision(len(steps) - 1, _expected(steps), best=_actions(steps[: first + 1]))
    better = outline(steps[0].view, best if best.targets else turn_plan(board))
    return Decision(len(steps) - 1, _expected(steps), cost, better)


def _commitments(force: int, on_source: int, defenders: int) -> list[int]:
    """Return the numbers of armies that a player may have meant to risk. They get the best result.

    These are shares of the region's force, so it does not matter when the player moves armies up.
    But one who rolls short of dice against a larger stack is judged on the source's armies alone.
    """
    if on_source < min(FULL_STRENGTH - 1, defenders):
        return [on_source]
    return list(dict.fromkeys(ceil(force * thirds / 3) for thirds in (3, 2, 1)))


def _stop(steps: Steps) -> Decision:
    """Add up the forfeited troops, the attacks that were left, and the lack of a guard."""
    before, after = Board.of(steps[0].view), chances(_board_after(steps[-1]))
    (best, region), idle = best_placement(before), before._replace(troops=0)
    without_troops = turn_plan(idle).worth
    attacks = without_troops - holding_worth(idle.pooled())
    guard = chances(guarded(idle).ended())[before.seat] - after[before.seat]
    cost = max(best.worth - without_troops, 0) + _trust(before) * max(attacks + guard, 0)
    if cost < NEGLIGIBLE:
        return Decision(len(steps) - 1, after, best=_actions(steps))
    return Decision(len(steps) - 1, after, cost, outline(steps[0].view, best, region))


def _trust(board: Board) -> float:
    return 1.0 if board.rounds_left == 0 else TRUST  # In the last round nothing can be put off.


def _expected(steps: Steps) -> list[float]:
    """Return the chances after a fight, without the luck of each roll that was made.

    A player stops a fight according to its dice, so no one formula gives its expected result. But
    each roll's luck averages zero on its exact odds, and so does their sum, whenever they stop.
    """
    expected = list(chances(_board_after(steps[-1])))
    for before, step in pairwise(steps):
        if _action(step)["type"] == "attack":
            actual = chances(_board_after(step))
            for odds, outcome in _outcomes(Board.of(before.view), step):
                for seat, chance in enumerate(chances(outcome)):
                    expected[seat] += odds * (chance - actual[seat])
    # The luck of a long fight can add up to more than there was left to win or to lose.
    expected = [max(chance, 0.0) for chance in expected]
    return [chance / max(sum(expected), 1.0) for chance in expected]


def _outcomes(board: Board, roll: StepRecord) -> Iterator[tuple[float, Board]]:
    """Yield each board that a roll could have led to, with its probability."""
    source, target = (TILES[_action(roll)[end]] for end in ("source", "target"))
    dice = combat.dice_counts(board.armies[source], board.armies[target])
    for lost, odds in combat.roll_odds(*dice).items():
        attackers = board.armies[source] - lost.attacker
        if defenders := board.armies[target] - lost.defender:
            after = board.with_armies([(source, attackers), (target, defenders)])
        else:
            after = board.with_armies([(source, attackers - dice[0])]).conquered(target, dice[0])
        yield float(odds), after.ended() if _ends_turn(roll) and not after.over else after


def _board_after(step: StepRecord) -> Board:
    board = Board.of(step.view)
    return board._replace(rounds_left=-1) if step.result else board


def _ends_turn(step: StepRecord) -> bool:
    """Return whether the turn passed, as it does after any action that is the last one allowed."""
    return any(event["type"] == "turn" or event.get("capped") for event in step.events)


def _action(step: StepRecord) -> Data:
    assert step.action is not None
    return step.action


def _actions(steps: Steps) -> list[Data]:
    return [_action(step) for step in steps[1:]]
