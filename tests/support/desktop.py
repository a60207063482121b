"""The client in a real window on its own X server, operated by real clicks and key presses."""

import itertools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from tests.support.processes import PATIENCE_SECONDS, environment, start

POLL_SECONDS = 0.03


class Desktop:
    def __init__(self, folder, *arguments, **variables):
        folder.mkdir(exist_ok=True)
        self._page = folder / "page.json"
        self._log = folder / "log.txt"
        read, write = os.pipe()
        self._x = subprocess.Popen(
            [
                "Xvfb",
                "-displayfd",
                str(write),
                "-screen",
                "0",
                "1280x800x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ],
            pass_fds=[write],
            stderr=subprocess.DEVNULL,
        )
        os.close(write)
        with os.fdopen(read) as number:
            display = f":{number.readline().strip()}"
        variables = {"DISPLAY": display, "PLAYHALL_HOME": folder, **variables}
        self._environment = environment(variables)
        command = [sys.executable, "-m", "tests.support.observed", self._page, *arguments]
        with self._log.open("w") as log, Path(os.devnull).open("w") as unread:
            self.process = start(command, variables, unread, log)
        self._window = None

    def close(self):
        self.process.terminate()
        self._end(0)

    def kill(self):
        self.process.kill()
        self._end(-signal.SIGKILL)

    def _end(self, status):
        self.process.wait(PATIENCE_SECONDS)
        self._x.terminate()
        self._x.wait()
        self._page.unlink(missing_ok=True)
        assert (self.process.returncode, self._log.read_text()) == (status, "")

    def until(self, condition):
        """Wait until `condition(widgets, texts)` holds for a new frame, and return its value."""
        give_up_at, seen, texts = time.monotonic() + PATIENCE_SECONDS / 3, None, []
        while time.monotonic() < give_up_at and self.process.poll() is None:
            if self._page.exists():
                widgets, texts, frame = json.loads(self._page.read_text())
                if frame != seen and (outcome := condition(widgets, texts)):
                    return outcome
                seen = frame
            time.sleep(POLL_SECONDS)
        raise AssertionError(f"It shows {texts}, and logged: {self._log.read_text()}")

    def sees(self, words):
        self.until(lambda _, texts: any(words in text for text in texts))

    def frames(self, count):
        """Wait until this many more frames have been drawn."""
        seen = itertools.count()
        self.until(lambda *_: next(seen) > count)

    def find(self, name):
        places = [None]

        def still(widgets, _):
            places.append(widgets.get(name))
            return places[-1] == places[-2] and places[-1]

        return self.until(still)

    def point(self, where):
        x, y = self.find(where) if isinstance(where, str) else where
        self.xdotool("mousemove", "--window", self.window, x, y)

    def click(self, where, times=1):
        self.point(where)
        self.xdotool("click", "--repeat", times, "--delay", 15, 1)

    def press(self, keys):
        self.xdotool("windowfocus", self.window, "key", keys)

    def type(self, text):
        self.xdotool("windowfocus", self.window, "type", text)

    @property
    def window(self):
        if not self._window:
            self.until(lambda *_: True)
            found = self.xdotool("search", "--onlyvisible", "--pid", self.process.pid)
            self._window = found.split()[-1]
            self.xdotool("windowfocus", "--sync", self._window)
        return self._window

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments)

    def run(self, *command):
        variables = self._environment | {"LC_ALL": "C.UTF-8"}
        return subprocess.check_output(
            list(map(str, command)), env=variables, text=True, timeout=30
        )
