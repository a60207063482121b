"""The setup screen before a match: the clubs, the opponent and the pitch."""

from collections.abc import Mapping

from playhall.games.kale.model import CLUBS
from playhall.games.kale.pitch import CENTRE, STARTS
from playhall.remote import Room
from playhall_client.games.kale.colours import GLASS, GOLD, PAGE, TURFS
from playhall_client.games.kale.hud import club_dot, language_switch
from playhall_client.games.kale.layout import lay_out
from playhall_client.games.kale.pitch_view import PitchView
from playhall_client.games.kale.strings import phrases_for
from playhall_client.games.kale.touch_pad import GOLDEN
from playhall_client.games.kale.waiting import draw_wait
from playhall_client.kit import Props, Rect, Select, Setup, Stage, Ui, controls, theme

_WIDTH = 580
_CLUBS: Mapping[str, str] = {club: club for club in CLUBS}


class KaleMenu(Setup):
    def __init__(self, props: Props) -> None:
        super().__init__(props)
        self._pitch_view, self._select = PitchView(), Select[str]()
        self._height, self._foot_height = 320.0, 50.0

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        options, paint = self.table.options, ui.paint
        phrases = phrases_for(self.props.memory.recall("kale"))
        clubs = (options["home"], options["away"])
        self._pitch_view.draw(
            stage, lay_out(area).pitch, ui.window, options["pitch"], clubs, STARTS, CENTRE
        )
        paint.fill(area, PAGE.faded(0.45))
        padding = 26 if area.w >= _WIDTH else 18
        height = self._height + theme.GAP + self._foot_height + 2 * padding
        rect = area.inset(theme.MARGIN).centred(_WIDTH, height)
        inside = ui.panel(rect, padding, GLASS.faded(1.08))
        # The start button is outside the scrolling area, so that it is always visible.
        foot = inside.cut_bottom(self._foot_height, theme.GAP)
        with ui.scroll("menu", inside) as column:
            top, head = column.y, column.cut_top(30, 2)
            language_switch(ui, head.cut_right(84, 6), self.props)
            paint.text(head, phrases["label"], theme.CAPTION, GOLD)
            paint.text(column.cut_top(62, 4), "Mini Kale", theme.Style(62, "Bold"))
            paint.paragraph(column, phrases["intro"], colour=theme.MUTED, gap=20)
            per_row = 2 if area.w >= _WIDTH else 1
            cells = [
                cell
                for _ in range(4 // per_row)
                for cell in column.cut_top(62, 12).columns(per_row, 14)
            ]
            self._draw_choices(ui, cells, phrases)
            self._height = column.y - top + 1
        top = foot.y
        self._draw_start(ui, foot, phrases)
        self._foot_height = foot.y - top

    def _draw_choices(self, ui: Ui, cells: list[Rect], phrases: Mapping[str, str]) -> None:
        table, options = self.table, self.table.options
        labels = {"home": "left", "away": "right"} if not table.mine else {}
        if table.mine == [1]:
            labels = {"home": "away", "away": "home"}
        if self._rival_seat not in table.mine and table.info.seats[self._rival_seat].player:
            labels["mode"] = "open"
        for cell, key in zip(cells, ("home", "away", "mode", "pitch"), strict=True):
            ui.paint.text(
                cell.cut_top(16, 6), phrases[labels.get(key, key)], theme.SMALL_STRONG, theme.MUTED
            )
            if key == "mode":
                self._draw_mode(ui, cell, phrases)
                continue
            if key != "pitch":
                club_dot(
                    ui, cell.cut_left(24, theme.GAP).centre, options[key], int(key == "away"), 12
                )
            choices = {turf: phrases[turf] for turf in TURFS} if key == "pitch" else _CLUBS
            chosen = self._select.draw(
                ui, key, cell, choices, options[key], enabled=table.arranging
            )
            if chosen != options[key]:
                parsed = table.game.parse_options(options | {key: chosen})
                table.choose(parsed.model_dump(include={"home", "away", key}))

    @property
    def _rival_seat(self) -> int:
        return 0 if self.table.mine == [1] else 1

    def _draw_mode(self, ui: Ui, rect: Rect, phrases: Mapping[str, str]) -> None:
        table, index = self.table, self._rival_seat
        seat = table.info.seats[index]
        if seat.player and index not in table.mine:
            self._select.draw(ui, "mode", rect, {}, seat.name, enabled=False)
            return
        modes = {
            level: phrases["computer"]
            + (f" ({phrases[level]})" if level in ("easy", "hard") else "")
            for level in table.bots
        }
        modes |= {
            kind: phrases[kind] for kind in ("me", "open") if kind == "me" or not table.offline
        }
        mode = seat.level or ("me" if seat.player else "open")
        if (
            chosen := self._select.draw(ui, "mode", rect, modes, mode, enabled=table.arranging)
        ) != mode:
            table.ask(Room.assign, index, chosen)

    def _draw_start(self, ui: Ui, column: Rect, phrases: Mapping[str, str]) -> None:
        if draw_wait(ui, column, self.table, phrases):
            return
        if (
            controls.button(ui, "start", column.cut_top(50), phrases["start"], "play", GOLDEN)
            or ui.confirmed
        ):
            self.table.ask(Room.start)
