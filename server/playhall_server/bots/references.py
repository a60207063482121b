"""How a user names a bot of their own, and what others are told in place of that name.

A reference is `FILE.py:FUNCTION` or `exec:COMMAND`. Whoever can pass one can run any code, so they
come only from this process's command line. A command may hold a secret, and is never stored.
"""

import os
import shlex
from collections.abc import Collection, Iterable
from itertools import chain, count
from pathlib import PureWindowsPath

from playhall.errors import ErrorCode, Invalid, quote
from playhall.files import expand
from playhall.protocol.limits import MAX_NAME

EXEC = "exec:"


def is_program(level: str) -> bool:
    return level.startswith(EXEC)


def is_file_bot(level: str) -> bool:
    return ".py:" in level and not is_program(level)


def is_reference(level: str) -> bool:
    """A file that lacks its function counts too, so that its error can say what is missing."""
    return is_program(level) or is_file_bot(level) or level.endswith(".py")


def normalised(text: str) -> str:
    """Return a seat as it was typed, in lower case unless it is a reference."""
    text = text.strip()
    return text if is_reference(text) else text.lower()


def arguments_of(reference: str) -> list[str]:
    """Split a program's command as a shell would, but with nothing expanded except `~`."""
    lexer = shlex.shlex(reference.removeprefix(EXEC), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""  # A backslash separates folders there.
    try:
        words = list(lexer)
    except ValueError as error:
        why = f"{error} in {quote(reference)}. A comma ends a seat, even inside quotes."
        raise Invalid(ErrorCode.BAD_SEATS, why) from None
    if not words:
        raise Invalid(ErrorCode.BAD_SEATS, 'Give the command, as in "exec:node bot.js".')
    return [str(expand(word)) if word.startswith("~") else word for word in words]


def label_of(level: str) -> str:
    """Return a level without any folder. For a program it is the name of its script or itself."""
    if not is_program(level):
        return PureWindowsPath(level).name  # This knows both kinds of separator.
    program, *arguments = arguments_of(level)
    script = next(filter(os.path.isfile, arguments), program)
    return PureWindowsPath(script).name[-MAX_NAME:].lower().replace(":", " ")


def program_labels(levels: Iterable[str], taken: Collection[str] = ()) -> dict[str, str]:
    """Return a different label for each program among these levels, and none that is `taken`."""
    levels = list(levels)
    labels, used = dict[str, str](), {*taken, *levels}
    for reference in filter(is_program, dict.fromkeys(levels)):
        label = label_of(reference)
        numbered = chain([label], (f"{label[: MAX_NAME - 4]} {n}" for n in count(2)))
        labels[reference] = next(each for each in numbered if each not in used)
        used.add(labels[reference])
    return labels
