"""The broadcast of World Nations Sim: kits, the feed, goal replays, cameras, cards and sound."""

import threading
from dataclasses import replace
from functools import cache
from itertools import combinations
from math import dist

import numpy as np
import pytest

from playhall.games.nations import pool
from playhall.protocol.messages import Frame
from playhall.replay import Replay
from playhall.verify import Verdict
from playhall_client.games.nations import colours, commentary, sound
from playhall_client.games.nations.delayed_view import DelayedView
from playhall_client.games.nations.goal_replay import Moment
from playhall_client.games.nations.scene import CUT_SECONDS
from playhall_client.kit import SAMPLE_RATE
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.ui import theme
from tests.bench.nations_sound import level, render
from tests.client.test_nations_scene import in_setup
from tests.server.test_storage import FIXTURES
from tests.support.matches import football_replay
from tests.support.screen import layout_faults

TEAMS = [{"name": "Spain", "rating": 90}, {"name": "Mali", "rating": 70}]


@cache
def a_drawn_knockout():
    replays = (football_replay(seed, knockout=True) for seed in range(99))
    return next(each for each in replays if each.result["score"] == [1, 1])


def ticks_of(replay, kind):
    return [step.tick for step in replay.steps for event in step.events if event["type"] == kind]


def test_keepers_and_rings_stand_out_in_any_fixture():
    for home in pool.nations():
        for away in pool.nations()[::9]:
            kits = colours.kits_for(home.code, away.code)
            shirts = [*colours.keeper_shirts(*kits), *(kit.shirt for kit in kits)]
            assert min(dist(one[:3], other[:3]) for one, other in combinations(shirts, 2)) > 0.4
            assert colours.contrast(*colours.ring_colours(*kits)) >= 0.45


