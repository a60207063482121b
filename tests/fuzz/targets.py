"""The fuzz targets: the code that parses untrusted bytes.

Each must accept any input, and may fail only with a clear `PlayhallError`.
"""

import zlib
from contextlib import suppress

from playhall.errors import PlayhallError
from playhall.protocol.address import Address
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall.protocol.messages import Error, parse_message
from playhall.protocol.parsing import parse_request, request_id
from playhall.replay import FORMAT, MAGIC, Replay
from playhall.text import printable
from playhall.verify import verify


def message(data):
    """Parse the data as a stream and as one message's body, both as server and as client."""
    for stream in (data, len(data).to_bytes(4) + data):
        with suppress(PlayhallError):
            for value in Decoder(MAX_REQUEST_BYTES).feed(stream):
                with suppress(PlayhallError):
                    parse_message(value)
                try:
                    request = parse_request(value)
                except PlayhallError as error:
                    assert error.message == printable(error.message) and len(error.message) < 1000
                    encode(Error(id=request_id(value), code=error.code, message=error.message))
                else:
                    encode(request)


def replay(data):
    """Parse the data as a replay file, and as the decompressed body of one.

    The second form is needed because no mutation survives zlib's checksum.
    """
    for file in (data, MAGIC + FORMAT.to_bytes(2) + zlib.compress(data, 0)):
        try:
            read = Replay.from_bytes(file)
        except PlayhallError:
            continue
        assert "/" not in read.file_name and len(read.file_name.encode()) < 255
        assert verify(read).message


def address(data):
    """Check that an accepted address gives an invite that parses to the same address."""
    try:
        parsed = Address.parse(data.decode(errors="surrogateescape"))
    except PlayhallError as error:
        assert error.message == printable(error.message)
        return
    assert Address.parse(parsed.invite) == parsed
    assert parsed.invite.isascii() and parsed.invite.isprintable()
    assert all(node.private or not node.loopback for node in parsed.nodes)


TARGETS = {target.__name__: target for target in (message, replay, address)}
