"""Variants beside clients that lack them, and the options that belong to a seat's own player."""

from typing import ClassVar, Literal

import pytest
import trio
from pydantic import Field

from playhall import Options, catalog
from playhall.replay import Replay
from playhall.verify import verify
from tests.support.halls import open_hall, refused, settle
from tests.support.toys import Highest

Shirt = Literal["red", "blue", "green"]


class ShirtOptions(Options):
    first: Shirt = "red"
    second: Shirt = "blue"
    twist: bool = Field(default=False, title="Twist")


class Twisted(Highest):
    options_type = ShirtOptions
    variants, seat_options = ("twist",), ("first", "second")
    presets: ClassVar = {"quick": {"twist": True}}


@pytest.fixture
async def place(monkeypatch, autojump_clock):
    games = {"highest": Twisted()}
    monkeypatch.setattr(catalog, "games", lambda: games)
    async with open_hall(games) as place:
        yield place


async def test_a_variant_that_is_off_is_never_mentioned(place):
    ada, old = await place.person("Ada"), await place.raw("Old")
    assert "highest.twist" in ada.welcome.features
    room = await ada.create("highest")
    assert (await old.ask(type="join", room=room.code))["type"] == "done"
    await trio.sleep(5)
    assert room.info.options == {"first": "red", "second": "blue"}
    await room.resign()
    header = (await ada.replay(room.info.match.id)).header
    assert (header.version, header.options) == (1, room.info.options)


async def test_a_client_without_the_variant_may_watch_but_not_sit(place):
    ada, old = await place.person("Ada"), await place.raw("Old")
    room = await ada.create("highest", options={"twist": True})
    assert (await old.ask(type="watch", room=room.code))["type"] == "done"
    for request in ("join", "sit"):
        answer = await old.ask(type=request, room=room.code)
        assert answer["code"] == "update_needed" and "“Twist”" in answer["message"]
    answer = await old.ask(type="create", game="highest", options={"twist": True})
    assert answer["code"] == "update_needed" and len(place.hall.rooms) == 1


async def test_a_variant_cannot_be_turned_on_under_a_player_who_lacks_it(place):
    ada, old = await place.person("Ada"), await place.raw("Old")
    room = await ada.create("highest", start=False)
    await old.ask(type="join", room=room.code)
    with refused("update_needed", "Old must update"):
        await room.configure(options={"twist": True})
    with refused("update_needed", "Old must update"):
        await room.start(options={"twist": True})
    await old.ask(type="leave", room=room.code)
    await room.configure(options={"twist": True})
    assert room.info.options["twist"]


async def test_quick_play_has_the_variant_only_if_everyone_does(place):
    ada, bo, cy = await place.people("Ada", "Bo", "Cy")
    room, _ = await ada.quick_play("highest"), await bo.quick_play("highest")
    mixed, old = await cy.quick_play("highest"), await place.raw("Old")
    await old.ask(type="quick", game="highest")
    await trio.sleep(5)
    assert (room.info.phase, room.info.options.get("twist")) == ("playing", True)
    assert (mixed.info.phase, "twist" in mixed.info.options) == ("playing", False)


async def test_a_match_with_a_variant_verifies_only_where_the_variant_is_known(place):
    ada = await place.person("Ada")
    room = await ada.create("highest", ["me", "me"], options={"twist": True})
    async for _ in room.turns():
        await room.act({"type": "pick", "number": 3})
    await trio.sleep(1)
    replay: Replay = await ada.replay(room.info.match.id)
    assert replay.header.version == 2
    assert verify(replay, Twisted()).sound
    assert verify(replay, Highest()).status == "unchecked"


async def test_each_player_chooses_their_own_seats_option_and_no_other(place):
    ada, bo = await place.people("Ada", "Bo")
    room = await ada.create("highest", start=False)
    theirs = await bo.join(room.code)
    await theirs.configure(options={"second": "green"})
    assert theirs.info.options == {"first": "red", "second": "green"}
    with refused("bad_option", "Ada has already chosen"):
        await theirs.configure(options={"second": "red"})
    with refused("bad_option", "second"):
        await theirs.configure(options={"second": "plaid"})
    for options in ({"first": "blue"}, {"second": "blue", "twist": True}):
        with refused("not_owner"):
            await theirs.configure(options=options)
    await room.start()
    with refused("not_owner"):
        await theirs.configure(options={"second": "blue"})


@pytest.mark.parametrize(
    ("wishes", "shirts"),
    [
        (("green", "red"), ["green", "red"]),
        (("blue", None), ["blue", "red"]),
        (("green", "green"), ["green", "blue"]),
        (("plaid", "green"), ["red", "green"]),
    ],
)
async def test_quick_play_meets_each_wish_that_it_can(place, wishes, shirts):
    ada, bo = await place.people("Ada", "Bo")
    room = await ada.quick_play("highest", wishes[0])
    await bo.quick_play("highest", wishes[1])
    await settle()
    assert room.info.phase == "playing"
    assert [room.info.options["first"], room.info.options["second"]] == shirts
