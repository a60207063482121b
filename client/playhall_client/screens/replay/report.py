"""The review's findings as cards and rows: the turning point, the players and their decisions."""

from collections.abc import Callable
from functools import partial

from playhall.i18n import gettext, pgettext
from playhall.review import Swing
from playhall.review.model import NOTICEABLE
from playhall_client.base.colour import WHITE, Colour
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import percent
from playhall_client.screens.replay.words import Narrator, ink_for, most_moved, signed
from playhall_client.screens.words import elapsed
from playhall_client.session.replay.findings import Findings
from playhall_client.session.replay.highlights import big_moments
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE, RIGHT
from playhall_client.ui.widgets.controls import caption, focus_ring

_LINE, _INSET = 18, 8
_MOVE_LINE, _CURRENT_INSET = 26, 4
"""In the card of the current swing, a move has the height of two small lines."""
_PLAYED, _BETTER = pgettext("review", "Played"), pgettext("review", "Better")
_HEADINGS = (gettext("Dice").upper(), gettext("Choices").upper(), gettext("Accuracy").upper())
"""The players' table, from the right."""
_HEADING = theme.Style(12, "SemiBold")
_LEAST_LABEL, _LEAST_COLUMN, _ACCURACY = 48, 50, 46
_TWO_LINE_SIZES = (13, 12, 11)
_ACCURATE, _SLOPPY = 80, 55


