"""Opens a stream to a server, and decides whether that server is the hall that was meant.

Over TLS, a peer must satisfy everything that is known of the hall: the invite's fingerprint, and
the record of every node that the address names. An address that lists two halls therefore reaches
neither, and a token that one of them issued cannot be sent to the other.
"""

import errno
import socket
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache

import trio

from playhall.errors import Unreachable, Untrusted, followed_by
from playhall.i18n import gettext
from playhall.protocol.address import Address, Node
from playhall.protocol.fingerprint import fingerprint, is_self_signed, names_host, names_of
from playhall.protocol.limits import HANDSHAKE_SECONDS
from playhall.remote import trust

Dial = Callable[[], Awaitable[trio.abc.Stream]]
"""A function that opens a new stream to the same hall each time that it is called."""
TlsStream = trio.SSLStream[trio.SocketStream]


class UnknownHost(Unreachable):
    """The host's name could not be looked up."""


class NoNetwork(Unreachable):
    """This computer has no route to the host."""


class _NotSignedByAuthority(Exception):
    """No authority that the system trusts signed the certificate for this host."""


async def dial(address: Address) -> trio.abc.Stream:
    """Open a stream to the first node that answers. Raises `Unreachable` or `Untrusted`."""
    failures = []
    for node in address.nodes:
        try:
            return await dial_node(address, node)
        except Unreachable as error:
            failures.append(error)
    raise failures[0]


async def dial_node(address: Address, node: Node) -> trio.abc.Stream:
    """Open a stream to a node that the address names, or that the hall has advertised.

    Raises `Unreachable` or `Untrusted`.
    """
    with trio.move_on_after(HANDSHAKE_SECONDS):
        if not address.tls:
            return await _tcp(node)
        records = await trio.to_thread.run_sync(trust.recall_all, address)
        secure = _secure_named if node in address.nodes else _secure_advertised
        return await secure(node, address.fingerprint, records)
    why = gettext(
        "Cannot reach {node}: no answer came in {seconds} s.",
        node=node,
        seconds=round(HANDSHAKE_SECONDS),
    )
    raise _unreachable(node, why)


async def _secure_advertised(
    node: Node, invite_pin: str | None, records: dict[Node, str]
) -> TlsStream:
    """Connect to an advertised node that the address does not name. Record nothing about it."""
    with suppress(_NotSignedByAuthority):
        stream = await _tls(node, verify=trust.SYSTEM in records.values())
        hall_is_known = invite_pin or records
        if hall_is_known and not _mismatch(node, _peer_certificate(stream), invite_pin, records):
            return stream
        await trio.aclose_forcefully(stream)
    why = gettext("Cannot reach {node}: its certificate is not the hall's.", node=node)
    raise _unreachable(node, why)


async def _secure_named(node: Node, invite_pin: str | None, records: dict[Node, str]) -> TlsStream:
    """Connect to a node that the address names, and record its certificate on a first visit."""
    needs_authority = trust.SYSTEM in records.values()
    authority_signed = needs_authority or not (invite_pin or records)
    try:
        stream = await _tls(node, verify=authority_signed)
    except _NotSignedByAuthority:
        stream, authority_signed = await _tls(node, verify=False), False
    try:
        certificate = _peer_certificate(stream)
        key, issued = fingerprint(certificate), not is_self_signed(certificate)
        vouched_for = authority_signed or key in (invite_pin, *records.values())
        if issued and not vouched_for and (error := trust.out_of_date(node, certificate)):
            raise error
        if needs_authority and not authority_signed:
            known = node if records.get(node) == trust.SYSTEM else _first_authority_signed(records)
            raise trust.mismatch(node, known)
        renewed = await _renewed(node, certificate, records) if issued else []
        if error := _mismatch(node, certificate, invite_pin, records | dict.fromkeys(renewed, key)):
            raise error
        if node not in records and not authority_signed and (invite_pin or records):
            # An invite must not pin the key of a certificate that an authority signed, since its
            # next renewal would then lock the player out.
            authority_signed = issued and await _is_signed_for(node.host, node, certificate)
        for each in renewed if node in records else (*renewed, node):
            names = [each.host, *names_of(certificate)] if issued else []
            record = (trust.SYSTEM, []) if authority_signed and each == node else (key, names)
            await trio.to_thread.run_sync(trust.remember, each, *record)
    except BaseException:
        await trio.aclose_forcefully(stream)
        raise
    return stream


