"""A download's windowed program on an X server, operated by real clicks."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.download.unpacked import finish
from tests.support.desktop import Desktop

TESTS = Path(__file__).parents[1]
CLOSING_SECONDS = 20


@contextmanager
def x_server():
    """Run Xvfb, and yield its display."""
    read, write = os.pipe()
    screen = ["-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
    command = ["Xvfb", "-displayfd", str(write), *screen]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        try:
            with os.fdopen(read) as number:
                yield f":{number.readline().strip()}"
        finally:
            server.terminate()


class Window(Desktop):
    def __init__(self, download, display, *arguments, **variables):
        self._folder = download.folder
        self._page, self._log = self._folder / "page.json", self._folder / "window.log"
        self._log.write_text("")
        for name in ("page.json", "facts.json", "quit"):
            (self._folder / name).unlink(missing_ok=True)
        for helper in ("download/probe.py", "support/screen.py"):
            shutil.copy(TESTS / helper, download.libraries)
        self._environment = os.environ | {"DISPLAY": display}
        self.process = download.start(
            "--run-module", "probe", *arguments, window=True, DISPLAY=display, **variables
        )

    @property
    def window(self):
        """Under Wine or in a sandbox, the window does not belong to the process that we started."""
        self.until(lambda *_: True)
        return self.xdotool("search", "--onlyvisible", "--class", ".").split()[-1]

    @property
    def facts(self):
        file = self._folder / "facts.json"
        return json.loads(file.read_text()) if file.exists() else {}

    def photograph(self, file):
        """Save the screen, if ImageMagick is there to do it."""
        if shutil.which("import"):
            self.run("import", "-window", "root", file)

    def kill(self):
        self.process.kill()
        self.process.communicate(timeout=CLOSING_SECONDS)
        assert self._log.read_text() == ""

    def close(self):
        (self._folder / "quit").touch()
        finish(self.process, seconds=CLOSING_SECONDS)
        assert self._log.read_text() == ""
