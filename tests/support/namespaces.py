"""Machines of the test's own: network namespaces that reach each other, and nothing else."""

import subprocess
from contextlib import ExitStack, contextmanager

from tests.support.processes import PATIENCE_SECONDS, environment

_HOLD = ("sh", "-c", "ip link set lo up && echo && exec cat")


class Machine:
    """It lasts as long as the process that holds it."""

    def __init__(self, holder):
        self.pid = holder.pid
        self.enter = ("nsenter", "--target", str(holder.pid), "-U", "-n", "--preserve-credentials")

    def run(self, *command, **variables):
        done = subprocess.run(
            [*self.enter, *map(str, command)],
            capture_output=True,
            text=True,
            env=environment(variables),
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout


@contextmanager
def _machine(*command):
    with subprocess.Popen([*command, *_HOLD], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline()
        yield Machine(run)


@contextmanager
def two_machines():
    """10.77.0.1 (fd77::1) and 10.77.0.2 (fd77::2), on one cable, with no router."""
    with ExitStack() as stack:
        one = stack.enter_context(_machine("unshare", "--map-root-user", "--net"))
        two = stack.enter_context(_machine(*one.enter, "unshare", "--net"))
        one.run(*f"ip link add name lan type veth peer name lan netns {two.pid}".split())
        for number, machine in enumerate((one, two), 1):
            machine.run(*f"ip address add 10.77.0.{number}/24 dev lan".split())
            machine.run(*f"ip address add fd77::{number}/64 dev lan nodad".split())
            machine.run(*"ip link set lan up".split())  # noqa: SIM905
        yield one, two
