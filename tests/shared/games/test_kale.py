import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playhall import Match, Refused
from playhall.dice import key_from_seed
from playhall.games.kale import Kale
from playhall.games.kale.shot import trace
from tests.support.halls import refused

GAME = Kale()
KEEPERS = [(110, 300), (890, 300)]


def position(seed=0, options=None, **fields):
    match = Match.start(GAME, GAME.parse_options(options or {}), 2, key_from_seed(seed))
    vars(match.state).update({"seat": 0, "die": 6} | fields)
    return match


def near(ball, **fields):
    return position(ball=ball, players=[(ball[0] - 60, ball[1]), (750.0, 300.0)], **fields)


def act(match, kind, dx=None, dy=0):
    return match.act(
        match.to_move, {"type": kind} | ({} if dx is None else {"dx": dx, "dy": dy})
    ).events


def test_a_move_is_twelve_times_the_die_and_stops_at_the_margin():
    match = position(die=5)
    act(match, "move", 36, 48)
    assert (match.state.players[0], match.state.aim) == ((286, 348), pytest.approx((0.6, 0.8)))
    for _ in range(5):
        act(match, "move", -60)
    assert match.state.players[0] == (65, 348)


def test_with_the_option_a_turn_has_three_moves():
    match = position(options={"moves": "3"})
    for _ in range(3):
        act(match, "move", 0, 72)
    assert match.legal() == [{"type": "pass"}]
    with refused("illegal", "3 moves"):
        act(match, "move", 0, 72)


@pytest.mark.parametrize(
    ("kind", "dx", "reason"),
    [
        ("move", 71.9, "a move is 72 long, not 71.9"),
        ("move", 1e308, "a move is 72 long"),
        ("move", 0, "cannot be zero"),
        ("shoot", 0, "cannot be zero"),
        ("shoot", math.inf, "finite"),
        ("move", math.nan, "finite"),
        ("shoot", "1", "valid number"),
        ("shoot", 1, "You are 250 from the ball, and must be within 115"),
    ],
)
def test_a_bad_action_is_refused_with_its_reason_and_changes_nothing(kind, dx, reason):
    match = position()
    before = match.save()
    with pytest.raises(Refused, match=reason):
        act(match, kind, dx)
    assert match.save() == before


@pytest.mark.parametrize("size", [5e-324, 1, 1e308])
def test_a_direction_may_have_any_length(size):
    (shot, _) = act(near((300.0, 100.0), die=1), "shoot", size, size)
    assert math.dist(shot["path"][0][:2], shot["path"][-1][:2]) == pytest.approx(2 * 58)


def test_the_shooter_steps_up_and_the_shot_strays_at_most_five_degrees():
    angles = []
    for seed in range(200):
        match = near((300.0, 300.0), seed=seed, die=2)
        (shot, turn) = act(match, "shoot", 1)
        angles.append(
            math.degrees(math.atan2(match.state.ball[1] - 300, match.state.ball[0] - 300))
        )
        assert (shot["stands"], shot["power"], turn["seat"]) == ([271, 300], 116, 1)
    assert -5 <= min(angles) < -4.5 and 4.5 < max(angles) <= 5


def test_a_bounce_leaves_three_quarters_of_the_run():
    assert trace((500, 154), (0, -1), 300).points == [
        [500, 154, 300],
        [500, 54, 150],
        [500, 204, 0],
    ]
    assert trace((761, 300), (1, 0), 200).points[1:] == [[861, 300, 75], [786, 300, 0]]


@pytest.mark.parametrize(("y", "scorer"), [(380, 0), (381, None)])
def test_only_the_opening_scores(y, scorer):
    assert trace((900, y), (1, 0), 100).scorer == scorer


@pytest.mark.parametrize(
    ("x", "dx", "score", "own"), [(930.0, 1, [1, 0], False), (70.0, -1, [0, 1], True)]
)
def test_after_a_goal_all_go_back_and_the_side_that_conceded_kicks_off(x, dx, score, own):
    match = near((x, 350.0))
    _, goal, turn = act(match, "shoot", dx)
    assert (goal["score"], goal["own"], turn["seat"]) == (score, own, score.index(0))
    assert (match.state.ball, match.state.players) == ((500, 300), [(250, 300), (750, 300)])


def test_the_fifth_goal_wins():
    match = near((930.0, 350.0), score=[4, 4])
    act(match, "shoot", 1)
    assert (match.result.winner, match.result.score, match.result.capped) == (0, [5, 4], False)


@pytest.mark.parametrize(
    ("turn", "score", "winner"),
    [(199, [0, 1], ...), (200, [0, 1], 1), (299, [1, 1], ...), (300, [1, 1], None)],
)
def test_the_limit_waits_for_a_leader_until_turn_300(turn, score, winner):
    match = position(limit=True, turn=turn, score=score)
    act(match, "pass")
    assert (match.result.winner if match.result else ...) == winner


def test_clubs_are_found_without_accents_and_never_meet_themselves():
    options = GAME.parse_options({"home": "FENERBAHCE"})
    assert (options.home, options.away) == ("Fenerbahçe", "Beşiktaş")


def distance_to_leg(point, start, end):
    p, a, b = complex(*point), complex(*start[:2]), complex(*end[:2])
    along = min(max(((p - a) / (b - a)).real, 0), 1) if a != b else 0
    return abs(p - a - along * (b - a))


@settings(max_examples=600)
@given(
    st.floats(54, 946), st.floats(54, 546), st.lists(st.floats(0, math.tau), min_size=1, max_size=4)
)
def test_the_ball_never_leaves_the_pitch_or_passes_through_a_keeper(x, y, angles):
    if min(math.dist((x, y), keeper) for keeper in KEEPERS) < 29:
        x, y = 139.0, 300.0  # The ball rests against a keeper.
    for angle in angles:
        points, scorer = trace((x, y), (math.cos(angle), math.sin(angle)), 696)
        in_play = points if scorer is None else points[:-1]
        assert all(
            54 - 1e-6 <= px <= 946 + 1e-6 and 54 - 1e-6 <= py <= 546 + 1e-6 for px, py, _ in in_play
        )
        assert all(
            distance_to_leg(k, a, b) > 29 - 1e-6 for k in KEEPERS for a, b in pairwise(in_play)
        )
        assert scorer is None or abs(points[-1][1] - 300) <= 80
        x, y, _ = in_play[-1]
