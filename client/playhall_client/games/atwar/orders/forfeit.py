"""The question that is asked before an order throws unplaced troops away."""

from collections.abc import Callable

from playhall_client.games.atwar.orders.clicks import Orders
from playhall_client.kit import Dialog, Rect, Ui, controls, theme
from playhall_client.look import gettext, ngettext


class ForfeitQuestion(Dialog):
    """Enter and Escape go back to the board. The question closes when the turn ends."""

    def __init__(self, orders: Orders, label: str, order: Callable[[], None]) -> None:
        """Take the `order` that would forfeit the troops, and the `label` of its button."""
        troops = orders.state.troops
        super().__init__(
            ngettext("{count} troop left to place", "{count} troops left to place", troops)
        )
        self._orders, self._label, self._order = orders, label, order
        self._turn = orders.state.turn

    def content(self, ui: Ui, column: Rect) -> None:
        if self._orders.state.turn != self._turn or self._orders.state.over:
            self.close()
            return
        text = gettext("Troops that you do not place now are lost.")
        ui.paint.paragraph(column, text, colour=theme.MUTED, gap=20)
        back, onward = column.cut_top(theme.CONTROL).columns(2, theme.GAP)
        if controls.button(ui, "place", back, gettext("Place them"), finish=controls.PRIMARY):
            self.close()
        if controls.button(ui, "forfeit", onward, self._label, finish=controls.DANGER):
            self.close()
            self._order()
        if ui.confirmed:
            self.close()
