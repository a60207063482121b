"""The menu before a match, and the overlay after one."""

from collections.abc import Mapping

from playhall.games.kale.model import CLUBS
from playhall.games.kale.pitch import CENTRE as CENTRE_SPOT
from playhall.games.kale.pitch import STARTS
from playhall.remote import Room
from playhall_client.games.kale.clubs import GLASS, GOLD, PAGE, TURFS
from playhall_client.games.kale.hud import GOLDEN, club_dot, language_switch, lay_out
from playhall_client.games.kale.table_top import TableTop
from playhall_client.games.kale.words import phrases, score_line, verdict
from playhall_client.geometry import Rect
from playhall_client.gl.stage import Stage
from playhall_client.scene import Props, Setup
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import button
from playhall_client.ui.dialog import Dialog
from playhall_client.ui.fields import Select
from playhall_client.ui.painter import CENTRE

_WIDTH = 580
_CLUBS: Mapping[str, str] = {club: club for club in CLUBS}


class KaleMenu(Setup):
    def __init__(self, props: Props) -> None:
        super().__init__(props)
        self._top, self._select = TableTop(), Select[str]()
        self._height = 380.0

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        options, paint = self.table.info.options, ui.paint
        say, clubs = phrases(self.props.memory.recall("kale")), (options["home"], options["away"])
        self._top.draw(
            stage, lay_out(area).pitch, ui.window, options["pitch"], clubs, STARTS, CENTRE_SPOT
        )
        paint.fill(area, PAGE.faded(0.45))
        padding = 26 if area.w >= _WIDTH else 18
        rect = area.inset(theme.MARGIN).centred(_WIDTH, self._height + 2 * padding)
        with ui.scroll("menu", ui.panel(rect, padding, GLASS.faded(1.08))) as column:
            top, head = column.y, column.cut_top(30, 2)
            language_switch(ui, head.cut_right(84, 6), self.props)
            paint.text(head, say["label"], theme.CAPTION, GOLD)
            paint.text(column.cut_top(62, 4), "Mini Kale", theme.Style(62, "Bold"))
            paint.paragraph(column, say["intro"], colour=theme.MUTED, gap=20)
            per_row = 2 if area.w >= _WIDTH else 1
            cells = [
                cell
                for _ in range(4 // per_row)
                for cell in column.cut_top(62, 12).columns(per_row, 14)
            ]
            self._choices(ui, cells, say)
            column.cut_top(6)
            self._start(ui, column.cut_top(50), say)
            self._height = column.y - top + 1

    def _choices(self, ui: Ui, cells: list[Rect], say: Mapping[str, str]) -> None:
        table, options = self.table, self.table.info.options
        labels = {"home": "left", "away": "right"} if not table.mine else {}
        if table.mine == [1]:
            labels = {"home": "away", "away": "home"}
        for cell, key in zip(cells, ("home", "away", "mode", "pitch"), strict=True):
            ui.paint.text(
                cell.cut_top(16, 6), say[labels.get(key, key)], theme.SMALL_STRONG, theme.MUTED
            )
            if key == "mode":
                self._mode(ui, cell, say)
                continue
            if key != "pitch":
                club_dot(
                    ui, cell.cut_left(24, theme.GAP).centre, options[key], int(key == "away"), 12
                )
            choices = {turf: say[turf] for turf in TURFS} if key == "pitch" else _CLUBS
            chosen = self._select.draw(ui, key, cell, choices, options[key], enabled=table.owned)
            if chosen != options[key]:
                shown = {side: options[side] for side in ("home", "away")}
                table.ask(Room.configure, options=shown | {key: chosen})

    def _mode(self, ui: Ui, rect: Rect, say: Mapping[str, str]) -> None:
        """It is about the seat that is not the chooser's own."""
        table = self.table
        index = 0 if table.mine == [1] else 1
        seat = table.info.seats[index]
        if seat.player and index not in table.mine:
            self._select.draw(ui, "mode", rect, {}, f"{say['open']}: {seat.name}", enabled=False)
            return
        modes = {
            level: say["computer"] + (f" ({say[level]})" if level in say else "")
            for level in table.bots
        }
        modes |= {kind: say[kind] for kind in ("me", "open") if kind == "me" or not table.offline}
        mode = seat.level or ("me" if seat.player else "open")
        if (
            chosen := self._select.draw(ui, "mode", rect, modes, mode, enabled=table.owned)
        ) != mode:
            table.ask(Room.assign, index, chosen)

    def _start(self, ui: Ui, rect: Rect, say: Mapping[str, str]) -> None:
        table = self.table
        if not table.owned:
            ui.paint.text(rect, say["await_owner"], colour=theme.MUTED, align=CENTRE)
        elif table.info.starting:
            if button(ui, "hold", rect, say["await_opponent"]):
                table.ask(Room.hold)
        elif button(ui, "start", rect, say["start"], "play", GOLDEN):
            table.ask(Room.start)


class MatchOver(Dialog):
    def __init__(self, props: Props) -> None:
        self._say, self._table = phrases(props.memory.recall("kale")), props.table
        super().__init__(self._say["over"])

    def content(self, ui: Ui, column: Rect) -> None:
        paint, table, say = ui.paint, self._table, self._say
        assert table.update and table.update.result
        clubs, result = table.update.view["clubs"], table.update.result
        if (winner := result["winner"]) is not None:
            club_dot(ui, column.cut_top(64, 10).centre, clubs[winner], winner, 28)
        paint.text(
            column.cut_top(40, 6),
            verdict(say, clubs, winner),
            theme.Style(34, "Bold"),
            GOLD,
            CENTRE,
        )
        paint.text(
            column.cut_top(26, 4), score_line(clubs, result["score"]), theme.HEADING, align=CENTRE
        )
        if (resigned := table.update.view["resigned"]) is not None or result["capped"]:
            why = (
                say["capped"] if resigned is None else say["resigned"].format(club=clubs[resigned])
            )
            paint.text(column.cut_top(22, 2), why, colour=theme.MUTED, align=CENTRE)
        tally = " · ".join(f"{seat.name}: {seat.wins}" for seat in table.info.seats if seat.name)
        paint.text(column.cut_top(18, 18), tally, theme.SMALL, theme.MUTED, CENTRE)
        if table.owned:
            again, new = column.cut_top(46).columns(2, theme.GAP)
            if button(ui, "rematch", again, say["again"], "rotate-ccw"):
                table.ask(Room.start)
            if button(ui, "new", new, say["new"], "play", GOLDEN):
                table.ask(Room.configure)
        elif not table.info.repeat:
            paint.text(column.cut_top(20), say["await_owner"], theme.SMALL, theme.MUTED, CENTRE)
