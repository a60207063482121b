"""Finds installed plug-ins through entry points. The built-in games are found in the same way."""

import logging
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import Any, TypeVar

from playhall.errors import ErrorCode, Invalid, quote, unknown
from playhall.game import AnyGame, Game
from playhall.i18n import gettext, pgettext

T = TypeVar("T")

log = logging.getLogger(__name__)


def discover(group: str, accept: Callable[[str, Any], T]) -> dict[str, T]:
    """Load the plug-ins of an entry point group, and return them by name.

    `accept` checks one plug-in and returns the value to keep. A plug-in that fails is logged and
    left out, so that the others still load.
    """
    found = {}
    for entry in entry_points(group=group):
        try:
            found[entry.name] = accept(entry.name, entry.load())
        except Exception as error:
            log.warning("The plug-in %s (%s) failed to load: %r", entry.name, entry.value, error)
    return found


@cache
def games() -> Mapping[str, AnyGame]:
    """Return every installed game, by key."""
    return discover("playhall.games", _instantiate)


def find_game(key: str, among: Mapping[str, AnyGame] | None = None) -> AnyGame:
    """Return the game with this key, or raise `Invalid`. By default, search the installed games."""
    among = games() if among is None else among
    try:
        return among[key.strip().lower()]
    except KeyError:
        raise Invalid(
            ErrorCode.UNKNOWN_GAME, unknown(pgettext("unknown", "game"), key, among)
        ) from None


def not_installed(key: str) -> str:
    """Return the sentence that says why nothing can be done with a match of an unknown game."""
    return gettext("It is a match of {game}, which is not installed.", game=quote(key))


def _instantiate(name: str, rules: Any) -> AnyGame:
    game = rules()
    if not isinstance(game, Game) or game.key != name:
        raise TypeError(f"expected a subclass of playhall.Game whose key is {name!r}")
    if fault := secrecy_fault(game):
        raise TypeError(fault)
    if warning := secrecy_warning(game):
        log.warning("%s", warning)
    return game


def secrecy_fault(game: AnyGame) -> str | None:
    """Return why a game would show every secret that it has, if it would."""
    if game.hidden and game.shows_its_state:
        return f"{game.title} is `hidden` but has no `view`, so everyone would see its whole state."
    return None


def secrecy_warning(game: AnyGame) -> str | None:
    """Return why a game's events may give a secret away, if they may."""
    if game.hidden and not game.hides_events:
        return (
            f"{game.title} is `hidden` but has no `event_for`, so everyone sees all its events. "
            "Write one, even if it only returns the event."
        )
    return None
