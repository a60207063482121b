"""The JSON Schema that `playhall schema` prints, made from the types of the protocol and games."""

import logging
import re
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from playhall import catalog
from playhall.game import AnyGame, Data
from playhall.protocol import messages, requests
from playhall.protocol.json_schema import GameGenerator, ProtocolGenerator, Root, Schema, reference
from playhall.protocol.limits import PROTOCOL
from playhall.protocol.shapes import Tagged
from playhall.version import __version__

log = logging.getLogger(__name__)

GUIDE = """\
Everything is under `$defs`. `request` is anything that a client sends, and `request.TYPE` one kind
of it. `message` and `message.TYPE` are what a server sends, `message.pose` is the one message that
is an array, and `part.NAME` is a part of these. For the game whose key is KEY, `game.KEY.options`
is the `options` of a room, `game.KEY.action` is the `action` of an `act` and each entry of `legal`,
`game.KEY.view` is the `view` of an update, and `game.KEY.event` is each of its `events`.

Ignore fields, messages and events that you do not know, since a later version may add some. A
field of a message that is not required has its default when it is absent. The server ignores
unknown fields of a request too, but a game refuses unknown options, and unknown fields of actions.

The wire carries msgpack, not JSON. A string that is marked `"x-msgpack": "bin"` is msgpack's bin
there. To validate a decoded message against this schema, first write each bin as base64 text."""

_MESSAGES = {getattr(kind, "type", "pose"): kind for kind in get_args(messages.Message)}


def build_schema(games: Iterable[AnyGame] | None = None) -> Schema:
    """Return one document for the protocol and these games, or by default the installed ones."""
    definitions = _protocol_definitions()
    for game in catalog.games().values() if games is None else games:
        definitions |= _with_wire_names(_game_definitions(game), {})
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Playhall {__version__}, protocol {PROTOCOL}",
        "description": _unwrapped(GUIDE),
        "anyOf": [reference("request"), reference("message")],
        "$defs": definitions,
    }


def _protocol_definitions() -> dict[str, Schema]:
    sent = {f"request.{name}": Root(kind, "validation") for name, kind in requests.KINDS.items()}
    received = {f"message.{name}": Root(kind, "serialization") for name, kind in _MESSAGES.items()}
    definitions = {
        "request": {"description": "What a client sends.", "oneOf": [*map(reference, sent)]},
        "message": {"description": "What a server sends.", "oneOf": [*map(reference, received)]},
        **ProtocolGenerator().definitions_of(sent | received, "part"),
    }
    wire_names = {kind.__name__: name for name, kind in requests.KINDS.items()}
    wire_names |= {kind.__name__: name for name, kind in _MESSAGES.items()}
    worded: dict[str, Schema] = _with_wire_names(definitions, wire_names)
    return worded


def _game_definitions(game: AnyGame) -> dict[str, Schema]:
    """Describe a game. A type that has no schema is left open, so that the rest is still told."""
    prefix = f"game.{game.key}"
    view = game.view_type or (game.state_type if game.shows_its_state else Data)
    roots = {
        f"{prefix}.options": Root(game.options_type, "validation"),
        f"{prefix}.action": Root(game.action_type, "validation"),
        f"{prefix}.view": Root(view, "serialization"),
        f"{prefix}.event": Root(game.event_type or Tagged, "serialization"),
    }
    for name, root in roots.items():
        try:
            GameGenerator().definitions_of({name: root}, prefix)
        except Exception as error:
            log.warning("%s is left open, since its type has no schema: %s", name, error)
            roots[name] = Root(Data, root.mode)
    definitions = GameGenerator().definitions_of(roots, prefix)
    if game.action_type is None:
        definitions[f"{prefix}.action"] = {"description": "The game has no actions.", "not": {}}
    return definitions


def _with_wire_names(value: Any, wire_names: Mapping[str, str]) -> Any:
    """Return a schema whose descriptions use the wire's names for Python's classes and `None`."""
    if isinstance(value, list):
        return [_with_wire_names(item, wire_names) for item in value]
    if not isinstance(value, dict):
        return value
    worded = {key: _with_wire_names(item, wire_names) for key, item in value.items()}
    if isinstance(text := value.get("description"), str):
        text = re.sub(r"`(\w+)`", lambda word: f"`{wire_names.get(word[1], word[1])}`", text)
        worded["description"] = _unwrapped(text.replace("`None`", "`null`"))
    return worded


def _unwrapped(text: str) -> str:
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
