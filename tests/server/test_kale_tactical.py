"""Mini Kale on a server: its tactical bots, a restart, and the luck table."""

from itertools import permutations
from random import Random

import pytest

from playhall import imagine
from playhall_server.bots.registry import decide
from playhall_server.games.kale import BOTS, hard, normal
from playhall_server.games.kale.positions import threat
from tests.server.test_storage import TOKEN, running
from tests.shared.games.test_kale_tactical import UP, near, tactical
from tests.support.halls import open_hall


def play_turn(match, bot):
    turn = match.turn
    while match.turn == turn and not match.result:
        match.act(match.to_move, decide(bot, match))


@pytest.mark.parametrize("levels", list(permutations(BOTS, 2)), ids="-".join)
def test_every_bot_plays_a_tactical_match_to_five_goals(levels):
    match = tactical(1, limit=True)
    while (seat := match.to_move) is not None:
        play_turn(match, BOTS[levels[seat]])
    assert 5 in match.result.score


def test_a_threat_is_the_chance_of_enough_power_unless_the_goal_is_hidden():
    assert threat((846, 300), 0, [], 0) == 1
    assert threat((446, 300), 0, [], 0) == pytest.approx(2 / 6)  # 500 px takes 5 pips.
    assert threat((554, 300), 1, [], 2) == pytest.approx(4 / 6)
    assert threat((446, 300), 0, [(546, 300)], 4) == 0


def test_hard_shoots_round_a_blocker_on_the_side_that_the_keeper_has_left():
    match = near((700.0, 300.0), (830.0, 265.0), keepers=[(110.0, 300.0), (890.0, 270.0)])
    tries = [imagine("kale", match.view(), Random(seed)) for seed in range(20)]
    for each in tries:
        play_turn(each, hard)
    assert sum(each.state.score[0] for each in tries) >= 18


@pytest.mark.parametrize("bot", [normal, hard])
def test_a_bot_that_is_too_far_for_a_shot_takes_its_keeper_to_the_balls_side(bot):
    match = tactical(
        ball=(200.0, 420.0),
        players=[(930.0, 70.0), (300.0, 420.0)],
        keepers=[(110.0, 330.0), (890.0, 300.0)],
    )
    play_turn(match, bot)
    assert match.state.keepers[0] == (110, 360)


async def test_the_luck_table_counts_the_first_roll():
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("kale", ["me", "me"], seed=1)
        first, rolls = room.view["seat"], [room.view["die"]]
        await room.act({"type": "pass"})
        rolls.append(room.view["die"])
        await room.resign(first)
        luck = (await room.verify()).luck
    assert [(luck[seat].expected, luck[seat].got) for seat in (first, 1 - first)] == [
        (3.5, roll) for roll in rolls
    ]


async def test_a_tactical_turn_goes_on_after_a_restart(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        room = await ada.create("kale", ["me", "me"], {"tactical": True})
        await room.act(UP)
        before = room.view
    async with running(tmp_path) as place:
        room = await (await place.person("Ada", token=TOKEN)).join(room.code)
        assert room.view == before
        await room.act(UP)
        assert (room.view["keepers"][before["seat"]][1], room.view["moves"]) == (240, 2)
        await room.resign(0)
        assert (await room.verify()).sound
