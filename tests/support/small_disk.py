"""A disk that a test can fill: a tmpfs in a mount namespace of its own."""

import errno
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import ON_LOOPBACK, PATIENCE_SECONDS, PLAYHALL, Served


class SmallDisk:
    """Commands that are run after `enter` see the disk at `folder`, and this process at `seen`."""

    def __init__(self, holder, folder):
        self.folder, self.seen = folder, Path(f"/proc/{holder.pid}/root{folder}")
        self.enter = ("nsenter", "--target", str(holder.pid), "-U", "-m", "--preserve-credentials")

    def fill(self, leaving=0):
        """Take up all but so many bytes."""
        with (self.seen / "filler").open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(1 << 20))
            except OSError as error:
                assert error.errno == errno.ENOSPC
            filler.truncate(filler.tell() - leaving)

    def free(self):
        (self.seen / "filler").unlink()

    def serve(self, *flags, **variables):
        return Served(self.folder / "data", flags, variables, (*self.enter, *ON_LOOPBACK))

    def playhall(self, *arguments):
        command = [*self.enter, *PLAYHALL, *map(str, arguments), "--data", self.folder / "data"]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir()
    script = f'mount -t tmpfs -o size={megabytes}m tmpfs "$0" && echo && exec cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        yield SmallDisk(holder, folder)
