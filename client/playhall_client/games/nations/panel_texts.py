"""The texts that several panels show: styles, form, ratings, scorers and the status line."""

from playhall.game import Data, Event
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import SQUAD, TEAM_SIZE
from playhall_client.games.nations.commentary import (
    Naming,
    shirt_number,
    team_name,
    verdict,
)
from playhall_client.look import gettext, joined, number, pgettext

STYLES = {
    "possession": (pgettext("style of play", "Possession"), gettext("Short, patient passing")),
    "direct": (pgettext("style of play", "Direct"), gettext("Long balls, played early")),
    "counter": (pgettext("style of play", "Counter-attack"), gettext("Sit deep, then break")),
    "wide": (pgettext("style of play", "Wide"), gettext("Wings and crosses")),
    "pressing": (pgettext("style of play", "Pressing"), gettext("Win it back high up")),
}
FORMS = {
    -4: pgettext("team’s form", "Poor"),
    -2: pgettext("team’s form", "Shaky"),
    0: pgettext("team’s form", "Steady"),
    2: pgettext("team’s form", "Good"),
    4: pgettext("team’s form", "Superb"),
}
STANCES = ("", gettext("Pushing up"), gettext("All-out attack"))
FULL_TIME = pgettext("football", "Full time")
MATCH_SETUP, NEXT_FIXTURE = gettext("Match Setup"), gettext("Next Fixture")


def rating(points: int) -> str:
    return pgettext("football", "Rating {points}", points=points)


def form(points: int) -> str:
    return joined(", ", [FORMS[points], number(points, signed=True) if points else ""])


def scorer(goal: Event) -> str:
    if goal["player"] == NOBODY:
        return gettext("A scrambled goal")
    role = SQUAD[goal["player"] % TEAM_SIZE]
    if goal.get("assist", NOBODY) == NOBODY:
        return gettext("No. {number}, {position}", number=role.number, position=gettext(role.name))
    passer = shirt_number(goal["assist"])
    return gettext("No. {number}, set up by No. {passer}", number=role.number, passer=passer)


def status(view: Data, carrier_side: int | None, naming: Naming, *, paused: bool) -> str:
    names, restarts = [team_name(view, side, naming) for side in (0, 1)], view["restarts"]
    if view["phase"] == "over":
        return FULL_TIME if naming == "code" else verdict(view, headline=False)
    if paused:
        return gettext("Paused")
    if view["phase"] == "shootout":
        taker = view["penalties"][-1][0]
        team = names[taker // TEAM_SIZE]
        return gettext("{team} No. {number} steps up", team=team, number=shirt_number(taker))
    if view["phase"] == "goal":
        return gettext("Goal for {team}!", team=names[1 - restarts])
    if view["phase"] in ("lineup", "kickoff"):
        line = gettext("{team} to restart") if view["clock"] else gettext("{team} to kick off")
        return line.format(team=names[restarts])
    if carrier_side is None:
        return gettext("The ball is loose")
    return gettext("{team} have the ball", team=names[carrier_side])


def waiting(*, over: bool, owner: bool, repeat: bool) -> str:
    """Return a sentence that says what a paused or finished match is waiting for."""
    if not over:
        if owner:
            return gettext("Paused. Press P or Resume to go on.")
        return gettext("Paused until the owner resumes.")
    if repeat:
        return gettext("The next fixture starts shortly.")
    if owner:
        return gettext("Choose Next Fixture or Rematch.")
    return gettext("The owner chooses what is next.")
