"""The log files in `logs/`, each of which describes one bug that the window met.

A player may post one in public, so tokens and passwords are taken out.
"""

import platform
import re
import sys
import traceback
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote, quote_plus

from playhall.files import home, write_private
from playhall.i18n import gettext
from playhall.version import __version__
from playhall_client.i18n.formats import joined

MAX_FILES = 10
MAX_BYTES = 64_000
_MAX_OBJECTS = 100_000
_HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(r"password|token|secret", re.IGNORECASE)
_SECRET_TEXT = re.compile(
    r"(?<![\w/\\-])[\w-]{43}(?![\w/\\.-])|(?<=[?&]password=)[^\s#]+|(?<=input_value=).*", re.ASCII
)
"""A token, an invite's password, and the input that pydantic quotes in an error."""


class BugLog:
    """Records each different bug once, however often it recurs, and at most `MAX_FILES` in all."""

    def __init__(self, renderer: str = "none") -> None:
        self._renderer = renderer
        self._files: dict[object, Path | None] = {}

    def record(self, error: BaseException, *holders: object) -> Path | None:
        """Write the traceback to standard error and to a file. Return the file, if there is one.

        The secrets to hide are found in the traceback's variables, and in the `holders`.
        """
        frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        place = (type(error), *frames[-1:])
        if place not in self._files and len(self._files) < MAX_FILES:
            secrets = _secrets([*_variables(error), *holders])
            trace = _hide("".join(traceback.format_exception(error)), secrets)
            with suppress(OSError, ValueError):
                print(trace, end="", file=sys.stderr, flush=True)
            self._files[place] = self._write(trace)
        return self._files.get(place, next(reversed(self._files.values())))

    def _write(self, trace: str) -> Path | None:
        now = datetime.now(UTC)
        path = home().absolute() / "logs" / f"bug-{now:%Y%m%d-%H%M%S-%f}.txt"
        text = (
            f"Playhall {__version__}\nTime: {now:%Y-%m-%d %H:%M:%S} UTC\n"
            f"System: {platform.platform()}\nPython: {platform.python_version()}\n"
            f"Renderer: {self._renderer}\n\n{trace}"
        ).encode(errors="backslashreplace")
        if len(text) > MAX_BYTES:
            half = MAX_BYTES // 2 - 8
            text = text[:half] + b"\n[...]\n" + text[-half:]
        try:
            write_private(path, text)
        except OSError:
            return None
        for old in sorted(set(path.parent.glob("bug-*.txt")) - {path})[: 1 - MAX_FILES]:
            with suppress(OSError):
                old.unlink()
        return path


def where(file: Path | None) -> str:
    """Return a sentence that tells the player where a bug's log is."""
    if file:
        return gettext("The details are in {file}", file=str(file))
    return gettext("No log could be written in {folder}.", folder=str(home()))


def must_close(file: Path | None) -> str:
    """Return what the player is told of a bug that ends the program, given the bug's log."""
    return joined(" ", [gettext("Playhall met a bug, and has to close."), where(file)])


def _hide(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        for form in {secret, repr(secret)[1:-1], *_as_in_a_url(secret)}:
            # A very short one is hidden only as a whole word, or nothing would be left to read.
            pattern = re.escape(form) if len(form) > 3 else rf"(?<!\w){re.escape(form)}(?!\w)"
            text = re.sub(pattern, _HIDDEN, text)
    return _SECRET_TEXT.sub(_HIDDEN, text)


def _as_in_a_url(secret: str) -> tuple[str, str]:
    return quote(secret, safe="", errors="replace"), quote_plus(secret, errors="replace")


def _variables(error: BaseException) -> Iterator[dict[str, object]]:
    """Yield the local variables of each frame of an error, and of the errors behind it."""
    errors = [error]
    for each in errors:
        yield from (dict(frame.f_locals) for frame, _ in traceback.walk_tb(each.__traceback__))
        grouped = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        behind = (each.__cause__, each.__context__, *grouped)
        errors += [other for other in behind if other and other not in errors]


def _secrets(roots: Iterable[object]) -> set[str]:
    """Return the strings that the roots lead to under a secret's name, such as `hall.token`."""
    found: set[str] = set()
    seen: set[tuple[int, bool]] = set()
    waiting = deque((root, False) for root in roots)
    while waiting and len(seen) < _MAX_OBJECTS:
        value, secret = waiting.popleft()
        if isinstance(value, str):
            if secret and value:
                found.add(value)
        elif (id(value), secret) not in seen:
            seen.add((id(value), secret))
            if isinstance(value, list | tuple):
                waiting.extend((item, secret) for item in value[:100])
            elif isinstance(value, dict):
                waiting.extend(
                    (item, secret or (isinstance(key, str) and bool(_SECRET_NAME.search(key))))
                    for key, item in list(value.items())
                )
            elif type(value).__module__.startswith("playhall") and hasattr(value, "__dict__"):
                if vars(value).get("secret") is True:  # This is a masked text field.
                    waiting.append((vars(value).get("text"), True))
                waiting.append((vars(value), False))
    return found
