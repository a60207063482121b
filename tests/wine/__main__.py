"""Runs the portable tests, and those of this folder, on Windows Python under Wine.

python -m tests.wine [--folder FOLDER] [--python 3.12] [PYTEST ARGUMENTS]

If the arguments name test files or folders, only those run.
"""

import argparse
import os
import select
import shutil
import subprocess
import sys

from tests.wine.windows_python import ROOT, WindowsPython, add_options

SCREEN = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x800x24 -nolisten tcp"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add_options(parser)
    chosen, arguments = parser.parse_known_args()
    if not shutil.which(SCREEN[0]):
        sys.exit("The window's test needs Xvfb: apt-get install xvfb xauth libgl1 libgl1-mesa-dri")
    python = WindowsPython(chosen.folder, chosen.python)
    python.set_up()
    python.start_services()
    flag, markers, *paths = (ROOT / "tests" / "portable.txt").read_text("utf-8").splitlines()
    named = any(argument.startswith("tests") for argument in arguments)
    # Windows Python has no Node.js beside it here.
    pytest = ["-m", "pytest", "-p", "no:cacheprovider", flag, f"{markers} and not node"]
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
    # Wine 8 cannot hand Python a file as its output, so the output passes through a pipe.
    with subprocess.Popen(
        [*SCREEN, *python.command, *pytest, *([] if named else [*paths, "tests/wine"]), *arguments],
        cwd=ROOT,
        env=inherited | python.variables(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as run:
        assert run.stdout
        # A process of Wine's may hold the pipe open after pytest has ended.
        while True:
            ended = run.poll() is not None
            if select.select([run.stdout], [], [], 1)[0]:
                if not (output := os.read(run.stdout.fileno(), 1 << 16)):
                    break
                os.write(sys.stdout.fileno(), output)
            elif ended:
                break
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
