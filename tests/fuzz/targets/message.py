"""Framing, every request and every message, read both as a server and as a client reads them."""

from contextlib import suppress
from typing import get_args

import msgpack

from playhall.errors import PlayhallError
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall.protocol.messages import Error, Message, parse_message
from playhall.protocol.parsing import parse_request, request_id
from playhall.protocol.requests import AnyRequest
from playhall.text import printable
from tests.fuzz.examples import example

WRITTEN = [
    {"type": "hello", "protocol": 1, "name": "Ada", "token": "a" * 43, "password": "p", "id": "x"},
    {"type": "create", "game": "kale", "seats": ["me"], "options": {"a": [1.5]}, "clock": 1.0},
    {"type": "act", "room": "B", "match": 1, "turn": 1, "seat": 0, "action": {"type": "pass"}},
    {"type": "said", "room": None, "number": 1, "player": None, "name": "", "text": "Hi"},
    # JavaScript sends a large integer as a float, and null for what it leaves out.
    {"type": "create", "game": "kale", "seats": None, "seed": 2.0**40, "id": 2.0**33},
]


def seeds():
    kinds = (*get_args(AnyRequest), *get_args(Message))
    return [msgpack.packb(value) for value in (*WRITTEN, *map(example, kinds))]


def read(data):
    """Read the data as a stream, and as the body of one message."""
    accepted = False
    for stream in (data, len(data).to_bytes(4) + data):
        with suppress(PlayhallError):
            for value in Decoder(MAX_REQUEST_BYTES).feed(stream):
                accepted |= _as_request(value, greeted=False) | _as_request(value, greeted=True)
                with suppress(PlayhallError):
                    accepted |= parse_message(value) is not None
    return accepted


def _as_request(value, *, greeted):
    try:
        request = parse_request(value, greeted=greeted)
    except PlayhallError as error:
        assert error.message == printable(error.message) and len(error.message) < 1000
        encode(Error(id=request_id(value), code=error.code, message=error.translatable))
        return False
    return bool(encode(request))
