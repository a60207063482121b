"""The slim bar of everyone's chances to win, which a spectator can turn on below the top bar."""

import logging
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from playhall.i18n import gettext, pgettext
from playhall.protocol.messages import Update
from playhall.review import evaluators
from playhall.review.evaluator import final_chances
from playhall_client.base.colour import Colour
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import percent
from playhall_client.scenes.base import Scene
from playhall_client.scenes.map import MapScene
from playhall_client.screens.context import AppContext
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import PLAIN, QUIET, button

log = logging.getLogger(__name__)

HEIGHT = 30
DRAW_GREY = Colour.hex("#69707f")
DRAW_LABEL = pgettext("result", "Draw")
_TRACK, _SEAM, _MARK = 6, 2, 14
_SHORTEST_NAME = 36
_EASE_RATE = 5
_MOST_UNSHOWN = 256
_NOTICEABLE = 0.005
_ROUNDING = 1e-6


class _Share(NamedTuple):
    name: str
    chance: float
    colour: Colour
    seat: int | None
    """The seat or side, or `None` for a draw."""


class ChancesBar:
    def __init__(self, context: AppContext, table: Table) -> None:
        self._context, self._table = context, table
        self._rect: Rect | None = None
        self._newest: Update | None = None
        self._unshown: deque[Update] = deque(maxlen=_MOST_UNSHOWN)
        self._chances: Sequence[float] = ()
        """The chances after the latest step that the scene has shown, once one is known."""
        self._given_up: set[str] = set()
        """The games whose chances cannot be shown in this room."""

    @property
    def offered(self) -> bool:
        """Whether this player may have the bar, and there is an evaluator to fill it."""
        table, key = self._table, self._table.game.key
        if not table.update or key in self._given_up or self._plays:
            return False
        if table.rules_version != table.game.version:
            log.info("No chances for %s, since the server has other rules.", key)
        elif key not in evaluators():
            log.info("No chances for %s, since it has no evaluator.", key)
        else:
            return True
        self._given_up.add(key)
        return False

    def draw_switch(self, ui: Ui, rect: Rect) -> None:
        on = self._context.preferences.live_chances
        tip = gettext("Hide the chances to win") if on else gettext("Show the chances to win")
        if button(ui, "chances", rect, icon="percent", finish=PLAIN if on else QUIET, tip=tip):
            self._context.remember(live_chances=not on)

    def cut(self, area: Rect) -> None:
        """If the bar is on, cut it off the top of the scene's area, so that it covers nothing."""
        on = self._context.preferences.live_chances and self.offered
        self._rect = area.cut_top(HEIGHT) if on else None
        newest, update = self._newest, self._table.update
        if newest and not (on and update and update.match == newest.match):
            self._newest, self._chances = None, ()
            self._unshown.clear()

    def draw(self, ui: Ui, scene: Scene) -> None:
        if not self._rect:
            return
        self._catch_up(scene)
        ui.paint.fill(self._rect, theme.GLASS)
        ui.block(self._rect)
        legend = self._rect.inset(theme.MARGIN, 3)
        track = legend.cut_bottom(_TRACK, 2)
        if shares := self._eased_shares(ui):
            _draw_track(ui, track, shares)
            _draw_legend(ui, legend, shares)
        else:
            ui.paint.fill(track, theme.WASH, _TRACK / 2)

    @property
    def _plays(self) -> bool:
        """Whether the player has a seat in this match, from any window, or had one."""
        table = self._table
        player = table.player
        return any(
            player in (seat.player, table.player_at(number))
            for number, seat in enumerate(table.info.seats)
        )

    def _catch_up(self, scene: Scene) -> None:
        """Evaluate the latest step that the scene has shown, unless that has been done."""
        if (update := self._table.update) and update is not self._newest:
            self._newest = update
            self._unshown.append(update)
        shown = None
        while self._unshown and _has_shown(scene, self._unshown[0]):
            shown = self._unshown.popleft()
        if shown:
            try:
                self._chances = self._evaluate(shown)
            except Exception:  # The evaluator may be a plug-in's, and the view is the server's.
                log.exception(
                    "No chances for %s, since its evaluator failed.", self._table.game.key
                )
                self._given_up.add(self._table.game.key)
                self._chances = ()

    def _evaluate(self, update: Update) -> Sequence[float]:
        sides = len(self._table.cast.names)
        if update.result:
            return final_chances(update.result, sides)
        chances = [float(each) for each in evaluators()[self._table.game.key].chances(update.view)]
        if len(chances) != sides or not (
            min(chances) > -_ROUNDING and sum(chances) < 1 + _ROUNDING
        ):
            raise ValueError(f"expected {sides} chances that add up to at most 1, not {chances}")
        return [max(chance, 0.0) for chance in chances]

    def _eased_shares(self, ui: Ui) -> list[_Share]:
        """Return the shares in the order of the bar. Between two sides, a draw is in the middle."""
        table = self._table
        shares = [
            _Share(
                table.cast.names[seat],
                ui.ease(f"chance:{seat}", chance, _EASE_RATE),
                table.panel_colour(seat),
                seat,
            )
            for seat, chance in enumerate(self._chances)
        ]
        if shares and (draw := 1 - sum(share.chance for share in shares)) >= _NOTICEABLE:
            place = 1 if len(shares) == 2 else len(shares)
            shares.insert(place, _Share(DRAW_LABEL, draw, DRAW_GREY, None))
        return shares


def _has_shown(scene: Scene, update: Update) -> bool:
    """A map's scene is seldom `settled` while bots play, but it knows which step it has reached."""
    return (
        update.step < scene.director.unshown_step if isinstance(scene, MapScene) else scene.settled
    )


def _draw_track(ui: Ui, track: Rect, shares: Sequence[_Share]) -> None:
    visible = [share for share in shares if share.chance * track.w >= 1]
    width = track.w - _SEAM * (len(visible) - 1)
    for share in visible:
        ui.paint.fill(track.cut_left(share.chance * width, _SEAM), share.colour, _TRACK / 2)


def _draw_legend(ui: Ui, legend: Rect, shares: Sequence[_Share]) -> None:
    """Spread the labels from one end to the other. A name gives way to its percentage."""
    paint, style = ui.paint, theme.CAPTION
    figure_width = paint.width(" 100%", style)
    for number, (share, cell) in enumerate(
        zip(shares, legend.columns(len(shares), 4), strict=True)
    ):
        room = cell.w - _MARK - figure_width
        name_width = min(paint.width(share.name, style), room) if room >= _SHORTEST_NAME else 0
        width = _MARK + name_width + figure_width
        cell.cut_left(max(cell.w - width, 0) * number / max(len(shares) - 1, 1))
        centre = cell.cut_left(_MARK).at(0.35, 0.5)
        if share.seat is None:
            paint.circle(centre, 3.5, share.colour.legible, 1.5)
        else:
            paint.mark(centre, 4, share.colour, share.seat)
        if name_width:
            paint.text(cell.cut_left(name_width, 4), share.name, style, theme.MUTED)
        paint.text(cell, percent(share.chance), style)
