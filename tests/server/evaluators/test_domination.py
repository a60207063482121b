from random import Random
from statistics import fmean

import pytest

from playhall import Match
from playhall.dice import Dice
from playhall.games.domination import battle
from playhall.games.domination.model import ROUND_LIMIT
from playhall.replay import StepRecord
from playhall.review import evaluators, review_match
from playhall_server.arena.mixed import RANDOM, record
from playhall_server.arena.runner import MatchSpec
from tests.bench.review import with_blunder
from tests.shared.games.test_domination import GAME, board, luck_of

EVALUATOR = evaluators()["domination"]
END_TURN = {"type": "end_turn"}
OPENING = "a6 . . b1 / a5 . . b4 / . . . b3 / . . . ."
EMPTY_ROWS = " / . . . ." * 2
"""These fill a position up to the smallest real board."""
LAST_TURN = {"limit": True, "round": ROUND_LIMIT, "opener": 1}


def send(source, target):
    return {"type": "send", "source": source, "target": target}


def played(match, action):
    """Return the decision of an action, and the chances once its dice have fallen."""
    before = StepRecord.of(match)
    after = StepRecord.of(match, match.act(match.to_move, action))
    (decision,) = EVALUATOR.decisions([before, after])
    return decision, EVALUATOR.chances_after(after, 2)


def replay_of(seats, seed, **options):
    return record(MatchSpec("domination", options, seats, seed))


def test_the_seats_are_alike_and_more_armies_are_better():
    first = EVALUATOR.chances(board("a5 a2 . . / . b3 b2 ." + EMPTY_ROWS).view())
    second = EVALUATOR.chances(board("b5 b2 . . / . a3 a2 ." + EMPTY_ROWS, seat=1, opener=1).view())
    assert first == second[::-1] and sum(first) == pytest.approx(1)
    assert EVALUATOR.chances(board("a9 a6 . . / . b3 b2 ." + EMPTY_ROWS).view())[0] > first[0]


@pytest.mark.parametrize("actions", [1, 3])
def test_a_battle_is_judged_by_the_odds_of_every_outcome_and_every_stolen_square(actions):
    text, expected, decisions = "a2 b1 b5 / a6 b4 b1 / a1 b3 b2", 0.0, []
    for outcome, odds in battle.chances(6, 4).items():
        # Half of the total wins steal, and the two squares with one army share those evenly.
        for steal, pick, share in ((False, min, 0.5), (True, min, 0.25), (True, max, 0.25)):
            match = board(text, luck_of(outcome, 6, 4), steal, actions)
            match.dice.choice = pick
            decision, chances = played(match, send(3, 4))
            expected += odds * share * chances[0]
            decisions.append(decision)
    assert all(decision == decisions[0] for decision in decisions)
    assert decisions[0].expected == pytest.approx([expected, 1 - expected])


def test_taking_the_last_square_for_certain_is_best():
    decision, _ = played(board("a3 b1 / a4 ."), send(2, 3))
    assert list(decision.best) == [send(0, 1)]
    assert decision.cost == pytest.approx(1 - decision.expected[0])


def test_a_turn_with_no_army_to_move_is_not_judged():
    decision, _ = played(board("a1 b3 / a1 b3"), END_TURN)
    assert (decision.cost, list(decision.best)) == (0, [])


def test_ending_the_turn_costs_more_with_each_action_that_is_given_up():
    decisions = [played(board(OPENING, actions=left), END_TURN)[0] for left in (1, 2, 3)]
    assert 0 < decisions[0].cost < decisions[1].cost < decisions[2].cost
    assert [len(decision.best) for decision in decisions] == [1, 2, 3]
    match = board(OPENING)
    for action in decisions[2].best:
        assert action in match.legal()
        match.act(0, action)


def test_in_the_last_turn_a_lead_in_squares_beats_any_armies():
    text = "a1 a1 a2 . / b90 b90 . ." + EMPTY_ROWS
    assert EVALUATOR.chances(board(text, **LAST_TURN).view()) == [1, 0]
    assert EVALUATOR.chances(board(text, round=ROUND_LIMIT, opener=1).view())[0] < 0.5


def test_the_last_action_of_all_is_judged_by_the_result_even_if_that_is_a_draw():
    # Both have two squares. With its two new armies, the mover has five, as the other has.
    decision, chances = played(board("a1 a2 . / b2 b3 .", actions=1, **LAST_TURN), END_TURN)
    assert list(decision.expected) == chances == [0, 0]
    assert (decision.cost, list(decision.best)) == (1, [send(1, 2)])


@pytest.mark.parametrize("size", ["4x4", "4x6", "6x5"])
def test_only_battles_are_rolled_and_the_better_move_was_legal(size):
    replay = replay_of((RANDOM, "easy"), 3, size=size, fair_start=True)
    review = review_match(replay)
    assert review.moves
    for move in review.moves:
        before, step = replay.steps[move.step - 1 : move.step + 1]
        assert move.best[0] in Match(GAME, GAME.load(before.view), Dice(bytes(32))).legal()
        if step.events[0]["type"] != "battle":
            assert list(move.rolled) == [0, 0]


def test_accuracy_orders_the_levels():
    def accuracy(level):
        replays = (replay_of((level, "normal"), seed, size="4x4") for seed in range(4))
        return fmean(review_match(replay).accuracy[0] for replay in replays)

    assert accuracy("hard") > accuracy("normal") > accuracy(RANDOM)


def test_a_turn_that_was_thrown_away_is_among_the_costliest():
    spec = MatchSpec("domination", {}, ("normal", "normal"), 1)
    replay, step = with_blunder(spec, Random(1).randint(2, 5))
    assert step in [move.step for move in review_match(replay).costliest(replay.steps[step].seat)]
