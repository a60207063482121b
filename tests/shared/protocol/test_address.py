import pytest

from playhall.protocol.address import Address, Node
from tests.support.halls import refused

PIN = "ab" * 32


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hall.example", Address((Node("hall.example", 7465),))),
        (" Hall.Example:80/ abcde \n", Address((Node("hall.example", 80),), code="ABCDE")),
        ("[::1]:9", Address((Node("::1", 9),))),
        ("::1", Address((Node("::1", 7465),))),
        ("tcp://a:1, b:2", Address((Node("a", 1), Node("b", 2)), tls=False)),
        (f"<playhall://a:1/X#{PIN.upper()}>", Address((Node("a", 1),), code="X", fingerprint=PIN)),
    ],
)
def test_an_address_is_read_as_people_type_it(text, expected):
    assert Address.parse(text) == expected


def test_an_invite_keeps_everything_and_its_repr_hides_the_password():
    address = Address((Node("::1", 9),), code="ABCDE", fingerprint=PIN, password="a b#/?&ş")
    assert Address.parse(address.invite) == address
    assert "ş" not in repr(address)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no host"),
        ("a:0", "port"),
        ("a:65536", "port"),
        ("a:http", "port"),
        ("a b", "not a host name"),
        ("http://a", "http://"),
        ("a/b-c", "not a room code"),
        ("fe80::1%eth0\udcff", "not a host name"),
        ("a?password=\udcff", "garbled"),
        ("a#abc", "cut short"),
        (f"tcp://a#{PIN}", "plain TCP"),
    ],
)
def test_a_bad_address_names_its_fault(text, words):
    with refused("bad_address", words):
        Address.parse(text)
