"""Reads entrants from what an organiser typed, and refuses those that cannot take part."""

import itertools
from collections.abc import Iterable, Sequence

from playhall.errors import ErrorCode, Invalid, followed_by, quote
from playhall.game import AnyGame
from playhall.i18n import gettext
from playhall.protocol.limits import MAX_NAME
from playhall.protocol.messages import Person
from playhall.text import clean_name, fold
from playhall.tournament.model import Entrant
from playhall_server.bots.references import label_of, normalised
from playhall_server.bots.registry import BotRegistry


def read_entrant(
    text: str, games: Sequence[AnyGame], bots: BotRegistry, me: Person | None
) -> Entrant:
    """Return the entrant that `[NAME=]me`, `[NAME=]LEVEL` or a competitor's name stands for."""
    if competition := games[0].competition:
        return Entrant(name=competition.find(text))
    name, what = split_entrant(text)
    if me and what == "me":
        return Entrant(name=me.name if name is None else clean_name(name), player=me.player)
    level, *_ = [bots.level_of(game, what) for game in games]
    return Entrant(
        name=clean_name(label_of(level)[-MAX_NAME:] if name is None else name), level=level
    )


def split_entrant(text: str) -> tuple[str | None, str]:
    """Return the name that `NAME=` gives before the first colon, if any, and the rest."""
    name, _, what = text.partition("=")
    return (
        (name.strip(), normalised(what))
        if "=" in text.partition(":")[0]
        else (None, normalised(text))
    )


def require_distinct(entrants: Iterable[Entrant]) -> None:
    names = set()
    for entrant in entrants:
        if fold(entrant.name) in names:
            why = gettext("{name} is entered twice.", name=quote(entrant.name))
            if what := "me" if entrant.player else entrant.level:
                hint = gettext("To enter it again, name it, as in Second={entrant}.", entrant=what)
                why = followed_by(why, hint)
            raise Invalid(ErrorCode.BAD_ENTRANT, why)
        names.add(fold(entrant.name))


def unused_name(wanted: str, entrants: Iterable[Entrant]) -> str:
    """Return this name, with a number if an entrant has it already."""
    taken = {fold(entrant.name) for entrant in entrants}
    numbered = (f"{wanted[: MAX_NAME - 4]} {n}" for n in itertools.count(2))
    return next(name for name in itertools.chain([wanted], numbered) if fold(name) not in taken)
