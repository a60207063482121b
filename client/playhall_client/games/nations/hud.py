"""The glass over the broadcast: the scoreboard, the controls, the feed and the goal banner."""

from collections.abc import Callable, Sequence

import pygame

from playhall.protocol.messages import Speed
from playhall.remote import Room
from playhall_client.colour import WHITE
from playhall_client.games.nations import words
from playhall_client.games.nations.broadcast import Broadcast
from playhall_client.games.nations.kits import Kit
from playhall_client.geometry import Point, Rect
from playhall_client.motion import ease_out, hump, presence
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import button, caption, pill, segments
from playhall_client.ui.painter import CENTRE, LEFT, RIGHT

SPEEDS: dict[Speed, str] = {1: "1x", 2: "2x", 4: "4x"}
SPEED_KEYS = {1: pygame.KSCAN_1, 2: pygame.KSCAN_2, 4: pygame.KSCAN_4}
GOAL_SECONDS = 2.6

_SCOREBOARD = (540, 76)
_CONTROLS_WIDTH = 224
_FEED_WIDTH = 330
_FEED_LINE = 19
_BUTTON = theme.SMALL_CONTROL


class Hud:
    def __init__(
        self,
        table: Table,
        broadcast: Broadcast,
        kits: Sequence[Kit],
        open_setup: Callable[[], None],
    ) -> None:
        self._table, self._broadcast, self._kits = table, broadcast, kits
        self._open_setup = open_setup

    def focus(self, area: Rect) -> Rect:
        """The part of the area that the pitch is framed in."""
        if not _stacked(area):
            return area
        return Rect(area.x, area.y + _SCOREBOARD[1] - 14, area.w, max(area.h - 330, 200))

    def draw(self, ui: Ui, area: Rect) -> None:
        banner = self.focus(area).at(0.5, 0.8)
        if _stacked(area):
            area = area.inset(theme.GAP)
            self._scoreboard(ui, area.cut_top(_SCOREBOARD[1]).centred(_SCOREBOARD[0]))
            self._controls_across(ui, area.cut_bottom(148, 6))
            self._feed(ui, area, lines=6 if area.h > 440 else 2)
        else:
            area = area.inset(theme.MARGIN)
            head, clear = area.copy().cut_top(_SCOREBOARD[1]), _CONTROLS_WIDTH + theme.MARGIN
            if head.w < _SCOREBOARD[0] + 2 * clear:
                head.cut_right(clear)
            self._scoreboard(ui, head.centred(_SCOREBOARD[0]))
            self._controls_down(ui, area.cut_right(_CONTROLS_WIDTH))
            self._feed(ui, area.cut_left(_FEED_WIDTH), lines=6)
        self._goal_banner(ui, banner)

    def _scoreboard(self, ui: Ui, rect: Rect) -> None:
        paint, cast = ui.paint, self._broadcast
        view, row = cast.view, ui.panel(rect, 10).inset(0 if ui.narrow else 8, 0)
        middle = row.centred(104)
        sides = (row.cut_left((row.w - middle.w) / 2, middle.w), row)
        for side, (cell, team) in enumerate(zip(sides, view["teams"], strict=True)):
            swatch(
                ui,
                (cell.cut_right if side else cell.cut_left)(24, theme.GAP).centre,
                self._kits[side],
                side,
            )
            name, align = team["name"], RIGHT if side else LEFT
            fitting = (
                s
                for s in (theme.HEADING, theme.STRONG, theme.SMALL_STRONG)
                if paint.width(name, s) <= cell.w
            )
            style = next(fitting, None)
            lines = cell.centred(h=42)
            paint.text(
                lines.cut_top(24),
                name if style else team["code"],
                style or theme.HEADING,
                align=align,
            )
            paint.text(lines, f"Rating {team['rating']}", theme.TINY, theme.MUTED, align)
        pop = hump(cast.since_goal / 0.6)
        score = "{} - {}".format(*view["score"])
        paint.text(
            middle.cut_top(38),
            score,
            theme.Style(38, "Bold"),
            WHITE.mixed(theme.ACCENT, pop),
            CENTRE,
        )
        timer = words.clock(cast.picture.clock if cast.picture else view["clock"])
        label = (
            "FULL TIME"
            if view["phase"] == "over"
            else "PAUSED"
            if self._table.info.paused
            else "LIVE"
        )
        if label == "LIVE" and self._table.replaying:
            label = "REPLAY"
        label_width = paint.width(label, theme.CAPTION)
        line = Rect.around(middle.centre, 48 + label_width, middle.h)
        paint.digits(
            line.cut_left(42, 6).centre,
            "00:00" if view["phase"] == "over" else timer,
            theme.SMALL_STRONG,
        )
        paint.text(line, label, theme.CAPTION, theme.ACCENT if label == "LIVE" else theme.GOLD)

    def _controls_down(self, ui: Ui, column: Rect) -> None:
        setup = column.cut_top(theme.CONTROL, theme.GAP)
        ui.paint.glass(setup, theme.RADIUS)
        self._setup_button(ui, setup)
        inside = ui.panel(column.cut_top(236), 12)
        caption(ui, inside, "Simulation" if self._table.owned else "The owner’s controls")
        self._pause(ui, inside.cut_top(_BUTTON, 6))
        cells = inside.cut_top(_BUTTON, 6)
        self._restarts(ui, cells.cut_left(106, 6), cells)
        self._speed(ui, inside.cut_top(_BUTTON, theme.GAP))
        self._status(ui, inside.cut_top(18, 3))
        for text in self._figures():
            pill(ui, inside.cut_top(24, 3), text, theme.INK)

    def _controls_across(self, ui: Ui, rect: Rect) -> None:
        inside = ui.panel(rect, 10)
        self._status(ui, inside.cut_top(20, 4))
        row = inside.cut_top(26, theme.GAP)
        for text in self._figures():
            pill(ui, row, text, theme.INK)
        pause, speed = inside.cut_top(_BUTTON, 6).columns(2, 6)
        self._pause(ui, pause)
        self._speed(ui, speed)
        next_fixture, rematch, setup = inside.cut_top(_BUTTON).columns(3, 6)
        self._restarts(ui, next_fixture, rematch)
        self._setup_button(ui, setup)

    def _setup_button(self, ui: Ui, rect: Rect) -> None:
        if button(
            ui, "setup", rect, "Match Setup", "sliders-horizontal", enabled=self._table.owned
        ):
            self._open_setup()

    def _pause(self, ui: Ui, rect: Rect) -> None:
        table, paused = self._table, self._table.info.paused
        label, icon = ("Resume", "play") if paused else ("Pause", "pause")
        able = table.owned and table.info.phase == "playing"
        if button(ui, "pause", rect, label, icon, enabled=able) or (
            able and ui.pressed(pygame.KSCAN_P)
        ):
            table.ask(Room.pace, paused=not paused)

    def _restarts(self, ui: Ui, next_fixture: Rect, rematch: Rect) -> None:
        table = self._table
        if button(ui, "next", next_fixture, "Next Fixture", enabled=table.owned):
            table.ask(Room.start, vary=True)
        if button(ui, "rematch", rematch, "Rematch", enabled=table.owned):
            table.ask(Room.start)

    def _speed(self, ui: Ui, rect: Rect) -> None:
        table = self._table
        now = table.info.speed
        chosen = segments(ui, "speed", rect, SPEEDS, now, enabled=table.owned)
        chosen = next((speed for speed in SPEEDS if ui.pressed(SPEED_KEYS[speed])), chosen)
        if chosen != now and table.owned:
            table.ask(Room.pace, speed=chosen)

    def _status(self, ui: Ui, row: Rect) -> None:
        cast = self._broadcast
        text = words.status(cast.view, cast.side_on_ball, paused=self._table.info.paused)
        ui.paint.text(row.inset(2, 0), text, theme.SMALL, theme.MUTED)

    def _figures(self) -> tuple[str, str]:
        cast = self._broadcast
        away_shots = sum(shot[0] for shot in cast.view["shots"])
        held = cast.picture.possession if cast.picture else cast.view["possession"][0]
        shots = f"Shots {len(cast.view['shots']) - away_shots} - {away_shots}"
        return shots, f"Possession {held}% - {100 - held}%"

    def _feed(self, ui: Ui, column: Rect, lines: int) -> None:
        paint, view = ui.paint, self._broadcast.view
        entries = view["feed"][::-1][:lines]
        inside = ui.panel(column.cut_bottom(42 + _FEED_LINE * max(len(entries), 1)), 10).inset(4, 0)
        caption(ui, inside, "Match feed")
        if not entries:
            paint.text(inside, "The teams are out.", theme.SMALL, theme.FAINT)
        for entry in entries:
            row, big = inside.cut_top(_FEED_LINE), entry["type"] in ("goal", "full_time")
            paint.digits(
                row.cut_left(36, 6).centre, words.clock(entry["clock"]), theme.TINY, theme.FAINT
            )
            dot = row.cut_left(8, 6).centre
            if entry["type"] != "full_time":
                swatch(ui, dot, self._kits[entry["side"]], entry["side"], 4)
            style, ink = (theme.SMALL_STRONG, theme.INK) if big else (theme.SMALL, theme.MUTED)
            paint.text(row, words.describe(entry, view) or "", style, ink)

    def _goal_banner(self, ui: Ui, centre: Point) -> None:
        paint, goal, age = ui.paint, self._broadcast.goal, self._broadcast.since_goal
        if not goal or age >= GOAL_SECONDS:
            return
        side, name = goal["side"], self._broadcast.view["teams"][goal["side"]]["name"]
        width = min(max(paint.width(name, theme.HEADING), 150) + 230, ui.window.w - 24)
        rect = Rect.around(centre, width, 76).moved(0, 24 * (1 - ease_out(age / 0.4)))
        shirt = self._kits[side].shirt
        with paint.faded(presence(age, GOAL_SECONDS)):
            paint.glass(rect, tint=theme.NAVY.faded(0.88))
            row = rect.inset(6)
            plate = row.cut_left(164, 16)
            paint.gradient(plate, shirt.lighter(0.12), shirt.darker(0.14), 11)
            ink = theme.NIGHT if shirt.brightness > 0.55 else WHITE
            paint.text(plate, "GOAL!", theme.DISPLAY, ink, CENTRE)
            lines = row.centred(h=44)
            paint.text(lines.cut_top(24), name, theme.HEADING)
            paint.text(lines, words.scorer(goal), theme.SMALL, theme.MUTED)


def swatch(ui: Ui, centre: Point, kit: Kit, side: int, radius: float = 11) -> None:
    """With a pale edge, so that a dark shirt shows on dark glass."""
    ui.paint.mark(centre, radius + (1.5 if radius > 6 else 0.9), WHITE.faded(0.75), side)
    ui.paint.mark(centre, radius, kit.shirt, side)


def _stacked(area: Rect) -> bool:
    return area.w < max(area.h, 700)
