"""A name belongs to its player, who can take it to another computer or give it up."""

import pytest
import trio

from playhall.errors import Invalid
from playhall.text import clean_name, skeleton
from tests.server.test_storage import TOKEN, running, sql
from tests.support.halls import first_moves, lose, open_hall, refused, settle


async def play_and_go(place, name, **more):
    """Begin a match under a name, and disconnect. Return the player's hall."""
    async with place.visit(name, **more) as hall:
        await (await hall.create("kale", ["me", "easy"])).resign()
    await settle()
    return hall


async def name_for(place, wanted, **more):
    async with place.visit(wanted, **more) as hall:
        pass
    await settle()
    return hall.name


@pytest.mark.parametrize(
    "alike",
    [
        "Alice|AIice|A1ice|ALICE|Аlice|Ａlice|A lice|Alice\u2800|Alíce",
        "Mia|rnia|Мia",
        "Bob|B0b|Βob",
    ],
)
def test_names_that_look_alike_have_one_skeleton(alike):
    assert len(set(map(skeleton, alike.split("|")))) == 1


def test_names_that_look_different_do_not():
    names = ["Ada", "Ida", "Ada 2", "Ada 3", "Иван", "Ваня", "太郎", "次郎", "🙂", "😀", "Ada ❤"]
    assert len(set(map(skeleton, names))) == len(names)


@pytest.mark.parametrize("name", ["Ada ❤️", "👩\u200d💻 Bo", "1️⃣", "🏳️\u200d🌈", "👍🏽"])
def test_a_name_may_have_emoji(name):
    assert clean_name(name) == name


@pytest.mark.parametrize("name", ["A\u200dda", "Ada\ufe0f", "❤\ufe0f\ufe0f", "❤\u200d"])
def test_an_invisible_character_outside_an_emoji_is_refused(name):
    with pytest.raises(Invalid, match="invisible"):
        clean_name(name)


async def test_a_name_is_its_players_after_they_leave_and_after_a_restart(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        assert await name_for(place, "Alice") == "Alice"  # To visit is not to play.
        await play_and_go(place, "Alice", token=TOKEN)
        assert await name_for(place, "AIice") == "AIice 2"
    async with running(tmp_path) as place:
        assert (await place.person("alice")).name == "alice 2"
        assert await name_for(place, "Alice", token=TOKEN) == "Alice"


async def test_a_player_owns_one_name_and_nobody_the_default_one(autojump_clock):
    async with open_hall() as place:
        for name in ("Ada", "Bo", "Player"):
            await play_and_go(place, name, token=TOKEN)
        assert [await name_for(place, n) for n in ("Ada", "Bo", "Player")] == [
            "Ada",
            "Bo 2",
            "Player",
        ]


async def test_a_name_is_free_once_its_player_has_been_away_long_enough(autojump_clock):
    async with open_hall(keep_names_for=100) as place:
        async with place.visit("Ada", token=TOKEN) as ada:
            await lose(await ada.create("kale", ["me", "easy"]))
        await trio.sleep(99)
        assert await name_for(place, "Ada") == "Ada 2"
        await trio.sleep(2)
        new = await place.person("Ada")
        await lose(await new.create("kale", ["me", "easy"]))
        await trio.sleep(1)
        people = [row.name for row in await new.leaderboard("kale") if row.kind == "person"]
        assert sorted(people) == ["Ada", "Former player"]
        assert await name_for(place, "Ada", token=TOKEN) == "Ada 2"


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("Hard bot", "Hard bot 2"),
        ("AI AIpha", "AI AIpha 2"),
        ("\u2800", "Player 2"),
        ("Host", "Host"),
    ],
)
async def test_the_servers_own_names_and_blank_ones_are_taken(autojump_clock, wanted, given):
    async with open_hall() as place:
        assert await name_for(place, wanted) == given


async def test_someone_gets_in_however_many_forms_of_their_name_are_owned(autojump_clock):
    async with open_hall() as place:
        names = [(await play_and_go(place, "Ada")).name for _ in range(14)]
        assert len(set(names)) == 14 and len(names[-1]) == len("Ada 123456")


async def test_a_seats_label_poses_as_nobody_and_never_reaches_the_ladder(autojump_clock):
    async with open_hall() as place:
        await play_and_go(place, "Gone")
        eve, _ = await place.people("Eve", "Ada")
        room = await eve.create("kale", ["me", "easy"], start=False)
        for label, shown in (("Ada", "Ada 2"), ("G0ne", "G0ne 2"), ("Champion", "Champion")):
            await room.sit(0, label)
            assert room.seats[0].name == shown
        await room.start()
        await lose(room)
        assert [row.name for row in await eve.leaderboard("kale") if row.kind == "person"] == [
            "Eve"
        ]


async def test_a_code_carries_an_identity_once_and_is_stored_hashed(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        await lose(await ada.create("kale", ["me", "easy"]))
        stale, code = await ada.transfer_code(), await ada.transfer_code()
        assert len(code.replace("-", "")) * 5 >= 64
        assert code.replace("-", "") not in str(sql(tmp_path, "SELECT * FROM transfer_codes"))
    async with running(tmp_path) as place:
        laptop = await place.person("Player")
        identity = await laptop.redeem(f" {code.lower().replace('-', ' ')} ")
        for used in (code, stale):
            with refused("bad_code", "wrong, used"):
                await laptop.redeem(used)
    async with running(tmp_path) as place:
        there = await place.person(identity.name, token=identity.token)
        here = await place.person("Ada", token=TOKEN)
        assert (there.name, there.player, here.name) == ("Ada", here.player, "Ada")
        assert (await there.profile()).ratings["kale"].played == 1


async def test_a_code_expires_and_guesses_are_limited_for_an_address(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        code = await ada.transfer_code()
        await trio.sleep(601)
        for _ in range(5):
            with refused("bad_code"):
                await (await place.person("Eve", "192.0.2.1")).redeem(code)
        code = await ada.transfer_code()
        with refused("too_many_guesses"):
            await (await place.person("Eve", "192.0.2.1")).redeem(code)
        assert (await (await place.person("Bo", "192.0.2.2")).redeem(code)).name == "Ada"


async def test_deleting_a_profile_frees_the_name_and_undoes_no_result(autojump_clock):
    async with open_hall() as place:
        bo = await place.person("Bo")
        async with place.visit("Ada") as ada:
            room = await ada.create("kale")
            await first_moves(room, await bo.join(room.code))
            with refused("in_progress", room.code):
                await ada.delete_profile()
            await room.resign()
            await ada.delete_profile()
            assert ((await ada.profile()).ratings, await ada.history(ada.player)) == ({}, [])
        await trio.sleep(1)
        assert await name_for(place, "Ada") == "Ada"
        with refused("no_player"):
            await bo.profile(ada.player)
        profile, (past,) = await bo.profile(), await bo.history(bo.player)
        assert (profile.ratings["kale"].rating, past.players) == (1105, [None, bo.player])


async def test_requests_that_write_a_players_records_are_limited(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        for _ in range(10):
            await ada.transfer_code()
        with refused("too_many_changes", "limited to 10 in 60 s"):
            await ada.delete_profile()
