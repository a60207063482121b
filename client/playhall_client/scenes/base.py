"""The contract between a game's presentation and the window."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Protocol

from playhall.game import Data
from playhall.protocol.messages import Frame, Update
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.scenes.sound import Speaker
from playhall_client.table import Table
from playhall_client.ui.chat import ChatBox
from playhall_client.ui.context import Ui
from playhall_client.ui.dialog import Dialog


@dataclass(frozen=True)
class Props:
    """What the window lends to a scene."""

    table: Table
    chat: ChatBox
    speaker: Speaker
    memory: "Memory"
    show: Callable[[Dialog], None]
    toast: Callable[[str], None]


class Memory(Protocol):
    """A game's own settings, which are kept from one run to the next."""

    def recall(self, game: str) -> Data: ...

    def memorise(self, game: str, **changes: object) -> None: ...


class Setup(ABC):
    """What a room shows while it waits for a match, in place of the plain seats and options."""

    def __init__(self, props: Props) -> None:
        self.props = props
        self.table = props.table

    @abstractmethod
    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        """As `Scene.draw`."""


class Scene(ABC):
    """One match on the screen. It may be made at any step, and must then show that step."""

    has_chat: ClassVar[bool] = False
    """Whether it draws `props.chat` and the log itself. If not, the top bar offers a drawer."""
    has_pace: ClassVar[bool] = False
    """Whether it draws the owner's pause and speed itself."""

    def __init__(self, props: Props, update: Update) -> None:
        self.props = props
        self.table = props.table

    def hear(self, update: Update) -> None:  # noqa: B027
        """The next step; or after a gap, a `Snapshot`. Many may come between two frames."""

    def see(self, frame: Frame) -> None:  # noqa: B027
        """The next pose, in a game that streams them. `Playback` smooths them."""

    @abstractmethod
    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        """Take input, and draw a frame: `stage.draw` once, and panels within `area`."""

    @property
    def settled(self) -> bool:
        """Whether it has shown all that it has heard. The result waits for this."""
        return True

    def result_panel(self) -> Dialog | None:
        """What the end of the match shows, if not the usual panel."""
        return None

    def suggest(self, action: Data) -> None:  # noqa: B027
        """A hint has been given, and is `table.hint` until the next step. Make it easy to take."""

    def cancel(self) -> bool:
        """Escape was pressed. Returns whether that undid something, such as a selection."""
        return False
