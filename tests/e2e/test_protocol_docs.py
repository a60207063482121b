"""The protocol's pages are true: their conversations are played, and their tables checked."""

import hashlib
import json
import re
import struct

import pytest

from playhall import new_match
from playhall.catalog import find_game
from playhall.errors import ErrorCode
from playhall.games.nations import pose
from playhall.protocol.framing import encode
from playhall_server.room.room import Room
from playhall_server.runtime.handlers import HANDLERS, Query
from tests.e2e.test_docs import blocks, page, table
from tests.support.halls import open_hall
from tests.support.notation import fields_of
from tests.support.recording import forms, schema

SECRET, SHARE = b"\x11" * 32, b"\x22" * 32
STRUCT_CODES = {"uint8": "B", "int8": "b", "uint16": "H", "int16": "h"}


def rows(name, heading):
    """Return the cells of each row of the tables under a heading."""
    section = page(name).split(f"## {heading}\n")[1].split("\n## ")[0]
    lines = (line for line in section.splitlines() if line.startswith("| "))
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def defined(prefix):
    definitions = schema()["$defs"].items()
    return {n.removeprefix(prefix): each for n, each in definitions if n.startswith(prefix)}


def read(line):
    """Return the message on a line of a conversation."""
    text = re.sub(r"<(\w\w) x (\d+)>", lambda m: json.dumps({"bin": m[1] * int(m[2])}), line[2:])
    return json.loads(text, object_hook=lambda m: bytes.fromhex(m["bin"]) if "bin" in m else m)


def shown(received, written):
    """Only the fields that the example shows, at every level."""
    if isinstance(written, list):
        return [shown(*pair) for pair in zip(received, written, strict=True)]
    if isinstance(written, dict):
        return {field: shown(received[field], value) for field, value in written.items()}
    return received


@pytest.mark.parametrize("conversation", blocks("protocol", "wire"), ids=["play", "dice"])
async def test_a_conversation_goes_as_written(autojump_clock, monkeypatch, conversation):
    monkeypatch.setattr(Room, "_new_secret", lambda room: (SECRET, False))
    async with open_hall() as place:
        raw = await place.raw()
        for line in conversation.splitlines():
            written = read(line.replace("$room", next(iter(place.hall.rooms), "$room")))
            if line.startswith(">"):
                await raw.send(written)
                continue
            received = await raw.receive()
            if written.get("room") == "$room":
                (written["room"],) = place.hall.rooms
            assert shown(received, written) == written


def test_the_dice_of_the_example_follow_from_its_secret_and_share():
    _, key_row, *draw_rows = rows("protocol", "The dice exchange")
    key = hashlib.blake2b(SECRET + SHARE, digest_size=32).digest()
    assert key_row[1] == f"`{key.hex()}`"
    draws, outcomes = [], []
    for text, digest, meaning in draw_rows:
        drawn = hashlib.blake2b(text.strip("`").encode(), key=key, digest_size=8).hexdigest()
        assert digest == f"`{drawn}`"
        draws.append(int(drawn, 16))
        outcomes.append(int(meaning.split("`")[1]))
    lines = map(read, blocks("protocol", "wire")[1].splitlines())
    start = next(message for message in lines if message["type"] == "snapshot")
    assert outcomes == [draws[0] % 2, draws[1] % 6 + 1] == [start["to_move"], start["view"]["die"]]


def test_the_example_of_framing_is_what_is_sent():
    digits, brace, rest = blocks("protocol", "bytes")[0].partition("{")
    assert bytes.fromhex(digits) == encode(json.loads(brace + rest))


def read_pose(data):
    """Unpack a pose by the page's table alone, which must account for every byte."""
    fields, end = {}, 0
    for offset, kind, count, holds in rows("protocol", "Poses")[1:]:
        layout = struct.Struct(f">{count}{STRUCT_CODES[kind.strip('`')]}")
        assert int(offset) == end
        fields[holds.split("`")[1]] = list(layout.unpack_from(data, end))
        end += layout.size
    assert end == len(data) == 91
    return fields