@pytest.mark.parametrize(
    ("scorers", "clock", "line"),
    [
        ([8], 900, "Goal! Spain No. 9 heads it in. 1 - 0"),
        ([17, 8], 900, "Goal! Spain No. 9 equalises. 1 - 1"),
        ([8, 8], 900, "Goal! Spain No. 9 has a brace. 2 - 0"),
        ([8, 8, 8], 900, "Goal! Spain No. 9 has a hat-trick. 3 - 0"),
        ([17, 6, 8], 900, "Goal! Spain No. 9 turns it round. 2 - 1"),
        ([8], 3400, "Goal! Spain No. 9 may have won it. 1 - 0"),
        ([17, 16, 8], 900, "Goal! Spain No. 9 pulls one back. 1 - 2"),
    ],
)
def test_a_goals_line_says_what_it_means_also_after_later_goals(scorers, clock, line):
    score = [sum(player // 9 == side for player in scorers) for side in (0, 1)]
    view = {"teams": TEAMS, "scorers": [*scorers, 8], "goals": [[p // 9, 0] for p in [*scorers, 8]]}
    goal = {"type": "goal", "clock": clock, "side": 0, "player": 8, "score": score, "how": "header"}
    assert commentary.describe(goal, view) == line


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"score": [2, 0]}, "Spain win 2 - 0"),
        ({"score": [0, 1]}, "an upset, as Mali win 1 - 0"),
        ({"score": [1, 1]}, "a 1 - 1 draw"),
        (
            {"score": [0, 0], "penalties": [[8, "saved"], [17, "goal"]]},
            "Mali win 1 - 0 on penalties",
        ),
    ],
)
def test_the_verdict(more, words):
    view = {"teams": TEAMS, **more}
    assert commentary.describe({"type": "full_time"}, view) == f"Full time: {words}"
    assert commentary.verdict(view) == words[0].upper() + words[1:]


@pytest.mark.parametrize("speed", [1, 4])
def test_a_goal_is_shown_again_at_half_speed_before_the_restart(speed):
    player = ReplayPlayer.checked(replay := a_drawn_knockout())
    goal, shown = ticks_of(replay, "goal")[0], []
    player.seek((goal - 60) * 0.05)
    player.speed, view = speed, DelayedView(player.table.update)
    player.table.follow(view)
    while view.ticks < goal + 140:
        player.advance(0.025)
        view.advance(0.025)
        if view.replayed:
            shown.append((view.ticks, view.replayed.ticks, view.replayed.picture.ball[0]))
            assert view.view["phase"] == "goal"
    (began, first, _), (ended, last, ball) = shown[0], shown[-1]
    assert first < goal - 25 and last > goal and abs(ball) > 24
    assert (last - first) / (ended - began) == pytest.approx(0.5)


def test_a_goal_that_fell_while_nothing_was_drawn_is_not_celebrated():
    player = ReplayPlayer.checked(replay := a_drawn_knockout())
    player.seek((ticks_of(replay, "goal")[0] - 60) * 0.05)
    player.table.follow(view := DelayedView(player.table.update))
    for _ in range(400):  # The goal falls after 3 of these 20 seconds.
        player.advance(0.05)
    view.advance(0.025)
    assert view.goal and view.since_goal == pytest.approx(17, abs=1)


def test_the_crowd_follows_the_danger_and_a_goal_is_the_loudest():
    replay = a_drawn_knockout()
    samples, goal = render(replay), ticks_of(replay, "goal")[0]
    frames = [Frame("", 1, 0, *pose) for pose in replay.poses[120 : goal - 20]]
    ends = {frame.tick: abs(Moment.between(frame, frame, 0).picture.ball[0]) for frame in frames}
    near, far = (
        [t + 8 for t, x in ends.items() if low < x < high] for low, high in ((17, 99), (0, 5))
    )
    midfield, box = (np.median([level(samples, t, t + 4) for t in ticks]) for ticks in (far, near))
    assert level(samples, goal + 8, goal + 28) > box + 3 > midfield + 6
    assert np.abs(samples).max() <= 1

    whistle = samples[round(ticks_of(replay, "kickoff")[0] * 0.05 * SAMPLE_RATE) :][:SAMPLE_RATE]
    assert np.abs(np.fft.rfft(whistle)).argmax() == pytest.approx(2900, abs=120)


def test_a_paused_match_falls_silent():
    class Counting(list):
        def play_samples(self, samples, loudness):
            self.append(loudness)

    frame = Frame("", 1, 0, *a_drawn_knockout().poses[200])
    match_sound = sound.MatchSound(played := Counting())
    for second in range(3):
        played.clear()
        for _ in range(20):
            match_sound.update(Moment.between(frame, frame, 0), [], 0.05, playing=second == 0)
        assert bool(played) == (second == 0)


def watching(window, replay, size=(1280, 720)):
    driver = window(size)
    driver.app.context.play_replay(replay)
    driver.until(lambda: driver.app.context.replay_player.verdict)
    driver.step(2)
    return driver, driver.app.screen.replay_player


def show(driver, player, tick, lead=6):
    player.seek((tick - lead) * 0.05)
    driver.step(lead + 3, 0.05)
    assert layout_faults(driver.page, driver.app.ui.window) == [] and not driver.page.says("…")


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_the_cards_fit_from_the_line_up_to_the_shoot_out(window, size):
    driver, player = watching(window, replay := a_drawn_knockout(), size)
    show(driver, player, 50)
    assert all(map(driver.page.says, ("Wide", "Possession", "Form", "A draw goes to penalties")))
    show(driver, player, ticks_of(replay, "goal")[0] + 60, lead=110)
    assert driver.page.says("Goal replay") and not driver.page.says("Form")
    show(driver, player, ticks_of(replay, "penalty")[3] + 2)
    assert driver.page.says("PENALTIES")
    show(driver, player, replay.steps[-1].tick)
    driver.app.context.show(driver.scene.result_panel())
    driver.step(5)
    assert all(map(driver.page.says, ("on penalties", "Expected goals", "Passes completed", "’")))
    assert layout_faults(driver.page, driver.app.ui.window) == []


@pytest.mark.graphics
def test_a_player_kicks_and_a_side_celebrates(window):
    driver, player = watching(window, replay := a_drawn_knockout())
    show(driver, player, ticks_of(replay, "penalty")[0] - 2, lead=10)
    assert (
        driver.scene.actors.players.gaits[driver.scene.delayed.view["penalties"][0][0]].posture.leg
        > 0.5
    )
    show(driver, player, ticks_of(replay, "goal")[0] + 20, lead=15)
    raised = [gait.posture.arms > 2 for gait in driver.scene.actors.players.gaits]
    assert raised in ([True] * 9 + [False] * 9, [False] * 9 + [True] * 9)


@pytest.mark.graphics
def test_the_camera_is_the_viewers_own_and_is_remembered(window):
    driver, _ = watching(window, a_drawn_knockout())
    for name in ("Close-up", "Behind the goal"):
        driver.click("camera")
        driver.sees(name)
    driver.press("c")
    driver, _ = watching(window, a_drawn_knockout())
    driver.sees("Overhead")


@pytest.mark.graphics
def test_a_replay_of_rules_version_1_still_plays_to_its_result(window):
    driver, player = watching(window, replay := Replay.read(FIXTURES / "nations.playhall"))
    assert (player.verdict.status, "version 1" in player.verdict.message) == ("unchecked", True)
    for tick in (10, *ticks_of(replay, "goal"), replay.steps[-1].tick):
        show(driver, player, tick)
    driver.app.context.show(driver.scene.result_panel())
    driver.sees("SHOT MAP")


@pytest.mark.graphics
def test_knockout_is_chosen_in_the_setup_unless_the_server_is_older(window):
    driver = in_setup(window)
    driver.click("knockout")
    driver.click("watch")
    driver.sees("A draw goes to penalties")
    driver.click("next")
    driver.until(lambda: driver.table.info.match.number == 2 and driver.table.update)
    assert driver.view["knockout"]
    games = driver.app.context.session.welcome.games
    games[:] = [replace(game, version=1) for game in games]
    driver.click("setup")
    driver.sees("Watch match")
    assert "knockout" not in driver.page.widgets


def test_every_kit_reads_on_a_panel():
    def luminance(colour):
        linear = [((part + 0.055) / 1.055) ** 2.4 for part in colour[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    for nation in pool.nations():
        for colour in colours.own_kit(nation.code):
            # The WCAG's least contrast for graphics is 3.
            assert (luminance(colour.legible) + 0.05) / (luminance(theme.NAVY) + 0.05) >= 3


@pytest.mark.graphics
def test_a_slow_window_is_never_dimmed(window):
    driver, player = watching(window, a_drawn_knockout())
    player.paused, player.speed = False, 4
    for _ in range(30):
        for _ in range(12):  # This much arrives between two frames, at under two a second.
            player.advance(0.05)
        driver.step(dt=0.6)
        assert driver.scene.delayed.since_cut > CUT_SECONDS


@pytest.mark.graphics
def test_a_replay_opens_before_it_is_checked_and_closes_if_it_was_altered(window, monkeypatch):
    may_check, driver = threading.Event(), window()
    failed = Verdict("failed", "Step 3 differs.")
    check = "playhall_client.session.replay.player.verify"
    monkeypatch.setattr(check, lambda replay: may_check.wait() and failed)
    driver.app.context.play_replay(a_drawn_knockout())
    driver.sees("Checking the dice")
    assert driver.scene
    may_check.set()
    driver.sees("has been altered. Step 3 differs.")
    assert driver.app.context.replay_player is None
