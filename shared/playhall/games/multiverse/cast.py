"""Loads the characters from cast.toml, and their lines from the folder `script`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel

Lines = dict[str, list[str]]


class Role(BaseModel):
    """The fixed description of a character: starting values, forms and lines of dialogue.

    In a line, `{other}` is the listener, and `{about}` is a form or the name of a fallen fighter.
    """

    personality: str
    temperament: dict[str, int]
    """The personality in numbers: how readily the character proposes or accepts each tone."""
    goal: str
    power: int
    emotions: dict[str, int]
    forms: list[str]
    epilogue: str
    """The chronicle's last sentence, if this character is the last one standing."""
    lines: dict[str, dict[str, str]]
    """The openings, each with the answer of every listener to whom it can be said."""
    tones: Lines
    """The proposals that follow an opening, by tone."""
    agrees: Lines
    """What follows an answer, by the tone of the proposal that it accepts."""
    refuses: Lines
    asides: Lines
    """What is added to an opening in a strong mood, by mood."""
    reactions: Lines
    """What is said about something that has just happened, by topic."""
    pairs: dict[str, Lines]
    """More reactions, by the one character that they are said to or about, and then by topic."""

    def script(self) -> list[str]:
        """Return every line in the character's two files, with the others' answers."""
        tables = (self.tones, self.agrees, self.refuses, self.asides, self.reactions)
        groups = [group for table in (*tables, *self.pairs.values()) for group in table.values()]
        talk = [[opening, *answers.values()] for opening, answers in self.lines.items()]
        return [line for group in (*talk, *groups) for line in group]


@cache
def roles() -> dict[str, Role]:
    """Return the roles by name, in the order in which Add Character brings them in."""
    return {
        name: Role(
            **role,
            **_read(f"script/{name.lower()}_remarks.toml"),
            lines=_read(f"script/{name.lower()}_openings.toml"),
        )
        for name, role in _read("cast.toml").items()
    }


def _read(path: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(path).read_text("utf-8"))
