from itertools import pairwise
from random import Random

import pytest
from pytest import approx

from playhall import new_match
from playhall.game import MAX_ACTIONS_PER_TURN
from playhall.games.atwar.model import ROUND_LIMIT
from playhall.lookahead import imagine
from playhall.replay import StepRecord
from playhall.review import review_match
from playhall_server.arena.mixed import RANDOM, record
from playhall_server.arena.runner import MatchSpec
from playhall_server.games.atwar.evaluator import AtWarEvaluator
from tests.shared.games.test_atwar import GAME, position

EVALUATOR = AtWarEvaluator(GAME)
NEXT, END = {"type": "next_phase"}, {"type": "end_turn"}
WIN, LOSE = (6, 6, 6, 1, 1), (1, 1, 1, 6, 6)
"""The faces of three dice against two."""

BALANCED = (
    "NAW:0x1 NAE:0x3 CAW:0x1 CAR:0x1 SAW:0x4 SAE:0x5 BRA:1x2 OCA:0x1 "
    "WEU:1x3 NEU:1x2 EEU:1x2 RUS:1x3 AFW:1x9 AFE:2x3 IND:2x4 CHN:2x4 SEA:2x6"
)
"""Seat 0 lacks only Brazil of the Americas. It also holds Oceania, which is cut off."""


def place(code, count=1):
    return [{"type": "reinforce", "territory": code}] * count


def attack(source, target):
    return {"type": "attack", "source": source, "target": target}


def move(source, target, armies=3):
    return {"type": "move", "source": source, "target": target, "armies": armies}


def played(clicks, faces=(), text=BALANCED, **fields):
    match = position(text, faces, **fields)
    turn = [StepRecord.of(match)]
    return turn + [StepRecord.of(match, match.act(match.to_move, each)) for each in clicks]


def judged(*arguments, **fields):
    return list(EVALUATOR.decisions(played(*arguments, **fields)))


def chances(text=BALANCED, **fields):
    return EVALUATOR.chances(position(text, **fields).view())


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_seats_that_are_out_have_no_chance_and_the_rest_share_it_all(seats):
    found = chances(seats=seats, resigned=[1])
    assert [bool(chance) for chance in found] == [True, False, True] + [False] * (seats - 3)
    assert sum(found) == approx(1)


def test_more_armies_are_a_better_chance():
    assert chances(BALANCED + " SAE:0x15")[0] > chances()[0] > chances(BALANCED + " SAE:0x1")[0]


def test_clicks_that_can_be_undone_change_no_chance():
    turn = played([NEXT, NEXT, move("SAE", "CAR"), move("CAR", "CAW"), NEXT])
    for step in turn[1:]:
        assert EVALUATOR.chances(step.view) == approx(chances())


def test_in_the_last_round_land_counts_for_more_than_armies():
    text = "OCA:0x40 SEA:0x1 NAW:1x3"  # Seat 0 has had its last turn, with 2 territories of 17.
    early, last = (
        chances(text, seats=2, limit=True, round=number, seat=1)[1] for number in (5, ROUND_LIMIT)
    )
    assert last > max(early, 0.95)
    assert chances(text, seats=2, round=ROUND_LIMIT, seat=1)[1] == approx(early)


def test_ending_the_last_turn_a_conquest_short_of_the_lead_is_a_mistake():
    text = "NAW:0x1 NAE:0x1 CAW:0x1 CAR:0x1 SAW:0x1 SAE:0x1 BRA:0x1 WEU:0x1 AFW:0x1 AFE:1x9"
    (stop,) = judged([END], text=text, seats=2, limit=True, round=ROUND_LIMIT, seat=1)
    assert list(stop.expected) == [1, 0]
    assert stop.cost > 0.9  # Eight armies against one would almost surely have won.
    assert "attack" in [action["type"] for action in stop.best]


def test_a_turn_is_a_placement_then_a_decision_for_each_target_then_a_stop():
    brazil = [NEXT, attack("SAE", "BRA"), NEXT, move("SAW", "SAE", 1), NEXT, NEXT]
    actions = [*place("SAE", 3), *brazil, attack("SAE", "BRA"), attack("SAE", "AFW"), NEXT, END]
    decisions = judged(actions, LOSE + WIN + (1, 1, 1, 6, 6), troops=3)
    assert [decision.steps for decision in decisions] == [3, 7, 1, 2]


def test_a_fight_costs_the_same_however_its_dice_fall():
    (lucky,) = judged([attack("SAE", "AFW")] * 5, WIN * 5, phase="attack")
    (unlucky,) = judged([attack("SAE", "AFW")], LOSE, phase="attack")
    assert lucky.cost == unlucky.cost > 0
    assert lucky.best == unlucky.best


@pytest.mark.parametrize("so_far", [0, MAX_ACTIONS_PER_TURN - 1])  # The last action ends the turn.
def test_what_a_roll_was_expected_to_do_is_the_mean_of_its_outcomes(so_far):
    # Of the 7,776 ways in which three dice can meet two, this many have each result.
    ways = {WIN: 2890, (6, 1, 1, 5, 5): 2611, LOSE: 2275}
    turns = {f: played([attack("SAE", "BRA")], f, phase="attack", actions=so_far) for f in ways}
    mean = sum(ways[faces] * EVALUATOR.chances(turns[faces][1].view)[0] for faces in ways) / 7776
    for turn in turns.values():
        assert next(EVALUATOR.decisions(turn)).expected[0] == approx(mean)