class Report:
    """Each `draw_` method cuts what it draws off the top of a column.

    Those with cards return the swing that was pressed, if one was.
    """

    def __init__(
        self, player: ReplayPlayer, findings: Findings, words: Narrator, own_seat: int | None
    ) -> None:
        self._player, self._findings, self.words = player, findings, words
        self._verdict = words.verdict(findings, own_seat)
        self._turning_point = words.happened(findings.turning_point), words.turning_point(findings)
        self._choices = {
            swing.step: (words.played(swing), words.better(swing))
            for own in findings.costliest
            for swing in own
        }
        self._moments = [
            m for m in big_moments(player, findings) if m is not findings.turning_point
        ]
        self._seats = sorted(findings.seats, key=lambda seat: seat != own_seat)

    def draw_chances(self, ui: Ui, row: Rect, step: int) -> None:
        """Draw the graph's legend in the row, with each seat's chance at a step."""
        paint, chances = ui.paint, self._findings.review.chances[step]

        def draw() -> None:
            cells = row.columns(len(chances), 6)
            if len(chances) == 2:
                text = gettext("Draw {chance}", chance=percent(tie := 1 - sum(chances)))
                half = (row.w - max(80, paint.width(text, theme.TINY) + 12)) / 2
                cells = [row.copy().cut_left(half), row.copy().cut_right(half)]
                if tie > 2 * NOTICEABLE:
                    paint.text(row, text, theme.TINY, theme.FAINT, CENTRE)
            for seat, cell in enumerate(cells):
                name = self.words.names[seat] if cell.w > 100 else ""
                if len(chances) == 2 and seat:
                    cell = cell.cut_right(min(cell.w, 52 + paint.width(name, theme.TINY)))
                self._mark(ui, cell, seat)
                paint.text(cell.cut_left(36), percent(chances[seat]), theme.CAPTION)
                paint.text(cell, name, theme.TINY, theme.MUTED)

        paint.keep("chances", (row.copy(), chances), draw)

    def draw_current(self, ui: Ui, column: Rect, swing: Swing | None, *, ahead: bool) -> None:
        """Draw the swing under the playhead or, if it is `ahead`, the one about to be played."""
        moves = 2 if self._findings.judged else 1
        rect = column.cut_top(moves * _MOVE_LINE + _LINE + 2 * _CURRENT_INSET, theme.GAP)
        draw = partial(self._draw_current, ui, rect, swing, ahead=ahead)
        ui.paint.keep("current", (self, rect.copy(), swing, ahead), draw)

    def draw_summary(
        self, ui: Ui, column: Rect, chosen: Swing | None, *, steers: bool
    ) -> Swing | None:
        paint, swing = ui.paint, self._findings.turning_point
        what, effect = self._turning_point
        width = column.w - 2 * _INSET - 4
        height = paint.height(what, width, theme.SMALL_STRONG) + paint.height(
            effect, width, theme.SMALL
        )

        def draw(inside: Rect) -> None:
            head = inside.cut_top(16, 3)
            paint.icon(head.cut_left(13, 5).centre, "zap", 13, theme.GOLD)
            paint.text(head, gettext("Turning point").upper(), theme.CAPTION, theme.GOLD)
            paint.text(head, self._time_of(swing), theme.TINY, theme.FAINT, RIGHT)
            paint.paragraph(inside, what, theme.SMALL_STRONG, gap=3)
            paint.paragraph(inside, effect, theme.SMALL, theme.MUTED)

        rect = column.cut_top(height + 22 + 2 * _INSET, 12)
        pressed = self._card(
            ui, "turning_point", rect, draw, chosen=swing is chosen, enabled=steers
        )
        moment = None
        if self._findings.judged:
            draw_players = partial(self._draw_players, ui, column.copy())
            column.y = paint.keep("players", (self, column.copy()), draw_players)
        else:
            moment = self._draw_moments(ui, column, steers=steers)
        return swing if pressed else moment

    def draw_decisions(
        self, ui: Ui, column: Rect, chosen: Swing | None, *, steers: bool
    ) -> Swing | None:
        paint, pressed = ui.paint, None
        width = column.w - 2 * _INSET - 4 - _label_width(ui)
        for seat in self._seats:
            head = column.cut_top(20, 4)
            self._mark(ui, head, seat)
            if (accuracy := self._findings.review.accuracy[seat]) is not None:
                text = gettext("{share} accurate", share=percent(accuracy / 100))
                cell = head.cut_right(paint.width(text, theme.TINY) + 1, 6)
                paint.text(cell, text, theme.TINY, _accuracy_ink(accuracy), RIGHT)
            paint.text(head, self.words.names[seat], theme.SMALL_STRONG)
            if not self._findings.costliest[seat]:
                text = (
                    gettext("Made no decision.")
                    if accuracy is None
                    else gettext("No decision cost anything.")
                )
                paint.text(column.cut_top(_LINE, 4), text, theme.SMALL, theme.FAINT)
            for number, swing in enumerate(self._findings.costliest[seat]):
                lines = sum(paint.height(t, width, theme.SMALL) for t in self._choices[swing.step])
                rect = column.cut_top(lines + _LINE + 6 + 2 * _INSET, 4)
                draw, name = partial(self._draw_decision, ui, swing), f"decision:{seat}:{number}"
                if self._card(ui, name, rect, draw, chosen=swing is chosen, enabled=steers):
                    pressed = swing
            column.cut_top(theme.GAP)
        return pressed

    def _card(
        self,
        ui: Ui,
        name: str,
        rect: Rect,
        draw: Callable[[Rect], None],
        *,
        chosen: bool,
        enabled: bool,
    ) -> bool:
        """Draw a card that can be pressed, with `draw` for its inside. Return whether it was."""
        touch, paint = ui.touch(name, rect, enabled=enabled, eager=True), ui.paint
        if ui.visible(rect):
            paint.fill(rect, WHITE.faded(0.06 + 0.07 * touch.glow + 0.04 * chosen), theme.RADIUS)
            if chosen:
                paint.outline(rect, theme.ACCENT.faded(0.7), theme.RADIUS)
            paint.keep(
                ("card", name), (self, rect.copy()), partial(draw, rect.inset(_INSET + 2, _INSET))
            )
            focus_ring(ui, rect, touch)
        return touch.clicked

    def _draw_current(self, ui: Ui, rect: Rect, swing: Swing | None, *, ahead: bool) -> None:
        paint, words, inside = ui.paint, self.words, rect.inset(_INSET + 2, _CURRENT_INSET)
        paint.fill(rect, theme.WELL, theme.RADIUS)
        if swing is None:
            paint.text(inside.cut_top(_MOVE_LINE), gettext("The match begins"), theme.SMALL_STRONG)
            hint = gettext("Each move’s effect on the chances is shown here.")
            paint.text(inside.cut_top(_LINE), hint, theme.TINY, theme.FAINT)
            return
        seat = most_moved(swing) if swing.seat is None else swing.seat
        head = inside.cut_top(_MOVE_LINE)
        self._mark(ui, head, seat)
        text = words.happened(swing)
        text = gettext("Next, {move}", move=text) if ahead else text
        one_line_or_two(ui, head, text, theme.SMALL_STRONG)
        row = inside.cut_top(_LINE)
        change = round(swing.chosen[seat], 2) + round(swing.rolled[seat], 2)  # So they add up.
        if self._findings.judged:
            _figure(ui, row, pgettext("review", "Chance"), change)
            self._draw_split(ui, row, swing, seat)
        else:
            _figure(ui, row, gettext("Chance of {name}", name=words.names[seat]), change)
        row = inside.cut_top(_MOVE_LINE)
        if swing.best and swing.cost >= NOTICEABLE:
            _cost(ui, row, swing)
            text = gettext("Better: {move}", move=words.better(swing))
            one_line_or_two(ui, row, text, theme.SMALL, theme.ACCENT)
        elif swing.best:
            paint.text(row, gettext("Nothing was clearly better."), theme.TINY, theme.FAINT)

    def _draw_players(self, ui: Ui, column: Rect) -> float:
        """Draw everyone's accuracy and the answer about the dice. Return where they end."""
        paint, findings = ui.paint, self._findings
        caption(ui, column, gettext("Was it me or the dice?"))
        paint.paragraph(column, self._verdict, theme.SMALL_STRONG, gap=8)
        head = column.cut_top(16, 2)
        widths = [max(_LEAST_COLUMN, paint.width(title, _HEADING) + 10) for title in _HEADINGS]
        for title, width in zip(_HEADINGS, widths, strict=True):
            paint.text(head.cut_right(width), title, _HEADING, theme.FAINT, RIGHT)
        for seat in self._seats:
            row, accuracy = column.cut_top(22), findings.review.accuracy[seat]
            paint.fill(Rect(row.x, row.y, row.w, 1), theme.WASH)
            rolled, chosen, accurate = (row.cut_right(width) for width in widths)
            for cell, change in ((rolled, findings.rolled[seat]), (chosen, findings.chosen[seat])):
                paint.text(cell, signed(change, unit=False), theme.SMALL, ink_for(change), RIGHT)
            text = "–" if accuracy is None else percent(accuracy / 100)
            paint.text(accurate, text, theme.SMALL_STRONG, _accuracy_ink(accuracy), RIGHT)
            self._mark(ui, row, seat)
            row.w += accurate.w - _ACCURACY  # An accuracy is narrower than its heading.
            paint.text(row, self.words.names[seat], theme.SMALL)
        column.cut_top(6)
        note = gettext("Points of chance gained or lost, by everyone’s choices and by the dice.")
        paint.paragraph(column, note, theme.TINY, theme.FAINT)
        return column.y

    def _draw_moments(self, ui: Ui, column: Rect, *, steers: bool) -> Swing | None:
        """List the other big moments of a match in which nobody decides anything."""

        def draw(swing: Swing, inside: Rect) -> None:
            head, seat = inside.cut_top(_LINE), most_moved(swing)
            one_line_or_two(ui, head.moved(0, -2), self.words.happened(swing), theme.SMALL)
            self._mark(ui, inside, seat)
            _figure(ui, inside, self.words.names[seat], swing.change(seat))

        pressed = None
        if self._moments:
            caption(ui, column, gettext("Other big moments"))
        for number, swing in enumerate(self._moments):
            rect, name = column.cut_top(2 * _LINE + 2 * _INSET, 4), f"moment:{number}"
            if self._card(ui, name, rect, partial(draw, swing), chosen=False, enabled=steers):
                pressed = swing
        return pressed

    def _draw_decision(self, ui: Ui, swing: Swing, inside: Rect) -> None:
        paint, indent = ui.paint, _label_width(ui)
        head = inside.cut_top(_LINE, 2)
        paint.text(head.cut_left(_LEAST_LABEL), self._time_of(swing), theme.TINY, theme.FAINT)
        _cost(ui, head, swing)
        assert swing.seat is not None
        self._draw_split(ui, head, swing, swing.seat)
        played, better = self._choices[swing.step]
        for label, text, ink in ((_PLAYED, played, theme.INK), (_BETTER, better, theme.ACCENT)):
            row = inside.cut_top(paint.height(text, inside.w - indent, theme.SMALL), 2)
            paint.text(row.cut_left(indent).cut_top(16), label, theme.TINY, theme.MUTED)
            paint.paragraph(row, text, theme.SMALL, ink)

    def _draw_split(self, ui: Ui, row: Rect, swing: Swing, seat: int) -> None:
        _figure(ui, row, pgettext("review", "Chosen"), swing.chosen[seat])
        _figure(ui, row, pgettext("review", "Rolled"), swing.rolled[seat])

    def _mark(self, ui: Ui, row: Rect, seat: int) -> None:
        ui.paint.mark(row.cut_left(10, 5).centre, 4.5, self._player.table.panel_colour(seat), seat)

    def _time_of(self, swing: Swing) -> str:
        return elapsed(self._player.times[swing.step])


