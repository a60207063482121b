"""The line of a result panel that shows this player's new rating, or why there is none."""

from playhall.i18n import gettext
from playhall.protocol.messages import RatingChange
from playhall_client.base.rect import Rect
from playhall_client.screens.words import signed
from playhall_client.session.session import Session
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import RIGHT


class RatingLine:
    """It asks the server when it is created. Its height does not change when the answer arrives."""

    def __init__(self, session: Session, table: Table) -> None:
        self._seat, room = table.mine[0], table.info.room
        self._took_part = not table.has_people or self._seat in table.info.counted
        self._changes: list[RatingChange] | None = None
        session.fetch(lambda hall: hall.room(room).rating_changes(), self._on_changes)

    def _on_changes(self, changes: list[RatingChange]) -> None:
        self._changes = changes

    def draw(self, ui: Ui, column: Rect) -> None:
        paint, rect = ui.paint, column.cut_top(40, 12)
        paint.fill(rect, theme.WASH, theme.RADIUS)
        row, why_not = rect.inset(12, 0), self._why_not_rated()
        paint.icon(row.cut_left(18, 8).centre, "medal", 18, theme.FAINT if why_not else theme.GOLD)
        if self._changes and not why_not:
            change = self._changes[self._seat]
            ink = theme.ACCENT if change.gain >= 0 else theme.RED
            paint.text(row.cut_right(50), signed(change.gain), theme.STRONG, ink, RIGHT)
            counted = round(ui.ease("rating", change.after, 5, start=change.before))
            paint.text(row.cut_right(56), str(counted), theme.STRONG, align=RIGHT)
        paint.text(row, why_not or gettext("Your rating"), colour=theme.MUTED)

    def _why_not_rated(self) -> str | None:
        if self._changes == []:
            return gettext("Not rated: a player never moved")
        if self._changes and not (self._took_part or self._changes[self._seat].gain):
            return gettext("Not rated for you: no first move")
        return None