def test_a_pose_that_is_read_by_the_table_shows_the_state():
    moves = re.findall(r"`(\w+)`", page("protocol").split("The moves from 0 are")[1].split(".")[0])
    match, celebrated, made = new_match("nations", seed=1), set(), set()
    while not match.result:
        for _ in range(10):
            if not match.result:
                match.tick()
        state = match.state
        fields = read_pose(match.game.pose(state).data)
        places = [state.ball.x, state.ball.y, state.ball.height]
        places += [each for player in state.players for each in (player.x, player.y)]
        distances = [each / 512 for each in fields["ball"] + fields["players"]]
        assert distances == pytest.approx(places, abs=1 / 512)
        assert fields["clock"] + fields["possession"] == [state.clock, pose.possession(state)]
        assert fields["carrier"] == [state.carry.player if state.carry else -1]
        assert fields["celebrating"] == [state.celebrating]
        pairs = zip(fields["gestures"][::2], fields["gestures"][1::2], strict=True)
        gestures = [(byte % 32, moves[byte // 32], age) for byte, age in pairs if age != 255]
        assert gestures == [(g.player, g.move, g.age) for g in state.gestures if g.age < 255]
        celebrated.add(state.celebrating)
        made |= {move for _, move, _ in gestures}
    assert len(celebrated) > 1 and len(made) > 2 and moves == list(pose.MOVES)


def test_every_request_is_documented_with_its_fields_and_their_types():
    documented = table("protocol", "Requests")
    for name, request in defined("request.").items():
        assert documented[name] == fields_of(request, envelope=("type", "id"), mark_optional=True)


def test_every_message_and_part_is_documented_with_its_fields_and_their_types():
    documented, messages = table("protocol", "Messages"), defined("message.")
    assert f"`[{', '.join(fields_of(messages.pop('pose')))}]`" in page("protocol")
    for name, message in messages.items():
        assert documented[name] == fields_of(message, envelope=("type", "id"))
    for name, part in defined("part.").items():
        assert name == "Tagged" or documented[name] == fields_of(part)


def test_the_queries_are_those_that_are_listed():
    listed = page("protocol").split("a query with an `id`")[1].split(")")[0]
    queries = (kind for kind, handler in HANDLERS.items() if isinstance(handler, Query))
    assert set(re.findall(r"`(\w+)`", listed)) == {q.model_fields["type"].default for q in queries}


def test_every_error_code_that_is_sent_is_documented():
    never_sent = {ErrorCode.LINK_DROPPED, ErrorCode.STORE_IN_USE}
    assert set(ErrorCode) - never_sent <= set(re.findall(r"`(\w+)`", page("protocol")))


@pytest.mark.parametrize("game", ["atwar", "domination", "kale", "multiverse"])
def test_every_event_is_documented_with_its_fields_and_their_types(game):
    documented = table("events", game)
    for kind, event in forms(f"game.{game}.event").items():
        assert documented[kind] == fields_of(event, envelope=("type", "text"), mark_optional=True)


def test_every_event_of_football_is_documented():
    kinds = {kind for row in rows("events", "nations") for kind in re.findall(r"`(\w+)`", row[0])}
    assert kinds >= forms("game.nations.event").keys()
    for field in fields_of(defined("game.nations.")["event"], envelope=("type",)):
        assert f"`{field}`" in page("events")


@pytest.mark.parametrize("game", ["domination", "nations", "multiverse"])
def test_the_views_and_parts_that_are_listed_have_those_fields(game):
    documented, definitions = table("events", game), defined(f"game.{game}.")
    names = documented.keys() & definitions.keys() - {"event"}
    assert names
    for name in names:
        assert documented[name] == fields_of(definitions[name])


@pytest.mark.parametrize("game", ["atwar", "domination", "kale"])
def test_the_beats_are_the_games_own(game):
    for kind, _, beats, _ in (row for row in rows("events", game)[1:] if len(row) == 4):
        event = {"type": kind.strip("`")}
        if beats.startswith("`length` / "):
            event["length"], beats = int(beats.split()[-1]), 1
        assert find_game(game).beats([event]) == float(beats)
