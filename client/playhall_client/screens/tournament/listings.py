"""The lobby's rows for a hall's tournaments."""

from playhall.i18n import gettext, ngettext, pgettext
from playhall.protocol.tournaments import TournamentListing
from playhall.remote import Hall
from playhall_client.base.rect import Rect
from playhall_client.screens.connecting import enter_room
from playhall_client.screens.context import AppContext
from playhall_client.screens.screen import entry_button_size
from playhall_client.screens.tournament.labels import LIVE, stage_name, tournament_title
from playhall_client.screens.words import side_name
from playhall_client.session.intents import Enter
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import (
    PLAIN,
    PRIMARY,
    QUIET,
    button,
    pills,
)

_ROW = 64
_FEW = 3
"""The lobby shows this many tournaments, until the player asks for all."""


class TournamentRows:
    def __init__(self, context: AppContext, session: Session) -> None:
        self._context, self._session = context, session
        self.listings: list[TournamentListing] = []
        self.loaded = False
        self._settled: set[str] = set()
        """The codes of the tournaments that are listed above the hall's rooms."""
        self._version: int | None = None
        self._fetching = self._all_shown = False

    def refresh(self, version: int) -> None:
        """Fetch the list, if the lobby says that it has changed."""
        if version != self._version and not self._fetching:
            self._version, self._fetching = version, True
            self._session.fetch(Hall.tournaments, self._fetched, lambda _: self._fetched([]))

    @property
    def settled(self) -> bool:
        return all(listing.code in self._settled for listing in self.listings)

    def settle(self) -> None:
        """List every tournament above the rooms. Call this unless a click may be coming."""
        self._settled = {listing.code for listing in self.listings}

    def draw(self, ui: Ui, column: Rect) -> None:
        settled = [each for each in self.listings if each.code in self._settled]
        self._draw_rows(ui, column, settled[: None if self._all_shown else _FEW])
        if len(settled) > _FEW:
            every = ngettext("All {count} tournament", "All {count} tournaments", len(settled))
            label = gettext("Show fewer") if self._all_shown else every
            row = column.cut_top(theme.SMALL_CONTROL, theme.GAP)
            self._all_shown ^= button(ui, "all_tournaments", row, label, finish=QUIET)

    def draw_new(self, ui: Ui, column: Rect) -> None:
        """Draw those that came since `settle`. They go below the rooms, so that no row moves."""
        self._draw_rows(ui, column, [t for t in self.listings if t.code not in self._settled])

    def _fetched(self, listings: list[TournamentListing]) -> None:
        self.listings = sorted(listings, key=lambda t: not t.yours or t.phase == "finished")
        if not self.loaded:
            self.settle()
        self._fetching, self.loaded = False, True

    def _draw_rows(self, ui: Ui, column: Rect, listings: list[TournamentListing]) -> None:
        for listing in listings:
            if ui.visible((row := column.cut_top(_ROW, theme.GAP)).inset(0, -_ROW)):
                self._draw_row(ui, row, listing)

    def _draw_row(self, ui: Ui, rect: Rect, listing: TournamentListing) -> None:
        paint, code = ui.paint, listing.code
        paint.fill(rect, theme.GOLD.faded(0.08), 12)
        row = rect.inset(8)
        if not ui.narrow:
            paint.icon(row.cut_left(44, 4).centre, "trophy", 24, theme.GOLD)
        row.cut_left(6)
        may_enter = listing.phase == "waiting" and listing.for_people and not listing.yours
        if listing.phase == "finished":
            label, finish = gettext("Results"), PLAIN
        elif may_enter:
            label, finish = pgettext("tournament", "Enter"), PRIMARY
        elif listing.yours:
            label, finish = gettext("Return"), PRIMARY
        else:
            label, finish = pgettext("tournament", "Follow"), PLAIN
        width, height = entry_button_size(ui, [label])
        cell = row.cut_right(width, theme.GAP).centred(h=height)
        if button(ui, f"tournament:{code}", cell, label, finish=finish):
            enter_room(self._context, self._session, Enter(code, seat=may_enter))
        title = row.cut_top(22, 2)
        title.cut_left(paint.text(title, tournament_title(listing.title), theme.STRONG), 8)
        if paint.width(code, theme.SMALL_STRONG) <= title.w:
            paint.text(title, code, theme.SMALL_STRONG, theme.FAINT)
        winner = listing.winner
        if winner and not listing.for_people:
            winner = side_name(listing.games[0], winner)
        tags = [
            (gettext("{name} won", name=winner), theme.MUTED, "") if winner
            else (stage_name(listing.stage), LIVE, "") if listing.stage
            else (pgettext("tournament", "Open"), theme.ACCENT, ""),
            (str(listing.entrants), theme.MUTED, "users"),
            *[(gettext("Exhibition"), theme.LAVENDER, "tv")] * listing.exhibition,
            *[(gettext("Private"), theme.MUTED, "lock")] * listing.private,
        ]  # fmt: skip
        pills(ui, row, tags, least=1)
