"""The points table of predictions, and the row in which a room's next match is predicted."""

from playhall.protocol.predictions import OwnPredictions, PredictionTable
from playhall.remote import Room
from playhall_client.base.rect import Rect
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import caption, segments
from playhall_client.ui.dialog import Dialog
from playhall_client.ui.fields import Select
from playhall_client.ui.painter import RIGHT

_ROW = 30
_MOST_SEGMENTS = 4
_DRAW, _NO_PICK = -1, -2


def draw_points(ui: Ui, column: Rect, table: PredictionTable, own: OwnPredictions) -> None:
    """Draw the leaders, and then the player if they are not among them."""
    paint, you = ui.paint, own.row.player if own.row else None
    rows = {row.player: row for row in (*table.leaders, *([own.row] if own.row else []))}
    if rows:
        head = column.cut_top(20, 2).inset(10, 0)
        paint.text(head.cut_right(56), "POINTS", theme.CAPTION, theme.FAINT, RIGHT)
        paint.text(head.cut_right(56), "PICKS", theme.CAPTION, theme.FAINT, RIGHT)
    for row in rows.values():
        rect = column.cut_top(_ROW, 4)
        paint.fill(rect, theme.ACCENT.faded(0.14) if row.player == you else theme.WASH, 8)
        line = rect.inset(10, 0)
        paint.text(line.cut_right(56), str(row.points), theme.SMALL_STRONG, align=RIGHT)
        paint.text(line.cut_right(56), str(row.made), theme.SMALL, theme.MUTED, RIGHT)
        line.cut_left(paint.text(line, row.name, theme.SMALL), 10)
        if row.adopted and line.w > 40:
            paint.text(line, f"backs {row.adopted}", theme.TINY, theme.FAINT)


def offers_predictions(table: Table) -> bool:
    """Return whether a room shows its predictions. Someone alone with one match needs none."""
    return bool(table.info.predictions) and (table.info.repeat or not table.offline)


class PickRow:
    """The choice of who wins a room's next match. It draws nothing while that is closed."""

    def __init__(self, table: Table) -> None:
        self._table, self._select = table, Select[int]()

    def draw(self, ui: Ui, column: Rect) -> None:
        table, own = self._table, self._table.own_predictions
        sides = list(table.info.predictions.sides) if table.info.predictions else []
        if not (sides and offers_predictions(table)):
            return
        points = f" · Your points: {own.row.points}" if own.row else ""
        caption(ui, column, f"Who wins the next match?{points}")
        choices = dict(enumerate(sides)) | {_DRAW: "Draw"}
        picked = [sides.index(w) if w in sides and w else _DRAW for _, w in own.picks]
        now, row = next(iter(picked), _NO_PICK), column.cut_top(theme.SMALL_CONTROL + 4, 14)
        if len(choices) <= _MOST_SEGMENTS:
            chosen = segments(ui, "predict", row, choices, now)
        else:
            chosen = self._select.draw(ui, "predict", row, {_NO_PICK: "Choose", **choices}, now)
        if chosen not in (now, _NO_PICK):
            table.ask(Room.predict, None if chosen == _DRAW else chosen)


class PredictionsDialog(Dialog):
    def __init__(self, table: Table) -> None:
        super().__init__("Predictions")
        self._table, self._pick = table, PickRow(table)

    def content(self, ui: Ui, column: Rect) -> None:
        if not (predictions := self._table.info.predictions):
            self.close()
            return
        self._pick.draw(ui, column)
        text = "A right prediction earns a point. Picks are hidden until the match starts."
        if not predictions.sides:
            votes = ", ".join(f"{v.winner or 'a draw'} {v.viewers}" for v in predictions.votes)
            text = "You can predict the next match when this one is over."
            text = f"The picks for this match: {votes}. {text}" if votes else text
        ui.paint.paragraph(column, text, theme.SMALL, theme.MUTED, gap=12)
        draw_points(ui, column, predictions, self._table.own_predictions)
