import pytest

from playhall.protocol.address import Address, Node, find_invite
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


INVITE = f"playhall://hall.example:9/ABCDE#{PIN}"


@pytest.mark.parametrize(
    "form",
    [
        "{}.", "({})", "[{}]", "`{}`", "```\n{}\n```", "**{}**", "“{}”", "invite: {}",
        "invite (this network): {}", "Come in: {}, thanks!", "[join]({})", "<{0}|{0}>", "({}).",
    ],
)  # fmt: skip
@pytest.mark.parametrize(
    "invite",
    [INVITE, "playhall://a.example:9", "tcp://[::1]", "tcp://10.0.0.1:9,b.example:8/ABCDE"],
)
def test_an_invite_is_read_as_a_chat_delivers_it(form, invite):
    assert Address.parse(form.format(invite)) == Address.parse(invite)
    assert find_invite(form.format(invite)) == Address.parse(invite)


@pytest.mark.parametrize(
    ("text", "node"),
    [
        ("`a.example:9`", ("a.example", 9)),
        ("[a.example:9]", ("a.example", 9)),
        ("([::1]:9).", ("::1", 9)),
        ("192.168.1.5.", ("192.168.1.5", 7465)),
        ("straße.example", ("xn--strae-oqa.example", 7465)),
    ],
)
def test_a_bare_address_is_too_but_is_no_invite(text, node):
    assert (Address.parse(text).nodes, find_invite(text)) == ((node,), None)


@pytest.mark.parametrize(
    "text",
    ["7465", "192.168.1.010", "10.1", "0x7f.1", "a.example, 7465", "tcp://a@b", "tcp://a tcp://b"],
)
def test_nothing_is_read_as_another_host(text):
    with refused("bad_address"):
        Address.parse(text)
    assert find_invite(text) is find_invite("https://x.example/?to=playhall://a") is None


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        (f"a?password=tea+cake#{PIN}", ["tea+cake", "tea cake"]),
        (f"playhall://a?password=tea cake&100%#{PIN}", ["tea cake&100%", "tea cake"]),
        ("a?password=tea%2Bcake", ["tea+cake"]),
        ("tcp://a?password=tea.", ["tea.", "tea"]),
        ("(tcp://a?password=tea)", ["tea", "tea)"]),
    ],
)
def test_a_password_is_taken_as_typed_and_its_other_readings_are_kept(text, readings):
    address = Address.parse(text)
    assert [address.password, *address.other_passwords] == readings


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
