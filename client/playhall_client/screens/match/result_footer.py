"""The footer of a match's result: the new rating, the dice check, the luck table and the review."""

from collections.abc import Awaitable, Sequence
from functools import partial

from playhall.errors import PlayhallError
from playhall.files import home
from playhall.i18n import gettext, pgettext
from playhall.remote import Hall
from playhall.replay import Replay
from playhall.review import evaluators
from playhall.verify import Luck, Verdict
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import number
from playhall_client.screens.context import AppContext
from playhall_client.screens.match.rating_line import RatingLine
from playhall_client.screens.match.units import looked_up
from playhall_client.screens.match.winners import leavers_placed_last
from playhall_client.session.session import Session
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import RIGHT
from playhall_client.ui.widgets.controls import ButtonStyle, button, spinner
from playhall_client.ui.widgets.dialog import Dialog

VERDICTS = {
    "verified": (gettext("Dice verified"), "shield-check", theme.ACCENT),
    "consistent": (gettext("Dice consistent"), "shield", theme.MUTED),
    "unchecked": (gettext("Dice not checked"), "shield-question-mark", theme.MUTED),
    "failed": (gettext("Dice check failed"), "shield-alert", theme.RED),
}
_SAVE = gettext("Save replay")
_LUCK_ROWS = 4
"""The most rows of luck that fit on a result panel. `FairnessReport` always has the table."""
FAIRNESS_EXPLANATION = gettext(
    "Before a match, the server and each player commit to a secret, and the dice come from all of "
    "them together. A host cannot change your rolls, but can see them coming, steer the bots, or "
    "abandon the match."
)


def draw_verdict(ui: Ui, rect: Rect, verdict: Verdict | None, *, brief: bool = False) -> bool:
    """Draw the dice check's spinner, or the button with its result. Return if that was pressed.

    A `brief` one has no words.
    """
    if verdict is None:
        spinner(ui, rect.cut_left(24, 6).centre, 7)
        ui.paint.text(
            rect, "" if brief else gettext("Checking the dice…"), theme.SMALL, theme.MUTED
        )
        return False
    label, icon, colour = VERDICTS[verdict.status]
    finish = ButtonStyle(colour.faded(0.13), colour.faded(0.13), colour.faded(0.3), colour)
    cell, (label, tip) = rect.centred(h=theme.SMALL_CONTROL), ("", label) if brief else (label, "")
    return button(ui, "verdict", cell, label, icon, finish, tip=tip)


def draw_luck(ui: Ui, column: Rect, unit: str, lucks: Sequence[Luck | str]) -> None:
    """Draw the luck table. An entry that is only a name gets dashes for its unknown figures."""
    if not lucks:
        return
    paint, expected, got = ui.paint, pgettext("luck", "Expected"), pgettext("luck", "Got")
    got_width = max(44, paint.width(got, theme.CAPTION) + 10)
    expected_width = max(70, paint.width(expected, theme.CAPTION) + 10)
    heading = (gettext("Luck: {unit}", unit=looked_up(unit)), expected, got)
    for place, cells in enumerate([heading, *map(_luck_cells, lucks)]):
        row, style = column.cut_top(19).inset(4, 0), theme.SMALL if place else theme.CAPTION
        ink = theme.INK if place else theme.FAINT
        paint.text(row.cut_right(got_width), cells[2], style, ink, RIGHT)
        faint = theme.MUTED if place else ink
        paint.text(row.cut_right(expected_width), cells[1], style, faint, RIGHT)
        paint.text(row, cells[0], style, ink)


def _luck_cells(luck: Luck | str) -> tuple[str, str, str]:
    if isinstance(luck, str):
        return luck, "–", "–"
    decimals = len(f"{luck.got:.3f}".rstrip("0").partition(".")[2])
    return luck.name, number(luck.expected, 1), number(luck.got, decimals)


