"""Reports, and what a host can do about a player."""

import pytest
import trio

from playhall import Invalid, Refused
from playhall_server.admin.moderation import Moderation
from tests.server.test_storage import TOKEN, running
from tests.support.halls import heard, lose, open_hall, refused, settle

FLAT = "192.0.2.1"
ODD = "[red]{0} %s'); --"


async def test_a_report_keeps_the_servers_own_copy_of_the_context(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        ada, eve = await place.people("Ada", ODD)
        room = await ada.create("kale", password="x")
        theirs = await eve.join(room.code, "x")
        messages = heard(ada)
        for speaker, text in ((room, "good luck"), (theirs, "rude"), (room, "hey")):
            await speaker.chat(text)
        (line,) = (each.number for each in messages if getattr(each, "text", "") == "rude")
        with refused("bad_chat"):
            await ada.report(eve.player, room=room.code, line=line - 1)
        with refused("not_in_room"):
            await (await place.person("Cy")).report(eve.player, room=room.code, line=line)
        with refused("no_player"):
            await ada.report("0" * 24)
        await ada.report(eve.player, f"{ODD}\x1b\n", room=room.code, line=line)
        await trio.sleep(1)
        await ada.report(eve.player)
    async with running(tmp_path) as place:
        admin = Moderation(place.server)
        of_name, of_line = sorted(await admin.reports(), key=lambda each: bool(each["line"]))
        assert (of_name["name"], of_name["line"], of_line["reason"]) == (ODD, None, ODD)
        assert of_line["context"][-3:] == ["Ada: good luck", f"{ODD}: rude", "Ada: hey"]
        assert len((await admin.dismiss(eve.player))["dismissed"]) == 2
        assert await admin.reports() == []


async def test_reports_are_limited_for_a_player_and_an_address_and_then_forgotten(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        for _ in range(4):
            eve = await place.person("Eve", FLAT)
            for _ in range(5):
                await eve.report(ada.player)
            with refused("too_many_reports"):
                await eve.report(ada.player)
        with refused("too_many_reports"):
            await (await place.person("Eve", FLAT)).report(ada.player)
        await ada.report(eve.player)
        await place.server.maintenance.prune(keep_for=-60)
        database = place.server.store_writer.store.database
        assert [database.rows(f"SELECT * FROM {t}") for t in ("reports", "addresses")] == [[], []]


async def test_a_muted_player_plays_on_in_silence_even_without_a_profile(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        eve = await place.person("Eve", token=TOKEN)
        await Moderation(place.server).mute("Eve", "Spam.")
        await eve.delete_profile()
    async with running(tmp_path) as place:
        eve, _ = await place.person("Eva", token=TOKEN), await place.person("Ada")
        room = await eve.create("kale")
        for say in (eve.chat, room.chat, lambda _: eve.challenge("Ada", "kale")):
            with refused("muted", "Spam."):
                await say("hello")
        with refused("no_ban"):
            await Moderation(place.server).unban("Eve")
        await Moderation(place.server).unmute("Eve")
        await eve.chat("hello")


async def test_removing_a_player_takes_their_ratings_and_lobby_lines(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        ada, eve = await place.people("Ada", "Eve")
        await lose(await eve.create("kale", ["me", "easy"]))
        await ada.lobby(follow=True)
        await ada.chat("hello")
        await eve.chat("spam")
        messages = heard(ada)
        done = await Moderation(place.server).remove_player("Eve")
        await settle()
        assert (done["ladders"], done["lines"], messages[-1].removes) == (["kale"], 1, eve.player)
        assert {row.kind for row in await ada.leaderboard("kale")} == {"bot"}
    async with running(tmp_path) as place:
        assert [line.name for line in place.hall.lobby.chat.lines] == ["Ada", ""]


async def test_a_released_name_is_free(autojump_clock):
    async with open_hall() as place:
        async with place.visit("Ada") as squatter:
            await squatter.create("kale", ["me", "easy"])
        await settle()
        assert (await Moderation(place.server).release_name("ada"))["id"] == squatter.player
        assert (await place.person("Ada")).name == "Ada"
        with refused("no_player", "Nobody owns"):
            await Moderation(place.server).release_name("Ada")


async def test_an_unknown_name_is_refused_plainly_when_nobody_is_online(autojump_clock):
    async with open_hall() as place:
        with refused("no_player", "There is no player called 'Ada'. If they left"):
            await Moderation(place.server).remove_player("Ada")


async def gets_in(place, origin, **more):
    try:
        async with place.visit("Someone", origin, **more):
            return True
    except Refused as refusal:
        assert refusal.code == "banned"
        return False


async def test_a_player_who_has_left_is_kept_out_and_their_flatmate_is_not(
    autojump_clock, tmp_path
):
    async with running(tmp_path) as place:
        assert await gets_in(place, FLAT, token=TOKEN)
        async with place.visit("Eve", FLAT) as eve:
            await eve.chat("spam")
        await trio.sleep(1)
        done = await Moderation(place.server).ban("Eve", newcomers=True)
        assert done["banned"] == [eve.player, FLAT]
    async with running(tmp_path) as place:
        tries = [
            (FLAT, TOKEN),
            (FLAT, eve.token),
            (FLAT, None),
            (FLAT, "n" * 43),
            ("192.0.2.2", None),
        ]
        assert [await gets_in(place, ip, token=t) for ip, t in tries] == [
            True,
            False,
            False,
            False,
            True,
        ]
        await Moderation(place.server).ban(eve.player, address=True)
        assert not await gets_in(place, FLAT, token=TOKEN)
        await Moderation(place.server).unban("Eve")
        assert await gets_in(place, FLAT)


@pytest.mark.parametrize(
    ("within", "inside", "outside"),
    [("192.0.2.77/25", FLAT, "192.0.2.200"), ("2001:db8::/48", "2001:db8:0:7::/64", FLAT)],
)
async def test_a_range_can_be_banned(autojump_clock, within, inside, outside):
    async with open_hall() as place:
        admin = Moderation(place.server)
        await place.raw("Eve", inside)
        assert (await admin.ban(within))["kicked"] == ["Eve"]
        assert [await gets_in(place, ip) for ip in (inside, outside, None)] == [False, True, True]
        await admin.unban(within)
        assert await gets_in(place, inside)
        with pytest.raises(Invalid, match="too wide"):
            await admin.ban("0.0.0.0/0")