def test_luck_averages_zero_for_a_player_who_rolls_on_only_after_a_win():
    text = BALANCED + " SAE:0x9 AFW:1x9"
    split = (6, 1, 1, 5, 5)
    ways = {WIN: 2890 / 7776, split: 2611 / 7776, LOSE: 2275 / 7776}
    fights = {split: ways[split], LOSE: ways[LOSE]}
    fights |= {WIN + second: ways[WIN] * odds for second, odds in ways.items()}
    luck = 0
    for faces, odds in fights.items():
        turn = played([attack("SAE", "AFW")] * (len(faces) // 5), faces, text, phase="attack")
        expected = next(EVALUATOR.decisions(turn)).expected[0]
        luck += odds * (EVALUATOR.chances(turn[-1].view)[0] - expected)
    assert luck == approx(0, abs=1e-9)


def test_completing_a_continent_beats_attacking_a_large_stack():
    text = BALANCED + " AFW:3x9"  # Its owner has resigned, so nothing need be kept against it.
    good, bad = (
        judged([attack("SAE", target)], WIN, text, seats=4, resigned=[3], phase="attack")[0]
        for target in ("BRA", "AFW")
    )
    assert good.cost < EVALUATOR.mistake / 2 and bad.cost > EVALUATOR.mistake
    assert next(each for each in bad.best if each["type"] == "attack")["target"] == "BRA"


def test_the_same_turn_in_another_order_costs_the_same():
    roll, guard = attack("SAE", "BRA"), move("SAW", "SAE", 1)
    one = [*place("SAE", 2), *place("NAE"), NEXT, roll, NEXT, guard, END]
    other = [*place("NAE"), *place("SAE", 2), NEXT, NEXT, guard, NEXT, NEXT, roll, END]
    costs = ([each.cost for each in judged(turn, WIN, troops=3)] for turn in (one, other))
    assert next(costs) == approx(next(costs), abs=0.002)


def test_forfeited_troops_cost_the_same_whichever_button_loses_them():
    (at_once,) = judged([END], troops=5)
    (by_phases,) = judged([NEXT, NEXT, END], troops=5)
    (with_none,) = judged([END])
    assert at_once.cost == approx(by_phases.cost)
    assert at_once.cost > with_none.cost + EVALUATOR.mistake
    assert [action["type"] for action in at_once.best[:5]] == ["reinforce"] * 5


def test_forfeiting_troops_to_attack_is_a_decision_of_its_own():
    forfeit, fight = judged([NEXT, attack("SAE", "BRA")], WIN, troops=5)
    assert (forfeit.steps, fight.steps) == (1, 1)
    assert forfeit.cost > EVALUATOR.mistake
    assert fight.cost == judged([NEXT, attack("SAE", "BRA")], WIN)[0].cost


def test_armies_left_behind_the_border_cost_more_than_armies_on_it():
    text = BALANCED + " BRA:0x1 SAW:0x1 NAE:0x1 SAE:0x1"
    (behind,) = judged([END], text=text + " CAW:0x11")
    (on_it,) = judged([END], text=text + " NAE:0x4 SAE:0x8")
    assert behind.cost > on_it.cost


def test_troops_placed_inland_cost_something_unless_they_are_brought_up_to_fight():
    roll, march = attack("SAE", "BRA"), [NEXT, move("CAR", "SAE"), NEXT, NEXT]
    direct, marched, idle = (
        judged([*place(code, 3), NEXT, *moves, roll], WIN, troops=3)[0].cost
        for code, moves in (("SAE", []), ("CAR", march), ("CAR", []))
    )
    assert direct == marched < idle


def test_attacking_without_pooling_costs_no_more_than_with_it():
    roll, pooling = attack("SAE", "BRA"), [NEXT, move("SAW", "SAE"), NEXT, NEXT]
    (alone,), (pooled,) = (judged([*moves, roll], WIN, phase="attack") for moves in ([], pooling))
    assert alone.cost <= pooled.cost + 0.002


def test_a_turn_that_is_cut_short_has_no_stop():
    assert judged([NEXT, NEXT, move("SAW", "SAE")]) == []


def test_a_roll_that_wins_the_match_is_part_luck():
    text = " ".join(f"{code}:0x1" for code in position("").state.tiles) + " SAE:0x4 BRA:1x2"
    (fight,) = judged([attack("SAE", "BRA")], WIN, text, seats=2, phase="attack")
    assert 2890 / 7776 < fight.expected[0] < 1


@pytest.mark.parametrize("seats", [("normal", RANDOM), ("easy", RANDOM, "normal", "normal")])
def test_better_moves_can_be_played_and_only_rolls_have_luck(seats):
    replay = record(MatchSpec("atwar", {}, seats, 3))
    review = review_match(replay, evaluator=EVALUATOR)
    assert all(a.last + 1 == b.step for a, b in pairwise(review.swings))
    for swing in review.moves:
        match = imagine("atwar", replay.steps[swing.step - 1].view, Random(0))
        for action in swing.best:
            match.act(swing.seat, action)  # An illegal action raises `Refused`.
            if action["type"] == "attack":
                break
        if replay.steps[swing.last].action["type"] != "attack":
            assert swing.rolled == [0] * len(seats)
    assert review.accuracy[0] > review.accuracy[1]


def test_a_position_with_an_impossible_army_is_refused_rather_than_searched():
    view = new_match("atwar", 2, seed=1).view(None)
    view["tiles"]["CAW"]["armies"] = 2**63 - 1
    with pytest.raises(ValueError, match="so many armies"):
        EVALUATOR.chances(view)
