import json
import socket
import subprocess
import sys
from unittest.mock import ANY

import pygame
import pytest
import trio

from playhall import connect
from tests.support.processes import first_lines, playhall


def json_lines(*arguments):
    return [
        json.loads(line) for line in playhall("match", *arguments, "--json").stdout.splitlines()
    ]


def test_match_rotates_the_seats_and_repeats_on_any_number_of_cores():
    flags = ("atwar", "--seats", "easy,normal,normal", "--count", 4, "--seed", 7)
    lines = json_lines(*flags, "--jobs", 1)
    assert lines == json_lines(*flags, "--jobs", 2)
    assert [line["seats"].index("easy") for line in lines] == [0, 2, 1, 0]
    assert [line["seed"] for line in lines] == [7, 8, 9, 10]
    keys = ["game", "seed", "seats", "winner", "score", "length", "capped", "ranks"]
    assert list(lines[0]) == keys and sorted(lines[0]["ranks"]) == [1, 2, 3]
    assert all(line["score"][line["winner"]] == 17 for line in lines)


def test_match_prints_a_table():
    printed = playhall("match", "atwar", "--seats", "easy,normal", "--count", 4, "--jobs", 1).stdout
    assert "AtWar Mini: 4 matches" in printed and "easy" in printed


def test_match_plays_a_bot_from_a_file(tmp_path):
    bot = tmp_path / "idle.py"
    bot.write_text("def choose(view, legal, rng):\n    return {'type': 'end_turn'}\n")
    (line,) = json_lines("atwar", "--seats", f"{bot}:choose,normal", "--seed", 1)
    assert line["winner"] == 1


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("print('hm')\n{}['x']", "KeyError: 'x', at line 2 of bot.py"),
        ("def f(view, legal): pass", "takes 2 positional arguments"),
        ("def f(view, legal, rng): return 7", "must be a map"),
        ("raise SystemExit(0)", "failed to load"),
    ],
)
def test_a_mistake_in_a_bot_file_is_named_without_a_traceback(tmp_path, source, words):
    (tmp_path / "bot.py").write_text(source)
    done = playhall("match", "atwar", "--seats", f"{tmp_path}/bot.py:f,normal", "--json")
    assert (bool(done.returncode), done.stdout, words in done.stderr) == (True, "", True)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("match chess", "There is no game 'chess'"),
        ("match atwar --seats me,normal", "bot 'me'"),
        ("match atwar --set limit", "KEY=VALUE"),
        ("play atwar --set limt=true", "Did you mean 'limit'?"),
        ("play atwar --seats me", "2 to 6 seats, not 1"),
        ("play atwar --seats me,none.py:f", "no bot file none.py"),
        ("play atwar --size big", "1280x720"),
        ("watch 127.0.0.1:1", "which room"),
        ("join a:b", "port"),
        ("serve --port 70000", "port"),
    ],
)
def test_wrong_usage_gets_one_line_and_status_2(command, words):
    done = playhall(*command.split())
    assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (2, 1, True), (
        done.stderr
    )


def failure(*arguments, **variables):
    done = playhall(*arguments, **variables)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def test_a_port_in_use_and_a_wrong_code_each_get_one_line(serve, tmp_path):
    served = serve()
    assert f"Port {served.port} is in use" in failure(
        "serve", "--port", served.port, "--data", tmp_path
    )
    assert "There is no room 'ZZZZZ'" in failure("watch", served.invite_to("zzzzz"), "--text")


@pytest.mark.graphics
def test_an_unreachable_server_gets_one_line_and_no_screenshot(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        said = failure("join", address, "--screenshot", tmp_path / "shot.png", "--after", 0)
    assert f"Cannot reach {address}: nothing is listening" in said
    assert not (tmp_path / "shot.png").exists()


@pytest.mark.linux
def test_no_display_gets_one_line():
    assert "There is no display" in failure("play", "atwar")


@pytest.mark.graphics
def test_too_old_an_opengl_gets_one_line(tmp_path):
    said = failure("--screenshot", tmp_path / "shot.png", MESA_GL_VERSION_OVERRIDE="2.1")
    assert "needs OpenGL 3.3" in said


@pytest.mark.linux
def test_with_no_display_a_bare_playhall_shows_a_match_in_words():
    done = playhall()
    assert done.returncode == 0
    for words in ("There is no display", "conquered", "wins the world!", "playhall serve"):
        assert words in done.stdout


def test_bots_can_be_watched_in_text():
    lines = first_lines(3, "watch", "atwar", "--text", "--seed", 1, PLAYHALL_BOT_DELAY=0)
    assert lines[0] == "== AtWar Mini: AI Alpha, AI Beta, AI Gamma =="
    assert lines[1].startswith("Round 1. AI Alpha’s turn")


def test_text_is_english_whatever_the_window_speaks_but_for_mini_kale_with_its_own_switch():
    turkish = {"PLAYHALL_BOT_DELAY": 0, "PLAYHALL_LANGUAGE": "tr"}
    assert first_lines(2, "watch", "atwar", "--text", **turkish)[1].startswith("Round 1.")
    assert "şut çekti" in " ".join(first_lines(3, "watch", "kale", "--text", PLAYHALL_BOT_DELAY=0))


async def test_a_room_on_a_server_can_be_followed_in_text(serve):
    served = serve()
    async with connect(served.invite, name="Ada") as hall:
        room = await hall.create("atwar", ["me", "normal"], password="secret")
        await room.chat("\x1b[2Jhello")
        command = ("watch", served.invite_to(room.code), "--text", "--password", "secret")
        lines = await trio.to_thread.run_sync(first_lines, 3, *command)
    assert lines == ["== AtWar Mini: Ada, AI Alpha ==", ANY, "Ada: [2Jhello"]


@pytest.mark.new_python
def test_match_loads_no_graphics():
    script = """
import sys
from playhall_client.cli.main import commands
commands(["match", "atwar", "--json"], standalone_mode=False)
print({"pygame", "OpenGL", "numpy", "imgui_bundle", "pyglm"} & sys.modules.keys())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.endswith("set()\n")


@pytest.mark.graphics
@pytest.mark.parametrize("command", [[], ["play", "atwar"], ["watch", "all"]])
def test_a_screenshot_needs_no_display(command, tmp_path):
    done = playhall(
        *command, "--size", "420x800", "--screenshot", tmp_path / "shot.png", "--after", 0
    )
    picture = pygame.image.load(tmp_path / "shot.png")
    assert (done.returncode, done.stderr, picture.size) == (0, "", (420, 800))
    assert len({tuple(picture.get_at((210, y))) for y in range(800)}) > 100


INTERRUPTED_IMPORT = """
import sys
from playhall_client.__main__ import main

class Interrupter:
    def find_spec(self, *_):
        raise KeyboardInterrupt

sys.meta_path.insert(0, Interrupter())
main()
"""


@pytest.mark.new_python
def test_ctrl_c_during_the_imports_prints_no_traceback():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_IMPORT], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
