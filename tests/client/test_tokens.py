"""Tests that a token goes only to a peer that has proved to be the hall that issued it."""

import ssl

import pytest
import trio

from playhall import Unreachable, Untrusted, connect
from playhall.protocol.address import Address, parse_node
from playhall.protocol.fingerprint import names_host
from playhall.remote import dial, trust
from playhall_client.profile import tokens
from playhall_client.session.servers import RemoteServer
from tests.support.authority import Authority


@pytest.fixture
def hall(serve, tmp_path):
    """Return a function that starts a server with its own data folder, and so its own key."""
    return lambda name, *flags: serve("--data", tmp_path / name, *flags, PLAYHALL_EXHIBITIONS=0)


@pytest.fixture
def authority(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    dial._context.cache_clear()
    yield Authority(tmp_path)
    dial._context.cache_clear()


def signed(authority, host, also=()):
    certificate, key = authority.issue(host, also=also)
    return "--cert", certificate, "--key", key


def key_of(served):
    return Address.parse(served.invite).fingerprint


async def token_at(address):
    async with RemoteServer(Address.parse(address)).enter("Ada") as hall:
        return hall.token


def files(home):
    return {path: path.read_bytes() for path in home.rglob("*.json")}


@pytest.mark.parametrize("invite", ["{a},{b}#{key}", "{b},{a}#{key}", "{a},{b}", "{b},{a}"])
@pytest.mark.parametrize("knows_both", [False, True])
async def test_an_invite_that_lists_two_halls_gets_no_token_and_changes_nothing(
    hall, home, invite, knows_both
):
    a, b = hall("a"), hall("b")
    await token_at(a.invite)
    if knows_both:
        await token_at(b.invite)
    a.stop()  # Only the stranger's hall can answer.
    before = files(home)
    with pytest.raises(Untrusted, match=f"does not show the certificate .* for {a.address}"):
        await token_at(invite.format(a=a.address, b=b.address, key=key_of(b)))
    assert files(home) == before


async def test_an_invite_cannot_plant_a_token_for_a_hall_that_is_visited_later(hall):
    a, b = hall("a"), hall("b")
    a.stop()
    known_to_b = await token_at(f"{a.address},{b.address}#{key_of(b)}")
    hall("a", "--port", str(a.port))
    assert await token_at(a.address) != known_to_b
    assert await token_at(b.address) == known_to_b


async def test_a_token_that_has_no_trust_record_goes_only_to_its_own_address(hall):
    a, b = hall("a"), hall("b")
    tokens.remember(Address.parse(a.address), "Ada", secret := "s" * 43)
    with pytest.raises(Untrusted, match="not the one that the invite names"):
        await token_at(f"{a.address},{b.address}#{key_of(b)}")
    a.stop()
    assert await token_at(f"{a.address},{b.address}#{key_of(b)}") != secret
    hall("a", "--port", str(a.port))
    assert await token_at(a.address) == secret


async def test_two_addresses_of_one_hall_share_its_token(hall):
    a = hall("a")
    token = await token_at(a.invite)
    a.stop()
    moved = hall("a")
    assert await token_at(f"{moved.address},{a.address}") == token


async def test_an_authority_does_not_vouch_for_one_hall_as_another(hall, authority):
    a = hall("a", *signed(authority, "localhost"))
    b = hall("b", *signed(authority, "127.0.0.1"))
    token = await token_at(first := f"localhost:{a.port}")
    a.stop()
    with pytest.raises(Untrusted, match="does not show the certificate"):
        await token_at(f"{first},{b.address}")
    with pytest.raises(Unreachable, match="not the hall's"):
        await dial.dial_node(Address.parse(first), parse_node(b.address))
    assert trust.recall(parse_node(b.address)) is None
    second = hall("c", *signed(authority, "127.0.0.1", also=["localhost"]))
    assert await token_at(f"{first},{second.address}") == token


async def test_an_invite_does_not_pin_a_key_that_an_authority_vouches_for(hall, authority):
    flags = signed(authority, "127.0.0.1")
    a = hall("a", *flags)
    key = dial.fingerprint(ssl.PEM_cert_to_DER_cert(flags[1].read_text()))
    token = await token_at(f"{a.address}#{key}")
    a.stop()
    hall("a", "--port", str(a.port), *signed(authority, "127.0.0.1"))
    assert await token_at(a.address) == token


@pytest.mark.parametrize(
    ("host", "named"),
    [
        ("hall.example", True),
        ("one.nodes.example", True),
        ("10.0.0.1", True),
        ("nodes.example", False),
        ("a.b.nodes.example", False),
        ("other.example", False),
    ],
)
def test_a_certificate_names_hosts_addresses_and_one_level_of_wildcard(tmp_path, host, named):
    path, _ = Authority(tmp_path).issue("Hall.example", also=["*.nodes.example", "10.0.0.1"])
    assert names_host(ssl.PEM_cert_to_DER_cert(path.read_text()), host) == named


async def test_over_plain_tcp_a_stored_token_goes_only_to_its_issuer(hall):
    a, b = hall("a", "--no-tls"), hall("b", "--no-tls")
    await token_at(a.invite)
    a.stop()
    with pytest.raises(Unreachable, match=a.address):
        await token_at(f"tcp://{b.address},{a.address}")


async def test_over_plain_tcp_a_node_that_the_issuer_told_of_gets_the_token(hall):
    b, secret = hall("b", "--no-tls"), "s" * 43
    (gone := hall("a", "--no-tls")).stop()
    tokens.remember(Address.parse(gone.invite), "Ada", secret, [gone.address, b.address])
    assert await token_at(f"tcp://{gone.address},{b.address}") == secret


async def test_over_plain_tcp_a_new_token_is_not_taken_to_the_rest_of_the_address(hall):
    halls = {each.port: each for each in (hall("a", "--no-tls"), hall("b", "--no-tls"))}
    address = "tcp://" + ",".join(each.address for each in halls.values())
    async with connect(address, name="Ada", patience=0) as ada:
        halls[ada.entry_node.port].stop()
        with pytest.raises(Unreachable, match="link was lost"), trio.fail_after(60):
            await ada.wait_closed()


async def test_the_token_of_a_hosted_hall_is_out_of_an_invites_reach(hall):
    b, secret = hall("b"), "s" * 43
    tokens.remember(Address.parse("hosted.invalid"), "Ada", secret)
    assert await token_at(f"hosted.invalid,{b.address}") != secret
