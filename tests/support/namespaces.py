"""Machines of the test's own: network namespaces that reach each other, and nothing else."""

import subprocess
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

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

    def shell(self, script):
        return self.run("sh", "-ec", script)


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


class Home(NamedTuple):
    """Two computers behind a router, and one on the other side of it."""

    computer: Machine
    neighbour: Machine
    router: Machine
    internet: Machine


@contextmanager
def home_network():
    """The router is 192.168.7.1 on `lan`, the computer .10 and the neighbour .11.

    The router's `wan` has no address yet. It leads to 11.0.0.1, which has no route to the home.
    """
    with ExitStack() as stack:
        router = stack.enter_context(_machine("unshare", "--map-root-user", "--net"))
        computer, neighbour, internet = (
            stack.enter_context(_machine(*router.enter, "unshare", "--net")) for _ in range(3)
        )
        router.shell(f"""
            echo 1 > /proc/sys/net/ipv4/ip_forward
            ip link add name lan up type bridge mcast_snooping 0
            ip address add 192.168.7.1/24 dev lan
            ip link add name wan up type veth peer name wan netns {internet.pid}
        """)
        internet.shell("ip address add 11.0.0.1/24 dev wan; ip link set wan up")
        for number, machine in enumerate((computer, neighbour), 10):
            cable = f"name port{number} up master lan type veth peer name lan netns {machine.pid}"
            router.shell(f"ip link add {cable}")
            machine.shell(f"""
                ip address add 192.168.7.{number}/24 dev lan
                ip link set lan up
                ip route add default via 192.168.7.1
            """)
        yield Home(computer, neighbour, router, internet)
