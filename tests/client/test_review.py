"""Tests of the review and the highlights on the replay screen, and of playing on from a replay."""

import math
import sys
from dataclasses import replace
from functools import cache
from unittest.mock import Mock

import pytest

from playhall.match import RESIGN
from playhall.review import review_match
from playhall_client.base.rect import Rect
from playhall_client.gl.window import SMALLEST_SIZE
from playhall_client.screens.replay.choices_or_dice import me_or_the_dice
from playhall_client.screens.replay.graph import Graph
from playhall_client.screens.replay.words import Narrator, signed
from playhall_client.session.replay import review_job
from playhall_client.session.replay.findings import Findings
from playhall_client.session.replay.highlights import MOVE_SECONDS, Clip, Highlights, find_clips
from playhall_client.session.replay.player import ReplayPlayer
from playhall_server.arena.mixed import RANDOM, record
from playhall_server.arena.runner import MatchSpec
from tests.shared.test_replay import fixture
from tests.support.driver import offline
from tests.support.matches import football_replay
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics

WIDE, PORTRAIT = (1280, 720), (420, 800)
NEVER_ANSWERS = [sys.executable, "-c", "import threading; threading.Event().wait()"]


@cache
def a_match():
    replay = record(MatchSpec("domination", {"fair_start": True}, ("normal", RANDOM), 1))
    return replace(replay, header=replace(replay.header, names=["Ada", "Bo"]))


@cache
def its_review():
    return review_match(a_match())


@cache
def a_football_match():
    replays = (football_replay(seed) for seed in range(99))
    return next(each for each in replays if sorted(each.result["score"]) == [0, 1])


def opened(window, replay, size=WIDE, *, reviewing=True):
    driver = window(size)
    driver.app.context.play_replay(replay, reviewing=reviewing)
    player = driver.app.context.replay_player
    player.paused = True
    driver.find("toggle")
    return driver, player


@pytest.mark.parametrize("size", [WIDE, PORTRAIT])
def test_choosing_a_costly_decision_stops_before_it_and_shows_the_better_move(window, size):
    driver, player = opened(window, a_match(), size)
    worst = its_review().costliest(0)[0]
    player.paused = False
    driver.click("tab:decisions")
    driver.by_keys("decision:0:0")
    assert (player.step, player.paused) == (worst.step - 1, True)
    assert player.table.better == worst.best
    for words in (f"Cost {worst.cost:.0%}", signed(worst.chosen[0]), signed(worst.rolled[0])):
        assert driver.page.says(words)
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver.click("review")
    driver.step()
    assert not player.table.better and "graph" not in driver.page.widgets


def test_the_smallest_window_shows_the_review_and_the_game_in_turn(window):
    driver, player = opened(window, a_match(), SMALLEST_SIZE)
    for name in ("switch", "tab:decisions", "decision:0:0"):
        driver.click(name)
    driver.find("square:A1")
    assert player.table.better == its_review().costliest(0)[0].best
    assert "graph" not in driver.page.widgets


def test_the_summary_has_the_turning_point_and_each_players_figures(window):
    driver, player = opened(window, a_match())
    review = its_review()
    driver.click("turning_point")
    assert player.step == review.turning_point.step - 1
    before = review.chances[player.step][review.winner]
    assert driver.page.says(f"{review.names[review.winner]}’s chance went from {before:.0%}")
    for seat in (0, 1):
        assert driver.page.says(f"{review.accuracy[seat]:.0f}%")
        assert driver.page.says(signed(review.rolled(seat), unit=False))


def test_the_graph_seeks_where_it_is_dragged_and_enter_goes_to_the_next_marked_moment(window):
    driver, player = opened(window, a_match())
    driver.find("graph")
    graph = driver.page.widgets["graph"]
    driver.drag(graph.at(0.001, 0.01), graph.at(0.75, 0.01))
    assert player.position == pytest.approx(0.75 * player.length, rel=0.01)
    player.seek(0)
    driver.by_keys("graph")
    review = its_review()
    marked = [review.turning_point, *review.costliest(0), *review.costliest(1)]
    assert player.step == min(swing.step - 1 for swing in marked if swing.step > 1)


