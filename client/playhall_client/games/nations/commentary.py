"""The lines of the match feed."""

from typing import Literal

from playhall.game import Data, Event
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import MATCH_TICKS, SQUAD, TEAM_SIZE

Naming = Literal["name", "code"]
NAMINGS: tuple[Naming, ...] = ("name", "code")
"""The ways to refer to a nation, best first. Its code is used where its name does not fit."""

UPSET_GAP = 6
"""A win is an upset if the loser's rating is higher by this much, which is about 130 Elo points."""
LATE = MATCH_TICKS * 80 // 90
LONGEST_WITHOUT_TEAM = "Goal!  No. 10 finishes the cut-back. 1 - 0"

_LINES = {
    "push_up": ("{team} push more players up", "{team} go looking for a goal"),
    "all_out": ("{team} send a centre back up front",),
    "shootout": ("It goes to penalties. {team} kick first",),
    "saved": ("{who} forces a save", "{who} tests the keeper", "{who} is denied"),
    "saved header": ("{who} has a header saved", "{who} heads at the keeper"),
    "saved distance": ("{who} tests the keeper from range", "{who} stings the keeper’s hands"),
    "saved through": ("{who} is through, but is denied",),
    "saved cutback": ("{who} has a cut-back saved",),
    "saved rebound": ("{who} has the rebound saved",),
    "woodwork": ("{who} hits the woodwork", "{who} rattles the frame"),
    "woodwork header": ("{who} heads against the frame",),
    "close": ("{who} goes close", "{who} misses by a whisker"),
    "close header": ("{who} heads just off target", "{who} rises, but cannot steer it in"),
    "close distance": ("{who} tries from range, and misses", "{who} lets fly, just off target"),
    "close through": ("{who} is through, and misses",),
    "close cutback": ("{who} wastes the cut-back",),
    "penalty": ("{who} misses the penalty",),
    "penalty goal": ("{who} scores the penalty", "{who} makes no mistake"),
    "penalty saved": ("{who} has the penalty saved",),
    "penalty woodwork": ("{who} hits the frame from the spot",),
    "goal": ("Goal! {who} finds the net. {score}", "Goal! {who} beats the keeper. {score}"),
    "goal header": ("Goal! {who} heads it in. {score}",),
    "goal distance": ("Goal! {who} scores from range. {score}",),
    "goal through": ("Goal! {who} runs on to score. {score}",),
    "goal cutback": ("Goal! {who} finishes the cut-back. {score}",),
    "goal cross": ("Goal! {who} turns in the cross. {score}",),
    "goal rebound": ("Goal! {who} scores the rebound. {score}",),
    "goal scrambled": ("A scrambled goal for {team}! {score}",),
    "goal equaliser": ("Goal! {who} equalises. {score}", "Goal! {who} draws them level. {score}"),
    "goal brace": ("Goal! {who} has a brace. {score}",),
    "goal hat-trick": ("Goal! {who} has a hat-trick. {score}",),
    "goal comeback": ("Goal! {who} turns it round. {score}",),
    "goal late": ("Goal! {who} may have won it. {score}",),
    "goal reply": ("Goal! {who} pulls one back. {score}",),
}
"""The lines for each type of event, and for some of what it can have been, after a space."""


def describe(event: Event, view: Data, naming: Naming = "name") -> str | None:
    """Return an event's line, if it has one. The view may be of any later step of its match."""
    if (kind := event["type"]) == "full_time":
        return f"Full time: {verdict(view, naming)}"
    if kind != "kickoff" and kind not in _LINES:
        return None
    team = view["teams"][event["side"]][naming]
    if kind == "kickoff":
        return f"{team} restart" if event["clock"] else f"Kick-off, by {team}"
    how = (_meaning_of_goal(event, view) if kind == "goal" else "") or event.get("how", "")
    lines = _LINES.get(f"{kind} {how}", _LINES[kind])
    line: str = lines[(event["clock"] + event["player"]) % len(lines)]
    return line.format(
        team=team,
        who=f"{team} No. {shirt_number(event['player'])}",
        score="{} - {}".format(*event["score"]),
    )


def shirt_number(player: int) -> int:
    return SQUAD[player % TEAM_SIZE].number


def _meaning_of_goal(goal: Event, view: Data) -> str:
    """Return what the goal does to the match, if that says more than how it was scored."""
    if goal["player"] == NOBODY:
        return "scrambled"
    side, count = goal["side"], sum(goal["score"])
    lead = goal["score"][side] - goal["score"][1 - side]
    own_goals = view.get("scorers", [])[:count].count(goal["player"])
    came_from_behind = [each for each, _ in view["goals"][:count]][-3:] == [1 - side, side, side]
    meanings = {
        "hat-trick": own_goals == 3,
        "equaliser": lead == 0,
        "late": lead == 1 and goal["clock"] >= LATE,
        "comeback": lead == 1 and came_from_behind,
        "brace": own_goals == 2,
        "reply": lead < 0,
    }
    return next((meaning for meaning, holds in meanings.items() if holds), "")


def penalty_score(view: Data) -> list[int]:
    scorers = [player for player, outcome in view.get("penalties", ()) if outcome == "goal"]
    return [sum(player // TEAM_SIZE == side for player in scorers) for side in (0, 1)]


def verdict(view: Data, naming: Naming = "name") -> str:
    """Return the result in words that can follow a colon."""
    home, away = penalty_score(view) if view.get("penalties") else view["score"]
    if home == away:
        return f"a {home} - {away} draw"
    winner, loser = view["teams"][:: 1 if home > away else -1]
    won = f"{winner[naming]} win {max(home, away)} - {min(home, away)}"
    if view.get("penalties"):
        return f"{won} on penalties"
    return f"an upset, as {won}" if loser["rating"] - winner["rating"] >= UPSET_GAP else won


def feed(view: Data) -> list[Event]:
    """Return the latest lines of both of the view's lists, the newest first."""
    entries = [*view["feed"], *view.get("remarks", ())]
    return sorted(entries, key=lambda each: (each["type"] == "full_time", each["clock"]))[::-1]
