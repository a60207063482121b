"""Two people watch a finished match together, each in a real window and by real input."""

import re
from contextlib import closing

import pytest

from tests.support.guests import Guests
from tests.support.played import play_at_random

pytestmark = pytest.mark.display


def clock(texts):
    """Return the replay's clock, as in "0:12 / 1:05"."""
    return next((text for text in texts if re.fullmatch(r"\d+:\d\d / \d+:\d\d", text)), None)


def moves_on(window, before):
    """Wait until the window's clock reads anything but `before`, and return that."""
    return window.until(lambda _, texts: clock(texts) != before and clock(texts))


def test_two_windows_stay_together_through_a_seek_a_reconnect_and_a_late_arrival(desktop, serve):
    served = serve(PLAYHALL_EXHIBITIONS="false")
    with closing(Guests()) as guests:
        players = [guests.arrive(served.invite, name) for name in ("Cy", "Di")]
        guests.run(play_at_random, players, "domination", turns=16)

    def join(name):
        return desktop(name.lower(), "join", served.invite, "--name", name, "--size", "1100x720")

    def watch(window):
        window.click(window.until(lambda names, _: next((n for n in names if "watch:" in n), None)))
        window.sees("Ada is in control")

    ada, bo = join("Ada"), join("Bo")
    for name in ("history", "together:0", "submit"):
        ada.click(name)
    ada.sees("You are in control")
    bo.sees("Watching a replay")
    watch(bo)
    start = moves_on(bo, None)
    assert start.startswith("0:00")

    ada.click("seek")
    middle = moves_on(ada, start)
    bo.sees(middle)
    bo.click("chat")
    bo.frames(2)
    bo.type("What a move")
    bo.press("Return")
    ada.sees("Bo: What a move")

    served.process.kill()
    for window in (ada, bo):
        window.sees("The link is down")
    serve("--port", str(served.port), PLAYHALL_EXHIBITIONS="false")
    for window in (ada, bo):
        window.until(lambda _, texts: not any("The link is down" in text for text in texts))
        window.sees(middle)
    ada.sees("You are in control")
    ada.press("Right")
    later = moves_on(ada, middle)
    bo.sees(later)

    bo.click("back")
    ada.click("tab:decisions")
    ada.click("decision:0:0")
    decision = moves_on(ada, later)
    watch(bo)
    bo.sees(decision)
    bo.sees("Next, Cy")
