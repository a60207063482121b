"""The chat of a room or of the lobby."""

from collections import deque
from collections.abc import Collection
from itertools import islice

from playhall.protocol.messages import Said
from playhall.text import clean_chat
from playhall_server.post import Peer, Post

LINES_KEPT = 50
LINES_IN_SIGHT = 8


class ChatLog:
    """`listeners` is a live collection that its owner keeps up to date."""

    def __init__(self, room: str | None, listeners: Collection[Peer], post: Post) -> None:
        self._room = room
        self._listeners = listeners
        self._post = post
        self.lines: deque[Said] = deque(maxlen=LINES_KEPT)
        self.changed = False

    def say(self, peer: Peer, text: str) -> None:
        self._add(peer.player, peer.name, clean_chat(text))

    def notice(self, text: str) -> None:
        self._add(None, "", text)

    def mention(self, text: str) -> None:
        """A notice that anyone can cause at will, and so is not repeated while it is in sight."""
        if all(line.text != text for line in islice(reversed(self.lines), LINES_IN_SIGHT)):
            self.notice(text)

    def aside(self, text: str) -> Said:
        """A notice that is not kept, and so has no number."""
        return Said(room=self._room, number=0, player=None, name="", text=text)

    def repeat_to(self, peer: Peer) -> None:
        for line in self.lines:
            self._post.send(peer, line)

    def _add(self, player: str | None, name: str, text: str) -> None:
        number = self.lines[-1].number + 1 if self.lines else 1
        line = Said(room=self._room, number=number, player=player, name=name, text=text)
        self.lines.append(line)
        self.changed = True
        self._post.broadcast(self._listeners, line)
