"""The review beside a replay: its progress, and then the graph above the findings."""

from collections.abc import Callable
from typing import NamedTuple

from playhall.i18n import gettext, pgettext
from playhall.review import Swing
from playhall.review.model import NOTICEABLE
from playhall_client.base.easing import clamp
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import percent
from playhall_client.screens.replay.graph import Graph
from playhall_client.screens.replay.report import Report
from playhall_client.screens.replay.words import Narrator
from playhall_client.session.replay.findings import Findings
from playhall_client.session.replay.highlights import Clip
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.session.replay.review_job import ReviewJob
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import RIGHT
from playhall_client.ui.widgets.controls import QUIET, button, caption, meter, segments, spinner

_PROGRESS_HEIGHT = 40
_ROOMY_HEIGHT = 440
"""In a shorter panel, the current swing scrolls with the summary."""
_GRAPH_SHARE, _GRAPH_HEIGHTS = 0.21, (56, 128)
_TABS_HEIGHT = 30


class Tab(NamedTuple):
    """A further tab, with the function that draws its page."""

    label: str
    draw: Callable[[Ui, Rect], None]


class ReviewPanel:
    def __init__(
        self,
        player: ReplayPlayer,
        job: ReviewJob,
        narrator: Callable[[], Narrator],
        own_seat: int | None,
    ) -> None:
        self.tab = "summary"
        self.enlarged = False
        """Whether the panel covers the scene, which a narrow window offers for reading."""
        self._player, self._job, self._own_seat = player, job, own_seat
        self._narrator = narrator
        self._graph: Graph | None = None
        self._report: Report | None = None

    @property
    def ahead(self) -> Swing | None:
        """The costly decision or the turning point that the replay is paused just before."""
        player, findings = self._player, self._job.findings
        swing = findings.swing_at(player.step + 1) if findings and player.paused else None
        if not (findings and swing and swing.step == player.step + 1):
            return None
        return swing if swing.cost >= NOTICEABLE or swing is findings.turning_point else None

    def height_without_findings(self, ui: Ui, width: float) -> float:
        """Return the height that `draw` needs for the progress, or for why there is no review."""
        failure = self._job.failure
        return 22 + ui.paint.height(failure, width, theme.SMALL) if failure else _PROGRESS_HEIGHT

    def draw(self, ui: Ui, inside: Rect, *, steers: bool, chat: Tab | None = None) -> None:
        """Draw the inside of the panel. Unless the viewer `steers`, nothing in it seeks."""
        if findings := self._job.findings:
            self._draw_story(ui, inside, findings, chat, steers=steers)
            return
        if failure := self._job.failure:
            caption(ui, inside, gettext("No review"))
            ui.paint.paragraph(inside, failure, theme.SMALL, theme.MUTED)
            return
        row = inside.cut_top(24, 10)
        spinner(ui, row.cut_left(18, 8).centre, 7)
        ui.paint.text(
            row.cut_right(44), percent(self._job.progress), colour=theme.MUTED, align=RIGHT
        )
        ui.paint.text(row, gettext("Reviewing the match…"), theme.STRONG)
        meter(ui, inside.cut_top(6), ui.ease("review:progress", self._job.progress))

    def _draw_story(
        self, ui: Ui, inside: Rect, findings: Findings, chat: Tab | None, *, steers: bool
    ) -> None:
        player, roomy, ahead = self._player, inside.h >= _ROOMY_HEIGHT, self.ahead
        graph = self._graph = self._graph or Graph(player, findings)
        if not (self._report and self._report.words is self._narrator()):
            self._report = Report(player, findings, self._narrator(), self._own_seat)
        report = self._report
        current = ahead or findings.swing_at(player.step)
        if roomy:
            caption(ui, inside, gettext("Chances to win"))
        inside.cut_top(3)
        height = round(clamp(inside.h * _GRAPH_SHARE, *_GRAPH_HEIGHTS))
        chosen = graph.draw(ui, inside.cut_top(height, 5), steers=steers)
        step = player.step if graph.pointed is None else graph.pointed
        report.draw_chances(ui, inside.cut_top(18, 6), step)
        if roomy:
            report.draw_current(ui, inside, current, ahead=bool(ahead))
        self._draw_tabs(ui, inside, findings, chat)
        if chat and self.tab == "chat":
            chat.draw(ui, inside)
        else:
            with ui.scroll(f"review:{self.tab}", inside) as column:
                if self.tab == "decisions":
                    chosen = report.draw_decisions(ui, column, ahead, steers=steers) or chosen
                else:
                    if not roomy:
                        report.draw_current(ui, column, current, ahead=bool(ahead))
                    chosen = report.draw_summary(ui, column, ahead, steers=steers) or chosen
        if chosen:
            self._go_to(chosen)

    def _draw_tabs(self, ui: Ui, inside: Rect, findings: Findings, chat: Tab | None) -> None:
        tabs: dict[str, str] = {"summary": pgettext("review", "Summary")}
        if findings.judged:
            tabs["decisions"] = gettext("Decisions") if chat else gettext("Costliest decisions")
        if chat:
            tabs["chat"] = chat.label
        self.tab = self.tab if self.tab in tabs else "summary"
        if len(tabs) == 1:
            return
        row = inside.cut_top(_TABS_HEIGHT, theme.GAP)
        if ui.narrow:
            icon, tip = (
                ("chevrons-down", gettext("Show the game"))
                if self.enlarged
                else ("chevrons-up", gettext("More room"))
            )
            cell = row.cut_right(_TABS_HEIGHT, 4)
            self.enlarged ^= button(ui, "enlarge", cell, icon=icon, finish=QUIET, tip=tip)
        self.tab = segments(ui, "tab", row, tabs, self.tab)

    def _go_to(self, swing: Swing) -> None:
        """Stop just before a swing. Where play never stops, show the move that led to it."""
        player, self.enlarged = self._player, False
        if player.replay.poses:
            player.seek(Clip.around(player, swing.step, swing.last).start)
        else:
            player.seek(player.times[swing.step - 1], swing.step - 1)
        player.paused = not player.replay.poses
