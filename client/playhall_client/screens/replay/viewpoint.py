"""The strip above a hidden game's replay, in which the viewer chooses whose hand to see."""

from functools import partial

import pygame
import trio

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.positions import as_seen_by, why_no_position
from playhall.replay import Replay
from playhall.text import printable
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.screens.context import AppContext
from playhall_client.session.replay.player import ReplayPlayer, unplayable
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import spinner
from playhall_client.ui.widgets.fields import Select

_HEIGHT, _SELECT_WIDTH, _ICON = 42, 220, 26


class Viewpoint:
    """Each seat's side is worked out once, in a thread, while the replay plays on."""

    def __init__(self, context: AppContext, player: ReplayPlayer, own_seat: int | None) -> None:
        self._context, self._player = context, player
        self._select = Select[int | None]()
        names = enumerate(map(printable, player.replay.header.names))
        self._choices: dict[int | None, str] = {None: gettext("A spectator"), **dict(names)}
        self._sides: dict[int | None, Replay] = {}
        self._wanted = player.viewer
        self._why_not = why_no_position(player.replay)
        if player.replay.result is None:
            self._why_not = gettext("The match is unfinished, so its hands are still secret.")
        if player.game.hidden and not self._why_not:
            self._choose(own_seat if player.viewer is None else player.viewer)

    def cut(self, ui: Ui, area: Rect) -> Rect | None:
        if not self._player.game.hidden:
            return None
        width = area.w - 2 * theme.MARGIN - _ICON
        notice = ui.paint.height(self._notice, width, theme.SMALL) + 12 if self._why_not else 0
        return area.cut_top(max(_HEIGHT, notice))

    def draw(self, ui: Ui, rect: Rect) -> None:
        paint, row = ui.paint, rect.inset(theme.MARGIN, 5)
        paint.glass(rect, 0)
        ui.block(rect)
        icon = "eye-off" if self._why_not else "eye"
        paint.icon(row.cut_left(_ICON).at(0.35, 0.5), icon, 16, theme.MUTED)
        if self._why_not:
            lines = row.centred(h=paint.height(self._notice, row.w, theme.SMALL))
            paint.paragraph(lines, self._notice, theme.SMALL, theme.MUTED)
            return
        row.cut_left(
            paint.text(row, gettext("Watch as (V)"), theme.SMALL, theme.MUTED), theme.MARGIN
        )
        cell = row.cut_left(min(_SELECT_WIDTH, row.w - _ICON))
        seat = self._select.draw(ui, "viewer", cell, self._choices, self._wanted)
        if ui.pressed(pygame.KSCAN_V):
            order = list(self._choices)
            seat = order[(order.index(seat) + 1) % len(order)]
        if seat != self._wanted:
            self._choose(seat)
        if self._wanted != self._player.viewer:
            spinner(ui, row.cut_left(_ICON).at(0.6, 0.5), 7)

    @property
    def _notice(self) -> str:
        return joined(" ", [gettext("This is what a spectator saw."), self._why_not or ""])

    def _choose(self, seat: int | None) -> None:
        self._wanted = seat
        if seat in self._sides:
            self._show(seat, self._sides[seat])
            return
        job = partial(
            trio.to_thread.run_sync, as_seen_by, self._player.replay, seat, abandon_on_cancel=True
        )
        self._context.fetch(job, partial(self._show, seat), self._fail)

    def _show(self, seat: int | None, side: Replay) -> None:
        self._sides[seat] = side
        if seat == self._wanted and not self._why_not:
            try:
                self._player.show_as(seat, side)
            except Exception as error:  # A plug-in may fail on what only one seat is shown.
                self._fail(unplayable(error))

    def _fail(self, error: PlayhallError) -> None:
        self._why_not, self._wanted = error.translatable, None
        self._player.show_as(None)
