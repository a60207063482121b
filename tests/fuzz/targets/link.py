"""The text that the system asks Playhall to open, which any web page can choose."""

import re
from pathlib import Path
from unittest.mock import patch

from playhall.errors import PlayhallError
from playhall.protocol.address import Address
from playhall.replay import Replay
from playhall.text import printable
from playhall_client.links.reading import read_link

TEXTS = [
    f"playhall://a.example:7465/BCDFG?password=a%20b#{'0' * 64}",
    "TCP://[::1]:80/",
    "file://localhost/replays/a%20b.playhall",
    "file:///C:/replays/kale.playhall",
    "replays/kale.playhall",
]


def seeds():
    return [text.encode() for text in TEXTS]


def read(data):
    """No file is touched: any path counts as a replay's, unless it names another computer."""
    try:
        with patch.object(Path, "is_file", lambda _: True), patch.object(Replay, "read", str):
            opened = read_link([data.decode(errors="surrogateescape")])
    except PlayhallError as error:
        assert error.message == printable(error.message)
        return False
    assert isinstance(opened, Address) or not re.match(r"[\\/]{2}", opened)
    return True
