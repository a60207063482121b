"""The types of the events of Multiverse Sim. Each has a `text`, which tells it in a sentence."""

from typing import Literal

from typing_extensions import TypedDict


class _Told(TypedDict):
    text: str
    """What happened, in words."""


class _OfOne(_Told):
    who: str
    """The character who did it."""


class _OfTwo(_OfOne):
    other: str
    """The character to whom it was said or done."""


class Notice(_Told):
    """Something that concerns no one character. `event` is a cosmic event."""

    type: Literal["event", "system", "save", "retry", "finale", "hold", "chronicle"]


class Joined(_OfOne):
    type: Literal["join"]


class Spoke(_OfTwo):
    type: Literal["dialogue"]
    line: str
    tone: str
    topic: str


class Fought(_OfTwo):
    """A battle, which `who` won."""

    type: Literal["battle"]
    defeated: bool
    """Whether the loser has fallen."""


class LastWords(_OfOne):
    type: Literal["last_words"]
    line: str


class Transformed(_OfOne):
    type: Literal["transform"]
    form: str
    again: bool
    """Whether the character had that form already."""


class ChallengedOrSpared(_OfTwo):
    type: Literal["challenge", "spare"]


class Swayed(_OfOne):
    type: Literal["sway"]
    percent: int
    """The change that anger or fear makes to the fighter's strength."""


class Helped(_OfTwo):
    type: Literal["ally"]
    won: bool
    """Whether the fighter who was helped won."""


class Strained(_OfTwo):
    type: Literal["feud", "bond"]
    change: int
    """The change in the world's stability."""


MultiverseEvent = (
    Notice | Joined | Spoke | Fought | LastWords | Transformed
    | ChallengedOrSpared | Swayed | Helped | Strained
)  # fmt: skip
