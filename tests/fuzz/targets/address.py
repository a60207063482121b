"""Addresses and invites, as they are typed, or found in the clipboard's text."""

from playhall.errors import PlayhallError
from playhall.protocol.address import Address, find_invite
from playhall.text import printable

TEXTS = [
    f"playhall://a.example:7465,[::1]:1/BCDFG?password=a%20b#{'0' * 64}",
    "tcp://127.0.0.1:80",
    " <çatı.example/bcdfg> ",
    "fe80::1%eth0",
    "Come and play (playhall://a.example, b.example:2/BCDFG?password=a+b).\nAt eight!",
    "**“tcp://[::1]:7465”**, or [this](tcp://[::1]:7465)",
]


def seeds():
    return [text.encode() for text in TEXTS]


def read(data):
    """Check that an accepted address gives an invite that parses to the same address."""
    text = data.decode(errors="surrogateescape")
    found = find_invite(text)
    try:
        parsed = Address.parse(text)
    except PlayhallError as error:
        assert error.message == printable(error.message) and found is None
        return False
    assert Address.parse(parsed.invite) == parsed and found in (None, parsed)
    assert parsed.invite.isascii() and parsed.invite.isprintable()
    assert all(node.private or not node.loopback for node in parsed.nodes)
    return True
