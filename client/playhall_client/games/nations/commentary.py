"""The words for a match's events, in its feed and in the log."""

import math
from typing import Literal

from playhall.game import Data, Event
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import MATCH_SECONDS, MATCH_TICKS, SQUAD, TEAM_SIZE
from playhall_client.games.nations.names import nation_name
from playhall_client.look import Cast, Line, gettext, joined

Naming = Literal["name", "code"]
NAMINGS: tuple[Naming, ...] = ("name", "code")
"""The ways to refer to a nation, best first. Its code is used where its name does not fit."""

UPSET_GAP = 6
"""A win is an upset if the loser's rating is higher by this much, which is about 130 Elo points."""
LATE = MATCH_TICKS * 80 // 90

_LINES = {
    "push_up": (gettext("{team} push more players up"), gettext("{team} go looking for a goal")),
    "all_out": (gettext("{team} send a centre back up front"),),
    "shootout": (gettext("It goes to penalties. {team} kick first"),),
    "saved": (
        gettext("{team} No. {number} forces a save"),
        gettext("{team} No. {number} tests the keeper"),
        gettext("{team} No. {number} is denied"),
    ),
    "saved header": (
        gettext("{team} No. {number} has a header saved"),
        gettext("{team} No. {number} heads at the keeper"),
    ),
    "saved distance": (
        gettext("{team} No. {number} tests the keeper from range"),
        gettext("{team} No. {number} stings the keeper’s hands"),
    ),
    "saved through": (gettext("{team} No. {number} is through, but is denied"),),
    "saved cutback": (gettext("{team} No. {number} has a cut-back saved"),),
    "saved rebound": (gettext("{team} No. {number} has the rebound saved"),),
    "woodwork": (
        gettext("{team} No. {number} hits the woodwork"),
        gettext("{team} No. {number} rattles the frame"),
    ),
    "woodwork header": (gettext("{team} No. {number} heads against the frame"),),
    "close": (
        gettext("{team} No. {number} goes close"),
        gettext("{team} No. {number} misses by a whisker"),
    ),
    "close header": (
        gettext("{team} No. {number} heads just off target"),
        gettext("{team} No. {number} rises, but cannot steer it in"),
    ),
    "close distance": (
        gettext("{team} No. {number} tries from range, and misses"),
        gettext("{team} No. {number} lets fly, just off target"),
    ),
    "close through": (gettext("{team} No. {number} is through, and misses"),),
    "close cutback": (gettext("{team} No. {number} wastes the cut-back"),),
    "penalty": (gettext("{team} No. {number} misses the penalty"),),
    "penalty goal": (
        gettext("{team} No. {number} scores the penalty"),
        gettext("{team} No. {number} makes no mistake"),
    ),
    "penalty saved": (gettext("{team} No. {number} has the penalty saved"),),
    "penalty woodwork": (gettext("{team} No. {number} hits the frame from the spot"),),
    "goal": (
        gettext("Goal! {team} No. {number} finds the net. {home} - {away}"),
        gettext("Goal! {team} No. {number} beats the keeper. {home} - {away}"),
    ),
    "goal header": (gettext("Goal! {team} No. {number} heads it in. {home} - {away}"),),
    "goal distance": (gettext("Goal! {team} No. {number} scores from range. {home} - {away}"),),
    "goal through": (gettext("Goal! {team} No. {number} runs on to score. {home} - {away}"),),
    "goal cutback": (gettext("Goal! {team} No. {number} finishes the cut-back. {home} - {away}"),),
    "goal cross": (gettext("Goal! {team} No. {number} turns in the cross. {home} - {away}"),),
    "goal rebound": (gettext("Goal! {team} No. {number} scores the rebound. {home} - {away}"),),
    "goal scrambled": (gettext("A scrambled goal for {team}! {home} - {away}"),),
    "goal equaliser": (
        gettext("Goal! {team} No. {number} equalises. {home} - {away}"),
        gettext("Goal! {team} No. {number} draws them level. {home} - {away}"),
    ),
    "goal brace": (gettext("Goal! {team} No. {number} has a brace. {home} - {away}"),),
    "goal hat-trick": (gettext("Goal! {team} No. {number} has a hat-trick. {home} - {away}"),),
    "goal comeback": (gettext("Goal! {team} No. {number} turns it round. {home} - {away}"),),
    "goal late": (gettext("Goal! {team} No. {number} may have won it. {home} - {away}"),),
    "goal reply": (gettext("Goal! {team} No. {number} pulls one back. {home} - {away}"),),
}
"""The lines by an event's type, or by its type and its manner or meaning, as in `goal header`."""
LONGEST_WITHOUT_TEAM = _LINES["goal cutback"][0].format(team="", number=10, home=1, away=0)

