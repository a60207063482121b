"""The playback controls at the foot of a replay: step, pause, speed and the seek bar."""

from functools import partial

import pygame

from playhall.i18n import gettext
from playhall_client.base.rect import Rect
from playhall_client.screens.match.top_bar import NEXT_SPEED
from playhall_client.screens.words import elapsed
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import RIGHT
from playhall_client.ui.widgets.controls import QUIET, button, focus_ring, meter

HEIGHT = 50
_BUTTON = 36
_JUMP_SECONDS = 10


def draw_transport(ui: Ui, rect: Rect, player: ReplayPlayer, *, steers: bool) -> None:
    """Draw the controls. Unless the viewer `steers`, they only show how the replay stands."""
    ui.paint.glass(rect.inset(-2, 0).moved(0, 1), 0)
    ui.block(rect)
    row = rect.inset(8, 7)

    def tool(name: str, icon: str, tip: str, *keys: int, label: str = "") -> bool:
        cell = row.cut_left(_BUTTON, 2)
        clicked = button(ui, name, cell, label, icon, QUIET, enabled=steers, tip=tip, eager=True)
        return clicked or (steers and ui.pressed(*keys))

    if tool("step_back", "skip-back", gettext("A step back (,)"), pygame.KSCAN_COMMA):
        player.step_by(-1)
    over = player.position >= player.length
    icon = "rotate-ccw" if over else "play" if player.paused else "pause"
    if tool("toggle", icon, gettext("Play or pause (Space)"), pygame.KSCAN_SPACE, pygame.KSCAN_P):
        player.paused = not (player.paused or over)
        if over:
            player.seek(0)
    if tool("step_on", "skip-forward", gettext("A step on (.)"), pygame.KSCAN_PERIOD):
        player.step_by(1)
    if tool("pace", "", gettext("Speed"), label=f"{player.speed}x"):
        player.speed = NEXT_SPEED[player.speed]
    if steers and (way := ui.pressed(pygame.KSCAN_RIGHT) - ui.pressed(pygame.KSCAN_LEFT)):
        player.seek(player.position + way * _JUMP_SECONDS)
    times = f"{elapsed(player.position)} / {elapsed(player.length)}"
    ui.paint.text(row.cut_right(78, 4), times, theme.TINY, theme.MUTED, RIGHT)
    _draw_seek_bar(ui, row.inset(4, 0), player, steers=steers)


def _draw_seek_bar(ui: Ui, rect: Rect, player: ReplayPlayer, *, steers: bool) -> None:
    track, touch = rect.inset(8, 0).centred(h=5), ui.touch("seek", rect, enabled=steers)
    wanted = (ui.mouse[0] - track.x) / track.w * player.length
    if touch.focused:
        if touch.clicked:
            player.seek(player.position + _JUMP_SECONDS)
    elif touch.held and abs(wanted - player.position) > player.length / track.w:
        player.seek(wanted)
    meter(ui, track, player.position / player.length)
    ui.paint.keep("landmarks", (player, track), partial(_draw_landmarks, ui, track, player))
    ui.paint.disc(track.at(player.position / player.length, 0.5), 7 + touch.glow, theme.INK)
    focus_ring(ui, rect, touch)


def _draw_landmarks(ui: Ui, track: Rect, player: ReplayPlayer) -> None:
    """Draw at most one mark at each pixel, since a long match has thousands."""
    scale = track.w / player.length
    for x, seat in {round(player.times[step] * scale): seat for step, seat in player.marks}.items():
        colour = theme.INK if seat is None else player.table.panel_colour(seat)
        ui.paint.fill(Rect.around((track.x + x, track.y - 10), 3, 8), colour, 1.5)
