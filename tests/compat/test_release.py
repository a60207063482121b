"""The two promises: programs written for the last release still work, and its stores still open."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

import pygame
import pytest

from playhall import Replay, connect
from playhall.protocol.messages import Said
from playhall_server.arena.runner import MatchSpec, play
from tests.compat import program
from tests.support.halls import heard, refused
from tests.support.processes import PATIENCE_SECONDS, environment, playhall

DUEL = {
    "same view": True,
    "winner": 0,
    "verdicts": ["verified", "verified"],
    "gains": [True, False],
    "steps": 1 + 8 + 1,  # The setup, the moves and the resignation.
    "leader": "Ada",
}
VISIT = {
    "atwar": DUEL,
    "domination": DUEL,
    "kale": DUEL,
    "a bot moved": True,
    "poses move": True,
    "world": True,
    "quick play": True,
    "refusal": "no_room",
    "people": ["Ada", "Bo", "Cy"],
    "history": ["atwar", "domination", "kale"],
}
QUIET = {"PLAYHALL_EXHIBITIONS": "false", "PLAYHALL_CHAT_LINES": 100}


def run_program(task, invite, release=None):
    """With the client of the release if one is given, and otherwise with today's."""
    done = subprocess.run(
        [sys.executable, "-P", program.__file__, task, invite],
        env=environment(release.variables if release else {}),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == 0, done.stderr
    printed = json.loads(done.stdout)
    assert not release or Path(printed["client"]).is_relative_to(release.folder)
    return printed["report"]


def test_the_released_client_uses_all_of_todays_server(release, serve):
    assert run_program("visit", serve(**QUIET).invite, release) == VISIT


def test_todays_client_uses_all_of_the_released_server(release, serve):
    assert run_program("visit", serve(**QUIET, **release.variables).invite) == VISIT


async def test_todays_client_makes_pages_of_the_released_servers_lobby(release, serve):
    async with connect(serve(**QUIET, **release.variables).invite, name="Ada") as hall:
        codes = [(await hall.create(game, ["me", "open"])).code for game in ("kale", "atwar") * 2]
        page = await hall.browse("kale", limit=1)
    assert ([room.code for room in page.rooms], page.total) == ([min(codes[::2])], 2)


@pytest.mark.graphics
async def test_the_released_window_shows_a_match_on_todays_server(release, serve, tmp_path):
    served, shot = serve(), tmp_path / "window.png"
    async with connect(served.invite, name="Ada") as hall:
        (football,) = [room for room in await hall.rooms() if room.game == "nations"]
    arguments = ["watch", served.invite_to(football.code), "--screenshot", shot, "--after", 1]
    assert playhall(*arguments, **release.variables).returncode == 0
    assert pygame.image.load(shot).size == (1280, 720)


@pytest.mark.graphics
def test_the_released_window_shows_a_shoot_out_and_does_not_call_it_a_fraud(release, tmp_path):
    specs = (MatchSpec("nations", {"knockout": True}, (), seed, tmp_path) for seed in count())
    drawn = next(each for each in map(play, specs) if len(set(each.result.score)) == 1)
    whole = Replay.read(file := tmp_path / f"nations-seed{drawn.spec.seed}.playhall")
    refusal = playhall("verify", file, **release.variables).stderr
    assert "It was played under version 2" in refusal

    kicks = [step for step in whole.steps if step.view["penalties"]]
    start = kicks[-2].tick
    ending = replace(
        whole,
        steps=[step._replace(tick=step.tick - start) for step in kicks[-2:]],
        poses=[pose._replace(tick=pose.tick - start) for pose in whole.poses if pose.tick >= start],
    )
    arguments = ["replay", ending.save_in(tmp_path), "--screenshot", tmp_path / "window.png"]
    assert playhall(*arguments, "--after", 1, **release.unpainted).returncode == 0


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def store_flags(request):
    return ["--data", request.getfixturevalue("database")] if request.param == "postgres" else []


async def test_matches_that_the_released_server_was_running_go_on(release, serve, store_flags):
    old = serve(*store_flags, **QUIET, **release.variables)
    left = run_program("begin", old.invite, release)
    old.process.kill()
    old.process.wait()
    serve(*store_flags, "--port", str(old.port), **QUIET)

    async with connect(old.invite, name="Ada", token=program.ADA) as hall:
        messages = heard(hall)
        await hall.lobby(follow=True)
        rooms = {
            each["game"]: await (hall.join if each["seats"] else hall.watch)(code)
            for code, each in left["rooms"].items()
        }
        found = json.loads(json.dumps(await program.describe(hall, rooms.values())))
        for report in (left, found):  # A crash takes back a second of football, but never a step.
            del report["rooms"][rooms["nations"].code]["view"]
        assert found == left
        chat = {line.text for line in messages if isinstance(line, Said)}
        assert {"In the lobby", *(f"Back soon to {game}" for game in rooms)} <= chat

        async with connect(old.invite, name="Bo") as stranger:
            with refused("wrong_password"):
                await stranger.watch(rooms["atwar"].code, "guess")
            await stranger.watch(rooms["atwar"].code, "secret")

        for room in rooms.values():
            await room.pace(paused=False)
        await anext(rooms["nations"].frames())
        await rooms["multiverse"].act({"type": "battle"})
        for game in ("atwar", "domination", "kale"):
            room, step = rooms[game], rooms[game].step
            await program.play(room, 3)
            await program.resign_all(room)
            assert (room.step > step, (await room.verify()).sound) == (True, True)
        assert len(await rooms["kale"].rating_changes()) == 2
