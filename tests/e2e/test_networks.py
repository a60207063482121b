"""Invites, Search and both kinds of IP, between two network namespaces."""

import sys

import pytest

from playhall.protocol.address import Address
from tests.support.namespaces import two_machines
from tests.support.processes import PLAYHALL

pytestmark = pytest.mark.namespaces

VISIT = """
import sys, trio, playhall
async def main():
    for address in sys.argv[1:]:
        async with playhall.connect(address, name="Ada") as hall:
            print(*hall.welcome.addresses)
trio.run(main)
"""
WINDOW = """
import pygame
from tests.support.driver import Driver
from tests.support.screen import layout_faults
driver = Driver((420, 800))
{}
assert layout_faults(driver.page, driver.app.ui.window) == []
driver.close()
"""


@pytest.fixture
def machines(monkeypatch):
    with two_machines() as both:
        monkeypatch.delenv("PLAYHALL_HOST")
        yield both


@pytest.fixture
def serve_on(serve):
    return lambda machine, *flags, **more: serve(
        *flags, command=(*machine.enter, *PLAYHALL, "serve"), **more
    )


def in_window(machine, steps):
    script = WINDOW.format(steps)
    return machine.run(sys.executable, "-c", script, PYGAME_HIDE_SUPPORT_PROMPT=1).splitlines()


def test_the_invite_holds_the_machines_own_address_and_both_kinds_of_ip_work(machines, serve_on):
    served = serve_on(machines[0])
    assert served.invite.startswith(f"playhall://10.77.0.1:{served.port}#")
    told = machines[1].run(sys.executable, "-c", VISIT, served.invite, f"[fd77::1]:{served.port}")
    assert told.split() == [f"10.77.0.1:{served.port}"] * 2
    sockets = machines[0].run("ss", "-Hanup")
    assert "5353" not in sockets, "it announces itself unasked"


def test_it_starts_on_a_machine_with_no_ipv6(machines, serve_on):
    machines[0].run("sh", "-c", "echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6")
    assert machines[1].run(sys.executable, "-c", VISIT, serve_on(machines[0]).invite)


@pytest.mark.graphics
def test_search_finds_a_server_that_announces_itself_and_no_other(machines, serve_on, tmp_path):
    serve_on(machines[0], "--data", tmp_path / "quiet")
    served = serve_on(machines[0], "--announce", PLAYHALL_NAME="Çatı katı")
    steps = f"""
driver.click("join")
driver.click("search")
driver.sees("Çatı katı · 10.77.0.1:{served.port}")
assert "nearby:1" not in driver.page.widgets
driver.click("nearby:0")
driver.click("invite")
print(pygame.scrap.get_text())
"""
    assert in_window(machines[1], steps) == [served.invite]


@pytest.mark.graphics
def test_host_a_game_offers_both_invites_is_found_and_keeps_them_next_time(machines):
    search = "import trio, playhall_client.session.lan_search as lan; print(trio.run(lan.search))"
    next_door = ["nsenter", "-n", "-t", str(machines[1].pid), sys.executable, "-c", search]
    steps = f"""
import subprocess
driver.click("host")
if not driver.app.context.preferences.public_address:
    driver.fill("public", "ada.example.org")
    driver.fill("port", "0")
    driver.click("announce")
    driver.click("submit")
    driver.find("invite")
    found = subprocess.check_output({next_door})
    assert "Player’s hall" in found.decode()
else:
    driver.click("submit")
for number in (0, 1):
    driver.click("invite")
    driver.click(f"copy:{{number}}")
    print(pygame.scrap.get_text())
"""
    first, again = ([*map(Address.parse, in_window(machines[0], steps))] for _ in range(2))
    assert [address.nodes[0].host for address in first] == ["ada.example.org", "10.77.0.1"]
    assert [(a.nodes, a.fingerprint) for a in again] == [(a.nodes, a.fingerprint) for a in first]


def test_searching_leaves_no_thread_behind(machines):
    script = """
import threading, trio
from playhall_client.session import lan_search
lan_search.SEARCH_SECONDS = 0
for _ in range(3):
    trio.run(lan_search.search)
print([each.name for each in threading.enumerate() if "trio" not in each.name.lower()])
"""
    assert machines[0].run(sys.executable, "-c", script) == "['MainThread']\n"
