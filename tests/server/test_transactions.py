"""Every change to a room goes through one transaction, which stores it before anyone is told."""

import ast
from pathlib import Path
from typing import get_args

import pytest
import trio

import playhall_server
from playhall.protocol import requests
from playhall.protocol.messages import Done
from playhall_server.effects.outbox import OutsideTransaction
from playhall_server.room.storage import dump_room
from playhall_server.runtime.handlers import HANDLERS
from tests.support.halls import heard, open_hall, settle
from tests.support.toys import TOYS

PLAY = requests.Act(room="", match=1, turn=0, seat=0, action={"type": "play"})
CHANGES = {
    "settings": lambda room, client: room.configure(speed=2),
    "state": lambda room, client: room.request_start(),
    "reset": lambda room, client: room.reset(),
    "close": lambda room, client: room.close("Closed."),
    "seat": lambda room, client: room.seating.seat_bot(1, "normal"),
    "chat": lambda room, client: room.chat.say(client, "Hello"),
    "leave": lambda room, client: room.leave(client, 0),
    "disconnect": lambda room, client: room.disconnect(client, 0),
    "pause": lambda room, client: room.runner.pause(True, 0),
    "step": lambda room, client: room.play(client, PLAY, 0),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
async def test_a_change_outside_a_transaction_is_an_error_and_changes_nothing(
    autojump_clock, change
):
    async with open_hall(TOYS) as place:
        code = (await (await place.person("Ada")).create("cards", ["me", "me"])).code
        hall, room = place.hall, place.hall.rooms[code]
        (client,) = room.members
        before = dump_room(room), room.runner.match.save(), list(room.members)
        with pytest.raises(OutsideTransaction):
            change(room, client)
        with pytest.raises(OutsideTransaction), hall.transaction():  # This one is for no room.
            change(room, client)
        assert (dump_room(room), room.runner.match.save(), list(room.members)) == before
        assert not (hall.writes.open or hall.writes.open.counted_results)
        with hall.transaction(room, trio.current_time()):
            change(room, client)


async def test_a_message_outside_a_transaction_is_an_error(autojump_clock):
    async with open_hall() as place:
        await place.person("Ada")
        (client,) = place.hall.clients
        with pytest.raises(OutsideTransaction):
            place.hall.outbox.send(client, Done(id=1))


async def test_a_transaction_stores_the_room_and_only_then_describes_it_once(autojump_clock):
    async with open_hall(TOYS) as place:
        ada = await place.person("Ada")
        room = place.hall.rooms[(await ada.create("cards", ["me", "me"])).code]
        messages, writer = heard(ada), place.server.store_writer
        async with writer.lock:
            with place.hall.transaction(room, trio.current_time()):
                room.configure(speed=2)
                room.runner.pause(True, trio.current_time())
            await trio.sleep(1)
            assert messages == []
        await settle()
        assert [(each.type, each.speed, each.paused) for each in messages] == [("room", 2, True)]
        assert writer.store.claim_room(room.code) == dump_room(room)


def test_only_room_assigns_the_attributes_of_a_room():
    source = Path(playhall_server.__file__).parent
    assigned = [
        f"{path.relative_to(source)}:{node.lineno}"
        for path in source.rglob("*.py")
        if "loadtest" not in path.parts  # Its rooms are its own simulated ones.
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) in ("room", "self._room")
    ]
    assert assigned == []


def test_every_type_of_request_has_a_handler():
    assert set(HANDLERS) == set(get_args(requests.AnyRequest))
