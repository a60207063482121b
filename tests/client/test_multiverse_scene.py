import json
from dataclasses import replace

import pytest

from playhall import Replay
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.model import MEMORY
from playhall_client.games.multiverse.narration import parse_dialogue
from playhall_client.session.replay.player import ReplayPlayer
from playhall_server.arena.runner import MatchSpec, play
from tests.bench.multiverse_worlds import LOVE
from tests.shared.test_replay import fixture
from tests.support.driver import offline
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


def paused(window, size):
    driver = offline(window, "multiverse", size=size, seed=3)
    driver.click("pause")
    driver.sees("Resume")
    return driver


def press(driver, button):
    step = driver.table.update.step
    driver.click(button)
    driver.until(lambda: driver.table.update.step > step)


def test_a_world_is_exported_and_imported_and_a_bad_file_is_explained(window, home):
    driver = paused(window, (1280, 720))
    driver.click("import")
    driver.click("submit")
    driver.sees("Type the path")
    driver.click("close")
    press(driver, "add_character")
    driver.click("export")
    exported, (path,) = driver.view, home.glob("worlds/*.json")
    driver.click("reset")
    press(driver, "rebuild")
    driver.click("import")
    for text, words in (
        ("{", "is not JSON"),
        (json.dumps(exported | {"stability": -1}), "stability: should"),
    ):
        path.write_text(text)
        driver.step(4)
        driver.click("submit")
        driver.sees(words)
    path.write_text(json.dumps(exported), "utf-8-sig")
    driver.step(4)
    driver.click("submit")
    driver.until(
        lambda: (
            driver.view["characters"] == exported["characters"] and not driver.app.context.dialogs
        )
    )
    assert layout_faults(driver.page, driver.app.ui.window) == []


def test_the_home_screen_opens_the_saved_world_and_its_end_offers_a_new_one(window):
    driver = paused(window, (420, 800))
    press(driver, "world_event")
    saved = driver.view
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver = window((420, 800))
    driver.click("game:multiverse")
    driver.click("play")
    driver.sees("MULTIVERSE SIM")
    assert driver.view == saved
    driver.table.act({"type": "patch", "state": {"characters": {"Vegeta": {"alive": False}}}})
    driver.click("new_world")
    driver.until(lambda: driver.table.update and driver.table.update.match == 2)


def test_the_keys_work_the_controls_and_the_arena_says_what_came_of_it(window):
    driver = paused(window, (420, 800))
    for key, words in (("a", "Joins!"), ("b", "Wins!"), ("s", "Messages 1/500")):
        driver.press(key)
        driver.sees(words)


def test_reset_asks_first(window):
    driver = paused(window, (420, 800))
    press(driver, "add_character")
    driver.click("reset")
    driver.click("keep")
    driver.step(3)
    assert "Naruto" in driver.view["characters"]


def test_a_guest_is_told_who_has_the_controls(window):
    driver = paused(window, (1280, 720))
    driver.table.info = replace(driver.table.info, owner="another")
    driver.step()
    assert driver.page.says("owner has the controls") and "step" not in driver.page.widgets
    driver.app.context.show(driver.scene.result_panel())
    driver.sees("owner can begin a new world")


def test_each_fighter_has_enough_to_say_and_says_nothing_that_another_does():
    remarks = []
    for role in roles().values():
        groups = [role.lines, *role.tones.values(), *role.asides.values()]
        assert len(role.lines) > 2 * MEMORY and min(map(len, groups)) >= MEMORY / 2
        remarks += [remark for group in groups for remark in group]
    assert len(set(remarks)) == len(remarks)


def test_in_a_low_window_the_dashboard_stands_beside_the_arena(window):
    driver = paused(window, (800, 540))
    assert driver.find("pause")[0] > 400
    assert layout_faults(driver.page, driver.app.ui.window) == []


def spoken_in(view):
    return [parse_dialogue(e["text"]).line for e in view["feed"] if e["type"] == "dialogue"]


def in_the_arena(driver):
    """Return the texts that are in no scrolling list, such as the feed."""
    return [text for text, _, layer in driver.page.texts if "/" not in layer]


