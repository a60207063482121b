"""What the rules remember of a world besides its view, for its dialogue and its chronicle."""

from collections.abc import Sequence
from zlib import crc32

from pydantic import BaseModel, Field

from playhall.dice import Stream


class Cue(BaseModel):
    """Something that one character is about to say to another."""

    topic: str
    """A key of `Role.reactions`, or `answer` for the answer to an opening."""
    speaker: str
    listener: str
    about: str = ""
    """The form or the fallen fighter that is spoken of, or the opening that is answered."""
    tone: str = "discuss"
    reply: str | None = None
    """The topic with which the listener replies, if they do."""
    urgency: int = 0
    """Of several cues, the most urgent is spoken first."""
    wait: int = 0
    """How many other lines may be spoken before this one is no longer worth saying."""


class Fall(BaseModel):
    tick: int
    winner: str
    last_words: str


class Break(BaseModel):
    """The moment at which stability first reached 0."""

    tick: int
    cause: str
    """A clause that follows "when"."""


class Story(BaseModel):
    """Every field is bounded by the size of the cast or of the script."""

    said: list[int] = Field(default_factory=list)
    """The checksums of the lines that have been used, with the latest last."""
    cues: dict[str, Cue] = Field(default_factory=dict)
    """What is waiting to be said, by the type of the event that prompted it."""
    wins: dict[str, dict[str, int]] = Field(default_factory=dict)
    """How often each character has beaten each other one."""
    aid: dict[str, dict[str, int]] = Field(default_factory=dict)
    """How often each character has fought beside each other one."""
    falls: dict[str, Fall] = Field(default_factory=dict)
    broke: Break | None = None
    ticks_at_zero: int = 0
    """How many ticks began at 0% stability."""
    finale: int | None = None
    """How many ticks the finale has lasted, or `None` if there is none."""
    held: int = 0
    """For how many rounds of the finale in a row the living have held the timeline together."""
    mended: bool = False
    """Whether they have mended it, which ends the world."""

    def unused(self, lines: Sequence[str]) -> list[str]:
        said = set(self.said)
        return [line for line in lines if _checksum(line) not in said]

    def use(self, line: str) -> str:
        self.forget([line])
        self.said.append(_checksum(line))
        return line

    def forget(self, lines: Sequence[str]) -> None:
        """Let these lines be used again."""
        forgotten = set(map(_checksum, lines))
        self.said = [said for said in self.said if said not in forgotten]

    def pick(self, lines: Sequence[str], draws: Stream) -> str:
        """Use one of these lines. None repeats until all are used, and none comes twice running."""
        if not (choices := self.unused(lines)):
            latest = max(lines, key=lambda line: self.said.index(_checksum(line)))
            choices = [line for line in lines if line != latest] or [latest]
            self.forget(lines)
        return self.use(draws.choice(choices))


def _checksum(line: str) -> int:
    return crc32(line.encode())
