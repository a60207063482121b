"""The arguments that several commands share, and the functions that parse them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from playhall.errors import ErrorCode, Invalid, quote

GameKey = Annotated[str, typer.Argument(metavar="GAME", help="A game's key, such as atwar.")]
Data = Annotated[
    str | None,
    typer.Option(metavar="DIR|URL", help="The hall's folder, or its PostgreSQL database."),
]
Config = Annotated[
    Path | None, typer.Option(metavar="FILE", envvar="PLAYHALL_CONFIG", help="A TOML file.")
]
BotFile = Annotated[str, typer.Argument(metavar="FILE.py:FUNCTION", help="Your bot.")]
Seats = Annotated[
    str | None,
    typer.Option(help="Who sits where, with commas: me, easy, normal, hard, or FILE.py:FUNCTION."),
]
Sets = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="An option of the game. Can be repeated."),
]
Seed = Annotated[
    int | None,
    typer.Option(min=0, max=1 << 62, metavar="N", help="The same seed gives the same dice."),
]


def read_seats(text: str | None, default: Sequence[str]) -> list[str]:
    if text is None:
        return list(default)
    seats = (seat.strip() for seat in text.split(","))
    return [seat if ".py" in seat else seat.lower() for seat in seats if seat]


def read_options(pairs: Sequence[str] | None) -> dict[str, str]:
    options = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise Invalid(ErrorCode.BAD_OPTION, f"--set takes KEY=VALUE, not {quote(pair)}.")
        options[key.strip().lower().replace("-", "_")] = value.strip()
    return options
