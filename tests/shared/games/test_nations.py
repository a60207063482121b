import math
from functools import cache
from itertools import combinations, pairwise
from statistics import fmean

import pytest

from playhall import Match
from playhall.dice import Dice, key_from_seed
from playhall.games.nations import Nations, pool, pose
from playhall.games.nations.model import Ball, Shot
from playhall.games.nations.pitch import BALL, BODY, HEAD, SQUAD, TOUCH
from tests.support.halls import refused

GAME = Nations()


def start(seed=0, **options):
    return Match.start(GAME, GAME.parse_options(options), 0, key_from_seed(seed))


@cache
def film(seed):
    """Play a whole match. Return it, and the poses of its open play, grouped by kick-off."""
    match, takes = start(seed), {}
    while not match.result:
        match.tick()
        if match.state.phase == "play":
            takes.setdefault(match.state.take, []).append(pose.unpack(GAME.pose(match.state).data))
    return match, list(takes.values())


def pictures(seed):
    return [picture for take in film(seed)[1] for picture in take]


def loose(ball, **players):
    """Set up open play with a loose ball. Players who are not named are moved out of the way."""
    match = start()
    state = match.state
    state.phase, state.carry, state.ball = "play", None, ball
    for player in state.players:
        player.x, player.y = players.get(f"p{player.number}", (-10 + player.number / 2, -12.0))
    return match


def kinds(match, ticks):
    steps = (match.tick() for _ in range(ticks))
    return [event["type"] for step in steps if step for event in step.events]


some_matches = pytest.mark.parametrize("seed", range(4))


def test_the_pool_is_the_211_members():
    assert len({nation.code for nation in pool.nations()}) == 211
    assert all(pool.find(n.name) == pool.find(n.code.lower()) == n for n in pool.nations())
    assert all(
        pool.find(name).code == code for code, names in pool.ALIASES.items() for name in names
    )


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("South Korea", "Korea Republic"),
        ("turkey", "Türkiye"),
        ("TURKIYE", "Türkiye"),
        ("Ivory Coast", "Côte d'Ivoire"),
        ("cote d’ivoire", "Côte d'Ivoire"),
        ("Iran", "IR Iran"),
        (" united states ", "USA"),
        ("hong kong, china", "Hong Kong, China"),
        ("Saint Kitts & Nevis", "St Kitts and Nevis"),
    ],
)
def test_a_nation_is_found_as_people_write_it(typed, name):
    assert GAME.parse_options({"home": typed}).home == pool.search(typed)[0].name == name


def test_an_unknown_nation_gets_the_nearest_names():
    with refused("bad_option", "no nation 'Argentine'. The nearest are: Argentina"):
        GAME.parse_options({"away": "Argentine"})


@pytest.mark.parametrize(
    ("twice", "away"), [("Brazil", "British Virgin Islands"), ("ZIM", "Afghanistan")]
)
def test_the_same_nation_twice_meets_the_next_in_the_list(twice, away):
    assert GAME.parse_options({"home": twice, "away": twice}).away == away


def test_the_next_fixture_is_two_different_nations_without_the_what_ifs():
    draws = Dice(key_from_seed(0)).table
    fixtures = [GAME.vary({"home_elo": 900}, draws) for _ in range(600)]
    assert all(f.keys() == {"home", "away"} and f["home"] != f["away"] for f in fixtures)
    assert len({f["home"] for f in fixtures}) > 180


def test_a_gap_above_750_counts_as_750():
    wide, wider = (
        start(home_elo=1600 + half, away_elo=1600 - half).state.teams for half in (375, 600)
    )
    assert [(t.attack, t.defence, t.pace) for t in wide] == [
        (t.attack, t.defence, t.pace) for t in wider
    ]
    assert wide[0].rating < wider[0].rating


def test_nine_a_side_line_up_mirrored_and_wait_a_second_and_a_half_with_the_clock_stopped():
    assert [role.name for role in SQUAD] == [
        "goalkeeper",
        *["centre back"] * 2,
        *["midfielder"] * 3,
        *["wide forward"] * 2,
        "striker",
    ]
    match = start()
    assert kinds(match, 70) == ["restart"]  # The sides have walked to their places.
    before = pose.unpack(GAME.pose(match.state).data)
    assert all(x < 0 for x, _ in before.players[:9])
    assert before.players[9:17] == [(-x, -y) for x, y in before.players[:8]]
    assert kinds(match, 30) == ["kickoff"]
    assert pose.unpack(GAME.pose(match.state).data) == before
    match.tick()
    assert match.state.clock == 1


