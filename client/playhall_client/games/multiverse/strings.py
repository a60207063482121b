"""The text of the log and the help panel, and the fighters' colours."""

from functools import lru_cache
from typing import NamedTuple

from playhall.game import Data, Event
from playhall.games.multiverse.model import FEED_LINES, Character
from playhall_client.games.multiverse.recognition import recognise
from playhall_client.look import BEGAN, Cast, Colour, Line, gettext, pgettext

COLOURS = {
    "Goku": Colour.hex("#ffb020"),
    "Vegeta": Colour.hex("#6672ff"),
    "Naruto": Colour.hex("#ff7a1c"),
    "Sasuke": Colour.hex("#b06bff"),
    "Madara": Colour.hex("#ff3b47"),
}
DEFEATED = pgettext("fighter", "Defeated")

HELP = (
    (
        gettext("A world to watch"),
        gettext(
            "Every 2.2 seconds one fighter speaks to another, and by chance there is a battle, a "
            "transformation or a cosmic event. Each wears the timeline down. The world ends when "
            "one fighter is left, or after 500 messages, and its chronicle is then told."
        ),
    ),
    (
        gettext("Consequences"),
        gettext(
            "Reset offers this option. Rivalry then picks fights and wears on stability, trust "
            "brings allies, anger strengthens and fear weakens. A red beam is a feud, and a green "
            "one a bond. At 0% a finale begins: they fight until one is left, or until all who are "
            "left trust each other and mend the timeline."
        ),
    ),
    (
        gettext("Controls"),
        gettext(
            "The room's owner can pause, step, bring in a fighter, or force what would otherwise "
            "be left to chance. The world saves itself at every step. Export and Import move it as "
            "JSON."
        ),
    ),
    (
        gettext("Keys"),
        gettext(
            "P pauses, S steps, A adds a fighter, W is a world event, B a battle, F a new form."
        ),
    ),
    (gettext("The arena"), gettext("Drag to orbit it, and use the wheel to zoom.")),
)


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
