"""Loads a user's bot from a Python file, and reports its errors in terms of that file."""

import contextlib
import importlib.util
import random
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path

from playhall.errors import ErrorCode, Invalid, PlayhallError, unknown
from playhall.files import expand
from playhall.game import Action, Data


class BotFailure(PlayhallError):
    """An error in a user's bot.

    The message is one line. `details` holds the bot's own traceback, and how to reproduce it.
    """

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__("bad_bot", message)
        self.args, self.details = (message, details), details


def is_file_bot(level: str) -> bool:
    return ".py:" in level


@cache
def load_bot(reference: str) -> Callable[[Data, list[Data], random.Random], Data]:
    """Return the bot that `FILE.py:FUNCTION` names. What it prints goes to standard error."""
    if not is_file_bot(reference):
        file = reference if reference.endswith(".py") else "my_bot.py"
        raise Invalid(
            ErrorCode.BAD_SEATS, f"Name the bot's file and function, as in {file}:choose."
        )
    file, _, name = reference.rpartition(":")
    path = expand(file)
    spec = importlib.util.spec_from_file_location(f"playhall_bot_{path.stem}", path)
    if spec is None or spec.loader is None or not path.is_file():
        raise Invalid(ErrorCode.BAD_SEATS, f"There is no bot file {path}.")
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))  # This lets it import the files beside it.
    try:
        with contextlib.redirect_stdout(sys.stderr):
            spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise Invalid(
            ErrorCode.BAD_SEATS, f"{path} failed to load: {_describe_error(error, path)}"
        ) from error
    functions = {key: value for key, value in vars(module).items() if callable(value)}
    if name not in functions:
        raise Invalid(ErrorCode.BAD_SEATS, f"{path}: {unknown('function', name, functions)}")

    def choose(view: Data, legal: list[Data], rng: random.Random) -> Data:
        try:
            with contextlib.redirect_stdout(sys.stderr):
                action: Data | Action = functions[name](view, legal, rng)
        except (Exception, SystemExit) as error:
            bot_frames = error.__traceback__.tb_next if error.__traceback__ else None
            trace = "".join(traceback.format_exception(type(error), error, bot_frames))
            raise BotFailure(_describe_error(error, path), trace) from error
        return action.model_dump(mode="json") if isinstance(action, Action) else action

    return choose


def _describe_error(error: BaseException, path: Path) -> str:
    """Describe an error in one line, with the innermost line of the bot's file that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).name == path.name]
    where = f", at line {lines[-1]} of {path.name}" if lines else ""
    return f"{type(error).__name__}: {error}{where}."
