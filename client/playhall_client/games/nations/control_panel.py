"""The control panel: the owner's controls, the status line and the running statistics."""

from collections.abc import Callable
from functools import partial

import pygame

from playhall.game import Data
from playhall.protocol.messages import Speed
from playhall.remote import Room
from playhall_client.games.nations import panel_texts
from playhall_client.games.nations.camera import ANGLES, Camera
from playhall_client.games.nations.commentary import NAMINGS
from playhall_client.games.nations.delayed_view import DelayedView
from playhall_client.kit import Rect, Table, Ui, controls, theme
from playhall_client.look import gettext, percent, pgettext

SPEEDS: dict[Speed, str] = {1: "1x", 2: "2x", 4: "4x"}
SPEED_KEYS = {1: pygame.KSCAN_1, 2: pygame.KSCAN_2, 4: pygame.KSCAN_4}

_BUTTON = theme.SMALL_CONTROL
_BUTTON_ROW = _BUTTON + 6
_CAMERA_TIPS = {angle: gettext("Camera: {angle} (C)", angle=name) for angle, name in ANGLES.items()}
_TABLES = pgettext("football", "Tables")


class ControlPanel:
    """The control panel. A replay has controls of its own, so there only the camera's is drawn."""

    def __init__(
        self,
        table: Table,
        delayed: DelayedView,
        camera: Camera,
        next_camera: Callable[[], None],
        open_setup: Callable[[], None],
    ) -> None:
        self._table, self._delayed, self._open_setup = table, delayed, open_setup
        self._camera, self._next_camera = camera, next_camera

    def draw_vertical(self, ui: Ui, column: Rect) -> None:
        """Draw the panel as a column, for a wide window."""
        live, top = not self._table.replaying, column.cut_top(theme.CONTROL, theme.GAP)
        camera = top.cut_right(theme.CONTROL, 6) if live else top
        ui.paint.glass(camera, theme.RADIUS)
        self._draw_camera_button(ui, camera, "" if live else ANGLES[self._camera.angle])
        if live:
            ui.paint.glass(top, theme.RADIUS)
            self._draw_setup_button(ui, top)
        restarts = live and not self._table.info.fixture
        inside = ui.panel(column.cut_top(120 + (2 * live + restarts) * _BUTTON_ROW), 12)
        controls.caption(ui, inside, self._disabled_reason or gettext("Simulation"))
        if live:
            self._draw_pause(ui, inside.cut_top(_BUTTON, 6))
            if restarts:
                cells = inside.cut_top(_BUTTON, 6)
                self._draw_restarts(ui, cells.cut_left(106, 6), cells)
            self._draw_speed(ui, inside.cut_top(_BUTTON, theme.GAP))
        self._draw_status(ui, inside.cut_top(18, 3))
        self._draw_statistics(ui, inside, stacked=True)

    def draw_horizontal(self, ui: Ui, area: Rect) -> None:
        """Draw the panel for a tall window, cutting it off the bottom of `area`."""
        live = not self._table.replaying
        inside = ui.panel(area.cut_bottom(72 + live * 2 * _BUTTON_ROW, 6), 10)
        head = inside.cut_top(20, 4)
        if note := self._disabled_reason:
            cell = head.cut_right(ui.paint.width(note, theme.TINY) + 4, theme.GAP)
            ui.paint.text(cell, note, theme.TINY, theme.FAINT)
        self._draw_status(ui, head)
        row = inside.cut_top(26, theme.GAP)
        self._draw_camera_button(ui, row.cut_right(44).centred(h=26), "")
        self._draw_statistics(ui, row, stacked=False)
        if live:
            pause, speed = inside.cut_top(_BUTTON, 6).columns(2, 6)
            self._draw_pause(ui, pause)
            self._draw_speed(ui, speed)
            setup = inside.cut_top(_BUTTON)
            if not self._table.info.fixture:  # A tournament chooses its own fixtures.
                next_fixture, rematch, setup = setup.columns(3, 6)
                self._draw_restarts(ui, next_fixture, rematch)
            self._draw_setup_button(ui, setup)

    @property
    def _disabled_reason(self) -> str:
        """The reason that the controls are disabled, or an empty string."""
        table = self._table
        if table.paces or table.replaying:
            return ""
        if table.info.fixture and table.info.fixture.pacer:
            return gettext("The organiser’s controls")
        by_server = table.info.exhibition or table.info.fixture
        return gettext("Run by the server") if by_server else gettext("The owner’s controls")

    def _draw_setup_button(self, ui: Ui, rect: Rect) -> None:
        if self._table.info.fixture:
            if controls.button(ui, "tables", rect, _TABLES, "trophy"):
                self._table.to_tournament()
        elif controls.button(
            ui,
            "setup",
            rect,
            panel_texts.MATCH_SETUP,
            "sliders-horizontal",
            enabled=self._table.owned,
        ):
            self._open_setup()

    def _draw_camera_button(self, ui: Ui, rect: Rect, label: str) -> None:
        tip = _CAMERA_TIPS[self._camera.angle]
        pressed = controls.button(ui, "camera", rect, label, "video", tip=tip, eager=True)
        if pressed or ui.pressed(pygame.KSCAN_C):
            self._next_camera()

    def _draw_pause(self, ui: Ui, rect: Rect) -> None:
        table, paused = self._table, self._table.info.paused
        label, icon = (gettext("Resume"), "play") if paused else (gettext("Pause"), "pause")
        enabled = table.paces and table.info.phase == "playing"
        if controls.button(ui, "pause", rect, label, icon, enabled=enabled) or (
            enabled and ui.pressed(pygame.KSCAN_P)
        ):
            table.ask(Room.pace, paused=not paused)

    def _draw_restarts(self, ui: Ui, next_fixture: Rect, rematch: Rect) -> None:
        table = self._table
        if controls.button(ui, "next", next_fixture, panel_texts.NEXT_FIXTURE, enabled=table.owned):
            table.ask(Room.start, vary=True)
        if controls.button(ui, "rematch", rematch, gettext("Rematch"), enabled=table.owned):
            table.ask(Room.start)

    def _draw_speed(self, ui: Ui, rect: Rect) -> None:
        table = self._table
        now = table.info.speed
        chosen = controls.segments(ui, "speed", rect, SPEEDS, now, enabled=table.paces)
        chosen = next((speed for speed in SPEEDS if ui.pressed(SPEED_KEYS[speed])), chosen)
        if chosen != now and table.paces:
            table.ask(Room.pace, speed=chosen)

    def _draw_status(self, ui: Ui, row: Rect) -> None:
        inputs = (row, self._delayed.view, self._delayed.side_on_ball, self._table.info.paused)
        ui.paint.keep("status", inputs, partial(_draw_status, ui, *inputs))

    def _draw_statistics(self, ui: Ui, area: Rect, *, stacked: bool) -> None:
        view, picture = self._delayed.view, self._delayed.picture
        inputs = (area, view, picture.possession if picture else view["possession"][0], stacked)
        ui.paint.keep("statistics", inputs, partial(_draw_statistics, ui, *inputs))


def _draw_status(ui: Ui, row: Rect, view: Data, side_on_ball: int | None, paused: bool) -> None:
    for naming in NAMINGS:
        text = panel_texts.status(view, side_on_ball, naming, paused=paused)
        if ui.paint.width(text, theme.SMALL) <= row.w - 4:
            break
    ui.paint.text(row.inset(2, 0), text, theme.SMALL, theme.MUTED)


def _draw_statistics(ui: Ui, area: Rect, view: Data, possession: int, stacked: bool) -> None:
    away_shots, area = sum(shot[0] for shot in view["shots"]), area.copy()
    home_share, away_share = percent(possession / 100), percent(1 - possession / 100)
    for text in (
        gettext("Shots {home} - {away}", home=len(view["shots"]) - away_shots, away=away_shots),
        gettext("Possession {home} - {away}", home=home_share, away=away_share),
    ):
        controls.pill(ui, area.cut_top(24, 3) if stacked else area, text, theme.INK)
