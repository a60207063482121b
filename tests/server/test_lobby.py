"""Pages of the lobby and their changes, whole lists for older clients, and the query queue."""

import random

import pytest
import trio

from playhall.protocol.browsing import room_order
from playhall.protocol.framing import encode
from playhall.protocol.messages import Lobby, RoomPage
from playhall_server.hall import hall as hall_module
from playhall_server.hall.lobby import lobby
from playhall_server.net.throttle import Throttle
from playhall_server.runtime.storage.store_reader import StoreReader
from tests.support.halls import heard, open_hall, refused

MANY = {"rooms_per_player": 1000}


@pytest.fixture(params=["pages", "release 1.0"])
def either_server(request, monkeypatch):
    if request.param != "pages":
        monkeypatch.setattr(hall_module, "FEATURES", ())


def latest(messages, kind):
    return next(message for message in reversed(messages) if isinstance(message, kind))


async def received(raw, seconds):
    messages = []
    with trio.move_on_after(seconds):
        while True:
            messages.append(await raw.receive())
    return messages


async def test_a_page_is_filtered_and_has_open_rooms_first(autojump_clock, either_server):
    async with open_hall(**MANY) as place:
        ada, bo, cy = await place.people("Ada", "Çağrı", "Cy")
        full = sorted([(await ada.create("atwar", ["me", "me"])).code for _ in range(3)])
        waiting, hidden = await bo.quick_play("kale"), await bo.create("kale", password="secret")

        async def codes(**query):
            page = await cy.browse(**query)
            return [room.code for room in page.rooms], page.total

        assert await codes() == ([waiting.code, *full], 4)
        assert await codes(offset=1, limit=2) == (full[:2], 4)
        assert await codes(game="atwar") == (full, 3)
        assert await codes(open_seats=True) == await codes(search=" çaĞ") == ([waiting.code], 1)
        assert await codes(search=full[1].lower()) == ([full[1]], 1)
        assert await codes(search=hidden.code) == await codes(game="chess") == ([], 0)
        page = await bo.browse(limit=0)
        assert ({room.code for room in page.own}, page.rooms) == ({waiting.code, hidden.code}, [])
        assert (page.waiting, page.online) == ({"kale": 1}, 3)
        with refused("bad_argument", "limit"):
            await cy.browse(limit=201)


async def test_what_followers_have_is_always_what_they_would_be_told_afresh(
    autojump_clock, either_server, monkeypatch
):
    monkeypatch.setattr(lobby, "ROOMS_SEARCHED", 1)  # Pages must wait their turn.
    queries = [{"limit": 3}, {"limit": 3}, {"open_seats": True, "offset": 1}, {"search": "bo"}]
    async with open_hall(**MANY) as place:
        rng, people, rooms = random.Random(0), await place.people("Ada", "Bo", "Cy", "Di"), []
        everything = heard(watcher := await place.person("Ed"))
        await watcher.lobby(follow=True)
        pages = [heard(hall) for hall in people]
        for round_ in range(30):
            for _ in range(4):
                hall = rng.choice(people)
                if rooms and rng.random() < 0.4:
                    await rooms.pop(rng.randrange(len(rooms))).leave()
                else:
                    seats = rng.choice([["me", "open"], ["me", "me"]])
                    rooms.append(await hall.create("kale", seats, start=False))
                if round_ == 0 or rng.random() < 0.2:  # It joins between two sets of changes.
                    for hall, query in zip(people, queries, strict=True):
                        if round_ == 0 or rng.random() < 0.3:
                            await hall.browse(**query, follow=True)
            if round_ % 10 == 0:
                await place.person(f"Guest {round_}")
            await trio.sleep(2)
            for hall, query, messages in zip(people, queries, pages, strict=True):
                held, fresh = latest(messages, RoomPage), await hall.browse(**query)
                assert vars(held) | {"id": 0} == vars(fresh) | {"id": 0}
            held = latest(everything, Lobby).rooms
            fresh = sorted((await watcher.lobby()).rooms, key=room_order)
            assert sorted(held, key=room_order) == fresh


