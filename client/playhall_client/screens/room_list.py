"""The lobby's list of rooms. A hall with many gets a search, filters and pages."""

from dataclasses import asdict, dataclass, replace

from playhall.protocol.browsing import RoomQuery, Searchable
from playhall.protocol.limits import MAX_SEARCH, PAGE_ROOMS
from playhall.protocol.messages import Listing, RoomPage
from playhall.protocol.requests import Browse
from playhall_client.base.rect import Rect
from playhall_client.look import looks
from playhall_client.screens.connecting import enter_room
from playhall_client.screens.context import AppContext
from playhall_client.screens.screen import poster
from playhall_client.screens.tournament.listings import TournamentRows
from playhall_client.session.intents import Enter
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import PLAIN, PRIMARY, button, pill, spinner
from playhall_client.ui.fields import Select, TextField
from playhall_client.ui.painter import CENTRE

FEW_ROOMS = 10
"""A hall with no more rooms than this shows no filters."""
_ROW = 88


@dataclass(frozen=True)
class _Choice:
    """The arguments of `Hall.browse` that the player has chosen."""

    game: str | None = None
    open_seats: bool = False
    search: str = ""
    offset: int = 0


class RoomList:
    def __init__(self, context: AppContext, session: Session) -> None:
        self._context, self._session = context, session
        self._search = TextField(hint="Search by name")
        self._games, self._seats = Select[str | None](), Select[bool]()
        self._tournaments = TournamentRows(context, session)
        self._filters_shown = False
        self._choose(_Choice())

    def close(self) -> None:
        self._session.ask(lambda hall: hall.browse(limit=0, follow=False))

    def draw(self, ui: Ui, area: Rect) -> None:
        if (page := self._session.lobby) is None:
            spinner(ui, area.centre)
            return
        self._filters_shown |= page.total > FEW_ROOMS
        if self._filters_shown:
            self._filters(ui, area)
        if page.total > PAGE_ROOMS or self._choice.offset:
            self._pager(ui, area.cut_bottom(32, theme.GAP), page.total)
        self._tournaments.refresh(page.tournaments)
        tournaments = self._choice == _Choice() and self._tournaments.listings
        if not ((listings := self._listings(page)) or tournaments):
            empty = (
                "No rooms yet. Make the first." if self._choice == _Choice() else "No such room."
            )
            ui.paint.text(area, empty, colour=theme.MUTED, align=CENTRE)
            return
        with ui.scroll(f"rooms:{self._choice.offset}", area) as column:
            if tournaments:
                self._tournaments.draw(ui, column)
            for listing in listings:
                if ui.visible((row := column.cut_top(_ROW, theme.GAP)).inset(0, -_ROW)):
                    self._room(ui, row, listing)

    def _choose(self, choice: _Choice) -> None:
        self._choice = choice
        self._session.ask(lambda hall: hall.browse(**asdict(choice), follow=True))

    def _listings(self, page: RoomPage) -> list[Listing]:
        """Return the page's rooms, and on the first page the player's own ahead of them."""
        query = RoomQuery.of(Browse(**asdict(self._choice)))
        own = [] if query.offset else query.matching(map(Searchable.of, page.own))
        return list({listing.code: listing for listing in (*own, *page.rooms)}.values())

    def _filters(self, ui: Ui, area: Rect) -> None:
        row, choice = area.cut_top(theme.CONTROL, theme.GAP), self._choice
        lists = (
            area.cut_top(theme.CONTROL, theme.GAP) if row.w < 560 else row.cut_right(380, theme.GAP)
        )
        games, seats = lists.columns(2, theme.GAP)
        self._search.draw(ui, "search", row)
        titles: dict[str | None, str] = {None: "All games"}
        titles |= {game.key: game.title for game in self._session.welcome.games}
        kinds = {False: "All rooms", True: "With a free seat"}
        chosen = _Choice(
            self._games.draw(ui, "game", games, titles, choice.game),
            self._seats.draw(ui, "seats", seats, kinds, choice.open_seats),
            self._search.text[:MAX_SEARCH],
        )
        if chosen != replace(choice, offset=0):
            self._choose(chosen)

    def _pager(self, ui: Ui, row: Rect, total: int) -> None:
        offset, middle = self._choice.offset, row.centred(w=260)
        back, on = middle.cut_left(40), middle.cut_right(40)
        text = f"{offset + 1:,}–{min(offset + PAGE_ROOMS, total):,} of {total:,}"
        ui.paint.text(middle, text, theme.SMALL, theme.MUTED, align=CENTRE)
        if button(
            ui, "previous", back, icon="chevron-left", enabled=offset > 0, tip="Previous page"
        ):
            offset -= PAGE_ROOMS
        more = offset + PAGE_ROOMS < total
        if button(ui, "next", on, icon="chevron-right", enabled=more, tip="Next page"):
            offset += PAGE_ROOMS
        last_page = max(total - 1, 0) // PAGE_ROOMS * PAGE_ROOMS  # Rooms may have closed.
        if (offset := min(offset, last_page)) != self._choice.offset:
            self._choose(replace(self._choice, offset=offset))

    def _room(self, ui: Ui, rect: Rect, listing: Listing) -> None:
        paint, code = ui.paint, listing.code
        paint.fill(rect, theme.WASH, 12)
        row = rect.inset(8)
        if not ui.narrow:
            poster(ui, row.cut_left(128, 8), looks().get(listing.game), 8)
        row.cut_left(6)
        self._entry_buttons(ui, row, listing)
        titles = {game.key: game.title for game in self._session.welcome.games}
        title = row.cut_top(22)
        title.cut_left(paint.text(title, titles.get(listing.game, listing.game), theme.STRONG), 8)
        paint.text(title, code, theme.SMALL_STRONG, theme.FAINT)
        paint.text(row.cut_top(22, 4), ", ".join(listing.names), theme.SMALL, theme.MUTED)
        if listing.exhibition:
            pill(ui, row, "Exhibition", theme.LAVENDER, "tv")
        elif listing.phase == "playing":
            pill(ui, row, "Playing", theme.GOLD, "swords")
        elif free := listing.open_seats:
            pill(ui, row, "1 seat free" if free == 1 else f"{free} seats free", theme.ACCENT)
        else:
            pill(ui, row, "Between matches")
        if listing.quick and not ui.narrow:
            pill(ui, row, "Quick play", icon="zap")
        if listing.private:
            pill(ui, row, "Private", icon="lock")
        elif listing.spectators:
            pill(ui, row, str(listing.spectators), icon="eye")

    def _entry_buttons(self, ui: Ui, row: Rect, listing: Listing) -> None:
        """Draw a room's buttons, cut off the right of the row. A narrow window stacks them."""
        buttons = [("Watch", False)]
        if self._session.welcome.player in listing.players:
            buttons = [("Return", True)]
        elif listing.open_seats:
            buttons.append(("Join", True))
        stack = row.cut_right(84, theme.GAP).centred(h=38 * len(buttons) - 6) if ui.narrow else None
        for label, seat in reversed(buttons):
            rect = stack.cut_top(32, 6) if stack else row.cut_right(96, theme.GAP).centred(h=40)
            name = f"{label.lower()}:{listing.code}"
            if button(ui, name, rect, label, finish=PRIMARY if seat else PLAIN):
                enter_room(self._context, self._session, Enter(listing.code, seat))
