"""The overlay that F3 shows: the frame time, the round-trip time and the pose buffer."""

from collections import deque
from statistics import fmean

from playhall.i18n import gettext, pgettext
from playhall.remote import Hall
from playhall_client.base.rect import Rect
from playhall_client.gl.quality import SLOWEST_FRAME_SECONDS, Quality
from playhall_client.i18n.formats import joined, number
from playhall_client.screens.settings import QUALITIES
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import RIGHT

_FRAMES_SHOWN = 90
_PING_SECONDS = 1.0
_ROW = 19


class DebugOverlay:
    def __init__(self) -> None:
        self.shown = False
        self._periods = deque([0.0], _FRAMES_SHOWN)
        self._work = deque([0.0], _FRAMES_SHOWN)
        self._round_trip: float | None = None
        self._ping_at = 0.0

    def record_frame(self, period: float, work: float) -> None:
        """Record a frame: the seconds since the previous one, and the seconds spent making it."""
        self._periods.append(period)
        self._work.append(work)

    def draw(self, ui: Ui, quality: Quality, session: Session | None) -> None:
        if not self.shown:
            return
        ui.restless = True
        self._measure_round_trip(ui.time, session)
        period, table = fmean(self._periods), session.table if session else None
        rows = {
            pgettext("debug", "Frame"): _frame_time(period) if period else "–",
            gettext("Of that, drawing"): _ms(fmean(self._work)),
            gettext("Round trip"): _ms(self._round_trip),
            gettext("Buffer"): _ms(table.buffered if table else None),
            gettext("Quality"): QUALITIES[quality.name],
        }
        width = max(232, *(ui.paint.width(label, theme.SMALL) + 110 for label in rows))
        rect = Rect(theme.MARGIN, 58, width, len(rows) * _ROW + 54)
        ui.paint.glass(rect, 12, theme.NIGHT.faded(0.94))
        column = rect.inset(12, 10)
        for label, value in rows.items():
            row = column.cut_top(_ROW)
            ui.paint.text(row, label, theme.SMALL, theme.MUTED)
            ui.paint.text(row, value, theme.SMALL_STRONG, align=RIGHT)
        chart = column.cut_bottom(28)
        line = [
            chart.at(n / _FRAMES_SHOWN, 1 - min(each / (2 * SLOWEST_FRAME_SECONDS), 1))
            for n, each in enumerate(self._periods)
        ]
        ui.paint.fill(chart, theme.WASH, 4)
        ui.paint.line(line, theme.GOLD if period > SLOWEST_FRAME_SECONDS else theme.ACCENT, 1.5)

    def _measure_round_trip(self, now: float, session: Session | None) -> None:
        def on_ping(seconds: float) -> None:
            self._round_trip = seconds

        if not (session and session.welcomed and session.link.online):
            self._round_trip = None
        elif now >= self._ping_at:
            self._ping_at = now + _PING_SECONDS
            session.fetch(Hall.ping, on_ping, lambda _: None)


def _frame_time(period: float) -> str:
    return joined(" · ", [_ms(period), gettext("{rate} fps", rate=round(1 / period))])


def _ms(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return gettext("{time} ms", time=number(1000 * seconds, int(seconds < 0.1)))
