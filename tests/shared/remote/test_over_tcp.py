"""The Python API against `playhall serve` in a process of its own."""

import socket
import ssl

import pytest
import trio

from playhall import Unreachable, Untrusted, connect
from tests.support.halls import play_out, refused
from tests.support.processes import has_mode, playhall


async def visit(address):
    async with connect(address, name="Ada") as hall:
        return hall.name


@pytest.mark.parametrize("flags", [[], ["--no-tls"]])
async def test_two_people_and_a_bot_play_a_whole_match_while_a_third_watches(serve, flags):
    invite, steps = serve(*flags).invite, []

    async def follow(updates):
        steps.extend([update.step async for update in updates])

    async with (
        connect(invite, name="Ada") as ada,
        connect(invite, name="Bo") as bo,
        connect(invite, name="Cy") as cy,
    ):
        first = await ada.create("atwar", ["me", "open", "normal"], seed=3)
        watched = await cy.watch(first.code)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(follow, watched.updates())
            nursery.start_soon(play_out, first)
            nursery.start_soon(play_out, second := await bo.join(first.code))
    assert first.result == second.result == watched.result
    assert sorted(first.result["score"]) == [0, 0, 17]
    assert steps == list(range(first.step + 1))


@pytest.mark.parametrize("game", ["domination", "kale"])
async def test_two_people_play_a_whole_duel(serve, game):
    invite = serve().invite
    async with connect(invite, name="Ada") as ada, connect(invite, name="Bo") as bo:
        first = await ada.create(game, seed=1)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(play_out, first)
            nursery.start_soon(play_out, second := await bo.join(first.code))
    assert first.result == second.result
    assert first.result["score"][first.result["winner"]] == {"domination": 20, "kale": 5}[game]


def test_the_server_speaks_tls_1_3_and_nothing_older(serve):
    port = serve().port
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with context.wrap_socket(socket.create_connection(("127.0.0.1", port))) as tls:
        assert tls.version() == "TLSv1.3"
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    with socket.create_connection(("127.0.0.1", port)) as plain, pytest.raises(ssl.SSLError):
        context.wrap_socket(plain)


async def test_the_certificate_is_private_and_outlasts_a_restart(serve, tmp_path):
    first = serve()
    first.stop()
    assert first.process.returncode == 0
    assert has_mode(tmp_path / "data" / "server.pem", 0o600)
    serve("--port", str(first.port))
    assert await visit(first.invite) == "Ada"


async def test_a_changed_certificate_stops_the_client_until_it_is_forgotten(serve, tmp_path):
    first = serve()
    await visit(first.address)
    first.stop()
    (tmp_path / "data" / "server.pem").unlink()
    second = serve("--port", str(first.port))
    for address in (second.address, second.invite):
        with pytest.raises(Untrusted, match=f"has changed.*playhall forget {second.address}"):
            await visit(address)
    assert playhall("forget", second.address).stdout == f"Forgot {second.address}.\n"
    with pytest.raises(Untrusted, match="not the one that the invite names"):
        await visit(first.invite)
    assert await visit(second.invite) == "Ada"


async def test_a_client_never_falls_back_to_plain_tcp(serve):
    with pytest.raises(Unreachable, match="did not answer with TLS"):
        await visit(serve("--no-tls").address)


async def test_plain_tcp_to_a_tls_server_is_told_what_to_do(serve):
    with refused("tls_required", "Leave out the tcp://"):
        await visit(f"tcp://{serve().address}")


async def test_a_client_gives_up_on_a_server_that_is_gone(serve):
    served = serve()
    async with connect(served.invite, name="Ada", patience=0) as hall:
        room = await hall.create("atwar")
        served.stop()
        with pytest.raises(Unreachable, match=r"link was lost.*nothing is listening"):
            await anext(room.turns())
