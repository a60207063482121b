"""Routers for a `home_network`: Debian's miniupnpd with real NAT, and a scripted one."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.support.processes import PATIENCE_SECONDS

_FIREWALL = """
table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain forward {
        type filter hook forward priority 0; policy drop;
        iifname lan accept
        ct state established,related accept
        jump miniupnpd
    }
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
    chain postrouting {
        type nat hook postrouting priority 100;
        jump postrouting_miniupnpd
        oifname wan masquerade
    }
}
"""
_CONFIGURATION = """
ext_ifname=wan
listening_ip=lan
ipv6_disable=yes
enable_natpmp=no
secure_mode=yes
uuid=0b5f3e0e-6d0c-4f0a-9d55-1c2b3a4d5e6f
upnp_table_name=filter
upnp_nat_table_name=filter
"""


def system_program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin")


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS / 4
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Miniupnpd:
    def __init__(self, machine, folder):
        self._machine, self._folder, self._process = machine, folder, None
        self._log = folder / "miniupnpd.log"

    def start(self, *settings, address="11.0.0.2"):
        """Start as after a power cut: with no mappings, and on another HTTP port."""
        self.close()
        self.set_address(address)
        (firewall := self._folder / "firewall.nft").write_text(f"flush ruleset\n{_FIREWALL}")
        self._machine.run(system_program("nft"), "-f", firewall)
        configuration = self._folder / "miniupnpd.conf"
        configuration.write_text("\n".join([_CONFIGURATION, *settings, ""]))
        flags = ["-d", "-f", configuration, "-P", self._folder / "miniupnpd.pid"]
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [*self._machine.enter, system_program("miniupnpd"), *flags], stdout=log, stderr=log
            )
        eventually(lambda: ":1900" in self._machine.run("ss", "-Hanu"))

    def close(self):
        if self._process:
            self._process.kill()
            self._process.wait()
            (self._folder / "miniupnpd.pid").unlink(missing_ok=True)

    def set_address(self, address):
        """Change the outside address, with no moment in which there is none."""
        self._machine.shell(f"""
            echo 1 > /proc/sys/net/ipv4/conf/wan/promote_secondaries
            old=$(ip -4 -brief address show dev wan | tr -s ' ' | cut -d ' ' -f 3)
            ip address add {address}/24 dev wan
            [ -z "$old" ] || ip address delete $old dev wan
        """)

    def forwards(self):
        """The kernel's own NAT rules, as the target of each outside port."""
        chain = ("list", "chain", "inet", "filter", "prerouting_miniupnpd")
        rules = self._machine.run(system_program("nft"), "-n", *chain)
        return {int(port): to for port, to in re.findall(r"dport (\d+) dnat ip to (\S+)", rules)}

    def logged(self):
        return self._log.read_text(errors="replace")


@contextmanager
def scripted_router(machine, **script):
    """Yields a function that stops it, and returns the actions that it was asked for."""
    command = [*machine.enter, sys.executable, "-m", "tests.support.scripted_router"]
    with subprocess.Popen([*command, json.dumps(script)], stdout=subprocess.PIPE) as run:
        try:
            assert run.stdout.readline() == b"ready\n"

            def stop():
                run.kill()
                return [json.loads(line) for line in run.stdout]

            yield stop
        finally:
            run.kill()
