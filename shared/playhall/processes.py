"""Starts Playhall's own processes, from an install or from a download, and keeps them small.

A download has no Python to run. It has two programs in one folder, which take the same arguments.
"""

import ctypes
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

WINDOW_PROGRAM = "Playhall"
CONSOLE_PROGRAM = "playhall-cli"
"""It cannot be `playhall`, since file names on Windows and macOS ignore case."""
MODULE_FLAG = "--run-module"
"""As a download's first argument, this stands for Python's `-m`."""


def is_download() -> bool:
    return bool(getattr(sys, "frozen", False))


def module_command(module: str, *arguments: str) -> list[str]:
    """Return the command that runs a module, without the working folder on its import path."""
    if is_download():
        return [str(_beside(CONSOLE_PROGRAM)), MODULE_FLAG, module, *arguments]
    return [sys.executable, "-P", "-m", module, *arguments]


def window_command() -> list[str]:
    """Return the command that starts Playhall with no console. Its arguments may follow."""
    if is_download():
        return [str(_beside(WINDOW_PROGRAM))]
    windowed = _beside("pythonw")
    python = str(windowed) if sys.platform == "win32" and windowed.is_file() else sys.executable
    return [python, "-P", "-m", "playhall_client"]


def creation_flags() -> int:
    """Return the `creationflags` with which a child process opens no console window.

    If we have a console, the child shares it, so that its errors are seen and Ctrl+C reaches it.
    """
    if sys.platform == "win32" and not ctypes.windll.kernel32.GetConsoleCP():
        return subprocess.CREATE_NO_WINDOW
    return 0


def release_memory() -> None:
    """Return freed memory to the system. Otherwise the process would stay at its largest size."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has it, and only glibc needs it.
            ctypes.CDLL(None).malloc_trim(0)


def _beside(program: str) -> Path:
    return Path(sys.executable).with_name(program + (".exe" if sys.platform == "win32" else ""))
