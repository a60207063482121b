"""How World Nations Sim plays: styles, stances, shoot-outs, and matches from rules version 1."""

from functools import cache
from statistics import fmean

import pytest

from playhall.games.nations import pool, pose, styles
from playhall.games.nations.engine import shootout
from playhall.games.nations.model import ALL_OUT, NOBODY, Ball, Penalty
from playhall.games.nations.pitch import MATCH_TICKS, PENALTY_SPOT
from playhall_server.arena.report import pool_figures
from tests.shared.games.test_nations import GAME, kinds, loose, start
from tests.support.processes import playhall

EQUAL = {"home_elo": 1800, "away_elo": 1800}


def finished(match):
    while not match.result:
        match.tick()
    return match


@cache
def against_chile(home, seed):
    return finished(start(seed, home=home, away="Chile", **EQUAL)).state


def three_matches(home):
    return [against_chile(home, seed) for seed in range(3)]


def passes(home, kind):
    return sum(getattr(against_chile(home, seed).teams[0].passing, kind) for seed in range(8))


def in_play(goals, clock, **options):
    match = start(**EQUAL | options)
    while match.state.phase != "play":
        match.tick()
    match.state.clock, match.state.momentum = clock, [0.0]
    match.state.teams[0].goals, match.state.teams[1].goals = goals
    return match


def test_every_nation_has_a_style_and_strengths_that_add_up_to_its_elo():
    profiles = [styles.profile_of(nation.code) for nation in pool.nations()]
    assert styles.PROMINENT.keys() <= {nation.code for nation in pool.nations()}
    assert {name for fixture in pool.FEATURED for name in fixture} <= {
        pool.find(code).name for code in styles.PROMINENT
    }
    assert all(sum(profile[1:]) == 0 and any(profile[1:]) for profile in profiles)
    assert all(sum(p.style == style for p in profiles) > 25 for style in styles.TACTICS)


def test_styles_can_be_told_apart_by_their_passes():
    assert passes("Norway", "lofted") > 3 * passes("Spain", "lofted")
    assert passes("Spain", "backward") > passes("Norway", "backward")
    assert passes("Brazil", "crosses") > passes("Spain", "crosses")


def test_a_match_has_the_parts_of_real_play():
    states = [state for home in ("Norway", "Spain", "Brazil") for state in three_matches(home)]
    figures = pool_figures([GAME.figures(state) for state in states])
    assert figures["Passes completed"] > 76 and figures["Ball in the outer fifths"] > 20
    assert figures["Shots off target"] > 25 and 15 <= figures["Shots"] <= 28
    kinds_of_shot = {shot.how for state in states for shot in state.shots}
    assert kinds_of_shot >= {"header", "distance", "through", "cutback"}


def test_all_that_makes_a_side_strong_is_in_the_view_before_kick_off():
    by_what_is_shown = {}
    for seed in range(40):
        match = start(seed)
        shown, team = match.view()["teams"][0], match.state.teams[0]
        strength = (team.attack, team.defence, team.pace)
        assert by_what_is_shown.setdefault(str(shown), strength) == strength
    assert len(by_what_is_shown) > 3


def test_a_side_that_is_behind_late_is_seen_to_push_up():
    def height(goals):
        match, heights, events = in_play(goals, MATCH_TICKS - 400), [], []
        for _ in range(300):
            events += kinds(match, 1)
            heights.append(match.state.players[2].x - match.state.players[1].x)
        return fmean(heights), events, match.view()["stances"]

    (level, quiet, _), (behind, events, stances) = height((4, 4)), height((0, 4))
    assert behind > level + 5 and events[0] == "all_out" and quiet[:1] != ["all_out"]
    assert stances == [ALL_OUT, 0]


def test_a_cross_that_meets_an_attacker_in_front_of_goal_is_headed_at_it():
    match = loose(
        Ball(19.0, -2.0, 1.9, vy=12.0, rise=0.5, flight="cross", passer=6, receiver=8),
        p8=(19.0, 0.0),
    )
    assert kinds(match, 5)[0] == "shot"
    (shot,) = match.state.shots
    assert (shot.how, shot.player, shot.assist) == ("header", 8, 6)
    assert (8, "header") in [
        g[:2] for g in pose.unpack_movements(GAME.pose(match.state).data).gestures
    ]


@pytest.mark.parametrize(
    ("home", "away", "winner"),
    [
        ("+++", "---", 0),
        ("+++", "--", NOBODY),
        ("+-+-+", "++++", 1),
        ("++++-", "++++", NOBODY),
        ("++++-", "+++++", 1),
        ("++++++", "+++++", NOBODY),
        ("++++++", "+++++-", 0),
    ],
)
def test_a_shoot_out_ends_once_a_side_cannot_be_caught(home, away, winner):
    state = start().state
    for player, kicks in ((8, home), (17, away)):
        state.penalties += [Penalty(player, "goal" if kick == "+" else "saved") for kick in kicks]
    assert shootout.winner(state) == winner


@pytest.mark.parametrize("seed", range(6))
def test_a_knockout_draw_is_decided_by_penalties_that_cross_the_line(seed):
    match, crossed = in_play((1, 1), MATCH_TICKS - 1, knockout=True, seed=seed), set()
    assert kinds(match, 1) == ["shootout"] and match.state.ball.x == PENALTY_SPOT
    while not match.result:
        match.tick()
        if match.state.ball.x > 24.2:
            crossed.add(len(match.state.penalties) - 1)
    kicks, tally = match.view()["penalties"], shootout.tally(match.state)
    assert crossed == {n for n, (_, outcome) in enumerate(kicks) if outcome == "goal"}
    assert (match.result.score, match.result.winner) == ([1, 1], tally.index(max(tally)))
    assert [player // 9 for player, _ in kicks[:4]] in ([0, 1, 0, 1], [1, 0, 1, 0])


@pytest.mark.parametrize(
    ("goals", "knockout", "winner"), [((1, 1), False, None), ((0, 1), True, 1)]
)
def test_there_is_no_other_shoot_out(goals, knockout, winner):
    match = in_play(goals, MATCH_TICKS - 1, knockout=knockout)
    assert (kinds(match, 1), match.result.winner) == (["full_time"], winner)


def test_knockout_is_left_out_of_the_options_while_it_is_off():
    assert "knockout" not in GAME.parse_options({}).model_dump()
    assert GAME.parse_options({"knockout": "yes"}).model_dump()["knockout"] is True


def test_the_command_prints_the_figures():
    done = playhall("match", "nations", "--count", 2, "--seed", 1, "--jobs", 1)
    printed = " ".join(done.stdout.split())
    assert "Passes completed " in printed and "Goals by centre backs " in printed
