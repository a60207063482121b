"""The dialog that lists unfinished matches to continue, and finished ones to replay or save."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playhall.catalog import games
from playhall.errors import PlayhallError
from playhall.protocol.messages import Listing, PastMatch
from playhall.remote import Hall
from playhall.replay import Replay
from playhall_client.base.rect import Rect
from playhall_client.look import looks
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.match_footer import save_replay
from playhall_client.screens.screen import poster
from playhall_client.session import embedded
from playhall_client.session.intents import Enter
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import PLAIN, PRIMARY, button, caption, spinner
from playhall_client.ui.dialog import Dialog

FetchReplay = Callable[[Callable[[Replay], None]], None]
"""A function that starts loading a replay, and later passes it to the given callback."""


class Reopenable(NamedTuple):
    """An offline match or tournament, with the function that opens it again."""

    listing: Listing
    resume: Callable[[], None]


class HistoryDialog(Dialog):
    width = 620.0

    def __init__(self, context: AppContext, title: str) -> None:
        super().__init__(title)
        self._context = context
        self.fault = ""
        self.unfinished: Sequence[Reopenable] = ()
        self.tournaments: Sequence[Reopenable] = ()
        self.finished: Sequence[tuple[PastMatch, FetchReplay]] | None = None

    def content(self, ui: Ui, column: Rect) -> None:
        if self.fault:
            ui.paint.paragraph(column, self.fault, colour=theme.RED)
            return
        if self.finished is None:
            spinner(ui, column.cut_top(60).centre)
            return
        for title, label, finish, saved in (
            ("Unfinished", "Continue", PRIMARY, self.unfinished),
            ("Tournaments", "Open", PLAIN, self.tournaments),
        ):
            if saved:
                caption(ui, column, title)
            for number, (listing, resume) in enumerate(saved):
                row = _row(ui, column)
                place = row.cut_right(96, 6).centred(h=32)
                if button(ui, f"{label.lower()}:{number}", place, label, finish=finish):
                    resume()
                _describe(ui, row, listing.game, "", ", ".join(listing.names))
        if not (self.finished or self.tournaments):
            ui.paint.paragraph(column, "No match has been finished yet.", colour=theme.MUTED)
        elif self.finished and (self.unfinished or self.tournaments):
            caption(ui, column, "Finished")
        for number, (past, fetch) in enumerate(self.finished):
            row = _row(ui, column)
            save, watch = (row.cut_right(32, gap).centred(h=32) for gap in (4, 6))
            if button(ui, f"save:{number}", save, icon="download", tip="Save the replay"):
                fetch(partial(save_replay, self._context))
            if button(ui, f"replay:{number}", watch, icon="play", tip="Watch the replay"):
                fetch(self._context.play_replay)
            scores = zip(past.names, past.result["score"], strict=False)
            when = time.strftime("%d %b %H:%M", time.localtime(past.ended))
            _describe(
                ui, row, past.game, when, ", ".join(f"{name} {score}" for name, score in scores)
            )


def hall_history(context: AppContext, session: Session) -> HistoryDialog:
    dialog = HistoryDialog(context, "Past matches")

    def fill(matches: list[PastMatch]) -> None:
        dialog.finished = [
            (past, partial(session.fetch, partial(Hall.replay, match=past.match)))
            for past in matches
        ]

    def fail(error: PlayhallError) -> None:
        dialog.fault = str(error)

    session.fetch(Hall.history, fill, fail)
    return dialog


def offline_history(context: AppContext, saved: embedded.SavedMatches) -> HistoryDialog:
    dialog = HistoryDialog(context, "Your offline matches")
    dialog.unfinished = reopenable(context, saved.unfinished)
    dialog.tournaments = reopenable(context, saved.tournaments)
    dialog.finished = [
        (past, partial(context.fetch, partial(embedded.read_replay, folder, past.match)))
        for folder, past in saved.finished
    ]
    return dialog


def reopenable(context: AppContext, saved: Sequence[tuple[Path, Listing]]) -> list[Reopenable]:
    def resume(target: embedded.OfflineServer, code: str) -> None:
        context.show(ConnectingDialog(context, target, Enter(code)))

    return [
        Reopenable(listing, partial(resume, embedded.OfflineServer(folder=folder), listing.code))
        for folder, listing in saved
    ]


def _row(ui: Ui, column: Rect) -> Rect:
    rect = column.cut_top(56, 6)
    ui.paint.fill(rect, theme.WASH, theme.RADIUS)
    return rect.inset(7)


def _describe(ui: Ui, row: Rect, game: str, when: str, who: str) -> None:
    if not ui.narrow:
        poster(ui, row.cut_left(74, 6), looks().get(game), 6)
    row.cut_left(4)
    title = row.cut_top(22)
    title.cut_left(
        ui.paint.text(title, games()[game].title if game in games() else game, theme.SMALL_STRONG),
        8,
    )
    ui.paint.text(title, when, theme.TINY, theme.FAINT)
    ui.paint.text(row, who, theme.SMALL, theme.MUTED)
