"""Starts and stops a replay's highlights, and captions them in a strip below the scene."""

from collections.abc import Callable

from playhall.i18n import gettext
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import percent
from playhall_client.screens.replay.report import one_line_or_two
from playhall_client.screens.replay.words import Narrator
from playhall_client.session.replay.highlights import Highlights, find_clips
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.session.replay.review_job import ReviewJob
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import pill, spinner

_HEIGHT = 36


class HighlightsStrip:
    def __init__(
        self, player: ReplayPlayer, review: ReviewJob, narrator: Callable[[], Narrator]
    ) -> None:
        self.run: Highlights | None = None
        self._player, self._review, self._narrator = player, review, narrator
        self._waiting = False
        """Whether the highlights are to start once the review is done."""
        self._jumps = player.jumps

    @property
    def offered(self) -> bool:
        return not self._review.failure or bool(self._player.marks)

    @property
    def wanted(self) -> bool:
        return self._waiting or self.run is not None

    def toggle(self) -> None:
        self._waiting, self.run, self._jumps = not self.wanted, None, self._player.jumps
        self._review.start()

    def update(self, *, steers: bool) -> None:
        """Go from clip to clip or, unless the viewer `steers`, notice that someone else does."""
        player, review = self._player, self._review
        jumped = player.jumps != self._jumps
        self._waiting &= not jumped
        if self.run and not self.run.advance():
            self.run = None
        if self._waiting and review.done:
            self._waiting = False
            self.run = Highlights.start(player, find_clips(player, review.findings))
        elif jumped and review.done and not steers:
            self.run = Highlights.join(player, find_clips(player, review.findings))
        self._jumps = player.jumps

    def cut(self, area: Rect) -> Rect | None:
        return area.cut_bottom(_HEIGHT) if self.wanted else None

    def draw(self, ui: Ui, rect: Rect) -> None:
        ui.paint.glass(rect, 0, theme.NAVY.mixed(theme.GOLD, 0.1))
        ui.block(rect)
        row, findings = rect.inset(12, 0), self._review.findings
        if not self.run:
            spinner(ui, row.cut_left(18, 8).centre, 7, theme.GOLD)
            progress = percent(self._review.progress)
            ui.paint.text(
                row, gettext("Finding the biggest moments… {share}", share=progress), theme.SMALL
            )
            return
        clip = self.run.clips[self.run.index]
        place = gettext("{number} of {total}", number=self.run.index + 1, total=len(self.run.clips))
        pill(ui, row, place, theme.GOLD, "sparkles")
        swing = findings and findings.swing_at(clip.step)
        if findings and swing is findings.turning_point:
            pill(ui, row, "" if ui.narrow else gettext("Turning point"), theme.GOLD, "zap")
        words = self._narrator()
        text = words.happened(swing) if swing else words.logged(clip.step)
        one_line_or_two(ui, row.inset(2, 0), text, theme.SMALL_STRONG)