async def test_a_follower_of_a_page_is_sent_only_what_changed_on_it(autojump_clock):
    async with open_hall(**MANY) as place:
        ada, raw = await place.person("Ada"), await place.raw("Bo")
        shown, other = [await ada.create(game, start=False) for game in ("kale", "atwar")]
        await raw.send({"type": "browse", "id": 1, "game": "kale", "follow": True})
        await received(raw, 1)
        await other.sit(1)
        assert await received(raw, 1) == []
        await shown.sit(1)
        change = {"names": ["Ada", "Player 2"], "open_seats": 0, "rated": False}
        assert await received(raw, 1) == [{"type": "changes", "rooms": {shown.code: change}}]
        await raw.send({"type": "browse", "id": 2, "limit": 0, "follow": False})
        await received(raw, 1)
        await shown.stand(1)
        assert await received(raw, 1) == []


async def test_a_page_is_followed_again_after_a_reconnect(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        messages = heard(bo)
        await bo.browse("kale", follow=True)
        await place.cut_off("Bo")
        await place.let_back("Bo")
        room = await ada.create("kale")
        await trio.sleep(1)
        assert [listing.code for listing in latest(messages, RoomPage).rooms] == [room.code]


async def test_whole_lists_come_at_a_bounded_rate_and_everyone_gets_the_last(
    autojump_clock, monkeypatch
):
    monkeypatch.setattr(lobby, "LIST_BYTES_PER_SECOND", 10_000)
    async with open_hall(**MANY) as place:
        ada, followers = await place.person("Ada"), [await place.raw(f"Old {n}") for n in range(5)]
        rooms = [await ada.create("kale", start=False) for _ in range(20)]
        for raw in followers:
            await raw.send({"type": "look", "follow": True})
            await raw.expect("lobby")
        for number in range(40):
            await rooms[0].sit(0, f"Name {number}")
            await trio.sleep(0.25)
        await trio.sleep(2)
        lists = [await received(raw, 0.01) for raw in followers]
    assert 50_000 < sum(len(encode(each)) for own in lists for each in own) < 12.5 * 10_000
    assert all(["Name 39"] in [room["names"] for room in own[-1]["rooms"]] for own in lists)


async def test_a_slow_query_holds_up_neither_moves_nor_pings(autojump_clock, monkeypatch):
    async def slowly(reader, *arguments, answer=StoreReader.answer):
        await trio.sleep(100)
        return await answer(reader, *arguments)

    monkeypatch.setattr(StoreReader, "answer", slowly)
    async with open_hall() as place, trio.open_nursery() as nursery:
        ada = await place.person("Ada")
        room, connection = await ada.create("atwar", ["me", "me"]), ada.welcome.connection
        nursery.start_soon(room.replay)
        await trio.sleep(1)
        with trio.fail_after(0.1):
            await room.act(room.legal[0])
            await ada.ping()
        assert (await ada.history(), ada.welcome.connection) == ([], connection)


async def test_many_downloads_at_once_wait_for_a_slow_reader(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("nations")
        await trio.sleep(45)
        await room.pace(paused=True)
        raw = await place.raw("Cy")
        await raw.send(
            *({"type": "download", "id": n, "match": room.info.match.id} for n in range(40))
        )
        await trio.sleep(10)
        assert [(await raw.expect("chunk"))["id"] for _ in range(40)] == list(range(40))


async def test_the_servers_own_delay_does_not_count_against_a_newcomer(autojump_clock, monkeypatch):
    async def slowly(throttle, enter=Throttle.__aenter__):
        await trio.sleep(40)
        await enter(throttle)

    monkeypatch.setattr(Throttle, "__aenter__", slowly)
    async with open_hall() as place:
        raw = await place.raw("Ada")
        assert (await raw.ask(type="create", game="kale"))["type"] == "done"


async def test_a_server_that_was_stalled_reads_what_came_before_it_blames_anyone(autojump_clock):
    async with open_hall() as place:
        raw = await place.raw("Ada")
        await trio.sleep(1)
        raw.stream.socket._sock.send(encode({"type": "ping", "id": 1}))
        autojump_clock.jump(100)
        assert (await raw.receive())["type"] == "done"
        assert (await raw.ask(type="ping"))["type"] == "done"
