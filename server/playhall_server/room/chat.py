"""The chat of a room or of the lobby."""

import logging
from collections import deque
from collections.abc import Collection
from itertools import islice

from playhall.protocol.messages import Said
from playhall.text import clean_chat
from playhall_server.effects.outbox import Client, Outbox
from playhall_server.effects.write_buffer import unpack

log = logging.getLogger(__name__)

LINES_KEPT = 50
LINES_IN_SIGHT = 8


class ChatLog:
    """`listeners` is a live collection that its owner keeps up to date."""

    def __init__(self, room: str | None, listeners: Collection[Client], outbox: Outbox) -> None:
        self._room = room
        self._listeners = listeners
        self._outbox = outbox
        self.lines: deque[Said] = deque(maxlen=LINES_KEPT)
        self.changed = False

    def say(self, client: Client, text: str) -> None:
        self._add(client.player, client.name, clean_chat(text))

    def notice(self, text: str) -> None:
        self._add(None, "", text)

    def notice_once(self, text: str) -> None:
        """A notice that anyone can cause at will, and so is not repeated while it is in sight."""
        if all(line.text != text for line in islice(reversed(self.lines), LINES_IN_SIGHT)):
            self.notice(text)

    def transient_notice(self, text: str) -> Said:
        """A notice that is not kept, and so has no number."""
        return Said(room=self._room, number=0, player=None, name="", text=text)

    def repeat_to(self, client: Client) -> None:
        for line in self.lines:
            self._outbox.send(client, line)

    def hear(self, line: Said) -> None:
        """Add a line that has its number, unless that is not a new one."""
        if line.number > self._last_number:
            self.lines.append(line)
            self.changed = True
            self._outbox.broadcast(self._listeners, line)

    @property
    def _last_number(self) -> int:
        return self.lines[-1].number if self.lines else 0

    def _add(self, player: str | None, name: str, text: str) -> None:
        number = self._last_number + 1
        self._write(Said(room=self._room, number=number, player=player, name=name, text=text))

    def _write(self, line: Said) -> None:
        self.hear(line)


def read_lines(stored: bytes | None) -> list[Said]:
    try:
        return [Said(**line) for line in (unpack(stored) if stored else ())]
    except (ValueError, TypeError):
        log.warning("The lobby's stored chat is damaged, and starts afresh")
        return []
