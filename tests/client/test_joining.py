"""Certificates through their renewals, passwords in invites, and what a failed join says."""

import socket
from datetime import UTC, datetime, timedelta

import pytest
import trio

from playhall import PlayhallError, Untrusted, connect
from playhall.protocol.address import Address
from playhall.remote import dial, trust
from playhall.remote.diagnosis import diagnose
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.session.servers import RemoteServer
from tests.support.authority import Authority
from tests.support.halls import open_hall
from tests.support.processes import playhall
from tests.support.screen import layout_faults


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """It is not trusted until `authority.install()` is called."""

    def trust_only(file):
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / file))
        dial._context.cache_clear()

    made = Authority(tmp_path)
    made.install = lambda: trust_only("root.pem")
    trust_only("none.pem")
    yield made
    dial._context.cache_clear()


@pytest.fixture
def restart(serve):
    """Return a function that starts the server, or starts it again on the same port."""
    running = []

    def start(*files):
        flags = ["--cert", files[0], "--key", files[1]] if files else []
        if running:
            running[-1].stop()
            flags += ["--port", str(running[0].port)]
        running.append(serve(*flags, PLAYHALL_EXHIBITIONS=0))
        return running[-1].port

    return start


async def player_at(address):
    async with RemoteServer(Address.parse(address)).enter("Ada") as hall:
        return hall.player


@pytest.mark.parametrize("visited", [True, False])
async def test_an_expired_certificate_is_called_that_and_pins_nothing(restart, authority, visited):
    authority.install()
    address = f"localhost:{restart(*authority.issue('localhost'))}"
    if visited:
        await player_at(address)
    restart(*authority.issue("localhost", days=-2))
    with pytest.raises(
        Untrusted, match=f"It expired on {(datetime.now(UTC) - timedelta(2)).date()}"
    ):
        await player_at(address)
    restart(*authority.issue("localhost"))
    await player_at(address)
    assert trust.recall_hall(Address.parse(address)) == trust.SYSTEM


@pytest.mark.parametrize(("host", "known_at_first"), [("localhost", False), ("127.0.0.1", True)])
async def test_a_certificate_that_could_not_be_checked_does_not_lock_out_its_renewal(
    restart, authority, host, known_at_first
):
    if known_at_first:
        authority.install()
    address = f"{host}:{restart(*authority.issue('localhost'))}"
    player = await player_at(address)
    for _ in range(2):
        restart(*authority.issue("localhost"))
        if not known_at_first:
            with pytest.raises(Untrusted, match="does not know the authority"):
                await player_at(address)
            authority.install()
            known_at_first = True
        assert await player_at(address) == player
    for other in ((), authority.issue("other.example")):
        restart(*other)
        with pytest.raises(Untrusted, match="posing"):
            await player_at(address)


async def test_a_system_that_cannot_check_certificates_can_still_join(restart, monkeypatch):
    async def broken(stream, real=trio.SSLStream.do_handshake):
        if stream.context.check_hostname:
            raise OSError(22, "Invalid parameter")
        await real(stream)

    monkeypatch.setattr(trio.SSLStream, "do_handshake", broken)
    address = f"127.0.0.1:{restart()}"
    assert await player_at(address) == await player_at(address)


async def test_forgetting_a_certificate_keeps_who_you_are(restart, tmp_path):
    address = f"127.0.0.1:{restart()}"
    player = await player_at(address)
    (tmp_path / "data" / "server.pem").unlink()
    restart()
    assert playhall("forget", address).returncode == 0
    assert await player_at(address) == player
    assert "You will be a new player" in playhall("forget", address, "--identity").stdout
    assert await player_at(address) != player


@pytest.mark.parametrize("password", ["tea+cake", "tea cake"])
async def test_a_password_in_an_invite_lets_in_however_it_was_written(serve, password):
    served = serve("--password-in-invite", PLAYHALL_PASSWORD=password)
    assert Address.parse(served.invite).password == password
    typed = f"playhall://{served.address}?password=tea+cake#{served.invite.partition('#')[2]}"
    for invite in (served.invite, typed):
        async with connect(invite, name="Ada") as hall:
            assert hall.online
    assert password not in served.stop()


def test_a_command_names_the_step_that_failed_and_who_can_mend_it(serve):
    served = serve(PLAYHALL_PASSWORD="secret")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address, words in (
            ("nowhere.invalid/ABCDE", "at the name. You can"),
            (f"127.0.0.1:{unused.getsockname()[1]}/ABCDE", "at the connection. The host can"),
            (f"{served.address}/ABCDE#{'0' * 64}", "at the certificate. The host can"),
            (f"{served.address}/ABCDE", "at the password. You can"),
        ):
            done = playhall("watch", address, "--text")
            assert (done.returncode, words in done.stderr, done.stderr.count("\n")) == (1, True, 1)


async def test_another_protocol_fails_at_the_version(autojump_clock):
    async with open_hall() as place:
        error = await (await place.raw()).ask(type="hello", protocol=2, name="Ada")
    assert diagnose(PlayhallError(error["code"], error["message"])).step == "version"


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_the_window_explains_a_new_certificate_and_can_accept_it(window, restart, tmp_path, size):
    driver, target = window(size), RemoteServer(Address.parse(f"127.0.0.1:{restart()}"))
    context, players = driver.app.context, []
    for changed in (False, True):
        context.show(ConnectingDialog(context, target, None))
        if changed:
            driver.sees("Joining failed at the certificate")
            driver.step(20)
            assert layout_faults(driver.page, driver.app.ui.window) == []
            driver.click("forget")
        driver.sees("QUICK PLAY")
        players.append(context.session.welcome.player)
        context.leave()
        (tmp_path / "data" / "server.pem").unlink()
        restart()
    assert players[0] == players[1]


@pytest.mark.graphics
def test_a_command_shows_no_home_screen_until_its_connection_is_cancelled(window):
    driver = window(frames=0)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        driver.app.go(RemoteServer(Address.parse(f"127.0.0.1:{silent.getsockname()[1]}")), None)
        driver.sees("Connecting")
        assert not driver.page.says("Play offline")
        driver.click("cancel")
        driver.sees("Play offline")
