"""How `playhall admin` finds a server, and shows that it may command it.

A running server keeps `admin.json` in its data folder, readable by its owner alone:

    {"address": "127.0.0.1:PORT", "secret": "..."}

Both are new at each start. A connection to that address carries one request,
`{"secret", "command", "arguments"}`, and one answer, `{"result"}` or `{"code", "message"}`, framed
as on the wire.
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

FILE_NAME = "admin.json"
PATIENCE_SECONDS = 15.0
LONGEST_ANSWER = 64 * 1024 * 1024


@contextmanager
def published(data: Path, address: Node, secret: str) -> Iterator[None]:
    path = data / FILE_NAME
    try:
        write_private(path, json.dumps({"address": str(address), "secret": secret}).encode())
    except OSError as error:
        raise PlayhallError("bad_data_folder", f"Cannot write {path}: {error.strerror}.") from None
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def order(command: str, arguments: dict[str, object]) -> dict[str, object]:
    """Raises `Invalid`."""
    try:
        encode(arguments)
    except UnicodeError:
        raise Invalid("usage", "That is not text in this terminal's encoding.") from None
    return {"command": command, "arguments": arguments}


def ask(data: Path, command: str, **arguments: object) -> Any:
    """Raises `Unreachable`, or `Refused`."""
    address, secret = _find(data)
    request = encode({"secret": secret, **order(command, arguments)})
    decoder = Decoder(LONGEST_ANSWER)
    try:
        with socket.create_connection(address, PATIENCE_SECONDS) as sock:
            sock.sendall(request)
            while not decoder.ready and (received := sock.recv(1 << 16)):
                decoder.add(received)
        answer = decoder.take()
    except TimeoutError:
        raise Unreachable(
            "unreachable", f"The server of {data} gave no answer in {PATIENCE_SECONDS:.0f} s."
        ) from None
    except (OSError, Invalid):
        raise _not_running(data) from None
    match answer:
        case {"result": result}:
            return result
        case {"code": str(code), "message": str(message)}:
            raise Refused(code, message)
    raise _not_running(data)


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
