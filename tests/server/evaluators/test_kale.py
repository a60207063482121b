"""Mini Kale's evaluator: its chances, and how it judges a turn."""

from copy import deepcopy
from dataclasses import replace
from math import exp
from random import Random
from statistics import fmean, stdev

import pytest

from playhall.lookahead import imagine, new_match
from playhall.replay import StepRecord
from playhall.review import evaluators, review_match
from playhall_server.arena.mixed import RANDOM, record
from playhall_server.arena.runner import MatchSpec
from playhall_server.games.kale.race import Race, outlook

FORMS = {"classic": {}, "moves": {"moves": True}, "tactical": {"tactical": True}}
PASS = {"type": "pass"}
EVEN = Race([(0.05, 0.05)], sharpness=1)

every_form = pytest.mark.parametrize("form", FORMS)


@pytest.fixture(scope="module")
def evaluator():
    return evaluators()["kale"]


def position(form, **changes):
    """Return a view in which seat 0 is to move, with a 4."""
    view = new_match("kale", 2, FORMS[form], seed=1).view()
    return view | {"seat": 0, "die": 4} | changes


def in_front_of_goal(form, **changes):
    """The ball is level with the top corner of the right goal, and nothing is in its way."""
    view = position(form, ball=[800, 240], players=[[690, 240], [600, 500]], **changes)
    return view | {"kick_off": False} if form == "tactical" else view


def play(view, actions, seed=0):
    match = imagine("kale", view, Random(seed))
    turn = [StepRecord.of(match)]
    for action in actions:
        turn.append(StepRecord.of(match, match.act(match.to_move, action)))
    return turn


def judge(evaluator, view, actions, seed=0):
    [decision] = evaluator.decisions(play(view, actions, seed))
    return decision


def shot(dx, dy):
    return {"type": "shoot", "dx": dx, "dy": dy}


def mirrored(view):
    def flip(point):
        return [1000 - point[0], point[1]]

    other = deepcopy(view) | {"seat": 1 - view["seat"], "score": view["score"][::-1]}
    for pieces in {"players", "keepers"} & view.keys():
        other[pieces] = [flip(piece) for piece in reversed(view[pieces])]
    return other | {"ball": flip(view["ball"])}


@pytest.mark.parametrize(("score", "chance"), [((0, 0), 1 / 2), ((4, 3), 3 / 4), ((0, 4), 1 / 32)])
def test_a_race_between_equals_is_a_run_of_coin_tosses(score, chance):
    assert outlook(EVEN, score, 30, limit=False) == pytest.approx((chance, 1 - chance))


def test_the_score_says_who_is_the_stronger():
    # Four goals to none make "scores 3 in 4" 81 times as likely as "scores 1 in 4".
    race = Race([(0.075, 0.025), (0.025, 0.075)], sharpness=1)
    comeback = (81 * (1 / 4) ** 5 + (3 / 4) ** 5) / 82
    assert outlook(race, (4, 0), 30, limit=False)[1] == pytest.approx(comeback)


def test_a_level_match_in_its_last_turn_is_drawn_unless_a_goal_falls():
    goal = 1 - exp(-0.1)
    assert outlook(EVEN, (2, 2), 300, limit=True) == pytest.approx((goal / 2, goal / 2))
    assert outlook(EVEN, (2, 2), 301, limit=True) == (0, 0)
    assert outlook(EVEN, (2, 1), 201, limit=True) == (1, 0)


@every_form
def test_swapping_the_sides_swaps_their_chances(evaluator, form):
    view = in_front_of_goal(form, score=[1, 3], turn=40)
    assert evaluator.chances(mirrored(view)) == pytest.approx(evaluator.chances(view)[::-1])


@every_form
def test_each_goal_and_a_ball_in_front_of_goal_raise_a_sides_chance(evaluator, form):
    by_goals = [evaluator.chances(position(form, score=[n, 2], turn=40))[0] for n in range(5)]
    assert by_goals == sorted(set(by_goals))
    assert evaluator.chances(in_front_of_goal(form))[0] > evaluator.chances(position(form))[0]


