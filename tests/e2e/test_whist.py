"""The example with hidden hands and partners, installed as a stranger's package would be."""

import json
import sys
from contextlib import AsyncExitStack
from functools import partial

import pytest
import trio

from playhall import connect
from tests.e2e.test_installs import OFFLINE, PIP, run
from tests.support.halls import heard
from tests.support.processes import environment, playhall
from tests.support.whist import FOLDER, MOVES, cards, whist_installed


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    run(*PIP, "install", *OFFLINE, "--target", site, FOLDER)
    return {"PYTHONPATH": site}


@pytest.fixture
def whist(tmp_path):
    with whist_installed(tmp_path / "site") as module:
        yield module


def test_it_keeps_the_contract_with_no_warning(installed):
    script = """
import warnings
from playhall.testing import check_game
from whist import Whist
warnings.simplefilter("error")
check_game(Whist())
print("kept")
"""
    assert run(sys.executable, "-c", script, env=environment(installed)) == "kept\n"


@pytest.mark.parametrize(
    ("trick", "winner"),
    [
        (["9 of clubs", "10 of clubs", "Ace of hearts", "7 of clubs"], 1),
        (["Ace of clubs", "7 of spades", "King of clubs", "8 of spades"], 3),
        (["7 of diamonds", "Ace of clubs", "Ace of hearts", "King of hearts"], 0),
    ],
)
def test_the_best_trump_takes_a_trick_or_else_the_best_of_the_suit_led(whist, trick, winner):
    assert whist.best(trick, turned="Jack of spades") == winner


def test_a_seat_must_follow_suit_if_it_can(whist):
    hands = [[], ["7 of clubs", "Ace of hearts"], ["8 of spades", "9 of hearts"], []]
    deal = whist.Deal(hands, "Jack of spades", 1, ["9 of clubs"], leader=0, taken=[0, 0], moves=5)
    assert [action.card for action in whist.Whist().legal(deal)] == ["7 of clubs"]
    deal.seat = 2
    assert [action.card for action in whist.Whist().legal(deal)] == hands[2]


def test_bots_play_it_with_no_server(installed):
    done = playhall("match", "whist", "--seed", 1, "--json", **installed)
    score = json.loads(done.stdout)["score"]
    assert (score[:2], sum(score[:2])) == (score[2:], 7)


async def test_no_card_leaks_through_a_restart_and_both_partners_gain(installed, serve, whist):
    variables = installed | {"PLAYHALL_LOG_LEVEL": "debug"}
    servers = [serve(**variables)]
    async with AsyncExitStack() as stack:
        halls = [
            await stack.enter_async_context(connect(servers[0].invite, name=name))
            for name in ("Ada", "Bo", "Cy", "Di", "Fan")
        ]
        messages = list(map(heard, halls))
        rooms = [await halls[0].create("whist")]
        rooms += [await hall.join(rooms[0].code) for hall in halls[1:4]]
        rooms.append(await halls[4].watch(rooms[0].code))
        for room in rooms:
            await room.next_match()
        public = {rooms[4].view["turned"]}
        own = [set(room.view["hand"]) for room in rooms]
        assert ([len(hand) for hand in own], len(public.union(*own))) == ([7, 7, 7, 7, 0], 29)

        for step in range(1, MOVES + 1):
            assert [cards(each) - public for each in messages] == [hand - public for hand in own]
            assert cards(servers[-1].logged()) <= public
            if step in (3, 13):
                for room in rooms:
                    assert cards(await room.replay()) <= public
            if step == 11:
                servers[0].process.kill()
                assert cards(await trio.to_thread.run_sync(servers[0].stop)) <= public
                again = partial(serve, "--port", str(servers[0].port), **variables)
                servers.append(await trio.to_thread.run_sync(again))
            seat = rooms[4].to_move
            action = rooms[seat].legal[0]
            (own[(seat + 2) % 4] if action["type"] == "give" else public).add(action["card"])
            await rooms[seat].act(action)
            while any(room.step < step for room in rooms):
                await trio.sleep(0.005)

        assert [(await room.verify()).status for room in rooms[:4]] == ["verified"] * 4
        score = rooms[0].result["score"]
        gains = [change.gain for change in await rooms[0].rating_changes()]
        assert [gain > 0 for gain in gains] == [tricks >= 4 for tricks in score]
        assert gains[:2] == gains[2:]


@pytest.mark.display
def test_it_is_played_hot_seat_in_a_real_window_and_watched_from_a_seat(installed, desktop):
    seats = ("--seats", "me,normal,me,normal", "--size", "900x640")
    window = desktop("ada", "play", "whist", *seats, PLAYHALL_BOT_DELAY=0, **installed)

    def offered(widgets, texts):
        wanted = ("show_hand", "replay")
        return next((name for name in widgets if name in wanted or cards(name)), None)

    pressed = []
    while (name := window.until(offered)) != "replay":
        window.click(name)
        window.until(lambda widgets, _, name=name: name not in widgets)
        pressed.append(name)
    assert (pressed[0], len(pressed) - pressed.count("show_hand")) == ("show_hand", MOVES // 2)
    window.sees("Dice verified")
    window.click("replay")
    window.click("viewer")
    window.click("viewer:1")
    window.sees("passed the")
