"""The words for a world's events, its dialogue and its fighters' forms."""

from functools import lru_cache
from typing import NamedTuple

from playhall.game import Data, Event
from playhall.games.multiverse.model import FEED_LINES, Character
from playhall_client.games.multiverse.colours import COLOURS
from playhall_client.games.multiverse.recognition import recognise
from playhall_client.look import BEGAN, Cast, Line, gettext, pgettext

DEFEATED = pgettext("fighter", "Defeated")


class Dialogue(NamedTuple):
    speaker: str
    listener: str
    line: str
    heading: str
    """Who speaks to whom, in words."""


@lru_cache(2 * FEED_LINES)
def parse_dialogue(text: str) -> Dialogue | None:
    """Parse a line such as "Goku to Vegeta: Hello". A world stores dialogue only in this form."""
    names, _, line = text.partition(": ")
    speaker, _, listener = names.partition(" to ")
    if speaker not in COLOURS or listener not in COLOURS:
        return None
    heading = gettext("{speaker} to {listener}", speaker=speaker, listener=listener)
    return Dialogue(speaker, listener, recognise(line), heading)


def form_of(character: Character) -> str:
    return recognise(character.form) if character.form else gettext("Base Form")


def status_of(character: Character) -> str:
    return form_of(character) if character.alive else DEFEATED


def narrate(event: Event, view: Data, cast: Cast) -> Line | None:
    if event is BEGAN:
        return Line(recognise(view["line"]), "highlight")
    side = cast.names.index(event["who"]) if "who" in event else None
    text = recognise(event["text"])
    return Line(text, "event" if event["type"] == "dialogue" else "highlight", side)
