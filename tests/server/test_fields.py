"""Requests as other languages write them: with nulls, with one type of number, and with slips."""

import pytest

from playhall.protocol.parsing import parse_request
from playhall.protocol.requests import KINDS
from tests.support.halls import open_hall

END_TURN = {"type": "end_turn"}
SAMPLES = {
    "protocol": 1, "match": 1, "turn": 1, "seat": 0, "step": 0, "pairing": 0, "size": 2,
    "action": END_TURN, "commitment": "0" * 64, "value": bytes(32), "games": [], "entrants": [],
}  # fmt: skip
NULL_HAS_A_MEANING = {("browse", "limit"), ("organise", "break_seconds")}


def smallest(name):
    required = [field for field, info in KINDS[name].model_fields.items() if info.is_required()]
    samples = SAMPLES if name in ("act", "resign") else SAMPLES | {"match": "m"}
    return {"type": name} | {field: samples.get(field, "x") for field in required}


@pytest.mark.parametrize("name", KINDS)
def test_null_is_the_same_as_absent(name):
    given = smallest(name)
    for field in KINDS[name].model_fields.keys() - given.keys():
        request = parse_request(given | {field: None})
        if (name, field) in NULL_HAS_A_MEANING:
            assert getattr(request, field) is None
        else:
            assert request == parse_request(given)


def test_one_null_keeps_its_meaning_beside_another_that_has_none():
    request = parse_request({"type": "browse", "limit": None, "search": None})
    assert (request.limit, request.search) == (None, "")


def test_null_is_absent_within_a_position_too():
    position = {"match": "m", "step": 0, "version": 1, "state": {}, "went_out": None}
    assert parse_request(smallest("create") | {"position": position}).position.went_out == []


async def test_numbers_are_taken_as_javascript_sends_them(autojump_clock):
    async with open_hall() as place:
        raw = await place.raw("Ada")
        now = 1_800_000_000_000
        done = await raw.ask(
            type="create", id=float(now), game="kale", seats=["me", "me"], options=None,
            seed=float(now), clock=30,
        )  # fmt: skip
        assert (done["type"], done["id"], type(done["id"])) == ("done", now, int)
        room = await (await place.person("Bo")).watch(done["room"])
        played = await raw.ask(
            type="act", room=room.code, match=1, turn=1, seat=room.to_move, serial=float(now),
            action={"type": "move", "dx": 0, "dy": 12 * room.view["die"]},
        )  # fmt: skip
        assert played["step"] == 1
        assert (await raw.ask(type="join", id=float(now), room=7))["id"] == now


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"type": "create", "game": 7}, "game: should be a valid string"),
        ({"type": "create", "game": None}, "game: should be a valid string"),
        ({"type": "create"}, "game is missing"),
        ({"type": "create", "game": "kale", "options": None, "seats": "me"}, "seats: should be"),
        ({"type": "create", "game": "kale", "seed": 1.5}, "seed: should be a valid integer"),
        ({"type": "create", "game": "kale", "seed": 1e300}, "seed: should be a valid integer"),
        ({"type": "create", "game": "kale", "seed": float("nan")}, "seed: should be"),
        ({"type": "create", "game": "kale", "position": {}}, "position.match is missing"),
        ({"type": "act", "room": "R", "match": "1"}, "match: should be a valid integer"),
        ({"type": "reveal", "room": "R", "value": "00" * 32}, "value: should be binary"),
        ({"type": "browse", "limit": 201}, "limit: should be less than or equal to 200"),
    ],
)
async def test_a_wrong_field_is_named_and_the_connection_stays(autojump_clock, request_, words):
    async with open_hall() as place:
        raw = await place.raw("Ada")
        error = await raw.ask(id="mine", **request_)
        assert (error["id"], error["code"]) == ("mine", "bad_field")
        assert words in error["message"]
        assert (await raw.ask(type="ping"))["type"] == "done"
        assert not place.hall.rooms


async def test_a_wrong_field_before_the_welcome_ends_the_connection(autojump_clock):
    async with open_hall() as place:
        raw = await place.raw()
        error = await raw.ask(type="hello", protocol=1, name=7)
        assert (error["code"], "name" in error["message"]) == ("malformed", True)
        assert await raw.receive() is None


async def test_wrong_fields_count_against_the_rate_limit(autojump_clock):
    async with open_hall(messages_per_second=5) as place:
        raw = await place.raw("Ada")
        await raw.send(*[{"type": "join", "id": number} for number in range(21)])
        codes = [(await raw.expect("error"))["code"] for _ in range(21)]
        assert codes == ["bad_field"] * 20 + ["rate_limited"]


async def test_a_refused_action_uses_up_its_serial_and_the_error_says_so(autojump_clock):
    async with open_hall() as place:
        raw = await place.raw("Ada")
        room = (await raw.ask(type="create", game="domination", seats=["me", "me"]))["room"]
        seat = (await (await place.person("Bo")).watch(room)).to_move

        async def act(serial, action):
            terms = {"room": room, "match": 1, "turn": 1, "seat": seat}
            return await raw.ask(type="act", serial=serial, action=action, **terms)

        nowhere = {"type": "send", "source": 0, "target": 0}
        refusal = await act(4, nowhere)
        assert refusal["code"] == "illegal"
        for serial, fault in ((4, "4 was already used for another action"), (3, "3 is too low")):
            error = await act(serial, END_TURN)
            assert error["code"] == "stale"
            assert fault in error["message"] and "above 4" in error["message"]
        assert await act(4, nowhere) == refusal
        assert (await act(5, END_TURN))["step"] == 1