def one_line_or_two(
    ui: Ui, row: Rect, text: str, style: theme.Style, ink: Colour = theme.INK
) -> None:
    """Draw a game's words for a move. If they are too long for the row, they take two lines."""
    paint = ui.paint
    if paint.width(text, style) > row.w:
        for size in _TWO_LINE_SIZES:
            small = style._replace(size=size)
            if (height := paint.height(text, row.w, small)) < 3 * size:
                paint.paragraph(Rect.around(row.centre, row.w, height), text, small, ink)
                return
    paint.text(row, text, style, ink)


def _label_width(ui: Ui) -> float:
    """Return the width of the column that says "Played" and "Better"."""
    return max(_LEAST_LABEL, *(ui.paint.width(each, theme.TINY) + 8 for each in (_PLAYED, _BETTER)))


def _figure(ui: Ui, row: Rect, label: str, change: float) -> None:
    """Draw a labelled change in a chance, cut off the left of the row."""
    paint, text = ui.paint, signed(change)
    room = Rect(row.x, row.y, row.w - paint.width(text, theme.CAPTION) - 4, row.h)
    row.cut_left(paint.text(room, label, theme.TINY, theme.MUTED), 4)
    row.cut_left(paint.text(row, text, theme.CAPTION, ink_for(change)), 10)


def _cost(ui: Ui, row: Rect, swing: Swing) -> None:
    text = gettext("Cost {share}", share=percent(max(swing.cost, 0.01)))
    cell = row.cut_right(ui.paint.width(text, theme.CAPTION) + 12, 6).centred(h=_LINE)
    ui.paint.fill(cell, theme.RED.faded(0.16), cell.h / 2)
    ui.paint.text(cell, text, theme.CAPTION, theme.RED, CENTRE)


def _accuracy_ink(accuracy: float | None) -> Colour:
    if accuracy is None:
        return theme.FAINT
    return (
        theme.ACCENT if accuracy >= _ACCURATE else theme.GOLD if accuracy >= _SLOPPY else theme.RED
    )
