"""The text of the clock, the status line, the cards and the help panel."""

import math

from playhall.game import Data, Event
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import MATCH_SECONDS, MATCH_TICKS, SQUAD, TEAM_SIZE
from playhall_client.games.nations.commentary import Naming, describe, shirt_number, verdict
from playhall_client.look import Cast, Line

STYLES = {
    "possession": ("Possession", "Short, patient passing"),
    "direct": ("Direct", "Long balls, played early"),
    "counter": ("Counter-attack", "Sit deep, then break"),
    "wide": ("Wide", "Wings and crosses"),
    "pressing": ("Pressing", "Win it back high up"),
}
FORMS = {-4: "Poor", -2: "Shaky", 0: "Steady", 2: "Good", 4: "Superb"}
STANCES = ("", "Pushing up", "All-out attack")

HELP = (
    (
        "A match to watch",
        "Two sides of nine play by themselves. The clock counts down from 90:00, which takes three "
        "minutes at 1x. There is no half-time, the ball rebounds off the lines, and a draw stands, "
        "unless Knockout is on: then it goes to penalties.",
    ),
    (
        "Strength",
        "A nation's rating comes from its real results. The stronger side is quicker, and passes, "
        "tackles, shoots and saves better, but every goal has to be scored on the pitch.",
    ),
    (
        "Style and form",
        "The card before kick-off shows each side's style, its strengths and its form on the day. "
        "A side that is behind late pushes players up, and risks the counter.",
    ),
    (
        "Controls",
        "The room's owner can pause (P), change the speed (1, 2, 4), replay the fixture, draw the "
        "next at random, or choose one in Match Setup. That applies to everyone in the room. "
        "The camera (C) is your own.",
    ),
)


def clock(ticks: float) -> str:
    minutes, seconds = divmod(math.ceil(MATCH_SECONDS * (1 - ticks / MATCH_TICKS) - 1e-6), 60)
    return f"{minutes:02}:{seconds:02}"


def narrate(event: Event, view: Data, cast: Cast) -> Line | None:
    if not (text := describe(event, view)):
        return None
    big = event["type"] in ("goal", "full_time")
    side = None if event["side"] == NOBODY else event["side"]
    return Line(f"{clock(event['clock'])} {text}", "highlight" if big else "event", side)


def scorer(goal: Event) -> str:
    if goal["player"] == NOBODY:
        return "A scrambled goal"
    role = SQUAD[goal["player"] % TEAM_SIZE]
    if goal.get("assist", NOBODY) == NOBODY:
        return f"No. {role.number}, {role.name}"
    return f"No. {role.number}, set up by No. {shirt_number(goal['assist'])}"


def status(view: Data, carrier_side: int | None, naming: Naming, *, paused: bool) -> str:
    names, restarts = [team[naming] for team in view["teams"]], view["restarts"]
    if view["phase"] == "over":
        return "Full time" if naming == "code" else f"Full time: {verdict(view)}"
    if paused:
        return "Paused"
    if view["phase"] == "shootout":
        taker = view["penalties"][-1][0]
        return f"{names[taker // TEAM_SIZE]} No. {shirt_number(taker)} steps up"
    if view["phase"] == "goal":
        return f"Goal for {names[1 - restarts]}!"
    if view["phase"] in ("lineup", "kickoff"):
        return f"{names[restarts]} to {'restart' if view['clock'] else 'kick off'}"
    return "The ball is loose" if carrier_side is None else f"{names[carrier_side]} have the ball"


def waiting(*, over: bool, owner: bool, repeat: bool) -> str:
    """Return a sentence that says what a paused or finished match is waiting for."""
    if not over:
        return "Paused. Press P or Resume to go on." if owner else "Paused until the owner resumes."
    if repeat:
        return "The next fixture starts shortly."
    return "Choose Next Fixture or Rematch." if owner else "The owner chooses what is next."