class FairnessReport(Dialog):
    """A dialog that explains the result of the dice check."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(VERDICTS[verdict.status][0])
        self._verdict = verdict

    def content(self, ui: Ui, column: Rect) -> None:
        ui.paint.paragraph(column, self._verdict.message, gap=10)
        ui.paint.paragraph(column, FAIRNESS_EXPLANATION, theme.SMALL, theme.MUTED, gap=12)
        draw_luck(ui, column, self._verdict.luck_unit, self._verdict.luck)


class ResultFooter:
    """The footer of a result panel. It starts the dice check as soon as it is created.

    Its height does not change when the check ends, so that no button moves from under the pointer.
    """

    def __init__(self, context: AppContext, session: Session, table: Table) -> None:
        room = table.info.room
        self._context, self._session, self._room = context, session, room
        self._luck_unit, self._names = table.game.luck_unit, table.cast.names
        rated = table.info.match and table.info.match.rated and table.mine
        self._rating = RatingLine(session, table) if rated else None
        self._continues_at = table.info.match.continues_at if table.info.match else None
        self._notes = _stand_in_notes(table)
        self._reviewed = table.game.key in evaluators()
        self._verdict: Verdict | None = None
        session.fetch(lambda hall: hall.room(room).verify(), self._checked, self._not_checked)

    def draw(self, ui: Ui, column: Rect) -> None:
        column.cut_top(14)
        ui.paint.line([column.at(0, 0), column.at(1, 0)], theme.EDGE)
        column.cut_top(12)
        if self._continues_at is not None:
            text = gettext(
                "A continuation from step {step} of a finished match. Not rated.",
                step=self._continues_at,
            )
            ui.paint.paragraph(column, text, theme.SMALL, theme.GOLD, gap=10)
        for text in self._notes:
            ui.paint.paragraph(column, text, theme.SMALL, theme.GOLD, gap=10)
        if self._rating:
            self._rating.draw(ui, column)
        label, icon = (
            (gettext("Review"), "chart-line") if self._reviewed else (gettext("Replay"), "film")
        )
        verdict, watch, save = _cut_buttons(ui, column, label)
        if draw_verdict(ui, verdict, self._verdict) and self._verdict:
            self._context.show(FairnessReport(self._verdict))
        if button(ui, "replay", watch, label, icon):
            play = partial(self._context.play_replay, reviewing=self._reviewed)
            self._session.fetch(self._replay, play)
        if button(ui, "save", save, _SAVE):
            self._session.fetch(self._replay, partial(save_replay, self._context))
        if self._luck_unit and len(self._names) <= _LUCK_ROWS:
            column.cut_top(8)
            known = self._verdict.luck if self._verdict else None
            draw_luck(ui, column, self._luck_unit, known or self._names)

    def _replay(self, hall: Hall) -> Awaitable[Replay]:
        return hall.room(self._room).replay()

    def _checked(self, verdict: Verdict) -> None:
        self._verdict = verdict

    def _not_checked(self, error: PlayhallError) -> None:
        self._verdict = Verdict("unchecked", error.translatable)


def _stand_in_notes(table: Table) -> list[str]:
    """Return a sentence for each seat that a bot finished, which says so if that cost its place."""
    info, notes = table.info, []
    for seat in info.stood_in:
        if seat in leavers_placed_last(info):
            text = gettext("A bot finished for {name}, who is placed last.")
        else:
            text = gettext("A bot finished for {name}.")
        notes.append(text.format(name=table.cast.names[seat]))
    return notes


def _cut_buttons(ui: Ui, column: Rect, watch_label: str) -> tuple[Rect, Rect, Rect]:
    """Return the cells of the verdict, Review and Save, in one row if any verdict would fit it."""
    paint, style = ui.paint, theme.SMALL_STRONG
    verdict_width = max(paint.width(label, style) for label, _, _ in VERDICTS.values()) + 12
    watch_width = max(88, paint.width(watch_label, style) + 38)
    save_width = max(98, paint.width(_SAVE, style) + 16)
    row = column.cut_top(theme.SMALL_CONTROL)
    if verdict_width + watch_width + save_width + 12 > row.w:
        column.cut_top(6)
        watch, save = column.cut_top(theme.SMALL_CONTROL).columns(2, 6)
        return row, watch, save
    save, watch = row.cut_right(save_width, 6), row.cut_right(watch_width, 6)
    return row.cut_left(min(row.w, max(176, verdict_width + 30))), watch, save


def save_replay(context: AppContext, replay: Replay) -> None:
    try:
        context.toasts.add(gettext("Saved as {path}", path=replay.save_in(home() / "replays")))
    except PlayhallError as error:
        context.show_error(error)
