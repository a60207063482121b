"""What has happened and what has been said, in words."""

from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from playhall.protocol.messages import Said
from playhall.text import printable

Tone = Literal["event", "highlight", "warning", "chat", "notice"]

LINES_KEPT = 200
_TALK = ("chat", "notice")


@dataclass(frozen=True)
class Line:
    text: str
    tone: Tone = "event"
    seat: int | None = None
    """The seat or side that it is about."""
    times: int = 1
    step: int = field(default=0, compare=False)
    """The step of the match that it tells of."""
    speaker: str | None = None
    """The id of the player who said it."""

    def __str__(self) -> str:
        return self.text if self.times == 1 else f"{self.text} ×{self.times}"

    def merged(self, later: "Line") -> "Line | None":
        """One line for both, if the later one only repeats this."""
        if self.tone != "chat" and replace(self, times=1) == later:
            return replace(self, times=self.times + 1)
        return None


def line_of(said: Said) -> Line:
    if said.player is None:
        return Line(printable(said.text), "notice")
    return Line(printable(f"{said.name}: {said.text}"), "chat", speaker=said.player)


class Log:
    def __init__(self, muted: Container[str | None] = ()) -> None:
        """What is said by those who are `muted` is hidden for as long as they are."""
        self._muted = muted
        self._lines: deque[Line] = deque(maxlen=LINES_KEPT)
        self._last_heard = 0
        self.chats = 0
        """How many lines people have said, for counting the unread ones."""

    def __iter__(self) -> Iterator[Line]:
        return (line for line in self._lines if line.speaker not in self._muted)

    def talk(self) -> list[Line]:
        """The lines that are not about the match."""
        return [line for line in self if line.tone in _TALK]

    def add(self, line: Line) -> None:
        if self._lines and (both := self._lines[-1].merged(line)):
            self._lines[-1] = both
        else:
            self._lines.append(line)

    def hear(self, said: Said) -> None:
        """The server repeats recent lines to someone who comes back. Each is kept once."""
        if not said.number or said.number > self._last_heard:
            self._last_heard = said.number or self._last_heard
            self.chats += said.player is not None and said.player not in self._muted
            self.add(line_of(said))

    def forget_match(self) -> None:
        self._lines = deque((line for line in self._lines if line.tone in _TALK), LINES_KEPT)
