"""The base classes of a game's screens, `Scene` and `Setup`, and the context that they get."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Protocol

from playhall.game import Data
from playhall.protocol.messages import Frame, Update
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.scenes.guide import GuideWords, Instruction
from playhall_client.scenes.sound import Speaker
from playhall_client.table import Table
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.chat import ChatBox
from playhall_client.ui.widgets.dialog import Dialog


@dataclass(frozen=True)
class Props:
    """A scene's context: the room model and the window's services."""

    table: Table
    """The room and its match."""
    chat: ChatBox
    """The room's chat field, for a scene that sets `has_chat`."""
    speaker: Speaker
    """The player of sounds."""
    memory: "Memory"
    """The game's own saved settings."""
    show: Callable[[Dialog], None]
    """A function that opens a dialog."""
    toast: Callable[[str], None]
    """A function that shows a short message, which goes away by itself."""


class Memory(Protocol):
    """A store for each game's own settings, which are kept from one run to the next."""

    def recall(self, game: str) -> Data:
        """Return the settings that are saved under a game's key. At first there are none."""

    def memorise(self, game: str, **changes: object) -> None:
        """Save these settings under a game's key, and keep its others. Values are plain data."""


class Setup(ABC):
    """A game's own screen before a match, shown in place of the default seats and options."""

    def __init__(self, props: Props) -> None:
        """Keep `props`, and its table as `table`. There is no match yet, so it has no view."""
        self.props = props
        self.table = props.table

    @abstractmethod
    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        """Handle input and draw one frame, as `Scene.draw` does."""


class Scene(ABC):
    """The display of one match. It may be created at any step, and must then show that step."""

    has_chat: ClassVar[bool] = False
    """Whether the scene draws `props.chat` and the log. If not, the top bar offers a drawer."""
    has_pace: ClassVar[bool] = False
    """Whether the scene draws the owner's pause and speed controls. If not, the top bar does."""

    def __init__(self, props: Props, update: Update) -> None:
        """Keep `props`, and its table as `table`. `update` is the step to show first.

        `hear` is not called for that step. A subclass must call `super().__init__(props, update)`.
        """
        self.props = props
        self.table = props.table

    def hear(self, update: Update) -> None:  # noqa: B027
        """Receive the next step, or a `Snapshot` if steps were missed.

        This may be called many times between two drawn frames.
        """

    def see(self, frame: Frame) -> None:  # noqa: B027
        """Receive the next pose, in a game that streams them. `Playback` interpolates poses."""

    @abstractmethod
    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        """Handle input and draw one frame. Call `stage.draw` once, and keep panels in `area`.

        `area` is the window without the platform's bars, and the scene may cut pieces from it.
        """

    @property
    def settled(self) -> bool:
        """Whether every step received has been shown. The result panel waits for this."""
        return True

    def result_panel(self) -> Dialog | None:
        """Return the dialog for the end of the match, or `None` for the default one."""
        return None

    def suggest(self, action: Data) -> None:  # noqa: B027
        """Make a hinted action easy to play, for example by selecting its piece.

        The action is also in `table.hint` until the next step.
        """

    @property
    def guide_words(self) -> GuideWords | None:
        """The words with which a guided turn is offered, or `None` if the game has no guide."""
        return None

    def instruction(self) -> Instruction | None:
        """Return what a new player should do next. It is called after `draw`, on their turn."""
        return None

    def cancel(self) -> bool:
        """Handle the Escape key. Return whether that undid something, such as a selection."""
        return False
