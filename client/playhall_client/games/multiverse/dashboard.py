"""The panels around the arena: three metrics, the control bar, and the layout of the lists."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from playhall.games.multiverse.model import MESSAGE_LIMIT, State
from playhall_client.games.multiverse import lists
from playhall_client.games.multiverse.control_bar import controls_height, draw_controls
from playhall_client.games.multiverse.recognition import recognise
from playhall_client.kit import RIGHT, Props, Rect, Ui, controls, theme
from playhall_client.look import gettext, joined, percent

T = TypeVar("T")

THREE_COLUMNS_WIDTH = 1040
"""The smallest width at which the dashboard has three columns."""
_SIDE_COLUMN_WIDTH = 390
_METRIC_HEIGHT = 82
"""The height of a metric's panel without its note, which wraps."""
_TITLE = "MULTIVERSE SIM"
_FEED, _CHARACTERS = gettext("Simulation Feed"), gettext("Characters")
_FINALE, _CONSEQUENCES = gettext("Finale").upper(), gettext("Consequences").upper()
_LINE_STYLES = (theme.HEADING, theme.STRONG, theme.SMALL, theme.TINY)
_COUNT_NOTE = gettext("Lines of autonomous dialogue spoken so far.")


class Dashboard:
    def __init__(self, props: Props) -> None:
        self._props = props

    def draw(self, ui: Ui, area: Rect, world: State) -> Rect:
        """Draw the panels, and return the area that is left for the arena."""
        if area.w < THREE_COLUMNS_WIDTH:
            return self._draw_one_column(ui, area.inset(theme.GAP), world)
        area = area.inset(theme.MARGIN)
        head = area.cut_top(106, theme.GAP)
        _draw_panel(ui, head.cut_right(210, theme.GAP), world, _draw_message_count)
        _draw_stability(ui, head.cut_right(290, theme.GAP), world)
        _draw_panel(ui, head, world, _draw_headline)
        for name, title, rect, draw in (
            ("feed", _FEED, area.cut_left(280, theme.GAP), lists.draw_feed),
            ("characters", _CHARACTERS, area.cut_right(310, theme.GAP), lists.draw_characters),
        ):
            inside = ui.panel(rect, 13)
            controls.caption(ui, inside, title)
            with ui.scroll(name, inside) as column:
                draw(ui, column, world)
        inside = ui.panel(area.cut_bottom(controls_height(ui, area.w - 22) + 46), 11)
        lists.draw_history(ui, inside.cut_bottom(26, -2), world)
        draw_controls(ui, inside, self._props, world)
        return area

    def _draw_one_column(self, ui: Ui, area: Rect, world: State) -> Rect:
        """Draw the panels in one scrolling column, and return the area left for the arena.

        The column is under the arena, or beside it in a window too low for that.
        """
        beside = area.w > max(_SIDE_COLUMN_WIDTH + 380, 1.25 * area.h)
        arena = (
            area.cut_left(area.w - _SIDE_COLUMN_WIDTH, 6)
            if beside
            else area.cut_top(area.h * 0.47 + 100, 6)
        )
        _draw_panel(ui, arena.cut_top(104, 6), world, _draw_headline)
        with ui.scroll("dashboard", ui.panel(area, 12)) as column:
            draw_controls(ui, column.cut_top(controls_height(ui, column.w), 3), self._props, world)
            notes, width = (_stability_note(world), _COUNT_NOTE), (column.w - 6) / 2 - 24
            height = _METRIC_HEIGHT + max(ui.paint.height(n, width, theme.TINY) for n in notes)
            stability, count = column.cut_top(max(110, height), 12).columns(2, 6)
            _draw_stability(ui, stability, world)
            _draw_panel(ui, count, world, _draw_message_count)
            controls.caption(ui, column, gettext("World history"))
            lists.draw_history(ui, column.cut_top(56, 10), world)
            controls.caption(ui, column, _FEED)
            with ui.scroll("feed", column.cut_top(220, 14)) as entries:
                entries.cut_right(12)
                lists.draw_feed(ui, entries, world)
            controls.caption(ui, column, _CHARACTERS)
            lists.draw_characters(ui, column, world)
        return arena


def _draw_panel(ui: Ui, rect: Rect, world: State, draw: Callable[[Ui, Rect, State], T]) -> T:
    """Draw a panel whose content changes only with the world, and return what `draw` returns."""
    inside = ui.panel(rect, 12)
    return ui.paint.keep(draw, (rect, world), partial(draw, ui, inside, world))


def _draw_headline(ui: Ui, inside: Rect, world: State) -> None:
    _draw_heading(ui, inside.cut_top(16, 4), world)
    line = recognise(world.line)
    heights = {s: ui.paint.height(line, inside.w, s) for s in _LINE_STYLES}
    if heights[theme.TINY] <= inside.h - 17:  # The longest lines need the counts' room.
        messages = gettext("Messages {said}/{most}", said=world.messages, most=MESSAGE_LIMIT)
        history = gettext("History {events}", events=len(world.history))
        facts = joined(" · ", (messages, history, gettext("Last line updates every step")))
        ui.paint.text(inside.cut_bottom(15, 2), facts, theme.TINY, theme.MUTED)
    style = next((s for s in _LINE_STYLES if heights[s] <= inside.h), theme.TINY)
    with ui.paint.clipped(inside):
        ui.paint.paragraph(inside, line, style)


def _draw_heading(ui: Ui, row: Rect, world: State) -> None:
    """Draw the title, the cosmic event and the mode. The title makes way for the event."""
    paint, event = ui.paint, recognise(world.event or "")
    if world.consequences:
        mode, ink = (_FINALE, theme.RED) if world.in_finale() else (_CONSEQUENCES, theme.GOLD)
        row.cut_right(paint.text(row, mode, theme.CAPTION, ink, RIGHT), 10)
    if paint.width(_TITLE, theme.CAPTION) + 10 + paint.width(event, theme.CAPTION) <= row.w:
        row.cut_left(paint.text(row, _TITLE, theme.CAPTION, theme.FAINT), 10)
    paint.text(row, event, theme.CAPTION, lists.KINDS["event"])


def _draw_stability(ui: Ui, rect: Rect, world: State) -> None:
    meter = _draw_panel(ui, rect, world, _draw_stability_texts)
    lists.gradient_meter(ui, "stability", meter, world.stability / 100, rate=5)


def _draw_stability_texts(ui: Ui, inside: Rect, world: State) -> Rect:
    """Draw all but the meter, and return its place."""
    controls.caption(ui, inside, gettext("Timeline stability"))
    row, ink = inside.cut_top(28, 3), theme.RED if world.stability < 35 else theme.INK
    ui.paint.text(row.cut_left(72), percent(world.stability / 100), theme.TITLE, ink)
    ui.paint.paragraph(inside, _stability_note(world), theme.TINY, theme.MUTED)
    return row.centred(h=6)


def _draw_message_count(ui: Ui, inside: Rect, world: State) -> None:
    controls.caption(ui, inside, gettext("Message count"))
    ui.paint.text(inside.cut_top(28, 3), str(world.messages), theme.TITLE)
    ui.paint.paragraph(inside, _COUNT_NOTE, theme.TINY, theme.MUTED)


def _stability_note(world: State) -> str:
    if world.in_finale():
        return gettext("The finale: only those who trust each other can mend it.")
    return gettext("World drift reacts to battles, rivalries and cosmic events.")
