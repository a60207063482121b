"""Every request there is, made by someone who has no right to."""

from typing import get_args

import pytest
import trio

from playhall.protocol import requests
from playhall_server.room.storage import dump_room
from tests.support.halls import open_hall, refused

FIELDS = {
    "match": 1, "turn": 1, "seat": 0, "action": {"type": "end_turn"}, "to": "open",
    "player": "0" * 24, "commitment": "0" * 64, "value": bytes(32), "winner": None,
    "entrant": "Ada", "entrants": ["easy"], "pairing": 0, "size": 4, "step": 0,
}  # fmt: skip
IN_A_ROOM = [k for k in get_args(requests.AnyRequest) if issubclass(k, requests.RoomRequest)]


def attempt(kind, room):
    needed = [name for name, field in kind.model_fields.items() if field.is_required()]
    fields = {name: (FIELDS | {"room": room.code})[name] for name in needed}
    return {"type": kind.model_fields["type"].default, **fields}


@pytest.mark.parametrize("who", ["outsider", "spectator", "opponent"])
async def test_nobody_acts_for_another_seat_or_as_the_owner(autojump_clock, who):
    async with open_hall() as place:
        ada, eve = await place.person("Ada"), await place.raw("Eve")
        seats = ["me", "open" if who == "opponent" else "me"]
        room = await ada.create("atwar", seats, password="secret", seed=1)
        if who != "outsider":
            how = "join" if who == "opponent" else "watch"
            await eve.ask(type=how, room=room.code, password="secret")
        before = dump_room(place.hall.rooms[room.code])
        harmless = () if who == "outsider" else (requests.Leave, requests.Sit)
        for kind in (kind for kind in IN_A_ROOM if kind not in harmless):
            answer = await eve.ask(**attempt(kind, room))
            assert answer["type"] == "error", kind
            if issubclass(kind, requests.OwnerRequest) and who != "outsider":
                assert answer["code"] == "not_owner"
        assert (dump_room(place.hall.rooms[room.code]), room.step) == (before, 0)


async def test_an_outsider_hears_nothing_of_a_private_room(autojump_clock):
    async with open_hall() as place:
        ada, eve = await place.person("Ada"), await place.raw("Eve")
        await eve.send({"type": "look", "follow": True})
        room = await ada.create("kale", ["me", "me"], password="secret")
        await room.chat("Between us")
        await room.resign()
        await trio.sleep(1)
        download = {"type": "download", "match": room.info.match.id}
        await eve.send({"type": "past"}, download, {"type": "ping", "id": "end"})
        overheard = []
        while (message := await eve.receive()).get("id") != "end":
            overheard.append(message)
        assert overheard[-1]["code"] == "no_match"
        assert not any(word in str(overheard) for word in (room.code, "Between us", "kale"))


async def test_a_new_room_with_an_old_code_does_not_open_the_old_rooms_replays(autojump_clock):
    async with open_hall() as place:
        place.hall.registry.new_code = lambda: "BBBBB"
        ada, eve = await place.people("Ada", "Eve")
        room = await ada.create("kale", ["me", "me"], password="secret")
        await room.resign()
        await room.leave()
        await eve.create("kale")
        with refused("no_match"):
            await eve.replay(room.info.match.id)
