"""A download, unpacked as a player would, and run with nothing of ours in its environment."""

import copy
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

PATIENCE_SECONDS = 240
KEPT_VARIABLES = ("SYSTEMROOT", "COMSPEC", "PROCESSOR_ARCHITECTURE", "LANG")


class Unpacked:
    """Its programs run in `folder`, so every path that they are given is relative."""

    def __init__(self, archive, folder, through=()):
        """`through` is a command that runs the programs, such as Wine or a sandbox."""
        self.folder, self.through = folder, list(through)
        self.windows = zipfile.is_zipfile(archive)
        place = folder / "José's games"
        shutil.unpack_archive(archive, place)
        self.top = self.programs = place / "Playhall"
        self.libraries = self.top / "_internal"
        if (bundle := self.top / "Playhall.app" / "Contents").exists():
            self.programs, self.libraries = bundle / "MacOS", bundle / "Frameworks"
        self.variables = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        self.variables |= {
            "PATH": str(Path(os.environ["SYSTEMROOT"], "System32")) if os.name == "nt" else "/none",
            "HOME": str(folder),
            "PLAYHALL_HOME": "home",
            "PLAYHALL_HOST": "127.0.0.1",
            "PLAYHALL_BOT_DELAY": "0",
            "PLAYHALL_BOT_TIMEOUT": "60",
        }
        if os.name == "nt":
            self.variables |= dict.fromkeys(("USERPROFILE", "TEMP"), str(folder))

    def for_player(self, folder):
        """Return the same programs as another person runs them, with a home of their own."""
        folder.mkdir(exist_ok=True)
        other = copy.copy(self)
        other.folder, other.variables = folder, self.variables | {"HOME": str(folder)}
        return other

    def program(self, name):
        return self.programs / (name + ".exe" * self.windows)

    def console_command(self):
        return [*self.through, self.program("playhall-cli")]

    def window_command(self):
        return [*self.through, self.program("Playhall")]

    def start(self, *arguments, window=False, **variables):
        """Start one of the two programs. Its errors come with its output."""
        command = self.window_command() if window else self.console_command()
        return subprocess.Popen(
            [*command, *map(str, arguments)],
            cwd=self.folder,
            env=self.variables | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *arguments, status=0, **options):
        """Run a command to its end, and return what it printed."""
        return finish(self.start(*arguments, **options), status)


def finish(process, status=0, seconds=PATIENCE_SECONDS):
    try:
        said, _ = process.communicate(timeout=seconds)
    finally:
        process.kill()
    assert process.returncode == status, f"Status {process.returncode}:\n{said}"
    assert "Traceback" not in said and "Warning:" not in said, said
    return said