def test_no_dot_of_the_graph_hides_a_seats_mark():
    graph, ui, dot = Mock(_bands=[0, None, 1]), Mock(), (194, 51)
    graph._findings.listed, graph._place.return_value = range(20), dot
    # The band is tallest at its right end, where the dots are.
    lower, upper = ([(x, 50 + side * x / 4) for x in range(0, 201, 2)] for side in (1, -1))
    Graph._draw_band_mark(graph, ui, Rect(0, 0, 200, 100), 0, lower, upper)
    assert math.dist(ui.paint.mark.call_args.args[0], dot) > 9 + 4  # The radii of the two.


def test_the_replay_plays_during_the_review_and_closing_it_ends_the_worker(window, monkeypatch):
    monkeypatch.setattr(review_job, "COMMAND", NEVER_ANSWERS)
    driver, player = opened(window, a_match(), reviewing=False)
    job = driver.app.screen.review
    assert job.process is None
    driver.press("r")
    driver.press("SPACE")
    driver.until(lambda: player.step > 2)
    assert driver.page.says("Reviewing the match") and job.process.poll() is None
    driver.press("ESCAPE")
    assert job.process.poll() is not None


def test_quitting_ends_the_worker(window, monkeypatch):
    monkeypatch.setattr(review_job, "COMMAND", NEVER_ANSWERS)
    process = opened(window, a_match())[0].app.screen.review.process
    assert process.poll() is None
    window()
    assert process.poll() is not None


@pytest.mark.parametrize("code", ["raise SystemExit(3)", "print('not a pickle')"])
def test_a_worker_that_crashes_gives_a_plain_message(window, monkeypatch, code):
    monkeypatch.setattr(review_job, "COMMAND", [sys.executable, "-c", code])
    driver, _ = opened(window, a_match())
    driver.sees("The review stopped unexpectedly")


@pytest.mark.parametrize(
    ("replay", "reason"),
    [
        (lambda: fixture("multiverse"), "has no way to tell who is winning"),
        (lambda: replace(a_match(), steps=a_match().steps[:9], secret=None), "is unfinished"),
    ],
)
def test_a_replay_with_no_review_says_why_and_still_plays(window, replay, reason):
    driver, player = opened(window, replay(), PORTRAIT)
    driver.sees(reason)
    assert driver.app.screen.review.process is None and "play_on" not in driver.page.widgets
    assert ("highlights" in driver.page.widgets) == bool(player.marks)
    driver.press("SPACE")
    driver.until(lambda: player.step > 2)


def test_football_has_a_graph_and_a_turning_point_but_no_decisions(window):
    driver, player = opened(window, a_football_match())
    driver.click("turning_point")
    (goal,) = player.marks
    lead_in = max(player.times[goal.step] - MOVE_SECONDS, 0)
    assert not player.paused and player.position == pytest.approx(lead_in, abs=0.5)
    assert "graph" in driver.page.widgets and "tab:decisions" not in driver.page.widgets
    assert not driver.page.says("ACCURACY")
    clips = find_clips(player, driver.app.screen.review.findings)
    assert goal.step in [clip.step for clip in clips]
    assert all(Narrator(player, {}).logged(clip.step) for clip in clips)


def test_the_highlights_play_each_big_moment_and_a_seek_ends_them(window):
    driver, player = opened(window, a_match(), reviewing=False)
    moments, player.speed = its_review().biggest(6), 4
    driver.click("highlights")
    for number, swing in enumerate(moments, 1):
        driver.sees(f"{number} of {len(moments)}")
        driver.until(lambda swing=swing: player.step >= swing.last)
    driver.until(lambda: player.paused and not driver.app.screen.highlights.run)
    driver.press("h")
    driver.sees(f"1 of {len(moments)}")
    driver.press("RIGHT")
    assert not driver.page.says(f" of {len(moments)}")


