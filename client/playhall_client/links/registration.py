"""Telling the system to open invites and replays with Playhall, for this user alone."""

import sys

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.processes import window_command

if sys.platform == "win32":
    from playhall_client.links import windows as system
else:
    from playhall_client.links import freedesktop as system

SUPPORTED = sys.platform != "darwin"
"""macOS takes its handlers only from an application's bundle."""


def is_on() -> bool:
    """Return whether the system opens links with this copy of Playhall, rather than another."""
    try:
        return SUPPORTED and system.is_registered(_command())
    except OSError:
        return False


def turn(*, on: bool) -> None:
    """Register this copy, or remove what any copy has registered. May raise `PlayhallError`."""
    if not SUPPORTED:
        raise PlayhallError(
            "no_links",
            gettext("On macOS, paste an invite into Join a server, or drop it on the window."),
        )
    try:
        system.unregister()
        if on:
            try:
                system.register(_command())
            except OSError:
                system.unregister()
                raise
    except OSError as error:
        reason = error.strerror
        message = (
            gettext("Cannot change {file}: {reason}.", file=error.filename, reason=reason)
            if error.filename
            else gettext("Cannot change which program opens links: {reason}.", reason=reason)
        )
        raise PlayhallError("cannot_save", message) from None


def _command() -> list[str]:
    """Return the command to which the system adds a link. After `--`, nothing is a flag."""
    return [*window_command(), "open", "--"]