@every_form
def test_a_lead_is_nearly_safe_at_the_turn_limit_but_only_if_there_is_one(evaluator, form):
    late = position(form, score=[2, 1], turn=199)
    assert evaluator.chances(late)[0] > 0.9
    endless = evaluator.chances(late | {"limit": False, "turn": 100_000})
    assert endless[0] < 0.8
    assert sum(endless) == pytest.approx(1)


@every_form
def test_a_turn_costs_the_same_however_its_dice_fall(evaluator, form):
    view, at_the_post = in_front_of_goal(form), [shot(146, -20)]
    assert {tuple(play(view, at_the_post, n)[-1].view["score"]) for n in range(8)} == {
        (0, 0),
        (1, 0),
    }
    first, *others = (judge(evaluator, view, at_the_post, seed) for seed in range(8))
    assert all(other == first for other in others)


@every_form
@pytest.mark.parametrize("action", [shot(146, -20), shot(-1, 1), PASS])
def test_what_is_expected_is_the_mean_of_the_chances_after_the_dice(evaluator, form, action):
    view = in_front_of_goal(form, score=[4, 3], turn=40)
    after = [evaluator.chances_after(play(view, [action], n)[-1], 2)[0] for n in range(300)]
    error = stdev(after) / len(after) ** 0.5
    expected = judge(evaluator, view, [action]).expected[0]
    assert expected == pytest.approx(fmean(after), abs=3 * error + 0.005)


@every_form
def test_passing_up_a_sure_winner_costs_all_that_is_left_to_win(evaluator, form):
    view = in_front_of_goal(form, score=[4, 4], turn=60)
    missed = judge(evaluator, view, [PASS])
    assert missed.cost == pytest.approx(1 - missed.expected[0])
    assert all(play(view, missed.best, n)[-1].result["winner"] == 0 for n in range(10))
    assert judge(evaluator, view, missed.best).cost == 0


def test_a_pass_that_ends_the_match_has_no_dice(evaluator):
    assert judge(evaluator, position("classic", score=[1, 0], turn=200), [PASS]).expected == (1, 0)
    assert judge(evaluator, position("classic", score=[1, 1], turn=300), [PASS]).expected == (0, 0)


def test_a_detour_is_free_in_the_classic_form(evaluator):
    view, there = in_front_of_goal("classic"), {"type": "move", "dx": 0, "dy": 48}
    roundabout = judge(evaluator, view, [there, there | {"dy": -48}, shot(1, 1)])
    assert roundabout.steps == 3
    assert roundabout.cost == pytest.approx(judge(evaluator, view, [shot(1, 1)]).cost)


def test_with_no_shot_the_better_move_guards_the_open_corner(evaluator):
    view = position("tactical", ball=[330, 200], players=[[900, 500], [400, 200]], kick_off=False)
    idle = judge(evaluator, view, [PASS])
    assert idle.cost > 0
    after = play(view, idle.best)[-1].view
    assert after["seat"] == 1
    assert after["keepers"][0] != view["keepers"][0] or after["players"][0][0] < 900


def test_moves_before_a_resignation_are_not_judged_and_owe_nothing_to_the_dice():
    match = new_match("kale", 2, FORMS["tactical"], seed=3)
    seat, steps = match.to_move, [StepRecord.of(match)]
    steps.append(StepRecord.of(match, match.act(seat, match.legal()[0])))
    steps.append(StepRecord.of(match, match.resign(seat)))
    replay = record(MatchSpec("kale", FORMS["tactical"], ("easy", "easy"), 3))
    review = review_match(replace(replay, steps=steps))
    assert (len(review.swings), review.moves, review.rolled(0)) == (2, [], 0)


@every_form
def test_every_turn_of_random_play_is_judged_and_its_best_plays_a_whole_turn(form):
    spec = MatchSpec("kale", FORMS[form], (RANDOM, "hard"), 5)
    replay = record(spec)
    review = review_match(replay)
    assert len(review.moves) == replay.result["length"]
    for move in review.moves:
        before = replay.steps[move.step - 1]
        *during, after = play(before.view, move.best)
        assert {step.turn for step in during} == {before.turn}
        assert after.result or after.turn == before.turn + 1
    assert review.accuracy[0] < review.accuracy[1]
