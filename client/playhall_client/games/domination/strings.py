"""The text of the log, the hints, the review and the help panel."""

from collections.abc import Sequence
from typing import cast as as_type

from playhall.game import Data, Event
from playhall.games.domination.battle import Outcome
from playhall.games.domination.model import ROUND_LIMIT, DominationEvent, square_name
from playhall_client.look import BEGAN, Cast, Line

OUTCOMES: dict[Outcome, str] = {
    "total_win": "Total win",
    "partial_win": "Partial win",
    "draw": "Draw",
    "partial_loss": "Partial loss",
    "total_loss": "Total loss",
}

BETTER_TO_END = "Better: end the turn"

HELP = (
    ("The aim", "Take every square of your opponent's. The empty ones then fall to you."),
    (
        "A turn",
        "You have up to three actions. Each sends all but one army from a square of yours to the "
        "next one up, down, left or right: it takes an empty square, joins your own, or fights.",
    ),
    (
        "Battles",
        "A total win takes the square with no loss, and half the time steals the weakest enemy "
        "square beside it too. A partial win takes it with half your armies. A draw changes "
        "nothing. A partial loss halves both sides, and a total loss leaves you one army.",
    ),
    (
        "New armies",
        "At the end of your turn you gain an army for each square. They go to the front line, "
        "where your actions ended.",
    ),
    (
        "Controls",
        "Click a square, then its neighbour. Or move the cursor with the arrows or WASD, and "
        "choose with Space or Enter. E ends the turn.",
    ),
)


def advise(action: Data, view: Data, cast: Cast) -> str:
    if action["type"] == "end_turn":
        return "Hint: end your turn."
    return f"Hint: {_send_in_words(action, view)}."


def describe(actions: Sequence[Data], view: Data, cast: Cast) -> str:
    if actions[0]["type"] == "end_turn":
        left = view["actions_left"]
        return f"End the turn with {left} action{'s' * (left > 1)} left"
    words = _send_in_words(actions[0], view)
    more = f", and {len(actions) - 1} more" if len(actions) > 1 else ""
    return words[0].upper() + words[1:] + more


def _send_in_words(action: Data, view: Data) -> str:
    source, target = (square_name(action[end], view["width"]) for end in ("source", "target"))
    owner = view["squares"][action["target"]]["owner"]
    verb = "take" if owner is None else "move up to" if owner == view["seat"] else "attack"
    return f"{verb} {target} from {source}"


def narrate(raw_event: Event, view: Data, cast: Cast) -> Line | None:
    event = as_type(DominationEvent, raw_event)
    if raw_event is BEGAN:
        event = {"type": "turn", "seat": view["seat"], "round": 1}
    if event["type"] == "ended":
        limit, winner = f"{ROUND_LIMIT} rounds are up. " if event["capped"] else "", event["winner"]
        verdict = (
            "It is a draw." if winner is None else f"{cast.does(winner, 'dominates')} the world!"
        )
        return Line(limit + verdict, "highlight", winner)
    seat, name = event["seat"], cast.name(event["seat"])
    if event["type"] == "turn":
        return Line(f"Round {event['round']}. {cast.whose(seat)} turn.", "highlight", seat)
    if event["type"] == "resigned":
        return Line(f"{name} resigned.", "highlight", seat)
    if event["type"] == "recruited":
        gains = (
            f"{c['gained']} on {square_name(c['square'], view['width'])}" for c in event["changes"]
        )
        return Line(f"New armies: {', '.join(gains)}", seat=seat)
    source, target = (square_name(n, view["width"]) for n in (event["source"], event["target"]))
    if event["type"] == "battle":
        fight = f"{source} ({event['attackers']}) attacked {target} ({event['defenders']})"
        return Line(f"{fight}: {OUTCOMES[event['outcome']].lower()}", seat=seat)
    if event["type"] == "stole":
        return Line(f"{name} stole {target} too!", "warning", seat)
    return Line(
        f"{name} {'took' if event['type'] == 'expanded' else 'moved up to'} {target} from {source}",
        seat=seat,
    )
