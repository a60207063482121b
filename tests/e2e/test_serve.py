"""What a host relies on: logs, metrics, signals, certificates, and the system's own limits."""

import http.client
import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
import trio
from prometheus_client.parser import text_string_to_metric_families

from playhall import connect
from playhall.remote import Status
from tests.support.authority import Authority
from tests.support.halls import refused
from tests.support.processes import has_mode, playhall

END_TURN = {"type": "end_turn"}


def get(served, path):
    with closing(http.client.HTTPConnection(served.metrics)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.mark.parametrize("form", ["text", "json"])
async def test_no_secret_is_logged_or_stored_and_names_stay_text(serve, tmp_path, form):
    served = serve("--log-format", form, PLAYHALL_PASSWORD="hall-pw", PLAYHALL_LOG_LEVEL="debug")
    async with connect(served.invite, name='%s "Ada"', password="hall-pw") as hall:
        room = await hall.create("atwar", password="room-pw")
        async with connect(served.invite, name="Bo", password="hall-pw") as bo:
            with refused("wrong_password"):
                await bo.join(room.code, "wrong-pw")
        files = list((tmp_path / "data").iterdir())
        assert files and all(has_mode(path, 0o600) for path in files)
        stored = b"".join(path.read_bytes() for path in files)
    log = served.stop()
    for secret in ("hall-pw", "room-pw", "wrong-pw", hall.token):
        assert secret not in log + served.invite and secret.encode() not in stored
    came = f'%s "Ada" ({hall.player}) came from 127.0.0.1'
    if form == "json":
        entries = {entry["message"]: entry for entry in map(json.loads, log.splitlines())}
        assert (entries[came]["level"], entries[came]["address"]) == ("info", "127.0.0.1")
    else:
        assert f" INFO {came}\n" in log


async def test_metrics_count_what_happens_and_are_on_loopback(serve):
    served = serve("--metrics-port", "0", PLAYHALL_EXHIBITIONS="false")
    assert served.metrics.startswith("127.0.0.1:")
    async with connect(served.invite, name="Ada") as hall:
        room = await hall.create("atwar", ["me", "me"])
        await room.act(END_TURN)
        with refused("bad_action"):
            await room.act({"type": "cheat"})
        football = await hall.create("nations")
        await anext(football.frames())
        await anext(football.frames())
        await football.pace(paused=True)
        families = text_string_to_metric_families(get(served, "/metrics")[1])
    seen = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert seen["playhall_connections",] == seen["playhall_refusals_total", "bad_action"] == 1
    assert (seen["playhall_rooms", "awake"], seen["playhall_errors_total",]) == (2, 0)
    assert seen["playhall_steps_total",] == 1 + football.step
    assert seen["playhall_tick_lateness_seconds_count",] >= 1
    assert seen["playhall_commit_seconds_bucket", "+Inf"] >= 3
    assert seen["playhall_store_bytes",] > 10_000 and seen["playhall_disk_free_bytes",] > 0
    assert (seen["playhall_store_damaged",], seen["playhall_pruned_matches_total",]) == (0, 0)
    assert (get(served, "/healthz"), get(served, "/")[0]) == ((200, "ok\n"), 404)


async def test_health_fails_while_the_store_does(serve, tmp_path):
    served = serve("--metrics-port", "0")
    with closing(sqlite3.connect(tmp_path / "data" / "hall.sqlite", isolation_level=None)) as db:
        async with connect(served.invite, name="Ada") as hall:
            db.execute("DROP TABLE notes")
            with refused("storage"):
                await hall.chat("Anyone?")
    status, text = get(served, "/healthz")
    assert (status, "cannot save" in text) == (503, True)


@pytest.mark.linux
async def test_sigterm_tells_the_players_and_football_goes_on_from_the_same_tick(serve):
    served = serve()
    async with connect(served.invite, name="Ada") as hall:
        room, messages, ticks = await hall.create("nations"), hall.messages(), []
        async for message in messages:
            if isinstance(message, Status):
                break
            ticks.append(message.tick)
            if len(ticks) == 7:
                served.process.terminate()
        assert message == Status(online=False, stopped=True)
    assert served.process.wait(60) == 0
    async with connect(serve().invite, name="Ada", token=hall.token) as hall:
        assert (await hall.watch(room.code)).update.tick >= max(ticks)


async def test_the_hosts_own_certificate_is_trusted_by_its_authority(serve, tmp_path):
    authority = Authority(tmp_path)
    certificate, key = authority.issue("localhost")
    served = serve("--cert", certificate, "--key", key)
    assert "#" not in served.invite and not (tmp_path / "data" / "server.pem").exists()
    script = f"""
import trio, playhall
async def main():
    async with playhall.connect("localhost:{served.port}", name="Ada"): pass
trio.run(main)"""
    subprocess.run([sys.executable, "-c", script], check=True, env=authority.trusting)
    (record,) = (tmp_path / "home" / "trust").iterdir()
    assert json.loads(record.read_text())["trust"] == "system"


@pytest.mark.linux
async def test_when_descriptors_run_out_matches_go_on_and_accepting_resumes(serve):
    import resource

    served = serve()
    async with connect(served.invite, name="Ada") as hall:
        resource.prlimit(served.process.pid, resource.RLIMIT_NOFILE, (40, 40))
        with ExitStack() as crowd:
            for _ in range(50):
                crowd.enter_context(socket.create_connection(("127.0.0.1", served.port)))
            while "Cannot accept" not in served.logged():
                await hall.rooms()
            for game in ("atwar", "domination", "kale"):
                room = await hall.create(game, ["me", "normal"], password="secret")
                await anext(room.turns())
                await room.act(room.legal[0])
            await (await hall.create("multiverse")).replay()
            await anext((await hall.create("nations")).frames())
        async with connect(served.invite, name="Bo") as bo:
            assert (await bo.watch(room.code, "secret")).step == room.step


async def test_too_many_connections_are_told_so_over_tls(serve):
    served = serve(PLAYHALL_MAX_PER_ADDRESS=1)
    async with connect(served.invite, name="Ada"):
        with refused("too_many_connections"):
            async with connect(served.invite, name="Bo"):
                await trio.lowlevel.checkpoint()


def test_a_misspelt_variable_is_named_with_the_nearest_setting(serve):
    log = serve(PLAYHALL_BOT_DELY=1).stop()
    assert "PLAYHALL_BOT_DELY is not a setting" in log and "mean PLAYHALL_BOT_DELAY?" in log


def test_an_advertised_address_leads_the_invite_and_takes_the_port(serve, tmp_path):
    served = serve("--advertise", "games.example.org")
    assert served.invite.startswith(f"playhall://games.example.org:{served.port}#")
    done = playhall("serve", "--advertise", "0.0.0.0:7465", "--data", tmp_path)
    assert (done.returncode, "nobody can connect to 0.0.0.0" in done.stderr) == (2, True)
