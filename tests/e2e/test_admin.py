"""`playhall admin` against a server in a process of its own."""

import json

import pytest
import trio

from playhall import Refused, connect
from playhall.protocol.messages import Said
from playhall_server.admin.local_client import ask
from tests.support.halls import lose, refused
from tests.support.processes import has_mode, playhall

END_TURN = {"type": "end_turn"}


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def admin(data):
    async def run(*arguments):
        return await trio.to_thread.run_sync(playhall, "admin", *arguments, "--data", data)

    return run


async def test_it_lists_rooms_and_players_as_tables_or_json(serve, admin):
    served = serve(PLAYHALL_EXHIBITIONS="false")
    async with connect(served.invite, name="[red]Çağrı") as hall:
        room = await hall.create("kale", ["me", "me"], password="secret")
        assert (await admin("players")).stdout.splitlines() == [
            "NAME        ID                        ADDRESS    ROOMS  BOT",
            f"[red]Çağrı  {hall.player}  127.0.0.1  {room.code}  no",
        ]
        (listed,) = json.loads((await admin("rooms", "--json")).stdout)
        assert (listed["code"], listed["private"], listed["phase"]) == (room.code, True, "playing")
        status = (await admin("status")).stdout
        assert served.invite in status and "players          1\n" in status


async def test_say_reaches_every_room_and_close_ends_one(serve, admin):
    async with connect(serve().invite, name="Ada") as hall:
        room, messages = await hall.create("atwar", ["me", "me"]), hall.messages()
        await admin("say", "Back", "in\x1b[2J five")
        said = await anext(messages)
        assert isinstance(said, Said)
        assert (said.player, said.text) == (None, "The host says: Back in [2J five")
        await admin("close", room.code.lower(), "--reason", "Bed time.")
        with refused("closed", "The host closed the room. Bed time."):
            await anext(room.updates())


async def test_a_kick_is_for_now_and_a_ban_outlasts_a_restart(serve, admin, data):
    served = serve()
    async with connect(served.invite, name="Ada") as ada:
        room = await ada.create("atwar", ["me", "open"])
        async with connect(served.invite, name="Bo") as bo:
            await bo.join(room.code)
            assert (await admin("kick", "bo")).stdout == "Disconnected Bo.\n"
            with refused("kicked"):
                await bo.wait_closed()
        await ada.rooms()
        assert room.seats[1].level == "normal"
    async with connect(served.invite, name="Bo", token=bo.token) as bo:
        await admin("ban", "Bo", "--reason", "No shouting.", "--hours", "2")
        with refused("banned", "for another 2 h. No shouting."):
            await bo.wait_closed()
    served.stop()
    served = serve()
    with refused("banned"):
        async with connect(served.invite, name="Other", token=bo.token):
            pass
    assert bo.player in (await admin("bans")).stdout
    await admin("unban", "BO")
    async with connect(served.invite, name="Bo", token=bo.token):
        assert ask(data, "ban", who="Bo", address=True)["banned"] == [bo.player, "127.0.0.1"]
    with refused("banned"):
        async with connect(served.invite, name="New"):
            pass
    assert ask(data, "unban", who="127.0.0.1") == {"unbanned": ["127.0.0.1"]}
    with refused("no_player", "give the id from the log"):
        ask(data, "kick", who="Nobody")


async def test_a_backup_taken_in_mid_match_is_a_data_folder_with_the_same_invite(
    serve, admin, tmp_path
):
    served, copy = serve(), tmp_path / "backups" / "monday"
    async with connect(served.invite, name="Ada") as hall:
        room = await hall.create("atwar", ["me", "me"])
        await room.act(END_TURN)
        saved = room.view
        assert (await admin("backup", copy)).returncode == 0
        await room.act(END_TURN)
    assert "already exists" in (await admin("backup", copy)).stderr
    private = {path.name: has_mode(path, 0o600) for path in copy.iterdir()}
    assert has_mode(copy, 0o700) and private == {"hall.sqlite": True, "server.pem": True}
    assert (await admin("stop")).stdout == "Stopped.\n"
    assert served.process.wait(60) == 0
    serve("--data", str(copy), "--port", str(served.port))
    async with connect(served.invite, name="Ada", token=hall.token) as hall:
        assert (await hall.join(room.code)).view == saved


async def test_it_takes_the_secret_in_the_data_folder(serve, admin, data):
    done = await admin("status")
    assert (done.returncode, "No server is running" in done.stderr) == (1, True)
    served, path = serve(), data / "admin.json"
    assert has_mode(path, 0o600)
    right = json.loads(path.read_text())
    path.write_text(json.dumps(right | {"secret": "a guess"}))
    with pytest.raises(Refused, match="not this server's secret"):
        ask(data, "stop")
    path.write_text(json.dumps(right))
    assert ask(data, "status")["store"] == "working"
    assert right["secret"] not in served.stop()
    assert not path.exists()


async def test_reports_stay_text_and_each_moderation_command_says_what_it_did(serve, admin):
    invite = serve(PLAYHALL_EXHIBITIONS="false").invite
    async with connect(invite, name="Ada") as ada, connect(invite, name="[red]Eve") as eve:
        await lose(await eve.create("kale", ["me", "easy"]))
        await eve.chat("[bold]spam")
        await ada.report(eve.player, "Rude\x1b[2J", line=1)
        first, *rest = (await admin("reports")).stdout.splitlines()
        assert f"a line of [red]Eve ({eve.player}), in the lobby" in first
        assert rest == [
            f"  by Ada ({ada.player}): Rude [2J", "  line: [bold]spam", "  | [red]Eve: [bold]spam",
        ]  # fmt: skip
        for arguments, words in (
            (["reports", "--dismiss", first.split()[0]], "Dismissed"),
            (["reports"], "There are no reports."),
            (["mute", "[red]Eve", "--hours", "1"], f"Muted {eve.player}."),
            (["unmute", eve.player], f"Unmuted {eve.player}."),
            (["remove-player", "[red]eve"], "Ladders: kale. Lines: 1."),
            (["release-name", "[red]Eve"], "Released [red]Eve"),
            (["ban", eve.player, "--newcomers"], f"Banned {eve.player}, 127.0.0.1."),
            (["bans"], "newcomers"),
        ):
            assert words in (await admin(*arguments)).stdout
        await ada.ping()
