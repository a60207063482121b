import contextlib

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhall import Invalid
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.messages import Done, Frame, parse_message
from playhall.protocol.parsing import parse_request
from tests.support.halls import refused

HELLO = {"type": "hello", "protocol": 1, "name": "Ada"}

scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.text() | st.binary()
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)


def test_a_message_is_a_big_endian_length_and_a_msgpack_value():
    assert encode({"a": 1}) == b"\x00\x00\x00\x04\x81\xa1a\x01"


@given(st.lists(values, max_size=4), st.integers(1, 40))
def test_messages_come_out_whole_however_the_bytes_are_cut(messages, size):
    data, decoder = b"".join(map(encode, messages)), Decoder(1 << 20)
    chunks = (data[at : at + size] for at in range(0, len(data), size))
    assert [value for chunk in chunks for value in decoder.feed(chunk)] == messages


def test_a_long_message_is_refused_on_its_prefix_alone():
    assert list(Decoder(65536).feed((65536).to_bytes(4))) == []
    with refused("too_large", "64 KiB"):
        list(Decoder(65536).feed((65537).to_bytes(4)))


@given(st.binary(max_size=40))
def test_any_bytes_give_a_request_or_a_clear_error(body):
    with contextlib.suppress(Invalid):
        for value in Decoder(100).feed(len(body).to_bytes(4) + body):
            assert parse_request(value).type


@given(
    st.sampled_from(["hello", "create", "act", "pace"]),
    st.dictionaries(
        st.sampled_from(["id", "protocol", "name", "game", "seats", "room", "action", "speed"]),
        values,
    ),
)
def test_any_fields_give_a_request_or_a_clear_error(kind, fields):
    try:
        assert parse_request({"type": kind, **fields}).type == kind
    except Invalid as error:
        assert error.code in ("malformed", "version") and str(error).isprintable()


def nested(levels):
    return [nested(levels - 1)] if levels else 0


@pytest.mark.parametrize(
    ("value", "code", "words"),
    [
        ([1], "malformed", "map"),
        ("hello", "malformed", "map"),
        ({"name": "Ada"}, "malformed", "'type'"),
        ({"type": "helo"}, "unknown_type", "Did you mean 'hello'?"),
        ({"type": "hello", "protocol": 1}, "malformed", "name is missing"),
        ({**HELLO, "name": 7}, "malformed", "name: should be a valid string"),
        ({**HELLO, "x": msgpack.ExtType(1, b"")}, "malformed", "plain values"),
        ({**HELLO, "x": nested(16)}, "too_deep", "16 levels"),
        ({"type": "hello", "protocol": 2}, "version", "The host must update"),
        ({"type": "hello", "protocol": 0}, "version", "Update your client"),
    ],
)
def test_a_bad_request_names_its_fault(value, code, words):
    with refused(code, words):
        parse_request(value)


def test_an_error_does_not_repeat_a_secret():
    with pytest.raises(Invalid) as caught:
        parse_request({**HELLO, "password": "hunter2" * 30})
    assert "hunter2" not in str(caught.value)


def test_both_ends_ignore_what_a_later_version_adds():
    assert parse_request({**HELLO, "x": nested(15)}).name == "Ada"
    assert parse_message({"type": "fireworks"}) is None
    assert parse_message({"type": "done", "id": 1, "more": True}) == Done(id=1)
    assert parse_message(["R", 1, 2, 3, 4, b"", "more"]) == Frame("R", 1, 2, 3, 4, b"")
