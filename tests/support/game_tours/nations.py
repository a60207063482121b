"""A walk through World Nations Sim, between two nations with the longest names."""

from functools import cache

from playhall.games.nations.pitch import TICK
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create
from tests.support.matches import football_replay
from tests.support.short_football import hurried_live_matches

OPTIONS = {"home": "VIN", "away": "CTA", "knockout": True}


@cache
def drawn_knockout():
    """Return the first seed whose match has goals and a shoot-out, and the replay of that match."""
    replays = ((seed, football_replay(seed, **OPTIONS)) for seed in range(99))
    return next(each for each in replays if each[1].result["score"] == [1, 1])


def walk(driver, served, guests):
    """Walk through a live match and then its replay, in which any moment can be sought."""
    seed, replay = drawn_knockout()
    yield from _live(driver, seed)
    yield from _replayed(driver, replay)


def _live(driver, seed):
    driver.app.go(OfflineServer(), Create("nations", options=OPTIONS, seed=seed, start=False))
    yield driver.arrives("nations-setup", "Watch match")
    driver.click("home")
    driver.find("home:search")
    yield driver.arrives("nations-list", "Watch match")
    driver.press("ESCAPE")
    driver.click("watch")
    driver.click("pause")
    yield driver.arrives("nations-paused", "Press P or Resume")
    driver.press("F1")
    yield driver.arrives("nations-help", "A match to watch")
    driver.press("ESCAPE")
    with hurried_live_matches():
        driver.click("pause")
        driver.receive_until(lambda: driver.table.update.result)
    driver.find("verdict")
    yield driver.arrives("nations-full-time", "On target")
    driver.click("close")
    yield driver.arrives("nations-over", "Choose Next Fixture")


def _replayed(driver, replay):
    driver.app.context.play_replay(replay)
    player = driver.app.context.replay_player
    driver.receive_until(lambda: player.verdict)
    goal, penalty = (
        [step.tick for step in replay.steps for event in step.events if event["type"] == kind]
        for kind in ("goal", "penalty")
    )
    for name, tick, words in (
        ("line-ups", 10, "A draw goes to penalties"),
        ("play", goal[1] - 80, "have the ball"),
        ("goal", goal[1] - 6, "GOAL!"),
        ("goal-replay", goal[1] - 6, "Goal replay"),
        ("shoot-out", penalty[3], "steps up"),
    ):
        player.seek(tick * TICK)
        player.paused = False
        yield driver.arrives(f"nations-{name}", words)
