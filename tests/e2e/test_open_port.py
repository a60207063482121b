"""`open_port`, against routers in network namespaces from which nothing can leave."""

import json
import sys
from contextlib import closing

import pytest

from playhall.protocol.address import Address, Node
from tests.support.namespaces import home_network
from tests.support.processes import PLAYHALL
from tests.support.routers import Miniupnpd, eventually, scripted_router

pytestmark = pytest.mark.namespaces

HURRIED = """
from playhall_server.net import port_mapping
port_mapping.CHECK_SECONDS, port_mapping.LEASE_SECONDS = 0.1, 4
"""
"""The product looks at the router twice a minute, which no test can wait for."""
SERVE_HURRIED = (sys.executable, "-c", f"{HURRIED}\nimport playhall_client.__main__ as m; m.main()")
PLAY = """
import sys, trio, playhall
async def main():
    async with playhall.connect(sys.argv[1], name="Ada") as hall:
        room = await hall.create("domination", seats=["me", "easy"])
        async for _ in room.turns():
            await room.act(room.legal[0])
            if room.step > 5:
                print(*hall.welcome.addresses)
                return
trio.run(main)
"""
TO_COMPUTER = "192.168.7.10:7465"


@pytest.fixture
def network(monkeypatch):
    with home_network() as made:
        monkeypatch.delenv("PLAYHALL_HOST")  # Only now is it safe to listen on more than loopback.
        yield made


@pytest.fixture
def router(network, tmp_path):
    with closing(Miniupnpd(network.router, tmp_path)) as made:
        yield made


@pytest.fixture
def host(network, serve):
    def start(*flags, on=network.computer, program=PLAYHALL, **variables):
        return serve(
            "--open-port",
            "--port",
            "7465",
            *flags,
            command=(*on.enter, *program, "serve"),
            **variables,
        )

    return start


def invited(served):
    return str(Address.parse(served.invite).nodes[0])


def play(machine, invite):
    """Returns the addresses that the guest was told."""
    return machine.run(sys.executable, "-c", PLAY, invite).split()


@pytest.mark.router
def test_a_guest_on_the_internet_plays_through_the_printed_invite(network, router, host, tmp_path):
    router.start()
    served = host()
    assert invited(served) == "11.0.0.2:7465"
    assert router.forwards() == {7465: TO_COMPUTER}
    assert play(network.internet, served.invite) == ["11.0.0.2:7465"]
    asked = network.computer.run(
        *PLAYHALL, "admin", "status", "--json", "--data", tmp_path / "data"
    )
    status = json.loads(asked)
    assert status["invites"][0] == served.invite
    assert "11.0.0.2:7465" in status["router"]
    assert "11.0.0.1" in served.stop(), "the guest keeps their own address"
    assert (served.process.returncode, router.forwards()) == (0, {})


@pytest.mark.router
def test_the_mapping_is_renewed_and_follows_the_router(network, router, host):
    router.start()
    served = host("--password-in-invite", program=SERVE_HURRIED, PLAYHALL_PASSWORD="scones")
    eventually(lambda: router.logged().count("AddPortMapping: ext port 7465") >= 2)
    assert "leaseduration=4" in router.logged()
    assert router.forwards() == {7465: TO_COMPUTER}

    router.start(address="11.0.0.3")
    moved = served.invite.replace("11.0.0.2", "11.0.0.3")
    eventually(
        lambda: f"The invite is now {moved.replace('?password=scones', '')}" in served.logged()
    )
    assert play(network.internet, moved) == ["11.0.0.3:7465"]

    router.set_address("11.0.0.4")
    eventually(lambda: "The invite is now playhall://11.0.0.4:7465" in served.logged())
    earlier = len(served.logged())
    router.set_address("100.64.0.2")
    eventually(lambda: f"The invite is now playhall://{TO_COMPUTER}" in served.logged()[earlier:])
    assert router.forwards() == {}


@pytest.mark.router
def test_a_taken_port_is_left_alone_and_an_advertised_host_wins(network, router, host, tmp_path):
    router.start()
    host("--data", tmp_path / "next-door", on=network.neighbour)
    served = host("--advertise", "ada.example.org")
    assert invited(served) == "ada.example.org:7466"
    assert router.forwards() == {7465: "192.168.7.11:7465", 7466: TO_COMPUTER}
    served.stop()
    assert router.forwards() == {7465: "192.168.7.11:7465"}


@pytest.mark.router
@pytest.mark.parametrize(
    ("address", "rules", "words"),
    [
        ("100.64.0.2", [], "provider shares one address"),
        ("11.0.0.2", ["deny 0-65535 0.0.0.0/0 0-65535"], "The router refused"),
    ],
)
def test_a_router_that_cannot_help_is_left_with_no_mapping(router, host, address, rules, words):
    router.start(*rules, address=address)
    served = host()
    eventually(lambda: words in served.logged())
    assert (invited(served), router.forwards()) == (TO_COMPUTER, {})


def test_with_no_router_it_says_what_to_do_and_serves_its_own_network(network, host):
    served = host()
    assert play(network.neighbour, served.invite) == [TO_COMPUTER]
    advice = "Turn on UPnP in the router's settings, or forward TCP port 7465 to 192.168.7.10"
    eventually(lambda: f"No router answered. {advice}" in served.logged())


def test_a_silent_router_holds_up_neither_the_start_nor_play(network, host):
    with scripted_router(network.router, silent=["AddPortMapping"]) as stop:
        served = host()
        assert play(network.neighbour, served.invite) == [TO_COMPUTER]
        assert "has not answered yet" in served.stop()
        assert served.process.returncode == 0
        assert "AddPortMapping" in dict(stop())


