"""A walk through Multiverse Sim, in a paused world that patches bring to each of its states."""

from playhall.games.multiverse.cast import roles
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create
from tests.bench.multiverse_worlds import LOVE


def walk(driver, served, guests):
    """Walk from a new world through its dialogs to a finale, and to the chronicle of its end."""
    driver.app.go(OfflineServer(), Create("multiverse", options={"consequences": True}, seed=3))
    driver.click("pause")
    driver.sees("Resume")
    _act(driver, "reset")
    yield driver.arrives("multiverse-new", "The world was rebuilt.")
    driver.press("F1")
    yield driver.arrives("multiverse-help", "A world to watch")
    driver.press("ESCAPE")
    driver.click("reset")
    yield driver.arrives("multiverse-reset", "Reset the world?")
    driver.press("ESCAPE")
    driver.click("import")
    driver.click("submit")
    yield driver.arrives("multiverse-import", "Type the path")
    driver.press("ESCAPE")
    driver.until(lambda: not driver.app.context.dialogs)
    for button in ("add_character",) * 3 + ("world_event", "transform", "step", "step"):
        _act(driver, button)
    _patch_in_the_longest_texts(driver)
    yield driver.arrives("multiverse-speech", "Sasuke to Vegeta")
    yield from _lists(driver)
    ties = {name: {"relationships": {o: LOVE for o in roles() if o != name}} for name in roles()}
    characters = {name: {**tie, "alive": True} for name, tie in ties.items()}
    _act(driver, "patch", state={"characters": characters, "stability": 0})
    yield driver.arrives("multiverse-finale", "The finale begins.")
    while not driver.table.update.result:
        _act(driver, "step")
    yield driver.arrives("multiverse-summary", "The world has ended")
    driver.press("ESCAPE")
    driver.until(lambda: not driver.app.context.dialogs)
    yield driver.arrives("multiverse-chronicle", "It began with")


def _act(driver, kind, **fields):
    step = driver.table.update.step
    driver.table.act({"type": kind, **fields})
    driver.until(lambda: driver.table.update.step > step)


def _patch_in_the_longest_texts(driver):
    feed = []
    for name in ("Sasuke", "Madara"):
        role = roles()[name]
        parts = (role.lines, role.tones["fight"], role.asides["rivalry"])
        line = " ".join(max(part, key=len) for part in parts).format(other="Vegeta")
        feed.append({"type": "dialogue", "text": f"{name} to Vegeta: {line}"})
    state = {
        "feed": feed + driver.view["feed"][:20],
        "line": feed[0]["text"],
        "event": "A dimensional crack opens in the sky.",
        "characters": {"Naruto": {"form": "Six Paths Sage Mode"}, "Goku": {"alive": False}},
    }
    _act(driver, "patch", state=state)
    driver.until(lambda: not driver.scene.director.moments)


def _lists(driver):
    """Scroll through the dashboard, or in a wide window through the characters."""
    window = driver.app.ui.window
    driver.point((window.right - 16, window.bottom - 40))  # Beside the feed, which scrolls too.
    for name, words in (("lists", "SIMULATION FEED"), ("characters", "Goal: Protect")):
        driver.until(lambda words=words: driver.page.says(words) or driver.wheel(-1))
        yield driver.arrives(f"multiverse-{name}", words)
    driver.wheel(30)
