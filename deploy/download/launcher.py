"""The script that both programs of a download start with."""

import ctypes
import gc
import multiprocessing
import os
import runpy
import sys


def main() -> None:
    hide_bundle_from_children()
    multiprocessing.freeze_support()  # In a worker of `match --jobs`, this never returns.
    gc.disable()  # Garbage collection during the imports would slow the start.
    from playhall.processes import MODULE_FLAG

    gc.enable()
    match sys.argv[1:]:
        case [flag, module, *arguments] if flag == MODULE_FLAG:
            sys.argv[1:] = arguments
            runpy.run_module(module, run_name="__main__", alter_sys=True)
            return
        case [opened] if is_link_or_file(opened):
            sys.argv[1:] = ["open", "--", opened]
    from playhall_client.__main__ import main as playhall

    playhall()


def is_link_or_file(argument: str) -> bool:
    """Return whether the argument is one that macOS passes, or a file dropped on the program."""
    text = argument.lower()
    return text.startswith("playhall://") or text.endswith(".playhall")


def hide_bundle_from_children() -> None:
    """Undo the library path that PyInstaller sets, with which another program would load ours.

    This process keeps its path, since Linux reads the variable only when a program starts.
    """
    # Without these, a worker takes itself for a first process, and sets its own path again.
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]
    if sys.platform == "win32":
        os.add_dll_directory(vars(sys)["_MEIPASS"])  # A child does not inherit this kind.
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    elif sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    main()
