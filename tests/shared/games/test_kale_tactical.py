"""The rules of Mini Kale's `tactical` option, and that they leave the classic form alone."""

import math
from itertools import pairwise
from random import Random
from typing import ClassVar

import pytest

from playhall import Refused
from playhall.games.kale import Kale
from playhall.games.kale.shot import trace_among
from playhall.testing import check_game
from tests.shared.games.test_kale import distance_to_leg, position

UP, DOWN = ({"type": "keeper", "direction": way} for way in ("up", "down"))


def tactical(seed=0, **fields):
    return position(seed, {"tactical": True}, **{"kick_off": False} | fields)


def near(ball, rival=(750.0, 500.0), **fields):
    return tactical(ball=ball, players=[(ball[0] - 100, ball[1]), rival], **fields)


def play(match, action):
    return match.act(match.to_move, action).events


def move(dx, dy=0):
    return {"type": "move", "dx": dx, "dy": dy}


def kick(pips, dx=1, dy=0):
    return {"type": "kick", "dx": dx, "dy": dy, "pips": pips}


def test_it_keeps_the_contract_of_every_game():
    class AlwaysTactical(Kale):
        presets: ClassVar = {"unattended": {"limit": True, "tactical": True}}

    check_game(AlwaysTactical())


def test_only_a_tactical_view_has_the_new_fields():
    assert tactical().view().keys() - position().view().keys() == {"keepers", "kick_off"}
    assert position().view().keys() == {
        *("clubs", "pitch", "most_moves", "limit", "seat", "die", "aim", "ball", "players"),
        *("score", "moves", "turn", "over", "resigned"),
    }


@pytest.mark.parametrize("action", [UP, kick(3)])
def test_a_classic_match_neither_offers_nor_takes_the_new_actions(action):
    match = position(ball=(300.0, 300.0))
    assert {each["type"] for each in match.legal()} == {"move", "shoot", "pass"}
    with pytest.raises(Refused, match="only in a tactical match"):
        play(match, action)


def test_a_move_has_any_length_up_to_120_whatever_the_die():
    match = tactical(die=1)
    play(match, move(0, 120))
    play(match, move(3, 4))
    assert match.state.players[0] == pytest.approx((253, 424))


def test_a_move_ends_100_from_the_ball():
    match = tactical(players=[(380.0, 300.0), (750.0, 300.0)])
    play(match, move(120))
    assert match.state.players[0] == (400, 300)


def test_the_fourth_move_ends_the_turn_unless_it_leaves_a_shot():
    far, close = tactical(ball=(900.0, 100.0)), tactical(ball=(840.0, 300.0))
    for match in (far, close):
        for _ in range(4):
            play(match, move(120))
    assert (far.to_move, close.to_move) == (1, 0)
    assert {action["type"] for action in close.legal()} == {"shoot", "kick", "pass"}


def test_the_keeper_has_five_spots_and_each_step_costs_a_move():
    match = tactical()
    assert play(match, UP) == [{"type": "keeper_moved", "seat": 0, "length": 30}]
    play(match, UP)
    assert (match.state.keepers, match.state.moves) == ([(110, 240), (890, 300)], 2)
    assert UP not in match.legal() and DOWN in match.legal()


@pytest.mark.parametrize(
    ("fields", "action", "reason"),
    [
        ({}, move(120.1), "at most 120 long, not 120.1"),
        ({}, move(0), "cannot be zero"),
        ({}, kick(3, 0), "cannot be zero"),
        ({"die": 2}, kick(7), "must be 3 to 6, not 7"),
        ({"die": 2}, kick(2), "must be 3 to 6, not 2"),
        ({"kick_off": True}, kick(4), "must be 3, not 4"),
        ({}, kick(3.5), "valid integer"),
        ({"ball": (600.0, 300.0)}, kick(3), "You are 350 from the ball"),
        ({"moves": 4}, UP, "your 4 moves"),
        ({"keepers": [(110.0, 360.0), (890.0, 300.0)]}, DOWN, "any further down"),
        ({"ball": (110.0, 250.0)}, UP, "ball is in your keeper's way"),
        ({}, {"type": "keeper", "direction": "left"}, "'up' or 'down'"),
    ],
)
def test_a_bad_action_is_refused_with_its_reason_and_changes_nothing(fields, action, reason):
    match = tactical(**{"ball": (350.0, 300.0)} | fields)
    before = match.save()
    with pytest.raises(Refused, match=reason):
        play(match, action)
    assert match.save() == before


@pytest.mark.parametrize(("die", "moves", "pips"), [(6, 0, 10), (2, 1, 5), (4, 4, 4), (1, 4, 3)])
def test_a_plain_shot_has_the_die_plus_the_moves_left_and_at_least_three_pips(die, moves, pips):
    shot, *_ = play(near((300.0, 100.0), die=die, moves=moves), {"type": "shoot", "dx": 1, "dy": 0})
    assert shot["power"] == 58 * pips


def test_a_kick_runs_116_for_each_pip():
    match = near((300.0, 150.0))
    play(match, kick(4))
    assert math.dist(match.state.ball, (300, 150)) == pytest.approx(4 * 116)


def test_the_other_player_blocks_a_shot_that_would_have_scored():
    free, blocked = (near((700.0, 355.0), rival) for rival in ((500.0, 100.0), (800.0, 355.0)))
    _, path = (play(match, kick(3))[0]["path"] for match in (free, blocked))
    assert (free.state.score, blocked.state.score) == ([1, 0], [0, 0])
    assert math.dist(path[1][:2], (800, 355)) == pytest.approx(29)


def test_a_keeper_blocks_from_where_it_has_moved_to():
    match = near((700.0, 355.0), keepers=[(110.0, 300.0), (890.0, 360.0)])
    assert play(match, kick(3))[0]["scorer"] is None


def test_a_rebound_bounces_off_the_shooter():
    match = near((500.0, 100.0))
    path = play(match, kick(3, 0, -1))[0]["path"]
    assert math.dist(path[2][:2], (500, 129)) == pytest.approx(29)


def test_a_goal_puts_the_keepers_back_and_no_kick_off_reaches_a_goal():
    match = near((900.0, 355.0), keepers=[(110.0, 240.0), (890.0, 240.0)])
    play(match, kick(3))
    state = match.state
    assert (state.score, state.keepers, state.kick_off) == ([1, 0], [(110, 300), (890, 300)], True)
    state.die = 6
    assert 2 * state.power < 455 - 9


def test_a_ball_that_is_wedged_between_two_pieces_stops():
    path = trace_among((500, 300), (1, 0), 1160, [(471, 300), (529, 300)]).points
    assert (len(path), path[-1]) == (26, [500, 300, 0])


@pytest.mark.parametrize("seed", range(20))
def test_in_random_play_the_ball_stays_on_the_pitch_and_passes_through_nobody(seed):
    match, rng = tactical(seed, limit=True), Random(seed)
    while (seat := match.to_move) is not None:
        state, legal = match.state, match.legal()
        pieces = [*state.keepers, state.players[1 - seat]]
        pieces = [piece for piece in pieces if math.dist(piece, state.ball) > 28.99]
        event = play(
            match, legal[0] if len(legal) < 13 and rng.random() < 0.7 else rng.choice(legal)
        )[0]
        if event["type"] == "shot":
            path = event["path"] if event["scorer"] is None else event["path"][:-1]
            assert all(53.99 < x < 946.01 and 53.99 < y < 546.01 for x, y, _ in path)
            assert all(distance_to_leg(p, a, b) > 28.9 for p in pieces for a, b in pairwise(path))
