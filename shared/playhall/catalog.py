"""Finds what is installed, through entry points. Playhall's own games use the same door."""

import logging
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import Any, TypeVar

from playhall.errors import ErrorCode, Invalid, unknown
from playhall.game import AnyGame, Game

T = TypeVar("T")

log = logging.getLogger(__name__)


def discover(group: str, accept: Callable[[str, Any], T]) -> dict[str, T]:
    """Load a group's plug-ins by name. `accept` checks one, and returns what to keep of it.

    One that fails is reported and left out, so that it cannot take the others with it.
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
    """Every installed game, by key."""
    return discover("playhall.games", _instantiate)


def find_game(key: str, among: Mapping[str, AnyGame] | None = None) -> AnyGame:
    among = games() if among is None else among
    try:
        return among[key.strip().lower()]
    except KeyError:
        raise Invalid(ErrorCode.UNKNOWN_GAME, unknown("game", key, among)) from None


def _instantiate(name: str, rules: Any) -> AnyGame:
    game = rules()
    if not isinstance(game, Game) or game.key != name:
        raise TypeError(f"expected a subclass of playhall.Game whose key is {name!r}")
    return game