def open_replay(window, replay, size=(1280, 720)):
    driver, player = window(size), ReplayPlayer(replay)
    driver.app.context.replay_player, player.paused = player, True
    driver.sees("MULTIVERSE SIM")
    return driver, player


@pytest.mark.parametrize("size", [(1280, 720), (420, 800), (800, 540)])
def test_the_arena_shows_the_last_two_lines_and_what_has_happened(window, size):
    driver = paused(window, size)
    for button in ("step", "step", "battle"):
        press(driver, button)
    driver.until(lambda: driver.scene.settled)
    driver.step()
    texts = in_the_arena(driver)
    assert set(spoken_in(driver.view)[:2]) <= set(texts)
    assert any("wins, and gains" in text for text in texts)
    assert layout_faults(driver.page, driver.app.ui.window) == []


def test_the_longest_possible_line_fits_its_bubble_in_a_narrow_window(window):
    driver = paused(window, (420, 800))
    for name, role in roles().items():
        parts = (
            role.lines,
            *([x for g in t.values() for x in g] for t in (role.tones, role.asides)),
        )
        line = " ".join(max(part, key=len) for part in parts).format(other="Vegeta", about="Madara")
        feed = [{"type": "dialogue", "text": f"{name} to Vegeta: {line}"}]
        driver.table.act({"type": "patch", "state": {"feed": feed}})
        driver.until(lambda line=line: line in in_the_arena(driver))
        assert next(rect.h for text, rect, _ in driver.page.texts if text == line) <= 104


def test_a_card_shows_the_personality(window):
    paused(window, (1280, 720)).sees("Prideful, aggressive, competitive, never submissive")


@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_consequences_are_chosen_at_a_reset_and_lead_to_a_finale_and_a_chronicle(window, size):
    driver = paused(window, size)
    for button in ("reset", "consequences", "rebuild"):
        driver.click(button)
    driver.sees("CONSEQUENCES")
    driver.until(lambda: driver.table.info.phase == "playing")
    if not driver.table.info.paused:
        driver.click("pause")
    driver.sees("Resume")
    for _ in range(3):
        press(driver, "add_character")
    ties = {name: {"relationships": {o: LOVE for o in roles() if o != name}} for name in roles()}
    driver.table.act({"type": "patch", "state": {"characters": ties, "stability": 0}})
    driver.sees("THE FINALE")
    while not driver.table.update.result:
        press(driver, "step")
    driver.find("new_world")
    assert driver.page.says("chose trust, and mended the timeline") and driver.page.says("Ended")
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver.click("consequences")
    driver.click("new_world")
    driver.until(lambda: driver.table.update and driver.table.update.match == 3)
    assert "consequences" not in driver.table.info.options


def test_a_replay_shows_speech_causes_and_the_chronicle_wherever_it_is_sought(window, tmp_path):
    play(MatchSpec("multiverse", {"consequences": True}, (), 8, tmp_path))
    replay = Replay.read(tmp_path / "multiverse-seed8.playhall")
    driver, player = open_replay(window, replay)
    player.seek(player.length)
    for event in replay.steps[-1].events:
        if event["type"] == "chronicle":
            driver.sees(event["text"])
    assert driver.page.says("CHRONICLE")
    for kind, label in (("ally", "Helps "), ("sway", "· Anger +"), ("feud", "Feud")):
        step, event = next(
            (n, e) for n, each in enumerate(replay.steps) for e in each.events if e["type"] == kind
        )
        player.seek(player.times[step - 1])
        driver.step(2)
        assert spoken_in(replay.steps[step - 1].view)[0] in in_the_arena(driver)
        assert not driver.page.says("CHRONICLE")
        player.step_by(1)
        driver.step(2)
        assert any(event["text"] in text for text in in_the_arena(driver))
        assert any(label in text and len(text) < 30 for text in in_the_arena(driver))


def test_a_replay_of_version_1_has_speech_and_a_chronicle_too(window):
    replay = fixture("multiverse")
    driver, player = open_replay(window, replay, (420, 800))
    player.seek(player.times[20])
    driver.until(lambda: spoken_in(replay.steps[20].view)[0] in in_the_arena(driver))
    player.seek(player.length)
    driver.sees("It began with Goku and Vegeta.")
    driver.sees("stood alone")
