"""What the games on a map share: an order is given by choosing its source, then its target."""

from typing import Any, Protocol

from playhall.game import Data
from playhall.protocol.messages import Update
from playhall_client.base.rect import Point
from playhall_client.scenes.base import Props, Scene
from playhall_client.scenes.step_animator import Director
from playhall_client.ui.banner import TurnBanner
from playhall_client.ui.context import Ui


class Orders(Protocol):
    source: Any
    """What has been chosen so far, or `None`."""


class MapScene(Scene):
    has_chat = True
    director: Director[Any, Any]
    orders: Orders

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
        text = f"{self.table.cast.whose(seat)} turn"
        self._banner.draw(ui, centre, turn, text, self.table.colour(seat), seat)
