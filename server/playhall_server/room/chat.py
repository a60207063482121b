"""The chat of a room or of the lobby."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Iterable
from itertools import islice

from msgpack import unpackb

from playhall.i18n import gettext
from playhall.protocol.messages import Said
from playhall.text import clean_chat
from playhall_server.effects.outbox import Client, Outbox
from playhall_server.effects.transaction import RoomChanges

log = logging.getLogger(__name__)

LINES_KEPT = 50
LINES_VISIBLE = 8
"""About as many lines as a window shows without scrolling."""


class ChatLog:
    """The latest lines of a chat. Each new line is sent to whoever is in `listeners` then."""

    def __init__(
        self,
        room: str | None,
        listeners: Collection[Client],
        outbox: Outbox,
        changes: RoomChanges,
        progress: Callable[[], tuple[int, int] | None] = lambda: None,
    ) -> None:
        """Take `progress`, which returns the room's match and step, to order lines among events."""
        self._progress = progress
        self._room = room
        self._listeners = listeners
        self._outbox = outbox
        self.lines: deque[Said] = deque(maxlen=LINES_KEPT)
        self._changes = changes

    def say(self, client: Client, text: str) -> None:
        self._add(client.player, client.name, clean_chat(text))

    def notice(self, text: str) -> None:
        self._add(None, "", text)

    def remove_lines_of(self, player: str) -> None:
        """Add a notice that removes a player's lines, here and wherever it is received."""
        self._add(None, "", gettext("The host removed a player's lines."), removes=player)

    def notice_once(self, text: str) -> None:
        """Add a notice unless it is still visible, for notices that anyone can cause at will."""
        if all(line.text != text for line in islice(reversed(self.lines), LINES_VISIBLE)):
            self.notice(text)

    def transient_notice(self, text: str) -> Said:
        """Return a notice that is not kept, and so has no number."""
        return Said(room=self._room, number=0, player=None, name="", text=text)

    def send_history(self, client: Client) -> None:
        for line in self.lines:
            self._outbox.send(client, line)

    def append(self, line: Said) -> None:
        """Keep and send a numbered line, unless the chat already has that number."""
        if line.number > self._last_number:
            self._changes.require_transaction()
            self.lines = deque(with_line(self.lines, line), LINES_KEPT)
            self._changes.record = True
            self._outbox.broadcast(self._listeners, line)

    @property
    def _last_number(self) -> int:
        return self.lines[-1].number if self.lines else 0

    def _add(self, player: str | None, name: str, text: str, removes: str | None = None) -> None:
        line = Said(
            room=self._room, number=self._last_number + 1, player=player, name=name, text=text,
            after=self._progress(), removes=removes,
        )  # fmt: skip
        self._write(line)

    def _write(self, line: Said) -> None:
        self.append(line)


def with_line(lines: Iterable[Said], line: Said) -> list[Said]:
    """Return the lines with one more, and without those that it removes."""
    return [*(each for each in lines if not line.removes or each.player != line.removes), line]


def read_lines(stored: bytes | None) -> list[Said]:
    """Unpack the lobby's stored chat."""
    try:
        return [Said(**line) for line in (unpackb(stored) if stored else ())]
    except (ValueError, TypeError):
        log.warning("The lobby's stored chat is damaged, and starts afresh")
        return []
