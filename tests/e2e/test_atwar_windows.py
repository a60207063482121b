"""Real windows, real clicks and keys, and a server in a process of its own."""

import itertools
import random

import pytest
import trio

from playhall import Match, connect
from playhall.dice import key_from_seed
from playhall.games.atwar import AtWar
from playhall.games.atwar.world import NEIGHBOURS, TERRITORIES
from playhall.protocol.address import Address
from playhall_client.profile import tokens
from playhall_server.games.atwar import normal
from tests.support.atwar_positions import BIG_TURN, server_command
from tests.support.slow_link import slow_link

pytestmark = pytest.mark.display


async def by_hand(action, *arguments):
    """In a thread, so that the test's own connections keep their heartbeat."""
    return await trio.to_thread.run_sync(action, *arguments)


def name(code):
    return TERRITORIES[code].name


def deal(seed):
    return Match.start(AtWar(), AtWar().parse_options({}), 3, key_from_seed(seed)).state


def promising_deal():
    """A seed, an attack, and a move between two other territories, all open to the first seat."""
    for seed in range(1000):
        tiles = deal(seed).tiles
        own = [code for code in tiles if tiles[code].owner == 0]
        routes = [(a, b) for a in own for b in NEIGHBOURS[a]]
        for attack, move in itertools.product(routes, routes):
            apart = attack[1] not in own and move[1] in own and attack[0] not in move
            if apart and tiles[move[0]].armies >= 5:
                return seed, attack, move
    raise AssertionError("no deal has both")


async def test_two_people_play_against_a_bot_while_a_third_watches(serve, desktop):
    served, (seed, attack, move) = serve(), promising_deal()
    async with connect(served.invite, name="Host") as hall:
        room = await hall.create("atwar", ["open", "open", "normal"], seed=seed)

        def play():
            ada = desktop("ada")
            ada.click("join")
            ada.find("address")
            ada.type(served.address)
            ada.click("name")
            ada.press("ctrl+a")
            ada.type("Ada")
            ada.press("Return")
            ada.click(f"join:{room.code}")
            ada.sees("Waiting for 1 more player")
            bo = desktop(
                "bo", "join", served.invite_to(room.code), "--name", "Bo", "--size", "420x800"
            )
            bo.sees("Ada’s turn")
            cy = desktop(
                "cy", "watch", served.invite_to(room.code), "--name", "Cy", "--size", "800x600"
            )
            ada.sees("Cy is watching")

            ada.run("setxkbmap", "tr")
            ada.click("chat")
            ada.type("günaydın, ne haber")  # Its N and E must not play.
            ada.press("Return")
            bo.sees("Ada: günaydın, ne haber")
            ada.press("Escape")

            troops = deal(seed).troops
            ada.click(f"tile:{attack[0]}", times=troops)
            bo.sees(f"Ada reinforced {name(attack[0])} ×{troops}")
            ada.click("next_phase")
            ada.sees("attack from")
            ada.click(f"tile:{attack[0]}")
            ada.sees("ATTACK")
            ada.point(f"tile:{attack[1]}")
            ada.sees("Conquest, rolling on")
            ada.click(f"tile:{attack[1]}")
            cy.sees(f"{name(attack[0])} attacked {name(attack[1])}")
            ada.press("n")
            ada.sees("move from")
            ada.click(f"tile:{move[0]}")
            ada.sees("MOVE")
            ada.xdotool("keydown", "shift")
            ada.click(f"tile:{move[1]}")
            ada.xdotool("keyup", "shift")
            bo.sees(f"Ada moved 3 armies from {name(move[0])} to {name(move[1])}")
            ada.click("end_turn")
            bo.click("end_turn")
            bo.click("forfeit")
            cy.sees("Round 2. Ada’s turn")

        await by_hand(play)
        assert (room.view["round"], room.to_move) == (2, 0)


async def test_ten_quick_clicks_on_a_link_with_150_ms_of_delay_place_ten_armies(
    serve, desktop, tmp_path, monkeypatch
):
    served = serve()
    with slow_link(served.port, 0.15) as port:
        async with connect(served.invite, name="Ada") as hall:
            room = await hall.create("atwar", ["me", "me"], seed=1)
            rng = random.Random(0)
            while room.view["troops"] < 10:
                await room.act(normal(room.view, room.legal, rng))
            monkeypatch.setenv("PLAYHALL_HOME", str(tmp_path / "ada"))
            tokens.remember(Address.parse(f"127.0.0.1:{port}"), "Ada", hall.token)
        async with connect(served.invite, name="Bo") as hall:
            watched, tile = await hall.watch(room.code), room.legal[0]["territory"]
            before, updates = watched.view["tiles"][tile]["armies"], watched.updates()

            def click_ten_times():
                ada = desktop("ada", "join", f"127.0.0.1:{port}/{room.code}", "--name", "Ada")
                ada.find("end_turn")
                ada.click(f"tile:{tile}", times=10)

            await by_hand(click_ten_times)
            for _ in range(10):
                await anext(updates)
            assert watched.view["tiles"][tile]["armies"] == before + 10


def test_a_big_turn_takes_11_real_clicks_on_a_link_with_150_ms_of_delay(serve, desktop):
    served = serve(command=server_command(BIG_TURN, troops=14), PLAYHALL_MESSAGES_PER_SECOND=50)

    async def play(port):
        async with connect(served.invite, name="Bo") as hall:
            room = await hall.create("atwar", ["open", "me"], seed=1)

            def click():
                ada = desktop("ada", "join", f"127.0.0.1:{port}/{room.code}", "--name", "Ada")

                def conquer(code):
                    """Wait as a person would, so that the last conquest's button is not found."""
                    ada.click(f"tile:{code}")
                    ada.until(lambda *_: room.view["tiles"][code]["owner"] == 0)
                    ada.find("follow_up")

                ada.click("size:all")
                ada.click("tile:NAW")
                for code in ("NAE", "WEU"):
                    conquer(code)
                    ada.click("follow_up")
                conquer("NEU")
                for widget in ("phase:move", "tile:SAW", "tile:NEU", "end_turn"):
                    ada.click(widget)
                ada.sees("Bo’s turn")

            await by_hand(click)
            return room.view["tiles"]

    with slow_link(served.port, 0.15) as port:
        tiles = trio.run(play, port)
    assert [tiles[code]["owner"] for code in ("NAE", "WEU", "NEU")] == [0, 0, 0]
    assert (tiles["SAW"]["armies"], tiles["NEU"]["armies"]) == (1, 3 + 8)


def test_a_window_lays_itself_out_again_when_it_is_resized(desktop):
    window = desktop("ada", "play", "atwar", "--seats", "me,me")
    assert window.find("end_turn")[0] > 1100
    window.xdotool("windowsize", window.window, 420, 700)
    window.until(lambda widgets, _: widgets["end_turn"][0] < 420)
    window.click("end_turn")
    window.click("forfeit")
    window.sees("Player 2’s turn")
