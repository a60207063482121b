"""The last release's client watches today's Multiverse Sim, and today's watches the release's."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from playhall import Replay, connect
from playhall.protocol.address import Address
from playhall_client.games.multiverse.narration import parse_dialogue
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from playhall_server.arena.runner import MatchSpec, play
from tests.client.conftest import window as window
from tests.client.test_multiverse_scene import in_the_arena
from tests.compat.test_release import QUIET
from tests.support.processes import PATIENCE_SECONDS, environment, playhall

VIEWER = Path(__file__).with_name("multiverse_viewer.py")
NEW_EVENTS = {"last_words", "chronicle"}
CONSEQUENCES = {"challenge", "sway", "ally", "spare", "feud", "bond", "finale", "hold"}


@pytest.mark.parametrize(
    ("options", "types"), [({}, NEW_EVENTS), ({"consequences": True}, NEW_EVENTS | CONSEQUENCES)]
)
async def test_the_released_client_watches_a_whole_world(release, serve, options, types):
    invite = serve(**QUIET).invite
    async with connect(invite, name="Ada") as hall:
        room = await hall.create("multiverse", (), options, seed=26)
        await room.pace(paused=True)
        command = [sys.executable, "-P", VIEWER, invite, room.code]
        variables = environment(release.variables)
        with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as viewer:
            assert viewer.stdout.readline() == "watching\n"
            while not room.result:
                await room.act({"type": "step"})
            report = json.loads(viewer.communicate(timeout=PATIENCE_SECONDS)[0])
    assert Path(report["client"]).is_relative_to(release.folder)
    assert (types - set(report["types"]), report["verdict"]) == (set(), "unchecked")


@pytest.mark.graphics
def test_the_released_window_draws_every_new_event_and_names_the_version(release, tmp_path):
    play(MatchSpec("multiverse", {"consequences": True}, (), 26, tmp_path))
    whole = Replay.read(file := tmp_path / "multiverse-seed26.playhall")
    assert "It was played under version 3" in playhall("verify", file, **release.variables).stderr

    events = {event["type"]: event for step in whole.steps for event in step.events}
    assert events.keys() >= NEW_EVENTS | CONSEQUENCES
    last = whole.steps[-1]._replace(tick=0)
    at_once = replace(whole, steps=[last, last._replace(action={}, events=list(events.values()))])
    arguments = ["replay", at_once.save_in(tmp_path), "--screenshot", tmp_path / "window.png"]
    shown = playhall(*arguments, "--after", 2, **release.unpainted)
    assert (shown.returncode, shown.stderr) == (0, "")


@pytest.mark.graphics
def test_todays_window_on_the_released_server_has_speech_but_no_consequences(
    release, serve, window
):
    driver, served = window(), serve(**QUIET, **release.variables)
    driver.app.go(RemoteServer(Address.parse(served.invite)), Create("multiverse"))
    driver.click("step")
    line = driver.until(lambda: parse_dialogue(driver.view["line"])).line
    driver.until(lambda: line in in_the_arena(driver))
    driver.click("reset")
    driver.find("keep")
    assert "consequences" not in driver.page.widgets
    driver.click("keep")
    driver.table.act({"type": "patch", "state": {"characters": {"Vegeta": {"alive": False}}}})
    driver.sees("Vegeta fell along the way.")
