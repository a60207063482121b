"""The panels around the arena: three metrics, the control bar, and the layout of the lists."""

from playhall.games.multiverse.model import MESSAGE_LIMIT, State
from playhall_client.games.multiverse import lists
from playhall_client.games.multiverse.control_bar import controls_height, draw_controls
from playhall_client.kit import RIGHT, Props, Rect, Ui, controls, theme

THREE_COLUMNS_WIDTH = 1040
"""The smallest width at which the dashboard has three columns."""
_SIDE_COLUMN_WIDTH = 390


class Dashboard:
    def __init__(self, props: Props) -> None:
        self._props = props

    def draw(self, ui: Ui, area: Rect, world: State) -> Rect:
        """Draw the panels, and return the area that is left for the arena."""
        if area.w < THREE_COLUMNS_WIDTH:
            return self._draw_one_column(ui, area.inset(theme.GAP), world)
        area = area.inset(theme.MARGIN)
        head = area.cut_top(106, theme.GAP)
        self._draw_message_count(ui, head.cut_right(210, theme.GAP), world)
        self._draw_stability(ui, head.cut_right(290, theme.GAP), world)
        self._draw_headline(ui, head, world)
        for title, rect, draw in (
            ("Simulation Feed", area.cut_left(280, theme.GAP), lists.draw_feed),
            ("Characters", area.cut_right(310, theme.GAP), lists.draw_characters),
        ):
            inside = ui.panel(rect, 13)
            controls.caption(ui, inside, title)
            with ui.scroll(title, inside) as column:
                draw(ui, column, world)
        inside = ui.panel(area.cut_bottom(controls_height(area.w - 22) + 46), 11)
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
        self._draw_headline(ui, arena.cut_top(104, 6), world)
        with ui.scroll("dashboard", ui.panel(area, 12)) as column:
            draw_controls(ui, column.cut_top(controls_height(column.w), 3), self._props, world)
            stability, count = column.cut_top(110, 12).columns(2, 6)
            self._draw_stability(ui, stability, world)
            self._draw_message_count(ui, count, world)
            controls.caption(ui, column, "World history")
            lists.draw_history(ui, column.cut_top(56, 10), world)
            controls.caption(ui, column, "Simulation Feed")
            with ui.scroll("feed", column.cut_top(220, 14)) as entries:
                entries.cut_right(12)
                lists.draw_feed(ui, entries, world)
            controls.caption(ui, column, "Characters")
            lists.draw_characters(ui, column, world)
        return arena

    def _draw_headline(self, ui: Ui, rect: Rect, world: State) -> None:
        inside = ui.panel(rect, 12)
        head = inside.cut_top(16, 4)
        head.cut_left(ui.paint.text(head, "MULTIVERSE SIM", theme.CAPTION, theme.FAINT), 10)
        if world.consequences:
            mode, ink = ("FINALE", theme.RED) if world.in_finale() else ("CONSEQUENCES", theme.GOLD)
            head.cut_right(ui.paint.text(head, mode, theme.CAPTION, ink, RIGHT), 10)
        ui.paint.text(head, world.event or "", theme.CAPTION, lists.KINDS["event"])
        counts = f"Messages {world.messages}/{MESSAGE_LIMIT} · History {len(world.history)}"
        meta = f"{counts} · Last line updates every step"
        ui.paint.text(inside.cut_bottom(15, 2), meta, theme.TINY, theme.MUTED)
        fitting = (
            s
            for s in (theme.HEADING, theme.STRONG, theme.SMALL)
            if ui.paint.height(world.line, inside.w, s) <= inside.h
        )
        with ui.paint.clipped(inside):
            ui.paint.paragraph(inside, world.line, next(fitting, theme.TINY))

    def _draw_stability(self, ui: Ui, rect: Rect, world: State) -> None:
        inside = ui.panel(rect, 12)
        controls.caption(ui, inside, "Timeline stability")
        row = inside.cut_top(28, 3)
        ui.paint.text(
            row.cut_left(72),
            f"{world.stability}%",
            theme.TITLE,
            theme.RED if world.stability < 35 else theme.INK,
        )
        lists.gradient_meter(ui, row.centred(h=6), ui.ease("stability", world.stability / 100, 5))
        note = "World drift reacts to battles, rivalries and cosmic events."
        if world.in_finale():
            note = "The finale: only those who trust each other can mend it."
        ui.paint.paragraph(inside, note, theme.TINY, theme.MUTED)

    def _draw_message_count(self, ui: Ui, rect: Rect, world: State) -> None:
        inside = ui.panel(rect, 12)
        controls.caption(ui, inside, "Message count")
        ui.paint.text(inside.cut_top(28, 3), str(world.messages), theme.TITLE)
        ui.paint.paragraph(
            inside, "Lines of autonomous dialogue spoken so far.", theme.TINY, theme.MUTED
        )
