"""The words for a match's events, and for a hint."""

from typing import cast as as_type

from playhall.game import Data, Event
from playhall.games.kale.model import KaleEvent
from playhall_client.look import Cast, Line, gettext, joined, pgettext

GOAL = pgettext("kale", "GOAL!")
FULL_TIME = pgettext("kale", "FULL TIME")

_HINTS = {
    "move": gettext("Hint: walk to the ball, and ask again."),
    "shoot": gettext("Hint: your aim is set. Now shoot!"),
    "kick": gettext("Hint: your aim and power are set. Now shoot!"),
    "up": gettext("Hint: move your keeper up."),
    "down": gettext("Hint: move your keeper down."),
    "pass": gettext("Hint: pass."),
}
"""By the type of the action, or by the direction in which it moves the keeper."""


def advise(action: Data, view: Data, cast: Cast) -> str:
    if action["type"] == "move" and "keepers" in view:  # A tactical move need not go to the ball.
        return gettext("Hint: walk to the marked spot, and ask again.")
    return _HINTS[action.get("direction") or action["type"]]


def narrate(raw_event: Event, view: Data, cast: Cast) -> Line | None:
    event, clubs = as_type(KaleEvent, raw_event), view["clubs"]
    if event["type"] == "shot":
        text = gettext("{club} shot ({power}px)", club=clubs[event["seat"]], power=event["power"])
        return Line(text, seat=event["seat"])
    if event["type"] == "passed":
        text = pgettext("kale", "{club} passed", club=clubs[event["seat"]])
        return Line(text, seat=event["seat"])
    if event["type"] == "resigned":
        return Line(resignation(clubs[event["seat"]]), seat=event["seat"])
    if event["type"] == "goal":
        score = "{} {} — {} {}".format(clubs[0], *event["score"], clubs[1])
        return Line(joined(" ", [GOAL, score]), "highlight", event["seat"])
    if event["type"] == "ended":
        return Line(joined(": ", [FULL_TIME, verdict(clubs, event["winner"])]), "highlight")
    return None


def resignation(club: str) -> str:
    return pgettext("kale", "{club} resigned.", club=club)


def verdict(clubs: list[str], winner: int | None) -> str:
    if winner is None:
        return pgettext("kale", "A draw!")
    return pgettext("kale", "{club} win!", club=clubs[winner])
