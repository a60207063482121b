"""Bots in any language, and what keeps a user's bots from harming each other or the output."""

import json
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import trio

from playhall import Replay, connect
from playhall.catalog import find_game
from playhall_server.bots.registry import BotRegistry
from tests.e2e.test_docs import blocks
from tests.e2e.test_own_bot import heed_ctrl_c
from tests.support.halls import open_hall, play_out, refused
from tests.support.processes import PLAYHALL, environment, playhall, words_of

PROGRAM = """
import json, os, subprocess, sys, time
how = sys.argv[1]
if how != "plays":
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(200)"],
                             stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with open("pids", "a") as pids:
        print(os.getpid(), child.pid, file=pids)
    print("last words \\x1b[2J" if how == "crashes" else "last words", file=sys.stderr, flush=True)
for line in sys.stdin:
    with open(f"heard-{os.getpid()}", "a") as heard:
        heard.write(line)
    if (message := json.loads(line))["type"] != "move":
        continue
    if how == "crashes":
        sys.exit(3)
    if how == "hangs":
        time.sleep(200)
    while how.startswith("floods"):
        stream = sys.stderr if how == "floods-errors" else sys.stdout
        stream.write("x" * 9999 if how != "floods-moves" else '{"type": "end_turn"}\\n')
    answers = {"babbles": "hello", "lists": "[1]", "cheats": '{"type": "send", "source": 99}'}
    print(answers.get(how) or json.dumps(message["legal"][0]), flush=True)
"""
FAULTS = {
    "crashes": "ended with status 3",
    "hangs": "no move in 2 s",
    "floods": "a line of more than 64 KiB",
    "floods-moves": "asked",
    "floods-errors": "flooded its standard error",
    "babbles": "'hello', which is not a JSON object",
    "lists": "not a JSON object",
    "cheats": "It returned {'source': 99, 'type': 'send'}",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my bot.py").write_text(PROGRAM)


def program(how="plays"):
    return f"exec:{shlex.quote(sys.executable)} 'my bot.py' {how} --key=Secret"


def conversations():
    return [list(map(json.loads, path.read_text().splitlines())) for path in Path().glob("heard-*")]


def all_have_ended():
    """A process that was killed may be left as a zombie, or take a moment to go."""

    def running(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while any(map(running, Path("pids").read_text().split())):
        if time.monotonic() > deadline:
            return False
    return True


@pytest.mark.node
def test_the_manuals_javascript_bot_plays():
    (source,) = blocks("writing-a-bot", "javascript")
    Path("bot.js").write_text(source)
    done = playhall("match", "domination", "--seats", "exec:node bot.js,easy", "--count", 4)
    assert re.search(r"bot\.js +\d +4 ", done.stdout) and len(source.splitlines()) <= 20


def test_a_program_hears_a_whole_match_and_only_its_label_is_kept():
    seats = f"{program()},{program()} again"
    done = playhall("match", "domination", "--seats", seats, "--json", "--save", "saved")
    replay = Replay.read(next(Path("saved").iterdir()))
    assert json.loads(done.stdout)["seats"] == replay.header.levels == ["my bot.py", "my bot.py 2"]
    assert "Secret" not in done.stdout + repr(replay.header)
    events = [event for step in replay.steps for event in step.events]
    assert len(conversations()) == 2
    for *moves, end in conversations():
        heard = [event for move in moves for event in move["events"]]
        assert heard == events[: len(heard)] != []
        assert (len({move["seat"] for move in moves}), end["result"]) == (1, replay.result)


def test_programs_play_in_a_tournament():
    entrants = f"Mine={program()},{program()},easy"
    flags = ("--entrants", entrants, "--format", "league", "--json", "--save", "saved")
    done = playhall("tournament", "domination", "--seed", 1, *flags)
    names = {row["name"] for row in json.loads(done.stdout)["standings"]}
    headers = [Replay.read(path).header for path in Path("saved").iterdir()]
    assert (names, "Secret" in repr(headers)) == ({"Mine", "my bot.py", "easy"}, False)
    assert len(conversations()) == 4


@pytest.mark.parametrize(("how", "words"), FAULTS.items())
def test_a_faulty_program_is_stopped_with_its_children_and_reported(how, words):
    seats = f"easy,{program(how)}"
    done = playhall("match", "domination", "--seats", seats, PLAYHALL_BOT_TIMEOUT=2)
    assert (done.returncode, done.stdout, words in done.stderr) == (1, "", True), done.stderr[-999:]
    report = done.stderr.partition("failed at step")[2]
    assert ("last words" in report or how == "floods-errors") and "\x1b" not in report
    assert all_have_ended()
    if how in ("crashes", "cheats"):
        again = playhall(*words_of(re.search("alone: playhall (.*)", report)[1]))
        assert (again.returncode, words in again.stderr) == (1, True)


@pytest.mark.parametrize("command", [["match", "--count", "4", "--jobs", "2"], ["watch", "--text"]])
@pytest.mark.parametrize("signal", [2, 15])
@pytest.mark.linux
@pytest.mark.new_python
def test_no_program_outlives_the_command(command, signal):
    seats = f"{program('hangs')},{program('hangs')}"
    with subprocess.Popen(
        [*PLAYHALL, command[0], "domination", "--seats", seats, *command[1:]],
        stderr=subprocess.PIPE,
        env=environment({"PLAYHALL_BOT_TIMEOUT": 100}),
        preexec_fn=heed_ctrl_c,
    ) as run:
        assert b"last words" in run.stderr.readline()
        run.send_signal(signal)
    assert all_have_ended()


@pytest.mark.parametrize(
    ("seat", "words"),
    [
        ("exec:", "Give the command"),
        ("exec:nosuch x", "no program"),
        ("exec:'./my bot.py'", "exec:INTERPRETER"),
        ("exec:node 'a", "quotation"),
        ("ruby bot.rb", "exec:COMMAND"),
    ],
)
def test_a_wrong_command_is_named_before_anything_starts(seat, words):
    for command in ("match", "watch"):
        done = playhall(command, "domination", "--seats", f"{seat},easy")
        assert (done.returncode, words in done.stderr) == (2, True)


async def test_a_program_plays_offline_under_its_label():
    async with open_hall(bot_registry=BotRegistry(own=[program()]), bot_delay=0) as place:
        room = await (await place.person("Ada")).create("domination", ["me", program()])
        await play_out(room)
        replay = await room.replay()
        assert (room.seats[1].level, replay.header.levels) == ("my bot.py", [None, "my bot.py"])
        assert place.hall.counters.bot_faults == 0
        while conversations()[0][-1]["type"] != "end":
            await trio.sleep(0.01)
    heard = [event for move in conversations()[0][:-1] for event in move["events"]]
    assert heard == [event for step in replay.steps for event in step.events][: len(heard)]


async def test_offline_a_program_that_cheats_is_stopped_and_its_seat_plays_on(caplog):
    own = program("cheats")
    async with open_hall(bot_registry=BotRegistry(own=[own]), bot_delay=0) as place:
        await play_out(await (await place.person("Ada")).create("domination", ["me", own]))
        assert all_have_ended() and len(conversations()[0]) == 1
    assert "  last words" in caplog.text and "playhall ask" in caplog.text


def test_programs_play_in_a_watched_tournament():
    entrants = f"A={program()},B={program()},C={program()},easy"
    flags = ("--tournament", "--entrants", entrants, "--text", "--set", "size=4x4")
    with subprocess.Popen(
        [*PLAYHALL, "watch", "domination", *flags],
        stdout=subprocess.PIPE,
        text=True,
        env=environment({"PLAYHALL_BOT_DELAY": 0}),
    ) as run:
        results = (line for line in run.stdout if line.startswith("Semi"))
        assert next(results) and next(results)
        run.terminate()
    assert len(conversations()) >= 3


async def test_a_program_joins_a_server(serve):
    served = serve()
    async with connect(served.invite, name="Ada") as ada, trio.open_nursery() as nursery:
        room = await ada.create("domination")
        arguments = ("bot", program(), "domination", served.invite_to(room.code), "--count", 1)
        nursery.start_soon(trio.to_thread.run_sync, playhall, *arguments)
        await room.next_match()
        assert (room.seats[1].name, room.seats[1].program) == ("my bot", True)
        await play_out(room)
        events = [event for step in (await room.replay()).steps for event in step.events]
    ((*moves, end),) = conversations()
    heard = [event for move in moves for event in move["events"]]
    assert (heard, end["result"]) == (events[: len(heard)], room.result)


@pytest.mark.parametrize("own", [[], ["exec:true"]])
async def test_no_message_starts_what_the_command_line_did_not_name(autojump_clock, own):
    Path("trap.py").write_text("open('loaded', 'w')\nchoose = print")
    async with open_hall(bot_registry=BotRegistry(own=own)) as place:
        ada = await place.person("Ada")
        room, cup = await ada.create("domination"), await ada.create_tournament("domination")
        for bot in (program(), "trap.py:choose"):
            for attempt in (
                ada.create("domination", ["me", bot]),
                room.assign(1, bot),
                room.fill(bot),
                cup.add([f"X={bot}"]),
                cup.fill(4, bot),
            ):
                with refused("bad_seats", "from the command line"):
                    await attempt
    assert not (conversations() or Path("loaded").exists())


def test_a_stored_seat_or_entrant_loads_nothing():
    Path("trap.py").write_text("open('loaded', 'w')\nchoose = print")
    registry, game = BotRegistry(), find_game("domination")
    for level in (program(), "trap.py:choose"):
        assert registry.reference(level) == "normal"
        assert registry.find_or_fallback(game, level) is registry.fallback(game)
    assert not Path("loaded").exists()


def test_each_bot_imports_what_is_beside_it():
    for name, index in (("v1", 0), ("v2", -1)):
        Path(name).mkdir()
        Path(name, "helper.py").write_text(f"INDEX = {index}")
        Path(name, "late.py").write_text(f"INDEX = {index}")
        Path(name, "bot.py").write_text(
            "import helper\ndef choose(view, legal, rng):\n    import late\n"
            f"    assert helper.INDEX == late.INDEX == {index}\n    return legal[{index}]"
        )
    seats = "v1/bot.py:choose,v2/bot.py:choose"
    done = playhall("match", "domination", "--seats", seats, "--seed", 1, "--json")
    assert json.loads(done.stdout)["winner"] == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_file_bot_that_sleeps_runs_out_of_time_and_a_child_cannot_spoil_the_output(jobs):
    Path("bots.py").write_text(
        "import os, time\n"
        "def sleeps(view, legal, rng):\n    time.sleep(200)\n"
        "def noisy(view, legal, rng):\n    os.system('echo noise')\n    return legal[0]\n"
    )
    flags = ("--count", 2, "--jobs", jobs, "--json")
    slow = playhall(
        "match", "domination", "--seats", "bots.py:sleeps,easy", *flags, PLAYHALL_BOT_TIMEOUT=0.2
    )
    assert "no move in 0.2 s" in slow.stderr and "time.sleep(200)" in slow.stderr
    noisy = playhall("match", "domination", "--seats", "bots.py:noisy,easy", *flags)
    assert len(list(map(json.loads, noisy.stdout.splitlines()))) == 2 and "noise" in noisy.stderr
