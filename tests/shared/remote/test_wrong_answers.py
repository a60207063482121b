"""The Python API against a server that answers every request with a bare `done`."""

import pytest
import trio
import trio.testing

from playhall import connect
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import FEATURES, MAX_REQUEST_BYTES
from playhall.protocol.messages import Done, Welcome
from tests.support.halls import refused

WELCOME = Welcome(
    protocol=1, version="1", player="1", connection=1, name="Ada", token="t", games=[],
    features=FEATURES,
)  # fmt: skip


async def answer_done(stream):
    decoder = Decoder(MAX_REQUEST_BYTES)
    async for data in stream:
        for request in decoder.feed(data):
            greeting = request["type"] == "hello"
            await stream.send_all(encode(WELCOME if greeting else Done(id=request["id"])))


@pytest.mark.parametrize(
    ("method", "arguments"),
    [("history", ()), ("profile", ()), ("lobby", ()), ("browse", ()), ("replay", ("1",))],
)
async def test_an_answer_of_the_wrong_kind_is_a_plain_error(nursery, method, arguments):
    async def dial():
        ours, theirs = trio.testing.memory_stream_pair()
        nursery.start_soon(answer_done, theirs)
        return ours

    async with connect(dial, name="Ada") as hall:
        with refused("malformed", "does not answer"):
            await getattr(hall, method)(*arguments)
