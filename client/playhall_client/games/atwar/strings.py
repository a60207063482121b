"""The text of the log, the hints, the review and the help panel."""

from collections.abc import Sequence
from typing import cast as as_type

from playhall.game import Data, Event
from playhall.games.atwar.model import ROUND_LIMIT, AtWarEvent
from playhall.games.atwar.world import CONTINENTS, TERRITORIES
from playhall_client.games.atwar.choices import Choice
from playhall_client.games.atwar.log_lines import RunLine, armies, places
from playhall_client.look import BEGAN, Cast, Line

HELP = (
    ("The aim", "Own all 17 territories. A turn has three phases, and you can end it in any."),
    (
        "Reinforce",
        "Click your own territories to place troops: one for every three territories, at least "
        "3, and a bonus for each whole continent ("
        + ", ".join(f"{continent.name} +{continent.bonus}" for continent in CONTINENTS)
        + "). Troops that you leave unplaced are lost.",
    ),
    (
        "Attack",
        "Click a territory of yours with 2 armies or more, then a neighbouring enemy. Each click "
        "is one roll, of up to three dice against two. Highest meets highest, a tie goes to the "
        "defender, and each loser gives up an army. Point at a target to see the odds.",
    ),
    (
        "Move",
        "Click a territory of yours, then a friendly neighbour, to move one army, or three with "
        "Shift. One always stays behind.",
    ),
    (
        "Shortcuts",
        "Hold a territory to place troop after troop, and attack straight after the last. With "
        "the switch on All, one click places every troop, rolls until conquest or your floor, or "
        "marches armies along a path of your territories. The number beside it takes fewer. After "
        "a conquest, Follow up brings in the armies that were left behind.",
    ),
    (
        "Controls",
        "Drag to rotate, and use the wheel to zoom. The arrows or WASD point at a territory, and "
        "Space or Enter clicks it. Q turns the switch, − and + set its number, F follows up, and "
        "Esc stops the dice. 1, 2 and 3 go to a phase; N is Next Phase; E is End Turn.",
    ),
)


def advise(action: Data, view: Data, cast: Cast) -> str:
    match action:
        case {"type": "reinforce", "territory": code}:
            return f"Hint: reinforce {_name(code)}."
        case {"type": "attack", "source": source, "target": target}:
            return f"Hint: attack {_name(target)} from {_name(source)}."
        case {"type": "move", "source": source, "target": target, "armies": count}:
            return f"Hint: move {armies(count)} from {_name(source)} to {_name(target)}."
        case {"type": "next_phase"} if view["phase"] == "move":
            return "Hint: press Next Phase. The phases go round, so you can attack again."
    return "Hint: press Next Phase." if action["type"] == "next_phase" else "Hint: end your turn."


def describe(actions: Sequence[Data], view: Data, cast: Cast) -> str:
    """Put a placement, a fight, the end of a turn, or a plan of several into a few words."""
    choice, parts = Choice.of(actions), []
    placed = sum(choice.placed.values())
    if placed:
        parts.append(f"place {placed} on {places(list(choice.placed))}")
    if view["troops"] > placed and any(action["type"] != "reinforce" for action in actions):
        parts.append(f"forfeit {troops(view['troops'] - placed)}")
    if choice.attacks:
        (source, target), *later = choice.attacks
        whence = "" if placed or later else f" from {_name(source)}"
        parts.append(f"attack {_name(target)}{whence}")
        if later:
            parts.append(_name(later[0][1]) if len(later) == 1 else f"{len(later)} more")
    elif gains := [code for code, change in choice.moved.items() if change > 0]:
        parts.append(f"move armies to {places(gains)}")
    if choice.ends_turn:
        parts.append("end the turn")
    text = ", then ".join(parts) or "go to the next phase"
    return text[0].upper() + text[1:]


def narrate(raw_event: Event, view: Data, cast: Cast) -> Line | None:
    if raw_event is BEGAN:
        return _turn(view["seat"], view["round"], view["troops"], 0, cast)
    event = as_type(AtWarEvent, raw_event)
    if event["type"] == "ended":
        limit = f"{ROUND_LIMIT} rounds are up. " if event["capped"] else ""
        winner = event["winner"]
        verdict = "It is a draw." if winner is None else f"{cast.does(winner, 'wins')} the world!"
        return Line(limit + verdict, "highlight", winner)
    seat, name = event["seat"], cast.name(event["seat"])
    if event["type"] == "turn":
        return _turn(seat, event["round"], event["troops"], event["bonus"], cast)
    if event["type"] == "reinforced" or event["type"] == "rolled" or event["type"] == "moved":
        return RunLine.of(event, cast)
    if event["type"] == "forfeited":
        lost = troops(event["troops"], "unplaced troop")
        return Line(f"Warning: {cast.does(seat, 'forfeits')} {lost}.", "warning", seat)
    if event["type"] == "conquered":
        text = f"{name} conquered {_name(event['target'])} with {armies(event['armies'])}."
        return Line(text, "highlight", seat)
    if event["type"] == "eliminated":
        return Line(f"{cast.does(seat, 'is', 'are')} out of the game.", "highlight", seat)
    if event["type"] == "resigned":
        return Line(f"{name} resigned.", "highlight", seat)
    return None


def troops(count: int, noun: str = "troop") -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _turn(seat: int, number: int, income: int, bonus: int, cast: Cast) -> Line:
    extra = f" ({bonus} for continents)" if bonus else ""
    text = f"Round {number}. {cast.whose(seat)} turn: {income} troops{extra}."
    return Line(text, "highlight", seat)


def _name(code: str) -> str:
    return TERRITORIES[code].name
