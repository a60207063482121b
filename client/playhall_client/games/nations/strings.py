"""The text of the feed, the status line and the help panel."""

import math
from typing import Literal

from playhall.game import Data, Event
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import MATCH_SECONDS, MATCH_TICKS, SQUAD, TEAM_SIZE
from playhall_client.look import Cast, Line

Naming = Literal["name", "code"]
NAMINGS: tuple[Naming, ...] = ("name", "code")
"""The ways to refer to a nation, best first. Its code is used where its name does not fit."""

HELP = (
    (
        "A match to watch",
        "Two sides of nine play by themselves. The clock counts down from 90:00, which takes three "
        "minutes at 1x. There is no half-time, the ball rebounds off the lines, and a draw stands.",
    ),
    (
        "Strength",
        "A nation's rating comes from its real results. The stronger side is quicker, and passes, "
        "tackles, shoots and saves better, but every goal has to be scored on the pitch.",
    ),
    (
        "Controls",
        "The room's owner can pause (P), change the speed (1, 2, 4), replay the fixture, draw the "
        "next at random, or choose one in Match Setup. That applies to everyone in the room.",
    ),
)

_CHANCES = {
    "saved": ("forces a save", "tests the keeper", "is denied"),
    "woodwork": ("hits the woodwork", "rattles the frame"),
    "close": ("shoots just wide", "goes close"),
}
LONGEST_PHRASE = " No. 10 hits the woodwork"


def clock(ticks: float) -> str:
    minutes, seconds = divmod(math.ceil(MATCH_SECONDS * (1 - ticks / MATCH_TICKS) - 1e-6), 60)
    return f"{minutes:02}:{seconds:02}"


def narrate(event: Event, view: Data, cast: Cast) -> Line | None:
    if not (text := describe(event, view)):
        return None
    big = event["type"] in ("goal", "full_time")
    side = None if event["side"] == NOBODY else event["side"]
    return Line(f"{clock(event['clock'])} {text}", "highlight" if big else "event", side)


def describe(event: Event, view: Data, naming: Naming = "name") -> str | None:
    kind = event["type"]
    if kind not in ("kickoff", "goal", "full_time", *_CHANCES):
        return None
    team, score = view["teams"][event["side"]][naming], "{} - {}".format(*event["score"])
    if kind == "kickoff":
        return f"{team} restart" if event["clock"] else f"Kick-off, by {team}"
    if kind == "goal":
        return f"Goal for {team}! {score}"
    if kind == "full_time":
        return f"Full time: {verdict(view, naming)}"
    phrase = _CHANCES[kind][event["clock"] % len(_CHANCES[kind])]
    return f"{team} No. {SQUAD[event['player'] % TEAM_SIZE].number} {phrase}"


def verdict(view: Data, naming: Naming = "name") -> str:
    home, away = view["score"]
    if home == away:
        return f"a {home} - {away} draw"
    return f"{view['teams'][away > home][naming]} win {max(home, away)} - {min(home, away)}"


def scorer(goal: Event) -> str:
    if goal["player"] == NOBODY:
        return "A scrambled goal"
    role = SQUAD[goal["player"] % TEAM_SIZE]
    return f"No. {role.number}, {role.name}"


def status(view: Data, carrier_side: int | None, naming: Naming, *, paused: bool) -> str:
    names, restarts = [team[naming] for team in view["teams"]], view["restarts"]
    if view["phase"] == "over":
        return f"Full time: {verdict(view, naming)}"
    if paused:
        return "Paused"
    if view["phase"] == "goal":
        return f"Goal for {names[1 - restarts]}!"
    if view["phase"] == "kickoff" or carrier_side is None:
        return f"{names[restarts]} to {'restart' if view['clock'] else 'kick off'}"
    return f"{names[carrier_side]} have the ball"


def waiting(*, over: bool, owner: bool, repeat: bool) -> str:
    """Return a sentence that says what a paused or finished match is waiting for."""
    if not over:
        return "Paused. Press P or Resume to go on." if owner else "Paused until the owner resumes."
    if repeat:
        return "The next fixture starts shortly."
    return "Choose Next Fixture or Rematch." if owner else "The owner chooses what is next."
