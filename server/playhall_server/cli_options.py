"""The arguments that several commands share, and the functions that parse them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, get_args

import typer

from playhall.catalog import find_game
from playhall.errors import ErrorCode, Invalid, quote, unknown
from playhall.protocol.requests import CreateTournament
from playhall.tournament.model import Format
from playhall_server.bots.references import normalised
from playhall_server.bots.registry import BotRegistry

GameKey = Annotated[str, typer.Argument(metavar="GAME", help="A game's key, such as atwar.")]
Data = Annotated[
    str | None,
    typer.Option(metavar="DIR|URL", help="The hall's folder, or its PostgreSQL database."),
]
Config = Annotated[
    Path | None, typer.Option(metavar="FILE", envvar="PLAYHALL_CONFIG", help="A TOML file.")
]
BotFile = Annotated[str, typer.Argument(metavar="BOT", help="FILE.py:FUNCTION or exec:COMMAND.")]
Seats = Annotated[
    str | None,
    typer.Option(help="Who sits where, with commas: me, a level, FILE.py:FUNCTION, exec:COMMAND."),
]
Sets = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="An option of the game. Can be repeated."),
]
ReplayFile = Annotated[Path, typer.Argument(metavar="FILE", help="A .playhall replay.")]
Seed = Annotated[
    int | None,
    typer.Option(min=0, max=1 << 62, metavar="N", help="The same seed gives the same dice."),
]
Entrants = Annotated[
    str | None,
    typer.Option(
        metavar="A,B,...",
        help="Bots as in --seats, or nations, the top seed first. NAME= in front names a bot.",
    ),
]
Preset = Annotated[
    str | None, typer.Option(metavar="NAME", help="A ready-made field, such as world-2026.")
]
FormatName = Annotated[str | None, typer.Option("--format", metavar="knockout|league|groups")]
BestOf = Annotated[int, typer.Option(metavar="N", help="The most matches for a pairing.")]


def read_tournament(
    game: str,
    entrants: str | None,
    preset: str | None,
    format_name: str | None,
    best_of: int,
    sets: Sequence[str] | None,
    seed: int | None,
) -> CreateTournament:
    """Return the request that a command's flags stand for. Several games make a game night.

    With no entrants, a game's first preset is played, or else each of its bots enters.
    """
    games, formats = [find_game(key) for key in game.split(",")], get_args(Format)
    if format_name is not None and (format_name := format_name.strip().lower()) not in formats:
        raise Invalid(ErrorCode.BAD_TOURNAMENT, unknown("format", format_name, formats))
    texts = [text.strip() for text in (entrants or "").split(",") if text.strip()]
    if entrants is None and preset is None:
        if competition := games[0].competition:
            preset = next(iter(competition.presets), None)
        else:
            texts = BotRegistry().levels(games[0])[::-1]
    return CreateTournament.checked(
        games=[each.key for each in games],
        format=format_name,
        entrants=texts,
        preset=preset,
        best_of=best_of,
        options=read_options(sets),
        seed=seed,
    )


def read_seats(text: str | None, default: Sequence[str]) -> list[str]:
    if text is None:
        return list(default)
    seats = (seat.strip() for seat in text.split(","))
    return [normalised(seat) for seat in seats if seat]


def read_options(pairs: Sequence[str] | None) -> dict[str, str]:
    options = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise Invalid(ErrorCode.BAD_OPTION, f"--set takes KEY=VALUE, not {quote(pair)}.")
        options[key.strip().lower().replace("-", "_")] = value.strip()
    return options
