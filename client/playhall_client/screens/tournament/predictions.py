"""The points table of predictions, and the row in which a room's next match is predicted."""

from collections.abc import Callable
from functools import partial

from playhall.i18n import gettext, pgettext
from playhall.protocol.predictions import OwnPredictions, PredictionTable
from playhall.remote import Room
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import RIGHT
from playhall_client.ui.widgets.controls import caption, segments
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.fields import Select

_ROW = 30
_MOST_SEGMENTS = 4
_DRAW, _NO_PICK = -1, -2


def draw_points(
    ui: Ui,
    column: Rect,
    table: PredictionTable,
    own: OwnPredictions,
    side_name: Callable[[str], str],
) -> None:
    """Draw the leaders, and then the player if they are not among them."""
    paint, you = ui.paint, own.row.player if own.row else None
    rows = {row.player: row for row in (*table.leaders, *([own.row] if own.row else []))}
    points, picks = gettext("Points").upper(), gettext("Picks").upper()
    width = max(56, *(paint.width(title, theme.CAPTION) + 10 for title in (points, picks)))
    if rows:
        head = column.cut_top(20, 2).inset(10, 0)
        paint.text(head.cut_right(width), points, theme.CAPTION, theme.FAINT, RIGHT)
        paint.text(head.cut_right(width), picks, theme.CAPTION, theme.FAINT, RIGHT)
    for row in rows.values():
        rect = column.cut_top(_ROW, 4)
        paint.fill(rect, theme.ACCENT.faded(0.14) if row.player == you else theme.WASH, 8)
        line = rect.inset(10, 0)
        paint.text(line.cut_right(width), str(row.points), theme.SMALL_STRONG, align=RIGHT)
        paint.text(line.cut_right(width), str(row.made), theme.SMALL, theme.MUTED, RIGHT)
        line.cut_left(paint.text(line, row.name, theme.SMALL), 10)
        if row.adopted and line.w > 40:
            paint.text(
                line, gettext("backs {name}", name=side_name(row.adopted)), theme.TINY, theme.FAINT
            )


def offers_predictions(table: Table) -> bool:
    """Return whether a room shows its predictions. Someone alone with one match needs none."""
    return bool(table.info.predictions) and (table.info.repeat or not table.offline)


def _side_name(table: Table, name: str) -> str:
    return name if table.info.seats else table.look.side_name(name)


class PickRow:
    """The choice of who wins a room's next match. It draws nothing while that is closed."""

    def __init__(self, table: Table) -> None:
        self._table, self._select = table, Select[int]()

    def draw(self, ui: Ui, column: Rect) -> None:
        table, own = self._table, self._table.own_predictions
        sides = list(table.info.predictions.sides) if table.info.predictions else []
        if not (sides and offers_predictions(table)):
            return
        points = gettext("Your points: {points}", points=own.row.points) if own.row else ""
        caption(ui, column, joined(" · ", [gettext("Who wins the next match?"), points]))
        choices = {number: _side_name(table, side) for number, side in enumerate(sides)}
        choices[_DRAW] = pgettext("result", "Draw")
        picked = [sides.index(w) if w in sides and w else _DRAW for _, w in own.picks]
        now, row = next(iter(picked), _NO_PICK), column.cut_top(theme.SMALL_CONTROL + 4, 14)
        if len(choices) <= _MOST_SEGMENTS:
            chosen = segments(ui, "predict", row, choices, now)
        else:
            choices = {_NO_PICK: gettext("Choose"), **choices}
            chosen = self._select.draw(ui, "predict", row, choices, now)
        if chosen not in (now, _NO_PICK):
            table.ask(Room.predict, None if chosen == _DRAW else chosen)


class PredictionsDialog(Dialog):
    def __init__(self, table: Table) -> None:
        super().__init__(gettext("Predictions"))
        self._table, self._pick = table, PickRow(table)

    def content(self, ui: Ui, column: Rect) -> None:
        if not (predictions := self._table.info.predictions):
            self.close()
            return
        self._pick.draw(ui, column)
        ui.paint.paragraph(column, self._explanation(predictions), theme.SMALL, theme.MUTED, gap=12)
        side_name = partial(_side_name, self._table)
        draw_points(ui, column, predictions, self._table.own_predictions, side_name)

    def _explanation(self, predictions: PredictionTable) -> str:
        if predictions.sides:
            return gettext(
                "A right prediction earns a point. Picks are hidden until the match starts."
            )
        text = gettext("You can predict the next match when this one is over.")
        if not predictions.votes:
            return text
        votes = [
            joined(" ", [_side_name(self._table, each.winner), str(each.viewers)])
            if each.winner
            else gettext("a draw {count}", count=each.viewers)
            for each in predictions.votes
        ]
        picks = gettext("The picks for this match: {picks}.", picks=joined(", ", votes))
        return joined(" ", [picks, text])