async def _renewed(node: Node, certificate: bytes, records: dict[Node, str]) -> list[Node]:
    """Return the nodes whose recorded key this certificate replaces, as a renewal of that one.

    It raises `Untrusted` if it looks like a renewal, but no known authority has signed it.
    """
    renewed = []
    for known, record in records.items():
        if record not in (trust.SYSTEM, fingerprint(certificate)):
            names = await trio.to_thread.run_sync(trust.recall_names, known)
            if name := next((each for each in names if names_host(certificate, each)), None):
                if not await _is_signed_for(name.replace("*", "any"), node, certificate):
                    raise trust.unknown_authority(known)
                renewed.append(known)
    return renewed


def _first_authority_signed(records: dict[Node, str]) -> Node:
    return next(node for node, record in records.items() if record == trust.SYSTEM)


def _mismatch(
    node: Node, certificate: bytes, invite_pin: str | None, records: dict[Node, str]
) -> Untrusted | None:
    """Return the error for the first thing known of the hall that the certificate contradicts.

    If any record is `SYSTEM`, the handshake must already have verified the certificate.
    """
    key = fingerprint(certificate)
    for known in sorted(records, key=lambda each: each != node):
        if records[known] == trust.SYSTEM:
            matches = known == node or names_host(certificate, known.host)
        else:
            matches = records[known] == key
        if not matches:
            return trust.mismatch(node, known)
    if invite_pin not in (None, key):
        return Untrusted(
            "wrong_fingerprint",
            gettext(
                "The server at {node} is not the one that the invite names: its certificate "
                "differs. Nothing was sent. Ask the host for a new invite.",
                node=node,
            ),
        )
    return None


async def _is_signed_for(name: str, node: Node, certificate: bytes) -> bool:
    """Return whether an authority that the system trusts signed this certificate for a name."""
    with suppress(_NotSignedByAuthority):
        stream = await _tls(node, verify=True, name=name)
        verified = _peer_certificate(stream)
        await trio.aclose_forcefully(stream)
        return verified == certificate
    return False


def _peer_certificate(stream: TlsStream) -> bytes:
    return stream.getpeercert(binary_form=True) or b""


async def _tls(node: Node, *, verify: bool, name: str | None = None) -> TlsStream:
    name = (name or node.host).rstrip(".")
    stream = trio.SSLStream(
        await _tcp(node), _context(verify), server_hostname=name, https_compatible=True
    )
    try:
        await stream.do_handshake()
    except BaseException as error:
        await trio.aclose_forcefully(stream)
        # An `OSError` comes from the system's own check. One that cannot be made has not passed.
        if isinstance(error.__cause__, ssl.SSLCertVerificationError) or (
            verify and isinstance(error, OSError)
        ):
            raise _NotSignedByAuthority from None
        if isinstance(error, trio.BrokenResourceError):
            raise Unreachable(
                "no_tls",
                gettext(
                    "{node} did not answer with TLS 1.3. If its host started it with --no-tls, "
                    "and you trust the network, join tcp://{node}",
                    node=node,
                ),
            ) from None
        raise
    return stream


async def _tcp(node: Node) -> trio.SocketStream:
    if node.host.endswith(".invalid"):  # The name is reserved, whatever a resolver may answer.
        raise _unknown_host(node)
    try:
        return await trio.open_tcp_stream(node.host, node.port)  # It turns Nagle off.
    except socket.gaierror:
        raise _unknown_host(node) from None
    except OSError as error:
        cause: BaseException = error.__cause__ or error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        if getattr(cause, "errno", None) in (errno.ENETUNREACH, errno.ENETDOWN):
            why = gettext(
                "Cannot reach {node}: this computer has no network that leads there.", node=node
            )
            raise NoNetwork("unreachable", why) from None
        if isinstance(cause, ConnectionRefusedError):
            why = gettext("Cannot reach {node}: nothing is listening there.", node=node)
        else:
            reason = str(getattr(cause, "strerror", cause))
            why = gettext("Cannot reach {node}: {reason}.", node=node, reason=reason)
        raise _unreachable(node, why) from None


@cache
def _context(verify: bool) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if verify:
        import truststore  # Imported late, since most visits check a pin.

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.set_default_verify_paths()  # This adds those of SSL_CERT_FILE, on every system.
    else:  # The caller checks the key against its pin instead.
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    return context


def _unknown_host(node: Node) -> UnknownHost:
    return UnknownHost(
        "unreachable", gettext("Cannot reach {node}: no host has that name.", node=node)
    )


def _unreachable(node: Node, why: str) -> Unreachable:
    if node.private and not node.loopback:
        why = followed_by(why, gettext("That address works only within one network."))
    return Unreachable("unreachable", why)
