"""The example in docs/, installed as a stranger's package would be."""

import shutil
import sys

import pytest
import trio

from playhall import Replay, connect
from tests.e2e.test_installs import OFFLINE, PIP, ROOT, run
from tests.support.processes import environment, playhall


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    run(*PIP, "install", *OFFLINE, "--target", site, ROOT / "docs" / "authors" / "four-in-a-row")
    return {"PYTHONPATH": site}


def test_it_keeps_the_contract(installed):
    script = """
from four_in_a_row import FourInARow
from playhall.testing import check_game
check_game(FourInARow())
print("kept")
"""
    assert run(sys.executable, "-c", script, env=environment(installed)) == "kept\n"


async def test_it_is_played_online_through_a_restart_and_its_replay_verifies(
    installed, serve, tmp_path
):
    served = serve(**installed)
    async with connect(served.invite, name="Ada") as hall:
        room = await hall.create("four", ["me", "normal"])
        async for _ in room.turns():
            await room.act(room.legal[0])
            if served.process.poll() is None:
                served.process.kill()
                await trio.to_thread.run_sync(served.stop)
                await trio.to_thread.run_sync(
                    lambda: serve("--port", str(served.port), **installed)
                )
        path = (await room.replay()).save_in(tmp_path)
    assert Replay.read(path).result == room.result and room.step >= 7
    assert playhall("verify", path, **installed).stdout.startswith("Verified.")
    assert "Ada: accuracy" in playhall("review", path, **installed).stdout
    assert "'four', which is not installed" in playhall("verify", path).stderr


@pytest.mark.display
def test_it_is_played_in_a_real_window(installed, desktop):
    window = desktop("ada", "play", "four", "--seats", "me,me", "--size", "800x600", **installed)
    for column in (0, 6) * 3 + (0,):
        window.click(f"column:{column}")
        window.frames(5)
    window.sees("Dice verified")
    window.click("replay")
    window.sees("Replay: Four in a Row")


@pytest.mark.display
def test_it_brings_its_own_catalogue(installed, desktop):
    window = desktop("ada", PLAYHALL_LANGUAGE="tr", **installed)
    window.click("game:four")
    window.sees("Dört pulu ilk dizen kazanır.")


@pytest.mark.graphics
async def test_a_client_that_lacks_it_says_which_game_it_needs(installed, serve, tmp_path):
    served = serve(**installed)
    async with connect(served.invite, name="Ada") as hall:
        invite = served.invite_to((await hall.create("four")).code)
        for command in (
            ("watch", invite, "--text"),
            ("join", invite, "--screenshot", tmp_path / "a.png"),
        ):
            done = await trio.to_thread.run_sync(playhall, *command)
            assert (done.returncode, "'four', which is not installed" in done.stderr) == (
                1,
                True,
            ), done


def test_a_broken_plug_in_is_reported_and_the_other_games_still_run(installed, tmp_path):
    site = shutil.copytree(installed["PYTHONPATH"], tmp_path / "site")
    (site / "four_in_a_row" / "__init__.py").write_text("import something_that_is_missing")
    done = playhall("match", "kale", "--json", PYTHONPATH=site)
    assert (
        done.returncode,
        "The plug-in four" in done.stderr,
        '"game": "kale"' in done.stdout,
    ) == (0, True, True)
