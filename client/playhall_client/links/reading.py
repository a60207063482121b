"""Reading what the system asks Playhall to open. Any web page can choose that text."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from playhall.errors import Invalid, quote
from playhall.i18n import gettext
from playhall.protocol.address import Address
from playhall.replay import Replay

MAX_LINK = 4096
_INVITE = re.compile(r"(playhall|tcp):", re.IGNORECASE)
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_NETWORK_PATH = re.compile(r"[\\/](\?\?)?[\\/]")
"""Windows sends the player's credentials to whichever computer such a path names."""


def read_link(arguments: Sequence[str]) -> Address | Replay:
    """Return the invite or the replay that the arguments name, without using the network.

    Raise `PlayhallError` if they name neither. Windows splits a link that holds a quotation mark
    into several arguments, and all of those are refused.
    """
    if len(arguments) != 1:
        raise _bad_link(gettext("Playhall opens one invite or one replay at a time."))
    if len(text := arguments[0]) > MAX_LINK:
        raise _bad_link(gettext("That is too long to be an invite or the name of a replay."))
    if not _INVITE.match(text):
        return Replay.read(_local_file(text))
    if not (text.isprintable() and re.fullmatch(r'\w+://[^\s"\\]+', text)):
        raise _bad_link(gettext("That link is not an invite, or it is garbled. Ask for it again."))
    return Address.parse(text)


def _local_file(text: str) -> Path:
    if _URL.match(text):
        text = _path_of_url(text)
    if _NETWORK_PATH.match(text):
        raise _bad_link(
            gettext("That file is on another computer. Copy it to this one, and open the copy.")
        )
    try:
        if (path := Path(text)).is_file():  # Reading a pipe or a device might never end.
            return path
    except (OSError, ValueError):
        pass
    raise _bad_link(gettext("{text} is neither an invite nor a file.", text=quote(text)))


def _path_of_url(url: str) -> str:
    # Imported late, because it is slow to import.
    from urllib.request import url2pathname

    if not (local := re.match(r"file://(localhost)?(?=/)", url, re.IGNORECASE)):
        raise _bad_link(
            gettext("Playhall opens only invites, and replays that are on this computer.")
        )
    if _NETWORK_PATH.match(path := url[local.end() :]):
        return path
    try:
        return url2pathname(urlsplit(path).path)
    except (OSError, ValueError):
        raise _bad_link(gettext("That link to a file is garbled.")) from None


def _bad_link(message: str) -> Invalid:
    return Invalid("bad_link", message)
