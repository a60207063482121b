"""The words for a match's events, for a hint, and for a choice in a review."""

from collections.abc import Sequence
from typing import NamedTuple
from typing import cast as as_type

from playhall.game import Data, Event
from playhall.games.domination.battle import Outcome
from playhall.games.domination.model import (
    ROUND_LIMIT,
    DominationEvent,
    Ended,
    Marched,
    square_name,
)
from playhall_client.look import BEGAN, Cast, Line, gettext, joined, ngettext

_BATTLES: dict[Outcome, str] = {
    "total_win": gettext("{source} ({attackers}) attacked {target} ({defenders}): total win"),
    "partial_win": gettext("{source} ({attackers}) attacked {target} ({defenders}): partial win"),
    "draw": gettext("{source} ({attackers}) attacked {target} ({defenders}): draw"),
    "partial_loss": gettext("{source} ({attackers}) attacked {target} ({defenders}): partial loss"),
    "total_loss": gettext("{source} ({attackers}) attacked {target} ({defenders}): total loss"),
}
_MARCHES = {
    "expanded": (
        gettext("You took {target} from {source}"),
        gettext("{name} took {target} from {source}"),
    ),
    "merged": (
        gettext("You moved up to {target} from {source}"),
        gettext("{name} moved up to {target} from {source}"),
    ),
    "stole": (gettext("You stole {target} too!"), gettext("{name} stole {target} too!")),
}
"""The line for each type of event: about you, and about anyone else."""


class _SendWords(NamedTuple):
    hint: str
    alone: str
    with_more: str


_TAKE = _SendWords(
    gettext("Hint: take {target} from {source}."),
    gettext("Take {target} from {source}"),
    gettext("Take {target} from {source}, and {others} more"),
)
_MOVE_UP = _SendWords(
    gettext("Hint: move up to {target} from {source}."),
    gettext("Move up to {target} from {source}"),
    gettext("Move up to {target} from {source}, and {others} more"),
)
_ATTACK = _SendWords(
    gettext("Hint: attack {target} from {source}."),
    gettext("Attack {target} from {source}"),
    gettext("Attack {target} from {source}, and {others} more"),
)


def advise(action: Data, view: Data, cast: Cast) -> str:
    if action["type"] == "end_turn":
        return gettext("Hint: end your turn.")
    return _send_words(action, view).hint.format(**_ends(action["source"], action["target"], view))


def describe(actions: Sequence[Data], view: Data, cast: Cast) -> str:
    first, *others = actions
    if first["type"] == "end_turn":
        return ngettext(
            "End the turn with {count} action left",
            "End the turn with {count} actions left",
            view["actions_left"],
        )
    words, ends = _send_words(first, view), _ends(first["source"], first["target"], view)
    return (words.with_more if others else words.alone).format(**ends, others=len(others))


def _send_words(action: Data, view: Data) -> _SendWords:
    owner = view["squares"][action["target"]]["owner"]
    return _TAKE if owner is None else _MOVE_UP if owner == view["seat"] else _ATTACK


def _ends(source: int, target: int, view: Data) -> dict[str, str]:
    width = view["width"]
    return {"source": square_name(source, width), "target": square_name(target, width)}


def narrate(raw_event: Event, view: Data, cast: Cast) -> Line | None:
    event = as_type(DominationEvent, raw_event)
    if raw_event is BEGAN:
        event = {"type": "turn", "seat": view["seat"], "round": 1}
    if event["type"] == "ended":
        return Line(_ending(event, cast), "highlight", event["winner"])
    seat, name = event["seat"], cast.name(event["seat"])
    if event["type"] == "turn":
        if seat == cast.you:
            text = gettext("Round {round}. Your turn.", round=event["round"])
        else:
            text = gettext("Round {round}. {name}’s turn.", round=event["round"], name=name)
        return Line(text, "highlight", seat)
    if event["type"] == "resigned":
        if seat == cast.you:
            return Line(gettext("You resigned."), "highlight", seat)
        return Line(gettext("{name} resigned.", name=name), "highlight", seat)
    if event["type"] == "recruited":
        gain = gettext("{armies} on {square}")
        gains = (
            gain.format(armies=each["gained"], square=square_name(each["square"], view["width"]))
            for each in event["changes"]
        )
        return Line(gettext("New armies: {gains}", gains=joined(", ", gains)), seat=seat)
    return Line(_march(event, view, cast), "warning" if event["type"] == "stole" else "event", seat)


def _march(event: Marched, view: Data, cast: Cast) -> str:
    ends = _ends(event["source"], event["target"], view)
    if event["type"] == "battle":
        armies = {"attackers": event["attackers"], "defenders": event["defenders"]}
        return _BATTLES[event["outcome"]].format(**ends, **armies)
    yours, theirs = _MARCHES[event["type"]]
    text = yours if event["seat"] == cast.you else theirs
    return text.format(name=cast.name(event["seat"]), **ends)


def _ending(event: Ended, cast: Cast) -> str:
    if event["winner"] is None:
        verdict = gettext("It is a draw.")
    elif event["winner"] == cast.you:
        verdict = gettext("You dominate the world!")
    else:
        verdict = gettext("{name} dominates the world!", name=cast.name(event["winner"]))
    limit = ngettext("{count} round is up.", "{count} rounds are up.", ROUND_LIMIT)
    return joined(" ", (limit, verdict)) if event["capped"] else verdict
