"""A room's log, which holds match events, notices and chat as lines of text."""

from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from playhall.protocol.messages import Said
from playhall.text import printable
from playhall_client.i18n.formats import joined

Tone = Literal["event", "highlight", "warning", "chat", "notice"]
"""The kind of a log line, which decides its colour. A `highlight` is also bold."""

MAX_LINES = 200
_CHAT_TONES = ("chat", "notice")


@dataclass(frozen=True)
class Line:
    """One line of the log, with its `text` and its `tone`."""

    text: str
    tone: Tone = "event"
    seat: int | None = None
    """The seat or side that it is about, whose mark is drawn before it."""
    times: int = 1
    """How many times it was repeated in a row. The log counts this, and `str(line)` shows it."""
    step: int = field(default=0, compare=False)
    """The step of the match that it describes."""
    speaker: str | None = None
    """The id of the player who said it."""
    said: Said | None = None
    """The message that a chat line came in, which has its `room`, `number` and `name`."""

    def __str__(self) -> str:
        """Return the text with its count. A text that is marked for translation stays marked."""
        return self.text if self.times == 1 else joined(" ", (self.text, f"×{self.times}"))

    def merged(self, later: "Line") -> "Line | None":
        """Return one line with a higher count if `later` repeats this one. Chat is never merged."""
        if self.tone != "chat" and replace(self, times=1) == later:
            return replace(self, times=self.times + 1)
        return None


def line_of(said: Said) -> Line:
    if said.player is None:
        return Line(printable(said.translatable), "notice")
    return Line(printable(f"{said.name}: {said.text}"), "chat", speaker=said.player, said=said)


def _happened_after(line: Line, match: int, said: Said) -> bool:
    if said.after is None or line.tone in _CHAT_TONES:
        return False
    return (match, line.step) > said.after


class Log:
    """A room's latest log lines. Iterate over it for each `Line`, with the oldest first.

    When it is full, events make way before chat does.
    """

    def __init__(self, muted: Container[str | None] = ()) -> None:
        """Take the ids of `muted` players, whose lines are hidden for as long as they are muted."""
        self.muted = muted
        self._lines: deque[Line] = deque(maxlen=MAX_LINES)
        self._last_chat_number = 0
        self.chats = 0
        """The number of chat lines received from unmuted players, for counting unread ones."""
        self.has_chat = False
        """Whether any chat line has been added, even by a muted player."""
        self.in_view: set[Line] = set()
        """The chat lines that a scene has drawn in this frame, and so need no other showing."""

    def __iter__(self) -> Iterator[Line]:
        return (line for line in self._lines if line.speaker not in self.muted)

    def before(self, step: float) -> list[Line]:
        """Return the lines, without those that describe this step of the match or a later one."""
        return [line for line in self._lines if line.step < step and line.speaker not in self.muted]

    def talk(self) -> list[Line]:
        """Return the chat lines and notices, without the match's events."""
        return [line for line in self if line.tone in _CHAT_TONES]

    def add(self, line: Line) -> None:
        """Add a line to this window's log. It is sent to nobody."""
        self.has_chat |= line.tone == "chat"
        if self._lines and (both := self._lines[-1].merged(line)):
            self._lines[-1] = both
            return
        if len(self._lines) == MAX_LINES and len(self.talk()) < MAX_LINES // 2:
            events = (n for n, each in enumerate(self._lines) if each.tone not in _CHAT_TONES)
            del self._lines[next(events, 0)]
        self._lines.append(line)

    def hear(self, said: Said, match: int = 0) -> None:
        """Add a chat line unless it is a duplicate. The server resends recent lines on a rejoin.

        The line goes above the events of `match` that happened after it was said.
        """
        if not said.number or said.number > self._last_chat_number:
            self._last_chat_number = said.number or self._last_chat_number
            self.chats += said.player is not None and said.player not in self.muted
            if said.removes:
                kept = (line for line in self._lines if line.speaker != said.removes)
                self._lines = deque(kept, MAX_LINES)
            later: list[Line] = []
            while self._lines and _happened_after(self._lines[-1], match, said):
                later.append(self._lines.pop())
            self.add(line_of(said))
            self._lines.extend(reversed(later))

    def forget_match(self) -> None:
        self._lines = deque((line for line in self._lines if line.tone in _CHAT_TONES), MAX_LINES)
