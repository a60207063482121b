"""Telling the player of a failure when the program has no console to print it in."""

import sys
from collections.abc import Callable
from pathlib import Path

from playhall.errors import Invalid, PlayhallError
from playhall.processes import WINDOW_PROGRAM
from playhall.text import printable
from playhall_client.gl.message_box import show_message_box
from playhall_client.profile.bug_log import BugLog, must_close


def show_unseen_failure(command: Callable[[], object]) -> None:
    """Run a command. If nobody would see its error printed, show that in a message box and exit."""
    try:
        command()
        return
    except Exception as error:
        if not _unseen():
            raise
        status = 2 if isinstance(error, Invalid) else 1
        if isinstance(error, PlayhallError):
            print(printable(str(error)), file=sys.stderr, flush=True)
            message = error.translatable
        else:
            message = must_close(BugLog().record(error))
    show_message_box(message)
    sys.exit(status)


def _unseen() -> bool:
    """Return whether the desktop started this program, rather than a terminal or a script."""
    arguments = sys.argv[1:]
    flags = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if any(flag.startswith("--screenshot") for flag in flags):
        return False
    if sys.__stderr__ is None:
        return True
    double_clicked = not arguments and Path(sys.executable).stem == WINDOW_PROGRAM
    return (double_clicked or flags == ["open"]) and not sys.__stderr__.isatty()
