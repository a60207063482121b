"""The text of the log and the help panel, and the fighters' colours."""

from typing import NamedTuple

from playhall.game import Data, Event
from playhall_client.look import BEGAN, Cast, Colour, Line

COLOURS = {
    "Goku": Colour.hex("#ffb020"),
    "Vegeta": Colour.hex("#6672ff"),
    "Naruto": Colour.hex("#ff7a1c"),
    "Sasuke": Colour.hex("#b06bff"),
    "Madara": Colour.hex("#ff3b47"),
}

HELP = (
    (
        "A world to watch",
        "Every 2.2 seconds one fighter speaks to another, and by chance there is a battle, a "
        "transformation or a cosmic event. Each wears the timeline down. The world ends when one "
        "fighter is left, or after 500 messages, and its chronicle is then told.",
    ),
    (
        "Consequences",
        "Reset offers this option. Rivalry then picks fights and wears on stability, trust brings "
        "allies, anger strengthens and fear weakens. A red beam is a feud, and a green one a bond. "
        "At 0% a finale begins: they fight until one is left, or until all who are left trust "
        "each other and mend the timeline.",
    ),
    (
        "Controls",
        "The room's owner can pause, step, bring in a fighter, or force what would otherwise be "
        "left to chance. The world saves itself at every step. Export and Import move it as JSON.",
    ),
    ("Keys", "P pauses, S steps, A adds a fighter, W is a world event, B a battle, F a new form."),
    ("The arena", "Drag to orbit it, and use the wheel to zoom."),
)


class Dialogue(NamedTuple):
    speaker: str
    listener: str
    line: str


def parse_dialogue(text: str) -> Dialogue | None:
    """Parse a line such as "Goku to Vegeta: Hello". A world stores dialogue only in this form."""
    names, _, line = text.partition(": ")
    speaker, _, listener = names.partition(" to ")
    return Dialogue(speaker, listener, line) if speaker in COLOURS and listener in COLOURS else None


def narrate(event: Event, view: Data, cast: Cast) -> Line | None:
    if event is BEGAN:
        return Line(view["line"], "highlight")
    side = cast.names.index(event["who"]) if "who" in event else None
    return Line(event["text"], "event" if event["type"] == "dialogue" else "highlight", side)
