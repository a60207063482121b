"""Opens a stream to a server, and decides whether it is the right one."""

import socket
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache

import trio

from playhall.errors import Unreachable, Untrusted
from playhall.protocol.address import Address, Node
from playhall.protocol.fingerprint import fingerprint
from playhall.protocol.limits import HANDSHAKE_SECONDS
from playhall.remote import trust

Dial = Callable[[], Awaitable[trio.abc.Stream]]
"""Opens a new stream to the same hall each time that it is called."""


class _NotVouchedFor(Exception):
    """No authority that the system trusts signed the certificate for this host."""


async def dial(address: Address) -> trio.abc.Stream:
    """A stream to the first node that answers. Raises `Unreachable` or `Untrusted`."""
    failures = []
    for node in address.nodes:
        try:
            return await dial_node(address, node)
        except Unreachable as error:
            failures.append(error)
    raise failures[0]


async def dial_node(address: Address, node: Node) -> trio.abc.Stream:
    """To a node that the address names, or that the hall has told of. It raises as `dial` does."""
    with trio.move_on_after(HANDSHAKE_SECONDS):
        if not address.tls:
            return await _tcp(node)
        return await (_secure if node in address.nodes else _secure_sibling)(node, address)
    raise _unreachable(node, f"no answer came in {HANDSHAKE_SECONDS:.0f} s")


async def _secure_sibling(node: Node, address: Address) -> trio.abc.Stream:
    """Only a server's word led here, so it must prove to be the same hall. It is not recorded."""
    known = address.fingerprint or await trio.to_thread.run_sync(trust.recall_hall, address)
    with suppress(_NotVouchedFor):
        stream = await _tls(node, verify=known == trust.SYSTEM)
        if known in (trust.SYSTEM, _shown(stream)):
            return stream
        await trio.aclose_forcefully(stream)
    raise _unreachable(node, "its certificate is not the hall's")


async def _secure(node: Node, address: Address) -> trio.abc.Stream:
    invited = address.fingerprint
    known = recorded = await trio.to_thread.run_sync(trust.recall, node)
    if not (known or invited):  # A node that is new must be the hall that the others are.
        known = await trio.to_thread.run_sync(trust.recall_hall, address)
    vouched_for = known == trust.SYSTEM or (known is None and invited is None)
    try:
        stream = await _tls(node, verify=vouched_for)
    except _NotVouchedFor:
        if known:
            raise trust.changed(node) from None
        stream, vouched_for = await _tls(node, verify=False), False
    try:
        shown = _shown(stream)
        if known not in (None, trust.SYSTEM, shown):
            raise trust.changed(node)
        if invited not in (None, shown):
            raise Untrusted(
                "wrong_fingerprint",
                f"The server at {node} is not the one that the invite names: its certificate "
                "differs. Nothing was sent. Ask the host for a new invite.",
            )
        if recorded is None:
            await trio.to_thread.run_sync(
                trust.remember, node, trust.SYSTEM if vouched_for else shown
            )
    except BaseException:
        await trio.aclose_forcefully(stream)
        raise
    return stream


def _shown(stream: trio.SSLStream[trio.SocketStream]) -> str:
    return fingerprint(stream.getpeercert(binary_form=True) or b"")


async def _tls(node: Node, *, verify: bool) -> trio.SSLStream[trio.SocketStream]:
    stream = trio.SSLStream(
        await _tcp(node), _context(verify), server_hostname=node.host, https_compatible=True
    )
    try:
        await stream.do_handshake()
    except BaseException as error:
        await trio.aclose_forcefully(stream)
        if isinstance(error.__cause__, ssl.SSLCertVerificationError):
            raise _NotVouchedFor from None
        if isinstance(error, trio.BrokenResourceError):
            raise Unreachable(
                "no_tls",
                f"{node} did not answer with TLS 1.3. If its host started it with --no-tls, and "
                f"you trust the network, join tcp://{node}",
            ) from None
        raise
    return stream


async def _tcp(node: Node) -> trio.SocketStream:
    try:
        return await trio.open_tcp_stream(node.host, node.port)  # It turns Nagle off.
    except socket.gaierror:
        raise _unreachable(node, "no host has that name") from None
    except OSError as error:
        cause: BaseException = error.__cause__ or error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        refused = isinstance(cause, ConnectionRefusedError)
        reason = "nothing is listening there" if refused else getattr(cause, "strerror", cause)
        raise _unreachable(node, str(reason)) from None


@cache
def _context(verify: bool) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    if verify:
        context.load_default_certs()
    else:  # The caller checks the key against its pin instead.
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    return context


def _unreachable(node: Node, reason: str) -> Unreachable:
    return Unreachable(
        "unreachable",
        f"Cannot reach {node}: {reason}. Check the address, and that the server is running.",
    )
