"""Loads the characters from cast.toml."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel


class Role(BaseModel):
    """The fixed description of a character: starting values, forms and lines of dialogue."""

    personality: str
    goal: str
    power: int
    emotions: dict[str, int]
    forms: list[str]
    lines: list[str]
    tones: dict[str, list[str]]
    asides: dict[str, list[str]]


@cache
def roles() -> dict[str, Role]:
    """Return the roles by name, in the order in which Add Character brings them in."""
    table = tomllib.loads(files(__package__).joinpath("cast.toml").read_text("utf-8"))
    return {name: Role(**role) for name, role in table.items()}
