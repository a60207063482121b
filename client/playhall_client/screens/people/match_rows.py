"""The rows of a list of matches. A finished one has its winner, rating changes and replay."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from playhall.game import winners_of
from playhall.i18n import gettext, pgettext
from playhall.protocol.messages import PastMatch
from playhall.remote import Hall
from playhall.replay import Replay
from playhall.review import evaluators
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import date, joined
from playhall_client.look import looks
from playhall_client.screens.context import AppContext
from playhall_client.screens.match.result_footer import save_replay
from playhall_client.screens.people.names import draw_name
from playhall_client.screens.replay.forms import WatchTogetherForm
from playhall_client.screens.screen import poster
from playhall_client.screens.words import game_title, seat_name, signed
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import button

FetchReplay = Callable[[Callable[[Replay], None]], None]
"""A function that starts loading a replay, and later passes it to the given callback."""

_LINE, _PADDING = 20, 7
_POSTER, _BUTTON, _CROWN = 74, 32, 18
_BETWEEN_SEATS = 16


class Finished(NamedTuple):
    """A finished match, with the function that loads its replay."""

    past: PastMatch
    fetch: FetchReplay

    @classmethod
    def in_hall(cls, session: Session, past: PastMatch) -> "Finished":
        return cls(past, partial(session.fetch, partial(Hall.replay, match=past.match)))


class _Action(NamedTuple):
    """A button of a finished match's row."""

    name: str
    icon: str
    tip: str
    do: Callable[[], None]


class _Seat(NamedTuple):
    player: str | None
    name: str
    won: bool
    score: str
    gain: int | None

    @property
    def style(self) -> theme.Style:
        return theme.SMALL_STRONG if self.won else theme.SMALL

    def figures_width(self, ui: Ui) -> float:
        gain = 0 if self.gain is None else ui.paint.width(signed(self.gain), theme.CAPTION) + 7
        return ui.paint.width(self.score, theme.SMALL) + 7 + gain

    def width(self, ui: Ui) -> float:
        name = ui.paint.width(self.name, self.style) + 1
        return _CROWN * self.won + name + self.figures_width(ui)


def cut_row(ui: Ui, column: Rect, game: str, lines: int = 1) -> Rect:
    """Draw a row's background and poster, and return the rest, which has a title and `lines`."""
    rect = column.cut_top(22 + lines * _LINE + 2 * _PADDING, 6)
    ui.paint.fill(rect, theme.WASH, theme.RADIUS)
    row = rect.inset(_PADDING)
    if not ui.narrow:
        poster(ui, row.cut_left(_POSTER, 6).centred(h=42), looks().get(game), 6)
    row.cut_left(4)
    return row


def draw_title(ui: Ui, row: Rect, game: str, note: str = "") -> None:
    title = row.cut_top(22)
    title.cut_left(ui.paint.text(title, game_title(game), theme.SMALL_STRONG), 8)
    ui.paint.text(title, note, theme.TINY, theme.FAINT)


def draw_finished(ui: Ui, column: Rect, context: AppContext, number: int, match: Finished) -> None:
    """Draw the row that has this number in its list, cut off the top of the column."""
    past, seats = match.past, _seats(match.past)
    actions = _actions(context, match)
    buttons_width = len(actions) * (_BUTTON + 4) + 2
    taken = 2 * _PADDING + 4 + buttons_width + (0 if ui.narrow else _POSTER + 6)
    lines = _wrapped(ui, seats, column.w - taken)
    note, width = _note(past), ui.paint.width
    beside_title = column.w - taken - width(game_title(past.game), theme.SMALL_STRONG) - 8
    note_below = width(note, theme.TINY) > beside_title + 1
    row = cut_row(ui, column, past.game, len(lines) + note_below)
    buttons = row.cut_right(buttons_width).centred(h=_BUTTON).moved(6, 0)
    draw_title(ui, row, past.game, "" if note_below else note)
    if note_below:
        ui.paint.text(row.cut_top(_LINE), note, theme.TINY, theme.FAINT)
    for line in lines:
        rect = row.cut_top(_LINE)
        for seat in line:
            _draw_seat(ui, f"match:{number}", rect, seat)
    for name, icon, tip, do in actions:
        if button(ui, f"{name}:{number}", buttons.cut_left(_BUTTON, 4), icon=icon, tip=tip):
            do()


def _note(past: PastMatch) -> str:
    """Return when a match ended, after anything that is unusual about it."""
    notes = [gettext("Continuation")] * (past.continues_at is not None)
    notes += [pgettext("result", "Draw")] * (not winners_of(past.result))
    when = joined(" ", [date(past.ended, "MMMd"), date(past.ended, "Hm")])
    return joined(" · ", [*notes, when])


def _actions(context: AppContext, match: Finished) -> list[_Action]:
    session, fetch = context.session, match.fetch
    actions = [
        _Action("replay", "play", gettext("Watch the replay"), partial(fetch, context.play_replay))
    ]
    if match.past.game in evaluators():
        review = partial(fetch, partial(context.play_replay, reviewing=True))
        actions.append(_Action("review", "chart-line", gettext("Review the match"), review))
    if session and session.shares_replays:

        def share() -> None:
            context.show(WatchTogetherForm(context, session, match.past.match))

        actions.append(_Action("together", "users", gettext("Watch together"), share))
    save = partial(fetch, partial(save_replay, context))
    return [*actions, _Action("save", "download", gettext("Save the replay"), save)]


def _seats(past: PastMatch) -> list[_Seat]:
    """Return the match's seats, with the winners first. Partners can win together."""
    winners = winners_of(past.result)
    players, gains = dict(enumerate(past.players)), dict(enumerate(c.gain for c in past.changes))
    seats = [
        _Seat(
            players.get(n),
            seat_name(past.game, players.get(n), name),
            n in winners,
            f"({score})",
            gains.get(n),
        )
        for n, (name, score) in enumerate(zip(past.names, past.result["score"], strict=False))
    ]
    return sorted(seats, key=lambda seat: not seat.won)


def _wrapped(ui: Ui, seats: list[_Seat], width: float) -> list[list[_Seat]]:
    lines: list[list[_Seat]] = []
    left = 0.0
    for seat in seats:
        if seat.width(ui) > left:
            lines.append([])
            left = width
        lines[-1].append(seat)
        left -= seat.width(ui) + _BETWEEN_SEATS
    return lines


def _draw_seat(ui: Ui, where: str, line: Rect, seat: _Seat) -> None:
    paint, cell = ui.paint, line.cut_left(min(seat.width(ui), line.w), _BETWEEN_SEATS)
    if seat.won:
        paint.icon(cell.cut_left(_CROWN).at(0.4, 0.5), "crown", 14, theme.GOLD)
    figures = cell.cut_right(seat.figures_width(ui))
    ink = theme.INK if seat.won else theme.MUTED
    draw_name(ui, where, cell, seat.player, seat.name, seat.style, ink)
    figures.cut_left(6)
    figures.cut_left(paint.text(figures, seat.score, theme.SMALL, theme.FAINT), 6)
    if seat.gain is not None:
        ink = theme.ACCENT if seat.gain >= 0 else theme.RED
        paint.text(figures, signed(seat.gain), theme.CAPTION, ink)
