"""Players behind a proxy keep their own addresses. Every address here is on loopback."""

import json
import os
import random
import shutil
import socket
import subprocess
from contextlib import suppress
from functools import partial

import pytest
import trio

from playhall import PlayhallError, Refused, connect
from playhall.protocol.framing import encode
from playhall.remote.dial import _context
from playhall_server.net.proxies import TrustedProxies
from tests.support.halls import Raw
from tests.support.processes import playhall

PROXY = "127.0.0.9"
HELLO = encode({"type": "hello", "protocol": 1, "name": "Ada"})
V2 = b"\r\n\r\n\0\r\nQUIT\n"
CONFIG = """
defaults
    mode tcp
    timeout connect 30s
    timeout client 60s
    timeout server 60s
listen hall
    bind fd@{listener}
    server hall {address} {how} source {source} check inter 200ms
"""


@pytest.fixture
def haproxy(tmp_path):
    """Return a function that starts HAProxy in front of a server, and returns its port."""
    started = []

    def start(served, how, source=PROXY):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            file, number = tmp_path / f"haproxy{len(started)}.cfg", listener.fileno()
            file.write_text(
                CONFIG.format(listener=number, address=served.address, how=how, source=source)
            )
            program = shutil.which("haproxy", path=f"{os.environ['PATH']}:/usr/sbin")
            started.append(subprocess.Popen([program, "-q", "-f", file], pass_fds=[number]))
            return listener.getsockname()[1]

    yield start
    for process in started:
        process.kill()
        process.wait()


async def from_address(source, port, tls=False):
    stream = await trio.open_tcp_stream("127.0.0.1", port, local_address=source)
    return trio.SSLStream(stream, _context(False), https_compatible=True) if tls else stream


@pytest.mark.haproxy
@pytest.mark.parametrize(("how", "tls"), [("send-proxy", True), ("send-proxy-v2", False)])
async def test_limits_and_bans_go_by_the_players_own_address(serve, haproxy, tmp_path, how, tls):
    flags = ["--trusted-proxies", f"10.0.0.0/8,{PROXY}", *["--no-tls"] * (not tls)]
    served = serve(*flags, PLAYHALL_MAX_PER_ADDRESS=1)
    port = haproxy(served, how)

    def visit(name, source):
        return connect(partial(from_address, source, port, tls), name=name)

    def admin(*arguments):
        return json.loads(
            playhall("admin", *arguments, "--data", tmp_path / "data", "--json").stdout
        )

    async with visit("Ada", "127.0.0.2") as ada, visit("Bo", "127.0.0.3"):
        with pytest.raises(Refused, match="at most 1 connections"):
            async with visit("Cy", "127.0.0.2"):
                pass
        assert "from 127.0.0.2" in served.logged() and "from 127.0.0.3" in served.logged()
        await trio.to_thread.run_sync(admin, "ban", "127.0.0.4")
        with pytest.raises(Refused, match="banned"):
            async with visit("Di", "127.0.0.4"):
                pass
        assert (await ada.create("kale", ["me", "easy"])).update
    assert "WARNING" not in served.stop().replace("Without TLS", "").partition("Ada")[2]


@pytest.mark.haproxy
@pytest.mark.parametrize(("how", "tls"), [("send-proxy", False), ("send-proxy-v2", True)])
async def test_a_header_from_anyone_else_is_refused(serve, haproxy, how, tls):
    served = serve("--trusted-proxies", PROXY, *["--no-tls"] * (not tls))
    port = haproxy(served, how, source="127.0.0.8")
    with pytest.raises(PlayhallError):
        async with connect(partial(from_address, "127.0.0.2", port, tls), name="Eve"):
            pass
    log = served.stop()
    assert log.count("from 127.0.0.8 was refused") == 1 and "Eve" not in log


async def test_what_a_trusted_proxy_can_send(serve):
    served = serve("--no-tls", "--trusted-proxies", PROXY)
    line = b"PROXY TCP6 2001:db8:1:2::5 ::1 1 2\r\n"
    for header, source in (
        (line, "2001:db8:1:2::/64"),
        (b"PROXY UNKNOWN\r\n", PROXY),
        (V2 + b"\x20\0\0\0", PROXY),
        (b"", PROXY),
        (b"PROXY TCP4 nonsense\r\n", None),
        (b"PROXY " + b"x" * 5000, None),
        (V2 + b"\x21\x11\xff\xff", None),
        (line + line, None),
    ):
        async with await from_address(PROXY, served.port) as stream:
            with suppress(trio.BrokenResourceError):
                for piece in (header[:3], header[3:11], header[11:] + HELLO):
                    await stream.send_all(piece)
            answer = await Raw(stream).receive() or {}
        assert (answer.get("type") == "welcome") == bool(source), header
        assert not source or f"({answer['player']}) came from {source}" in await logged(
            served, answer
        )


async def logged(served, welcome):
    while welcome["player"] not in served.logged():
        await trio.sleep(0.01)
    return served.logged()


async def test_no_mutated_header_raises(autojump_clock):
    rng, proxies = random.Random(1), TrustedProxies([])
    samples = (
        b"PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n",
        V2 + b"\x21\x11\0\x13" + bytes(range(12)) + b"\x03\0\x04abcd",
        V2 + b"\x21\x21\0\x30" + bytes(range(36)) + b"\x20\0\x09\1\0\0\0\0\x21\0\1a",
        V2 + b"\x21\x31\0\xd8" + bytes(range(216)),
    )
    answers = set()
    for _ in range(1500):
        header = bytearray(rng.choice(samples))
        for _ in range(rng.randint(0, 3)):
            header[rng.randrange(5, len(header))] = rng.choice(
                (0, 1, 3, 32, 255, rng.randrange(256))
            )
        ours, theirs = socket.socketpair()
        with ours, theirs:
            theirs.sendall(header)
            theirs.shutdown(socket.SHUT_WR)
            answers.add(await proxies.client_of(ours, PROXY))
    assert {None, PROXY, "192.0.2.1"} <= answers


def test_a_wrong_range_is_named():
    done = playhall("serve", "--trusted-proxies", "10.0.0.0/8,proxy.example")
    assert (done.returncode, "'proxy.example' is not an address" in done.stderr) == (2, True)
