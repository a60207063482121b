from pathlib import Path

import pytest

from playhall.games.nations.pitch import MATCH_TICKS, TEAM_SIZE
from playhall.lookahead import new_match
from playhall.replay import Replay
from playhall.review import evaluators, review_match
from playhall_server.arena.mixed import record
from playhall_server.arena.runner import MatchSpec
from playhall_server.games.nations.evaluator import shootout_chance

EVALUATOR = evaluators()["nations"]
VIEW = new_match("nations", seed=0).view()
TEAM = VIEW["teams"][0]


def chances(score=(0, 0), minute=0, gap=0, **fields):
    """Return the chances between two sides that are alike, except for a gap in their ratings."""
    teams = [TEAM | {"rating": 50 + gap}, TEAM | {"rating": 50}]
    clock = MATCH_TICKS * minute // 90
    return EVALUATOR.chances(VIEW | {"teams": teams, "score": score, "clock": clock} | fields)


def kicks(text):
    """Read a shoot-out that the home side began: `o` is a goal, `x` a miss and `?` not yet over."""
    outcomes = {"o": "goal", "x": "saved", "?": "flying"}
    return [[n % 2 * TEAM_SIZE, outcomes[kick]] for n, kick in enumerate(text.replace(" ", ""))]


def test_equal_sides_have_equal_chances_and_draw_about_as_often_as_real_ones():
    home, away = chances()
    assert home == pytest.approx(away)
    assert 1 - home - away == pytest.approx(0.31, abs=0.05)  # See docs/internals/games.md.


def test_a_lead_and_a_draw_both_grow_safer_until_they_are_certain():
    leads = [chances((1, 0), minute)[0] for minute in range(0, 91, 15)]
    draws = [1 - sum(chances((1, 1), minute)) for minute in range(0, 91, 15)]
    assert leads == sorted(leads) and draws == sorted(draws)
    assert leads[-1] == draws[-1] == 1
    assert chances((0, 30), 45) == pytest.approx([0, 1], abs=1e-4)


def test_strength_counts_up_to_the_widest_gap_that_the_rules_know():
    wins = [chances(gap=gap)[0] for gap in range(-30, 36, 5)]
    assert wins == sorted(wins)
    assert chances(gap=35) == chances(gap=49)  # 750 Elo points are 34 points of rating.


def test_a_knockout_has_no_draw():
    assert chances(knockout=True) == pytest.approx([0.5, 0.5])
    ahead = chances((1, 0), 60, knockout=True)
    assert sum(ahead) == pytest.approx(1) and ahead[0] > chances((1, 0), 60)[0]


@pytest.mark.parametrize(
    ("taken", "expected"),
    [
        ("?", 0.5),
        ("ox ox ox", 1),
        ("xo xo xo", 0),
        ("oo oo oo oo o?", 0.25 + 0.75 * 0.5),
        ("oo oo oo oo oo x", 0.25 * 0.5),
        ("oo oo oo oo oo oo ox", 1),
    ],
)
def test_a_shootout_counts_its_kicks(taken, expected):
    assert shootout_chance([0.75, 0.75], kicks(taken)) == pytest.approx(expected)


def test_a_missed_penalty_shows_in_the_chances():
    assert chances(minute=90, knockout=True, penalties=kicks("xo"))[0] < 0.4


def test_a_view_of_release_1_0_is_judged_by_its_ratings():
    replay = Replay.read(Path(__file__).parents[2] / "fixtures/format1/nations.playhall")
    view = replay.steps[0].view
    assert "knockout" not in view and "form" not in view["teams"][0]
    home, away = view["teams"]
    wins = EVALUATOR.chances(view | {"teams": [home | {"rating": 80}, away | {"rating": 60}]})
    assert 1 > sum(wins) > wins[0] > 0.7


def test_a_review_has_no_decisions_and_turns_on_a_goal_of_the_winner():
    replay = record(MatchSpec("nations", {"home_elo": 1900, "away_elo": 1600}, (), 2))
    review = review_match(replay)
    assert review.moves == [] and list(review.accuracy) == [None, None]
    events = replay.steps[review.turning_point.step].events
    assert review.winner is not None
    assert ("goal", review.winner) in [(event["type"], event["side"]) for event in events]
