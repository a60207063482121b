"""The top bar's account of a match: its clock, what delays it, and what kind of match it is."""

import math
from collections.abc import Callable

from playhall.game import winners_of
from playhall.i18n import gettext
from playhall.remote import Room
from playhall_client.base.rect import Rect
from playhall_client.screens.match.cautions import Caution, cautions
from playhall_client.screens.match.winners import who_wins
from playhall_client.screens.notices import Notice
from playhall_client.screens.tournament.labels import stage_name, tournament_title
from playhall_client.screens.words import countdown, duration
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.controls import (
    PRIMARY,
    button,
    button_width,
    focus_ring,
    pill,
    pill_width,
    pills,
)
from playhall_client.ui.widgets.dialog import Dialog

HURRY_SECONDS = 10
_CHAT_WIDTH = 260


def clock_reading(seconds: float) -> str:
    """Return a clock's reading: minutes and seconds, or from an hour up, larger units."""
    return duration(math.ceil(seconds) // 60 * 60) if _is_long(seconds) else countdown(seconds)


def draw_clock(ui: Ui, row: Rect, table: Table) -> None:
    """Draw the time left in the turn, or "Take over" if a bot has this player's seat."""
    if table.info.phase == "playing" and any(table.info.seats[seat].level for seat in table.mine):
        label = gettext("Take over") if row.w < 520 else gettext("A bot has your seat. Take over")
        cell = row.cut_right(button_width(ui, label, style=theme.SMALL_STRONG), 6).inset(0, 1)
        if button(ui, "take_over", cell, label, finish=PRIMARY):
            table.ask(Room.sit)
    elif (left := table.seconds_left) is not None:
        colour = theme.ACCENT if table.my_move else theme.MUTED
        colour, text = theme.RED if left <= HURRY_SECONDS else colour, clock_reading(left)
        width: float = 78 if len(text) > 4 else 70
        if long := _is_long(left):
            width = max(114, ui.paint.width(text, theme.SMALL_STRONG) + 39)
        cell = row.cut_right(width, 6).centred(h=26)
        ui.keep_clear(cell)
        ui.paint.fill(cell, colour.faded(0.15), 13)
        ui.paint.icon(cell.cut_left(28).at(0.6, 0.5), "timer", 14, colour)
        cell.cut_right(7)
        if long:
            ui.paint.text(cell, text, theme.SMALL_STRONG, colour, CENTRE)
        else:
            ui.paint.digits(cell.centre, text, theme.SMALL_STRONG, colour)


def draw_title(ui: Ui, row: Rect, table: Table, *, with_pills: bool) -> None:
    """Draw the title if it fits. `with_pills`, it gives way to those that a player must see."""
    fixture = table.info.fixture
    title = stage_name(fixture.stage) if fixture else table.game.title
    needed = 0.0
    if with_pills:
        needed = sum(
            pill_width(ui, each.label, each.icon) + 6 for each in _cautions_of_match(table)
        )
        needed += pill_width(ui, delay) + 6 if (delay := _delay_reason(table)) else 0

    def draw() -> float | None:
        fits = ui.paint.width(title, theme.STRONG) + (needed and needed + 12) <= row.w
        return ui.paint.text(row, title, theme.STRONG) if fits else None

    if width := ui.paint.keep("match title", (row.corners, title, needed), draw):
        row.cut_left(width, 12)


def draw_cautions_as_pills(
    ui: Ui, row: Rect, table: Table, show: Callable[[Dialog], None], *, brief: bool
) -> None:
    """Draw a pill for each caution, which opens its explanation.

    Chat never hides one. In a short row, a `brief` one is only its icon.
    """
    for caution in _cautions_of_match(table):
        label = caution.label
        if row.w < pill_width(ui, label, caution.icon) + _CHAT_WIDTH * brief:
            label = ""
        rect = row.copy().cut_left(pill_width(ui, label, caution.icon)).centred(h=24)
        if rect.w <= row.w:
            tip = gettext("{caution}: click to read why", caution=caution.label)
            touch = ui.touch(caution.key, rect, tip=tip)
            pill(ui, row, label, theme.GOLD.lighter(0.2 * touch.glow), caution.icon)
            focus_ring(ui, rect, touch, 12)
            if touch.clicked:
                show(Notice(caution.label, caution.explanation))


def draw_pills(ui: Ui, row: Rect, table: Table) -> None:
    """Draw the other status pills that fit, the most important first."""
    info = table.info
    if (delay := _delay_reason(table)) and row.w > 40:
        pill(ui, row, delay, theme.GOLD)
    tags = [(tournament_title(info.fixture.title), theme.MUTED, "trophy")] if info.fixture else []
    winners = winners_of(table.update.result) if table.update and table.update.result else []
    if len(winners) > 1:
        tags.append((who_wins(table.cast, winners), theme.ACCENT, "crown"))
    if not table.offline:
        if info.phase == "playing" and info.match and info.match.rated and not info.unrated:
            tags.append((gettext("Rated"), theme.GOLD, "medal"))
        tags.append((info.room, theme.MUTED, "lock" if info.private else ""))
        if info.watching:
            watching = gettext("{count} watching", count=info.watching)
            tags.append((watching, theme.MUTED, "eye"))
    pills(ui, row, tags)


def _is_long(seconds: float) -> bool:
    return math.ceil(seconds) >= 3600


def _cautions_of_match(table: Table) -> list[Caution]:
    """Once a match is over, `unrated` is about the next one, which the bar does not show."""
    over = table.info.phase == "finished"
    return [each for each in cautions(table) if not (over and each.key == "unrated")]


def _delay_reason(table: Table) -> str | None:
    """Return why the match is not moving, or None if nothing is delaying it."""
    if table.info.phase != "playing":
        return None
    if table.info.paused:
        return gettext("Paused")
    if table.update and (seat := table.update.to_move) is not None and table.missing(seat):
        return gettext("{name} is away", name=table.info.seats[seat].name)
    return None
