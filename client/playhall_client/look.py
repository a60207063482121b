"""A game's client plug-in: its text, its picture and its scene. Nothing here loads graphics.

A game's `playhall.scenes` entry point names a `Look`.
"""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from playhall import catalog
from playhall.errors import Refused, quote
from playhall.game import AnyGame, Data, Event
from playhall.i18n import Language, gettext, ngettext, pgettext
from playhall.protocol.messages import Snapshot, Update
from playhall_client.base.colour import Colour
from playhall_client.base.log import Line
from playhall_client.i18n import languages
from playhall_client.i18n.bots import level_name
from playhall_client.i18n.formats import country, date, joined, listed, number, percent

__all__ = [
    "BEGAN", "Cast", "Colour", "Line", "Look", "country", "date", "gettext", "joined",
    "level_name", "listed", "ngettext", "number", "percent", "pgettext",
]  # fmt: skip

SEAT_COLOURS = tuple(
    map(Colour.hex, ("#35d07f", "#ff9838", "#4a9dff", "#b583ff", "#ff6b9a", "#f2dc4e"))
)
BEGAN: Event = {"type": "began"}
"""The event that `narrate` receives at the start of a match, since no step announces it."""


@dataclass(frozen=True)
class Cast:
    """The players' names, with helpers for referring to them in sentences.

    `whose` and `does` build English only. A game that is translated writes one whole sentence for
    the seat that is `you`, and one for the others.
    """

    names: Sequence[str]
    """The name of each seat, or of each side in a game with no seats."""
    you: int | None = None
    """The seat that is called "You". It is `None` for a spectator and in hot-seat play."""
    remembered: Data = field(default_factory=dict)
    """The game's saved settings. It is empty in the window's live log."""

    def name(self, seat: int) -> str:
        """Return "You", or else the seat's name."""
        return gettext("You") if seat == self.you else self.names[seat]

    def whose(self, seat: int) -> str:
        """Return "Your", or else the seat's name in the possessive, as in "Ada’s"."""
        return "Your" if seat == self.you else f"{self.names[seat]}’s"

    def whose_turn(self, seat: int) -> str:
        """Return "Your turn", or else a heading such as "Ada’s turn", marked for translation."""
        if seat == self.you:
            return gettext("Your turn")
        return gettext("{name}’s turn", name=self.names[seat])

    def does(self, seat: int, verb: str, you_verb: str | None = None) -> str:
        """Return a subject and its verb: `does(1, "wins")` is "Ada wins" or "You win".

        Give `you_verb` if dropping the final "s" is wrong, as in `does(1, "passes", "pass")`.
        """
        if seat == self.you:
            return f"You {you_verb or verb.removesuffix('s')}"
        return f"{self.names[seat]} {verb}"


@dataclass(frozen=True, kw_only=True)
class Look:
    """A game's client plug-in, which describes how the game is presented."""

    blurb: str
    """A sentence or two for the home screen."""
    scene: str
    """The game's `Scene`, as `module:Class`. It is imported when a window first shows the game."""
    setup: str | None = None
    """The game's `Setup`, as `module:Class`, if it has its own screen for starting a match."""
    narrate: Callable[[Event, Data, Cast], Line | None]
    """A function that returns an event's log line, or `None`, given the view after its step.

    It is given only what this player is shown of the event, and `BEGAN` at the start.
    """
    advise: Callable[[Data, Data, Cast], str] = lambda action, view, cast: gettext(
        "Hint: {action}", action=_in_words(action)
    )
    """A function that describes the action that the Hint button suggests, given the view."""
    describe: Callable[[Sequence[Data], Data, Cast], str] = lambda actions, view, cast: _in_words(
        actions[0]
    )
    """A function that puts a choice into a few words for a review, such as "Attack Peru".

    It is given the actions that were played, or a `Decision.best`, and the view before them.
    """
    help: Sequence[tuple[str, str]] = ()
    """Headings and paragraphs for the help panel."""
    poster: Path | None = None
    """A picture of the game, with an aspect ratio of 16:9."""
    score_unit: str = ""
    """The heading of the scores on the result panel, such as "goals"."""
    landmark: Callable[[Event], bool] = lambda event: event["type"] == "goal"
    """A function that says whether an event gets a mark on a replay's seek bar, as a `goal` does.
    """
    colours: Callable[[Data], Sequence[Colour]] = lambda options: SEAT_COLOURS
    """A function that returns the colour of each seat or side, given a match's options."""
    badge: Callable[[str], tuple[Colour, Colour]] = lambda name: (SEAT_COLOURS[2], SEAT_COLOURS[2])
    """A function that returns a competitor's two colours in a tournament, given its name."""
    choice_key: str = ""
    """The key of the remembered setting that quick play asks for as the player's seat option."""
    side_name: Callable[[str], str] = lambda name: name
    """A function that returns the name of a side or a competitor, marked for translation."""
    catalogues: Path | None = None
    """A folder with the game's own translations, in files such as `tr.po`."""
    language: Callable[[Data], str | None] = lambda remembered: None
    """A function that returns the language of the game's screen, given its saved settings. With
    `None`, it is the window's."""

    def lines(self, update: Update, cast: Cast) -> list[Line]:
        events = [BEGAN] if isinstance(update, Snapshot) and not update.step else update.events
        return [line for event in events if (line := self.narrate(event, update.view, cast))]


def _in_words(action: Data) -> str:
    details = ", ".join(f"{k} {v}" for k, v in action.items() if k != "type" and v is not None)
    return f"{action['type'].replace('_', ' ')} {details}".strip()


@cache
def looks() -> Mapping[str, Look]:
    """Return the look of each game that has both its rules and its look installed, by key."""
    found = catalog.discover("playhall.scenes", _check)
    return {key: found[key] for key in catalog.games() if key in found}


@cache
def catalogue_folders() -> tuple[Path, ...]:
    """Return the folders of the catalogues that the installed games bring."""
    return tuple(look.catalogues for look in looks().values() if look.catalogues)


def language_for(look: Look, remembered: Data, otherwise: str = "en") -> Language:
    """Return the language that a game has chosen in its saved settings, if it has a choice."""
    own = look.language(remembered)
    code = languages.first_available([own]) if own else otherwise
    return languages.load(code, catalogue_folders())


def find_installed(key: str) -> tuple[AnyGame, Look]:
    """Return a game's rules and its look. Raise `Refused` unless both are installed."""
    if key not in looks():
        message = gettext(
            "That room plays {game}, which is not installed here. Ask the host where to get it."
        )
        raise Refused("not_installed", message.format(game=quote(key)))
    return catalog.games()[key], looks()[key]


def load_class(name: str) -> Any:
    """Import and return the class that a look's `scene` or `setup` names."""
    try:
        return pkgutil.resolve_name(name)
    except Exception as error:
        message = gettext("The plug-in {name} failed to load: {error}")
        raise Refused("bad_plug_in", message.format(name=name, error=repr(error))) from error


def _check(key: str, look: Any) -> Look:
    if not isinstance(look, Look):
        raise TypeError("expected a playhall_client.look.Look")
    return look
