"""Records what passes over a client's socket, and holds it against the JSON Schema."""

import base64
import json
import math
from functools import cache

import trio
from jsonschema_rs import Draft202012Validator

from playhall import connect
from playhall.protocol.framing import Decoder
from playhall.schema import build_schema

schema = cache(build_schema)


class Tap(trio.abc.Stream):
    """A stream that adds each value that it carries to a list, as `("request", value)` or
    `("message", value)`, with binary values as base64."""

    def __init__(self, stream, recorded):
        self._stream, self._recorded = stream, recorded
        self._decoders = {"request": Decoder(math.inf), "message": Decoder(math.inf)}

    def _record(self, direction, data):
        for value in self._decoders[direction].feed(data):
            text = json.dumps(value, default=lambda binary: base64.b64encode(binary).decode())
            self._recorded.append((direction, json.loads(text)))

    async def send_all(self, data):
        self._record("request", data)
        await self._stream.send_all(data)

    async def receive_some(self, max_bytes=None):
        self._record("message", data := await self._stream.receive_some(max_bytes))
        return data

    async def wait_send_all_might_not_block(self):
        await self._stream.wait_send_all_might_not_block()

    async def aclose(self):
        await self._stream.aclose()


def recorded_visit(place, name, recorded):
    async def dial():
        return Tap(await place.server.dial(), recorded)

    return connect(dial, name=name)


def _closed(value):
    """Return a schema that also refuses the fields that it does not name."""
    if isinstance(value, list):
        return [_closed(item) for item in value]
    if not isinstance(value, dict):
        return value
    closed = {key: _closed(item) for key, item in value.items()}
    if value.get("type") == "object" and "properties" in value and value.get("title") != "Tagged":
        closed["additionalProperties"] = False
    return closed


@cache
def validator(name, closed=False):
    """Return the validator of one definition of the installed games' schema."""
    return Draft202012Validator({"$defs": _definitions(closed), "$ref": f"#/$defs/{name}"})


@cache
def _definitions(closed):
    return _closed(_definitions(False)) if closed else schema()["$defs"]


def forms(name):
    """Return the forms of a definition, such as a game's events, by each `type` that they have."""
    definition = schema()["$defs"][name]
    if choices := definition.get("anyOf") or definition.get("oneOf"):
        inner = (forms(choice["$ref"].split("/")[-1]) for choice in choices)
        return {kind: form for each in inner for kind, form in each.items()}
    tag = definition["properties"]["type"]
    return dict.fromkeys(tag.get("enum") or [tag["const"]], definition)


def parts(recorded, game=None):
    """Yield each recorded value, and each part of it that is the game's, after its definition."""
    for direction, value in recorded:
        kind = "pose" if isinstance(value, list) else value["type"]
        yield f"{direction}.{kind}", value
        if game and kind in ("create", "room"):
            yield f"game.{game}.options", value["options"]
        elif game and kind == "act":
            yield f"game.{game}.action", value["action"]
        elif game and kind in ("update", "snapshot"):
            yield f"game.{game}.view", value["view"]
            yield from ((f"game.{game}.event", event) for event in value["events"])
            yield from ((f"game.{game}.action", action) for action in value["legal"])


def check(named_values):
    """Validate values, and return the definitions that were used.

    The schema is closed for this, so that a field which is sent but not described fails too.
    """
    distinct = {(name, json.dumps(value)): value for name, value in named_values}
    for (name, _), value in distinct.items():
        validator(name, closed=True).validate(value)
    return {name for name, _ in distinct}
