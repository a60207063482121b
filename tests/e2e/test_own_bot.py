"""docs/authors/writing-a-bot.md, followed as a reader would."""

import re
import signal
import subprocess
import sys
from dataclasses import fields

import pytest
import trio

from playhall import connect
from playhall.catalog import find_game
from playhall.errors import Refused
from tests.e2e.test_docs import blocks, page
from tests.support.duels import resign_after_a_turn
from tests.support.halls import play_out
from tests.support.processes import PLAYHALL, playhall, words_of

FAULTY = """
def helper(view):
    return view["no such key"]

def throws(view, legal, rng):
    return helper(view) if view["round"] > 1 and rng.random() < 0.9 else legal[0]

def cheats(view, legal, rng):
    return {"type": "send", "source": 99, "target": 0}

def dies(view, legal, rng):
    __import__("os")._exit(3)

def loops(view, legal, rng):
    print("Looping", flush=True)
    while True:
        pass

def pauses(view, legal, rng):
    breakpoint()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "first.py").write_text(blocks("writing-a-bot", "python")[0])
    (tmp_path / "my_bot.py").write_text(blocks("writing-a-bot", "python")[1])
    (tmp_path / "my faults.py").write_text(FAULTY)


def run(*arguments, **more):
    """Unlike `playhall`, it allows a traceback."""
    return subprocess.run(
        [*PLAYHALL, *arguments], capture_output=True, text=True, timeout=120, **more
    )


def repeated(report):
    return run(*words_of(re.search("To repeat it: playhall (.*)", report)[1]))


def test_the_example_beats_the_first_try_and_the_table_has_intervals():
    seats = "my_bot.py:choose,first.py:choose"
    done = playhall("match", "domination", "--seats", seats, "--count", 4, "--seed", 1)
    assert re.search(r"my_bot.py:choose +4 +4 +100.0% +51.0% to 100.0%", done.stdout)


@pytest.mark.parametrize("game", ["atwar", "domination", "kale"])
def test_the_page_names_all_of_a_games_view(game):
    section = page("writing-a-bot").split(f"### {game}\n")[1].split("\n### ")[0]
    state = sys.modules[type(find_game(game)).__module__].State
    assert [field.name for field in fields(state) if f"`{field.name}`" not in section] == []


async def test_it_plays_quick_matches_marked_as_a_bot_and_keeps_its_rating(serve):
    invite, said = serve().invite, []

    def enter():
        said.append(playhall("bot", "my_bot.py:choose", "domination", invite, "--count", 1).stdout)

    async with connect(invite, name="Ada") as ada:
        for how in (play_out, resign_after_a_turn):
            room = await ada.quick_play("domination")
            async with trio.open_nursery() as nursery:
                nursery.start_soon(trio.to_thread.run_sync, enter)
                await room.next_match()
                assert (room.seats[1].name, room.seats[1].program) == ("my_bot", True)
                await how(room)
            await room.leave()
        (rung,) = (rung for rung in await ada.leaderboard("domination") if rung.kind == "program")
    assert rung.played == 2 and f"Won against Ada. Rating {rung.rating} (+" in said[1]


async def test_it_declines_a_challenge_and_accepts_a_rematch(serve):
    served = serve()
    async with connect(served.invite, name="Ada") as ada, trio.open_nursery() as nursery:
        room = await ada.create("domination")
        arguments = ("my_bot.py:choose", "domination", served.invite_to(room.code), "--count", 2)
        nursery.start_soon(trio.to_thread.run_sync, playhall, "bot", *arguments)
        await room.next_match()
        with pytest.raises(Refused, match="my_bot declined"):
            await ada.challenge("my_bot", "domination")
        await room.resign()
        await room.offer_rematch()
        with trio.fail_after(30):
            await room.next_match()
        assert room.info.match.number == 2
        await room.resign()


@pytest.mark.parametrize(
    ("function", "words"),
    [("throws", 'in helper\n    return view["no such key"]'), ("cheats", "no square 99")],
)
def test_a_failure_in_a_match_comes_with_a_command_that_repeats_it(function, words):
    seats = f"easy,my faults.py:{function}"
    flags = ("--count", "4", "--seed", "1", "--set", "size=4x4")
    done = run("match", "domination", "--seats", seats, *flags)
    assert (done.returncode, words in done.stderr) == (1, True)
    assert "playhall_server" not in done.stderr
    assert repeated(done.stderr).stderr == done.stderr


@pytest.mark.parametrize(("function", "words"), [("throws", "in helper"), ("cheats", "square 99")])
async def test_a_failure_on_a_server_or_offline_can_be_repeated_too(serve, function, words):
    invite, bot = serve().invite, f"my faults.py:{function}"
    async with connect(invite, name="Ada") as ada:
        room = await ada.create("domination", ["normal", "open"])
        online = await trio.to_thread.run_sync(
            run, "bot", bot, "domination", invite.replace("#", f"/{room.code}#")
        )
    command = [*PLAYHALL, "watch", "domination", "--seats", f"{bot},{bot}", "--text"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as p:
        offline = ""
        while "To repeat it" not in offline:
            offline += p.stderr.readline() or pytest.fail(offline)
        p.terminate()
    for report in (online.stderr, offline):
        assert words in report and words in repeated(report).stderr


def test_one_job_lets_a_debugger_in():
    seats = "my faults.py:pauses,easy"
    done = run("match", "domination", "--seats", seats, "--jobs", "1", input="p 6 * 7\nq\n")
    assert "(Pdb) 42" in done.stderr


def test_a_bot_that_dies_is_reported():
    flags = ["--count", "4", "--jobs", "2"]
    done = playhall("match", "domination", "--seats", "my faults.py:dies,easy", *flags)
    assert (done.returncode, "--jobs 1 --count 4" in done.stderr) == (1, True)


@pytest.mark.linux
def test_a_bot_that_loops_yields_to_ctrl_c():
    flags = ["--count", "4", "--jobs", "2"]
    command = [*PLAYHALL, "match", "domination", "--seats", "my faults.py:loops,easy", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as match:
        assert b"Looping" in match.stderr.readline()
        match.send_signal(signal.SIGINT)
        assert b"Traceback" not in match.communicate(timeout=60)[1]


def heed_ctrl_c():
    """A test that was started in the background inherits deafness to it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


async def test_a_wrong_game_or_level_is_named_before_any_seat_is_taken(serve):
    invite = serve().invite
    async with connect(invite, name="Ada") as ada:
        room = await ada.create("domination")
        for arguments, words in (
            (["kale", invite.replace("#", f"/{room.code}#")], "plays domination, not kale"),
            (["kale", invite, "--against", "hardd"], "Did you mean 'hard'?"),
        ):
            done = await trio.to_thread.run_sync(playhall, "bot", "first.py:choose", *arguments)
            assert words in done.stderr
        assert room.info.match is None
