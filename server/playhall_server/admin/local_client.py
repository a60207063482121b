"""How `playhall admin` reaches a server on this machine, and proves that it may command it.

A running server keeps `admin.json` in its data folder, readable by its owner alone:

    {"address": "127.0.0.1:PORT", "secret": "..."}

Both are new at each start. A connection to that address carries one request and one answer. They
are defined in `messages.py`, and framed as the players' messages are.
"""

import json
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playhall.errors import Invalid, PlayhallError, Refused, Unreachable
from playhall.files import write_private
from playhall.protocol.address import Node, parse_node
from playhall.protocol.framing import Decoder, encode
from playhall_server.admin.messages import AdminRequest, result_of

FILE_NAME = "admin.json"
TIMEOUT_SECONDS = 15.0
LONGEST_ANSWER = 64 * 1024 * 1024


@contextmanager
def published(data: Path, address: Node, secret: str) -> Iterator[None]:
    """Keep `admin.json` in the data folder for the length of the block."""
    path = data / FILE_NAME
    try:
        path.unlink(missing_ok=True)  # On a full disk, a killed server's file makes room for ours.
        write_private(path, json.dumps({"address": str(address), "secret": secret}).encode())
    except OSError as error:
        raise PlayhallError("bad_data_folder", f"Cannot write {path}: {error.strerror}.") from None
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def ask(data: Path, command: str, **arguments: object) -> Any:
    """Run a command on the server and return its result, or raise `Unreachable` or `Refused`."""
    address, secret = _find(data)
    request = encode(AdminRequest.of(command, arguments, secret))
    decoder = Decoder(LONGEST_ANSWER)
    try:
        with socket.create_connection(address, TIMEOUT_SECONDS) as sock:
            sock.sendall(request)
            while not decoder.ready and (received := sock.recv(1 << 16)):
                decoder.add(received)
        return result_of(decoder.take())
    except TimeoutError:
        raise Unreachable(
            "unreachable", f"The server of {data} gave no answer in {TIMEOUT_SECONDS:.0f} s."
        ) from None
    except (OSError, Invalid):
        raise _not_running(data) from None


def _find(data: Path) -> tuple[Node, str]:
    try:
        found = json.loads((data / FILE_NAME).read_bytes())
        return parse_node(found["address"]), str(found["secret"])
    except PermissionError:
        raise Refused(
            "not_admin", f"You may not read {data}. Run this as the user who runs the server."
        ) from None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, Invalid):
        raise _not_running(data) from None


def _not_running(data: Path) -> Unreachable:
    return Unreachable(
        "not_running", f"No server is running on {data}. If it uses another folder, give --data."
    )
