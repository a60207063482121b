"""What the command must do for itself on Windows. Elsewhere these functions change nothing."""

import ctypes
import errno
import glob
import importlib
import sys

from playhall.errors import PlayhallError
from playhall.files import expand
from playhall.i18n import gettext

RUNTIME = "MSVCP140.dll"


def with_paths_expanded(arguments: list[str]) -> list[str]:
    """Expand `~/` and patterns of replay files, which a shell does on other systems.

    Typer would also expand `$`, `%` and every pattern, and so change passwords and messages.
    """
    if sys.platform != "win32":
        return arguments
    expanded: list[str] = []
    for before, typed in zip(["", *arguments], arguments, strict=False):
        if before == "--password":
            expanded.append(typed)
            continue
        path = str(expand(typed)) if typed.startswith(("~/", "~\\")) else typed
        files = sorted(glob.glob(path)) if "*" in path and path.endswith(".playhall") else []  # noqa: PTH207
        expanded += files or [path]
    return expanded


def is_closed_pipe(error: OSError) -> bool:
    """Return whether this error came because the reader of standard output has gone."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        try:  # Other faults have the same number, so ask the pipe itself.
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def require_runtime() -> None:
    """Raise `PlayhallError` if the window's libraries cannot load for want of the C++ runtime."""
    if sys.platform == "win32":
        try:
            for library in ("pyglm.glm", "imgui_bundle"):
                importlib.import_module(library)
        except (ImportError, OSError):
            try:
                ctypes.CDLL(RUNTIME)
            except OSError:
                message = gettext(
                    "The window needs {file}. Install Microsoft's Visual C++ Redistributable, "
                    "and try again."
                )
                raise PlayhallError("no_runtime", message.format(file=RUNTIME)) from None
            raise