_VERDICTS = {
    "draw": (gettext("A {high} - {low} draw"), gettext("Full time: a {high} - {low} draw")),
    "win": (gettext("{team} win {high} - {low}"), gettext("Full time: {team} win {high} - {low}")),
    "upset": (
        gettext("An upset, as {team} win {high} - {low}"),
        gettext("Full time: an upset, as {team} win {high} - {low}"),
    ),
    "penalties": (
        gettext("{team} win {high} - {low} on penalties"),
        gettext("Full time: {team} win {high} - {low} on penalties"),
    ),
}
"""Each kind of result as a headline, and as a line of the feed."""


def narrate(event: Event, view: Data, cast: Cast) -> Line | None:
    if not (text := describe(event, view)):
        return None
    big = event["type"] in ("goal", "full_time")
    side = None if event["side"] == NOBODY else event["side"]
    return Line(joined(" ", [clock(event["clock"]), text]), "highlight" if big else "event", side)


def clock(ticks: float) -> str:
    """Return the time that is left after this many ticks, as in "67:30"."""
    minutes, seconds = divmod(math.ceil(MATCH_SECONDS * (1 - ticks / MATCH_TICKS) - 1e-6), 60)
    return f"{minutes:02}:{seconds:02}"


def describe(event: Event, view: Data, naming: Naming = "name") -> str | None:
    """Return an event's line, if it has one. The view may be of any later step of its match."""
    if (kind := event["type"]) == "full_time":
        return verdict(view, naming, headline=False)
    if kind != "kickoff" and kind not in _LINES:
        return None
    team = team_name(view, event["side"], naming)
    if kind == "kickoff":
        line = gettext("{team} restart") if event["clock"] else gettext("Kick-off, by {team}")
        return line.format(team=team)
    how = (_meaning_of_goal(event, view) if kind == "goal" else "") or event.get("how", "")
    lines = _LINES.get(f"{kind} {how}", _LINES[kind])
    line = lines[int(event["clock"] + event["player"]) % len(lines)]
    home, away = event["score"]
    return line.format(team=team, number=shirt_number(event["player"]), home=home, away=away)


def team_name(view: Data, side: int, naming: Naming = "name") -> str:
    team = view["teams"][side]
    return nation_name(team["name"]) if naming == "name" else str(team["code"])


def shirt_number(player: int) -> int:
    return SQUAD[player % TEAM_SIZE].number


def _meaning_of_goal(goal: Event, view: Data) -> str:
    """Return what the goal does to the match, if that says more than how it was scored."""
    if goal["player"] == NOBODY:
        return "scrambled"
    side, count = goal["side"], sum(goal["score"])
    lead = goal["score"][side] - goal["score"][1 - side]
    by_this_player = view.get("scorers", [])[:count].count(goal["player"])
    came_from_behind = [each for each, _ in view["goals"][:count]][-3:] == [1 - side, side, side]
    meanings = {
        "hat-trick": by_this_player == 3,
        "equaliser": lead == 0,
        "late": lead == 1 and goal["clock"] >= LATE,
        "comeback": lead == 1 and came_from_behind,
        "brace": by_this_player == 2,
        "reply": lead < 0,
    }
    return next((meaning for meaning, holds in meanings.items() if holds), "")


def penalty_score(view: Data) -> list[int]:
    scorers = [player for player, outcome in view.get("penalties", ()) if outcome == "goal"]
    return [sum(player // TEAM_SIZE == side for player in scorers) for side in (0, 1)]


def verdict(view: Data, naming: Naming = "name", *, headline: bool = True) -> str:
    """Return the result in words. Unless it is a `headline`, it also says that it is full time."""
    home, away = penalty_score(view) if view.get("penalties") else view["score"]
    winner, ratings = int(away > home), [team["rating"] for team in view["teams"]]
    if home == away:
        kind = "draw"
    elif view.get("penalties"):
        kind = "penalties"
    else:
        kind = "upset" if ratings[1 - winner] - ratings[winner] >= UPSET_GAP else "win"
    return _VERDICTS[kind][0 if headline else 1].format(
        team=team_name(view, winner, naming), high=max(home, away), low=min(home, away)
    )


def feed(view: Data) -> list[Event]:
    """Return the latest lines of both of the view's lists, the newest first."""
    entries = [*view["feed"], *view.get("remarks", ())]
    return sorted(entries, key=lambda each: (each["type"] == "full_time", each["clock"]))[::-1]