ASK = """
import queue
from playhall.protocol.address import Node
from playhall_server.net.port_mapping import PortMapping
outcomes = queue.Queue()
mapping = PortMapping(Node("192.168.7.10", 7465), 7465, outcomes.put)
print(outcomes.get())
mapping.close()
"""


def ask(network, **script):
    """Returns what came of it, and each change that the router was asked for."""
    with scripted_router(network.router, **script) as stop:
        said = network.computer.run(sys.executable, "-c", ASK).removesuffix("\n")
        changes = [
            (action.removesuffix("PortMapping"), given["ExternalPort"], given.get("LeaseDuration"))
            for action, given in stop()
            if not action.startswith("Get")
        ]
    return said, changes


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ({"address": "100.127.0.9"}, "Your provider shares one address between customers"),
        ({"address": "192.168.0.2"}, "192.168.0.2, is private: it is behind a second router"),
        ({"address": "elsewhere.example"}, "The router has no public address"),
        ({"location": "192.168.7.2"}, "gave no usable answer"),
        ({"padding": 1 << 20}, "gave no usable answer"),
    ],
)
def test_each_reason_is_told_apart_and_nothing_is_mapped(network, script, words):
    network.router.shell("ip address add 192.168.7.2/24 dev lan")
    said, changes = ask(network, **script)
    assert words in said
    assert changes == []


def test_a_routers_words_are_cut_short_and_stay_on_one_line(network):
    said, _ = ask(network, refusal=[501, "No\n\u202eway" * 1000])
    assert "error 501, 'No" in said
    assert said.isprintable()
    assert len(said) < 300


def test_a_router_that_would_allow_it_is_not_asked_to_replace_a_mapping(network):
    said, changes = ask(network, entries={"7465": ["192.168.7.11", 7465, "Playhall"]})
    assert said == "11.0.0.2:7466"
    assert changes == [("Add", "7466", "1200"), ("Delete", "7466", None)]


def test_a_forward_that_was_made_by_hand_is_used_and_kept(network):
    assert ask(network, entries={"7465": ["192.168.7.10", 7465, "Mine"]}) == ("11.0.0.2:7465", [])


def test_a_router_that_takes_no_leases_gets_a_mapping_until_the_end(network):
    _, changes = ask(network, refusal=[725, "OnlyPermanentLeasesSupported"])
    assert changes == [("Add", "7465", "1200"), ("Add", "7465", "0"), ("Delete", "7465", None)]


def test_a_router_that_ignores_the_removal_does_not_hold_up_the_end(network):
    said, changes = ask(network, silent=["DeletePortMapping"])
    assert (said, changes[-1]) == ("11.0.0.2:7465", ("Delete", "7465", None))


def test_it_is_refused_on_loopback(network, tmp_path):
    flags = ("--open-port", "--host", "127.0.0.1", "--data", tmp_path)
    said = network.computer.run("sh", "-c", '! "$@" 2>&1', "sh", *PLAYHALL, "serve", *flags)
    assert "cannot forward to 127.0.0.1" in said


@pytest.mark.new_python
def test_no_upnp_library_is_loaded_unless_it_is_asked_for(network):
    script = """
import sys, trio
from playhall_client.session.embedded import HostedServer
async def main():
    async with HostedServer(0).enter("Ada"):
        print(*{"aiohttp", "async_upnp_client"} & sys.modules.keys(), "hosted")
trio.run(main)
"""
    assert network.computer.run(sys.executable, "-c", script) == "hosted\n"


def in_window(machine, steps):
    script = f"""
import subprocess, pygame
from tests.support.driver import Driver
from tests.support.screen import layout_faults
{HURRIED}
driver = Driver((420, 800))
driver.click("host")
assert not driver.app.context.preferences.open_port
driver.click("open_port")
driver.click("submit")
{steps}
assert layout_faults(driver.page, driver.app.ui.window) == []
assert type(driver.app.context.preferences).load()[0].open_port
driver.close()
"""
    return machine.run(sys.executable, "-c", script, PYGAME_HIDE_SUPPORT_PROMPT=1).splitlines()


@pytest.mark.router
@pytest.mark.graphics
def test_copy_invite_has_the_routers_address_also_after_it_changes(network, router):
    router.start()
    change = "ip -4 address flush dev wan; ip address add 11.0.0.3/24 dev wan"
    steps = f"""
def copy():
    driver.click("invite")
    driver.click("copy:0")
    print(pygame.scrap.get_text())
driver.sees("The router forwards 11.0.0.2:7465")
copy()
subprocess.check_call(["nsenter", "-n", "-t", "{network.router.pid}", "sh", "-c", "{change}"])
driver.sees("The router forwards 11.0.0.3:7465")
copy()
"""
    copied = [Address.parse(line).nodes for line in in_window(network.computer, steps)]
    assert copied == [(Node("11.0.0.2", 7465),), (Node("11.0.0.3", 7465),)]
    assert router.forwards() == {}


@pytest.mark.graphics
def test_the_window_says_why_the_port_is_not_open_and_copy_invite_says_so_again(network):
    steps = """
driver.sees("Your provider shares one address")
driver.click("ok")
driver.click("invite")
driver.find("copy:0")
driver.sees("Your provider shares one address")
driver.click("copy:0")
print(pygame.scrap.get_text())
"""
    with scripted_router(network.router, address="100.64.0.2"):
        (copied,) = in_window(network.computer, steps)
    assert Address.parse(copied).server == TO_COMPUTER
