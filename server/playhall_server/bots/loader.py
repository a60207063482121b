"""Loads a user's bot from a Python file, and reports its errors in terms of that file."""

import contextlib
import importlib.util
import random
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import ClassVar

from playhall.errors import ErrorCode, Invalid, PlayhallError, unknown
from playhall.files import expand
from playhall.game import Action, Data
from playhall_server.bots.references import is_file_bot


class BotFailure(PlayhallError):
    """An error in a user's bot.

    The message is one line. `details` holds the bot's own traceback, and how to reproduce it.
    """

    def __init__(self, message: str, details: str = "", *, stalled: bool = False) -> None:
        super().__init__("bad_bot", message)
        self.args, self.details = (message, details), details
        self.stalled = stalled
        """Whether the bot was stopped, and must not be asked again."""


def too_slow(seconds: float) -> str:
    return f"It gave no move in {seconds:g} s, which PLAYHALL_BOT_TIMEOUT can change."


class _Folder:
    """A bot's folder, with the modules that were imported from it.

    Python has one table of modules, but two bots may each have a `helper.py`. So only the folder of
    the bot that ran last is on the path, and only its modules are in the table.
    """

    _active: ClassVar["_Folder | None"] = None

    def __init__(self, path: Path) -> None:
        self._path = path
        self._modules: dict[str, ModuleType] = {}
        self._others: set[str] = set()

    def activate(self) -> None:
        if (previous := _Folder._active) is self:
            return
        if previous:
            previous._set_aside()
        _Folder._active, self._others = self, set(sys.modules)
        sys.modules.update(self._modules)
        sys.path.append(str(self._path))

    def _set_aside(self) -> None:
        if str(self._path) in sys.path:
            sys.path.remove(str(self._path))
        new = [name for name in sys.modules.keys() - self._others if self._holds(name)]
        self._modules = {name: sys.modules.pop(name) for name in new}

    def _holds(self, name: str) -> bool:
        """Return whether a module is beside the bot, unlike one in a `.venv` of that folder."""
        if name in self._modules:
            return True
        top = name.partition(".")[0]
        spec = getattr(sys.modules.get(top), "__spec__", None)
        places = (spec.submodule_search_locations or [spec.origin]) if spec else []
        return any(place and Path(place).parent == self._path for place in places)


_folder = cache(_Folder)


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
    spec = importlib.util.spec_from_file_location(f"playhall_bot_{path.stem}", path.resolve())
    if spec is None or spec.loader is None or not path.is_file():
        raise Invalid(ErrorCode.BAD_SEATS, f"There is no bot file {path}.")
    (folder := _folder(path.resolve().parent)).activate()
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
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
        folder.activate()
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
