"""Keeps a game's `variants` from breaking the clients and servers that do not know them.

A variant is a boolean option that was added after the game's release.
"""

from collections.abc import Iterable

from playhall.game import AnyGame, Data, Options


def feature(game: AnyGame, variant: str) -> str:
    """Return the name by which `hello` and `welcome` say that a peer knows a variant."""
    return f"{game.key}.{variant}"


def features_of(games: Iterable[AnyGame]) -> list[str]:
    return [feature(game, variant) for game in games for variant in game.variants]


def variants_on(game: AnyGame, options: Data) -> list[str]:
    return [variant for variant in game.variants if options.get(variant)]


def dump_options(game: AnyGame, options: Options) -> Data:
    """Return the options as they are sent and stored, which is without the variants that are off.

    Older rules refuse an option that they do not know, even one that is off.
    """
    dumped = options.model_dump(mode="json")
    return {name: value for name, value in dumped.items() if value or name not in game.variants}


def header_version(game: AnyGame, options: Data) -> int:
    """Return the version for a match's header: the game's, and one more for each variant.

    A client that lacks a variant then expects another version, and leaves the match unchecked.
    """
    return game.version + len(variants_on(game, options))
