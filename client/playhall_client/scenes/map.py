"""The base scene for games in which an order is given by choosing a source, then a target."""

from typing import Any, Protocol

from playhall.game import Data
from playhall.protocol.messages import Update
from playhall_client.base.rect import Point
from playhall_client.scenes.base import Props, Scene
from playhall_client.scenes.step_animator import Director
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.banner import TurnBanner


class Orders(Protocol):
    """The part of a game's input handler that `MapScene` needs."""

    source: Any
    """The selected source, or `None`."""


class MapScene(Scene):
    """A scene in which a hint selects the order's source, and Escape clears the selection.

    A subclass sets `director` and `orders`, and draws the chat itself.
    """

    has_chat = True
    director: Director[Any, Any]
    """The scene's step animator, for which the result panel waits."""
    orders: Orders
    """Any object with an attribute `source`, which is the selected source or `None`."""

    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        self._banner = TurnBanner()

    @property
    def settled(self) -> bool:
        return self.director.settled

    def suggest(self, action: Data) -> None:
        self.orders.source = action.get("source")

    def cancel(self) -> bool:
        selected, self.orders.source = self.orders.source, None
        return selected is not None

    def announce_turn(self, ui: Ui, centre: Point, turn: int, seat: int) -> None:
        """Show whose turn it is, briefly, whenever `turn` changes. Call it in every frame."""
        text = self.table.cast.whose_turn(seat)
        self._banner.draw(ui, centre, turn, text, self.table.panel_colour(seat), seat)