def test_highlights_skip_what_lies_between_their_clips():
    player = ReplayPlayer(a_match())
    clips = [Clip(0, 0, 1.0, 2.0), Clip(0, 0, 1.5, 3.0), Clip(0, 0, 9.0, 10.0)]
    run, frames = Highlights.start(player, clips), 0
    while run.advance():
        player.advance(0.05)
        frames += 1
    assert frames * 0.05 == pytest.approx(3, abs=0.2) and player.paused


def test_without_a_review_the_highlights_are_the_goals_with_the_moves_before_them():
    player = ReplayPlayer(a_football_match())
    (clip,) = find_clips(player, None)
    assert any(event["type"] == "goal" for event in player.replay.steps[clip.step].events)
    assert clip.start == max(player.times[clip.step] - MOVE_SECONDS, 0)


@pytest.mark.parametrize(
    ("chosen", "rolled", "won", "answer"),
    [
        (0.8, -0.3, True, "The choices. Ada won in spite of bad dice."),
        (-0.3, 0.8, True, "The dice. Ada won in spite of the worse choices."),
        (0.3, -0.8, False, "The dice. Ada lost in spite of the better choices."),
        (-0.05, -0.45, False, "Mostly the dice."),
        (-0.45, -0.05, False, "Mostly the choices."),
        (0.25, 0.25, True, "Both."),
    ],
)
def test_the_answer_to_whether_it_was_the_dice(chosen, rolled, won, answer):
    assert me_or_the_dice("Ada", chosen, rolled, won=won).startswith(answer)


def test_a_position_is_tried_again_in_another_seat_and_is_marked_as_a_continuation(window):
    driver, player = opened(window, a_match(), reviewing=False)
    player.seek(player.length)
    driver.step()
    assert "play_on" not in driver.page.widgets
    step, position = next((n, s) for n, s in enumerate(a_match().steps) if n > 6 and s.to_move == 1)
    player.seek(player.times[step], step)
    for name in ("play_on", "seat:0", "seat:1", "level:easy", "submit"):
        driver.click(name)
    driver.find("resign")
    assert driver.page.says("Continuation")
    assert (driver.view, driver.table.mine) == (position.view, [1])
    assert driver.table.info.seats[0].level == "easy"
    driver.click("resign")
    driver.click("resign:confirm")
    driver.sees(f"A continuation from step {step}")
    driver.click("rematch")
    driver.until(lambda: driver.table.update and driver.table.update.match == 2)
    assert driver.view == position.view
    driver = window()
    driver.click("history")
    driver.sees("Continuation · ")


def test_the_verdict_says_who_resigned_with_a_fair_chance():
    match = a_match()
    resigned = match.steps[3]._replace(seat=1, action=RESIGN)
    replay = replace(match, steps=[*match.steps[:3], resigned])
    words = Narrator(ReplayPlayer(replay), {})

    def verdict(chance, viewer):
        review = replace(its_review(), chances=[[1 - chance, chance]] * 4)
        return words.verdict(Findings(review), viewer)

    assert verdict(0.34, 1).startswith("You resigned with a 34% chance to win. ")
    assert verdict(0.34, 0).startswith("Bo resigned with a 34% chance to win. ")
    assert "resigned" not in verdict(0.09, 1)


def test_a_result_leads_to_the_review_and_playing_on_asks_before_it_leaves_the_room(window):
    driver = offline(window, "domination", ["me", "me"])
    first = driver.table.info.room
    for name in ("end_turn", "resign", "resign:confirm"):
        driver.click(name)
    driver.sees("Review")
    driver.click("replay")
    driver.find("graph")
    assert "together" not in driver.page.widgets
    driver.click("step_back")
    driver.click("play_on")
    driver.click("submit")
    driver.sees("Leave the room?")
    driver.click("stay")
    assert driver.table.info.room == first
    driver.click("submit")
    driver.click("leave")
    driver.sees("Continuation")
    assert driver.table.info.room != first


def test_leaving_the_review_of_a_match_just_played_leads_back_to_its_result(window):
    driver = offline(window, "domination", ["me", "me"])
    driver.click("resign")
    driver.click("resign:confirm")
    driver.sees("Dice verified")
    driver.click("replay")
    driver.find("toggle")
    driver.press("ESCAPE")
    driver.sees("Match over")
    driver.find("rematch")
