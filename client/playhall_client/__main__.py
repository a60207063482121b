"""The entry point of the `playhall` command."""

import gc
import os
import sys


def main() -> None:
    _open_missing_streams()
    # Garbage collection during the imports, and over the same objects again at exit, would take a
    # third of the start-up time.
    gc.disable()
    try:
        from playhall_client.cli.failures import show_unseen_failure

        show_unseen_failure(_import_and_run)
    except KeyboardInterrupt:  # It came during the imports. A command handles its own.
        sys.exit(130)


def _import_and_run() -> None:
    from playhall_client.cli import main as cli

    gc.freeze()
    gc.enable()
    cli.main()


def _open_missing_streams() -> None:
    """Give a program with no console standard streams, which lead nowhere."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is not None:
            continue
        # Otherwise the next file to be opened could get this number, and a bot's output with it.
        os.dup2(os.open(os.devnull, os.O_RDWR), number)
        os.set_inheritable(number, True)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8"))
        if sys.platform == "win32":  # A child process inherits the handle, not the number.
            import ctypes
            import msvcrt

            handle = ctypes.c_void_p(msvcrt.get_osfhandle(number))
            ctypes.windll.kernel32.SetStdHandle(-10 - number, handle)


if __name__ == "__main__":
    main()
