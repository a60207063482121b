"""The options, state and actions of Multiverse Sim.

The view is a `World`, and a patch must keep within the bounds set here. Clients of release 1.0
refuse a view with any other field, feed type or length, so whatever else the rules keep is in the
state's `Story`, and whatever else a client needs is in events.
"""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from playhall.errors import unknown
from playhall.game import Action, Options
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.sentences import FIRST_LINE
from playhall.games.multiverse.story import Story
from playhall.i18n import pgettext

MESSAGE_LIMIT = 500
MEMORY = 12
"""The number of lines that a character remembers."""
SUMMARY_LINES = 6
HISTORY_EVENTS = 30
FEED_LINES = 32
MAX_POWER = 10**9
MAX_PATCHED_COUNT = 1 << 61
"""A patch may raise a count only to this, so that play can never take it past 64 bits."""


def _in_the_cast(name: str) -> str:
    if name not in roles():
        raise ValueError(unknown(pgettext("fighter", "character"), name, roles()))
    return name


Name = Annotated[str, AfterValidator(_in_the_cast)]
Level = Annotated[int, Field(ge=0, le=100)]
Count = Annotated[int, Field(ge=0)]
Text = Annotated[str, Field(max_length=600)]
Label = Annotated[str, Field(max_length=80)]
Kind = Literal["dialogue", "battle", "transform", "event", "join", "save", "system", "retry"]


class MultiverseOptions(Options):
    mercy: bool = Field(
        default=True,
        title="Mercy",
        description="Nobody falls while only two are alive and someone has yet to join",
    )
    consequences: bool = Field(
        default=False,
        title="Consequences",
        description="Feelings start and sway battles, and at 0% stability a finale begins",
    )
    rebuilt: bool = Field(default=False, json_schema_extra={"hidden": True})
    """The server sets this when the world replaces one that could not be loaded."""


class _StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Emotions(_StrictModel):
    anger: Level
    joy: Level
    pride: Level
    fear: Level


class Relationship(_StrictModel):
    trust: Level = 50
    friendship: Level = 50
    rivalry: Level = 50


class Character(_StrictModel):
    goal: Label
    power: Annotated[int, Field(ge=0, le=MAX_POWER)]
    emotions: Emotions
    form: Label | None = None
    alive: bool = True
    wins: Count = 0
    relationships: dict[Name, Relationship] = {}
    memory: Annotated[list[Text], Field(max_length=MEMORY)] = []
    summary: Text = ""


class Entry(_StrictModel):
    type: Kind
    text: Text


class World(_StrictModel):
    characters: dict[Name, Character]
    mercy: bool
    stability: Level = 100
    messages: Annotated[int, Field(ge=0, le=MESSAGE_LIMIT)] = 0
    ticks: Count = 0
    line: Text = FIRST_LINE
    """The latest thing that was said."""
    event: Text | None = None
    """The cosmic event that is active."""
    history: Annotated[list[Text], Field(max_length=HISTORY_EVENTS)] = []
    feed: Annotated[list[Entry], Field(max_length=FEED_LINES)] = []
    """The latest reports, with the newest first."""

    def living(self) -> list[str]:
        """Return the living characters in the cast's order, even if a patch has reordered them."""
        return [n for n in roles() if n in self.characters and self.characters[n].alive]

    def absent(self) -> list[str]:
        """Return the characters who have not joined yet."""
        return [name for name in roles() if name not in self.characters]

    def over(self) -> bool:
        return self.messages >= MESSAGE_LIMIT or len(self.living()) < 2


class State(World):
    """A world, with what the rules keep beside it."""

    consequences: bool = False
    story: Story = Field(default_factory=Story)

    def over(self) -> bool:
        return super().over() or self.story.mended

    def in_finale(self) -> bool:
        """Whether the finale is on. It needs no story, so a client can tell."""
        return self.consequences and self.stability == 0 and not self.over()


class Button(Action):
    type: Literal["step", "add_character", "world_event", "battle", "transform", "save", "reset"]


class Patch(Action):
    """An edit of the world. Maps are merged into the world's, and other values replace theirs."""

    type: Literal["patch"] = "patch"
    state: dict[str, Any]
    whole: bool = False
    """Whether `state` is a whole world, to replace this one."""


MultiverseAction = Button | Patch