def test_a_ball_that_wholly_crosses_the_line_scores_and_the_other_side_restarts():
    match = loose(Ball(23.7, 1.0, vx=8.0))
    assert kinds(match, 1) == [] and 24 < match.state.ball.x < 24 + BALL
    assert kinds(match, 151) == ["goal", "restart", "kickoff"]
    assert (match.view()["score"], match.state.carry.player // 9, match.state.take) == (
        [1, 0],
        1,
        2,
    )


@pytest.mark.parametrize(("y", "outcome"), [(3.5, "woodwork"), (4.4, "close"), (9.0, "wide")])
def test_a_shot_that_misses_the_goal_comes_back_into_play(y, outcome):
    match = loose(Ball(21.0, y, vx=20.0))
    match.state.shots.append(Shot(8, 0, 21.0, y))
    assert kinds(match, 6) == [outcome] and match.state.ball.vx < 0


def test_the_ball_rebounds_off_a_sideline_more_slowly():
    match = loose(Ball(10.0, 13.0, vy=20.0))
    kinds(match, 2)
    assert -20 < match.state.ball.vy < 0


@pytest.mark.parametrize(("player", "outcome"), [(9, "saved"), (10, "blocked")])
@pytest.mark.parametrize("x", [17.0, 17.4, 17.8, 18.2])
def test_even_the_hardest_shot_cannot_skip_a_body(player, outcome, x):
    match = loose(Ball(x, 0.0, vx=30.0), **{f"p{player}": (21.0, 0.0)})
    match.state.shots.append(Shot(8, 0, x, 0.0))
    assert kinds(match, 4)[0] == outcome


@some_matches
def test_the_figures_of_a_match_add_up(seed):
    match, takes = film(seed)
    view = match.view()
    assert (view["clock"], sum(view["possession"]), len(view["momentum"])) == (3600, 100, 30)
    assert [sum(side == n for side, _ in view["goals"]) for n in (0, 1)] == match.result.score
    assert len(takes) == 1 + sum(clock < 3600 for _, clock in view["goals"])
    assert len(view["feed"]) == 6 and view["feed"][-1]["type"] == "full_time"
    assert 10 <= len(view["shots"]) <= 35


@some_matches
def test_there_is_no_swarm_round_the_ball(seed):
    crowds = [sum(math.dist(p, each.ball[:2]) < 3 for p in each.players) for each in pictures(seed)]
    assert fmean(crowds) < 2.5 and fmean(crowd >= 6 for crowd in crowds) < 0.005


@some_matches
def test_the_ball_is_never_in_a_body_or_pinned_to_a_line(seed):
    against_a_line = 0
    for picture in pictures(seed):
        x, y, height = picture.ball
        assert abs(y) <= 14 and (abs(x) <= 24 or abs(y) < 3.5)
        assert (
            height >= HEAD - 0.01
            or min(math.dist(p, (x, y)) for p in picture.players) > TOUCH - 0.02
        )
        against_a_line = against_a_line + 1 if abs(x) > 23.3 or abs(y) > 13.3 else 0
        assert against_a_line < 50


@some_matches
def test_players_run_smoothly_and_not_through_each_other(seed):
    reversals = 0
    for take in film(seed)[1]:
        for number in range(18):
            steps = [
                complex(*b.players[number]) - complex(*a.players[number]) for a, b in pairwise(take)
            ]
            assert max(map(abs, steps), default=0) < 0.7
            reversals += sum((a * b.conjugate()).real < -0.005 for a, b in pairwise(steps))
    assert reversals < 18 * 3600 / 1000
    for picture in pictures(seed)[::5]:
        assert min(math.dist(a, b) for a, b in combinations(picture.players, 2)) > BODY


@some_matches
def test_the_shape_follows_the_ball_and_keepers_stay_home(seed):
    def line(pictures):
        return fmean(x for picture in pictures for x, _ in picture.players[1:9])

    up, back = ([p for p in pictures(seed) if p.ball[0] * way > 10] for way in (1, -1))
    assert line(up) > line(back) + 10
    assert all(p.players[0][0] < -15 and p.players[9][0] > 15 for p in pictures(seed))


def test_the_stronger_side_shoots_and_scores_far_more():
    goals = [0, 0]
    for seed in range(6):
        match = start(seed, home="San Marino", away="Spain")
        while not match.result:
            match.tick()
        goals = [total + more for total, more in zip(goals, match.result.score, strict=True)]
    assert goals[1] > 15 > 4 > goals[0]
