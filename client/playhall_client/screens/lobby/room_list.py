"""The lobby's list of rooms, with the player's own first. A long one has filters and pages."""

import math
import time
from dataclasses import asdict, dataclass, replace

from playhall.i18n import gettext, ngettext, pgettext
from playhall.protocol.browsing import RoomQuery, Searchable
from playhall.protocol.limits import MAX_SEARCH, PAGE_ROOMS
from playhall.protocol.messages import Listing, RoomPage
from playhall.protocol.requests import Browse
from playhall_client.base.colour import Colour
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.look import looks
from playhall_client.screens.connecting import enter_room
from playhall_client.screens.context import AppContext
from playhall_client.screens.people.names import draw_names
from playhall_client.screens.screen import entry_button_size, poster
from playhall_client.screens.tournament.listings import TournamentRows
from playhall_client.screens.words import page_range, room_terms, seat_name, time_left
from playhall_client.session.intents import Enter
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.controls import (
    PLAIN,
    PRIMARY,
    button,
    caption,
    pills,
    spinner,
)
from playhall_client.ui.widgets.fields import Select, TextField
from playhall_client.ui.widgets.pager import pager

FEW_ROOMS = 10
"""A hall with no more rooms than this shows no filters."""
_ROW = 88
_RESTING_SECONDS = 2.0
"""A pointer that has been still for this long is not about to click, so rows may move under it."""
_ENTRIES = {"watch": gettext("Watch"), "return": gettext("Return"), "join": gettext("Join")}
"""The label of each button that enters a room, by its name."""
_Tag = tuple[str, Colour, str]
"""A pill's label, colour and icon."""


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
        self._search = TextField(hint=gettext("Search by name"))
        self._games, self._seats = Select[str | None](), Select[bool]()
        self._tournaments = TournamentRows(context, session)
        self._filters_shown = False
        self._pointer, self._pointer_moved_at = (0.0, 0.0), 0.0
        session.lobby = None  # A page from an earlier visit would be replaced under the pointer.
        self._choose(_Choice())

    def close(self) -> None:
        self._session.ask(lambda hall: hall.browse(limit=0, follow=False))

    def draw(self, ui: Ui, area: Rect) -> None:
        if page := self._session.lobby:
            self._tournaments.refresh(page.tournaments)
        if not (page and self._tournaments.loaded):
            # The empty list is drawn too, which scrolls it back to its top on every visit.
            with ui.scroll(self._list_name, area):
                spinner(ui, area.centre)
            return
        self._filters_shown |= page.total > FEW_ROOMS
        if self._filters_shown:
            self._filters(ui, area)
        if page.total > PAGE_ROOMS or self._choice.offset:
            self._pager(ui, area.cut_bottom(32, theme.GAP), page.total)
        tournaments = self._choice == _Choice() and self._tournaments.listings
        own = self._own(page)
        others = [room for room in page.rooms if all(room.code != each.code for each in own)]
        if not (own or others or tournaments):
            empty = (
                gettext("No rooms yet. Make the first.")
                if self._choice == _Choice()
                else gettext("No such room.")
            )
            ui.paint.text(area, empty, colour=theme.MUTED, align=CENTRE)
            return
        if ui.mouse != self._pointer:
            self._pointer, self._pointer_moved_at = ui.mouse, time.perf_counter()
        resting = time.perf_counter() > self._pointer_moved_at + _RESTING_SECONDS
        if resting or not area.contains(ui.mouse):
            self._tournaments.settle()
        ui.restless |= not self._tournaments.settled
        with ui.scroll(self._list_name, area) as column:
            if own:
                caption(ui, column, gettext("Your matches"))
            for listing in own:
                self._room(ui, column, listing)
            if own and (others or tournaments):
                column.cut_top(6)
                caption(ui, column, gettext("In the hall"))
            if tournaments:
                self._tournaments.draw(ui, column)
            for listing in others:
                self._room(ui, column, listing)
            if tournaments:
                self._tournaments.draw_new(ui, column)

    @property
    def _list_name(self) -> str:
        return f"rooms:{self._choice.offset}"

    def _choose(self, choice: _Choice) -> None:
        self._choice = choice
        self._session.ask(lambda hall: hall.browse(**asdict(choice), follow=True))

    def _own(self, page: RoomPage) -> list[Listing]:
        """Return the player's own rooms, on the first page. The most urgent move comes first."""
        query, you = RoomQuery.of(Browse(**asdict(self._choice))), self._session.welcome.player
        own = [] if query.offset else query.matching(map(Searchable.of, page.own))
        return sorted(
            own, key=lambda room: (room.turn_ends or 0) if room.to_move == you else math.inf
        )

    def _filters(self, ui: Ui, area: Rect) -> None:
        row, choice = area.cut_top(theme.CONTROL, theme.GAP), self._choice
        lists = (
            area.cut_top(theme.CONTROL, theme.GAP) if row.w < 560 else row.cut_right(380, theme.GAP)
        )
        games, seats = lists.columns(2, theme.GAP)
        self._search.draw(ui, "search", row)
        titles: dict[str | None, str] = {None: gettext("All games")}
        titles |= {game.key: game.title for game in self._session.welcome.games}
        kinds = {False: gettext("All rooms"), True: gettext("With a free seat")}
        chosen = _Choice(
            self._games.draw(ui, "game", games, titles, choice.game),
            self._seats.draw(ui, "seats", seats, kinds, choice.open_seats),
            self._search.text[:MAX_SEARCH],
        )
        if chosen != replace(choice, offset=0):
            self._choose(chosen)

    def _pager(self, ui: Ui, row: Rect, total: int) -> None:
        offset, middle = self._choice.offset, row.centred(w=260)
        text = page_range(offset + 1, min(offset + PAGE_ROOMS, total), total)
        back = ("previous", gettext("Previous page"), offset > 0)
        on = ("next", gettext("Next page"), offset + PAGE_ROOMS < total)
        offset += PAGE_ROOMS * pager(ui, middle, back, on)
        ui.paint.text(middle, text, theme.SMALL, theme.MUTED, align=CENTRE)
        last_page = max(total - 1, 0) // PAGE_ROOMS * PAGE_ROOMS  # Rooms may have closed.
        if (offset := min(offset, last_page)) != self._choice.offset:
            self._choose(replace(self._choice, offset=offset))

    def _room(self, ui: Ui, column: Rect, listing: Listing) -> None:
        """Draw a room's row, cut off the top of the column."""
        paint, session = ui.paint, self._session
        has_terms = session.has_people and (listing.players or listing.open_seats)
        terms = room_terms(listing) if has_terms else ""
        width = column.w - (28 if ui.narrow else 164)
        extra = paint.height(terms, width, theme.TINY) + 5 if terms else 0
        rect = column.cut_top(_ROW + extra, theme.GAP)
        if not ui.visible(rect.inset(0, -_ROW)):
            return
        your_move = listing.to_move == session.welcome.player
        paint.fill(rect, theme.ACCENT.faded(0.14) if your_move else theme.WASH, 12)
        row = rect.inset(8)
        if not ui.narrow:
            poster(ui, row.cut_left(128, 8), looks().get(listing.game), 8)
        row.cut_left(6)
        paint.paragraph(row.cut_bottom(extra).moved(0, 5), terms, theme.TINY, theme.MUTED)
        self._entry_buttons(ui, row, listing)
        titles = {game.key: game.title for game in session.welcome.games}
        title = row.cut_top(22)
        title.cut_left(paint.text(title, titles.get(listing.game, listing.game), theme.STRONG), 8)
        paint.text(title, listing.code, theme.SMALL_STRONG, theme.FAINT)
        draw_names(ui, f"room:{listing.code}", row.cut_top(22, 4), self._people(listing))
        pills(ui, row, self._tags(listing), least=1)

    def _people(self, listing: Listing) -> list[tuple[str | None, str]]:
        """Return each name in a room, after its player's id where the listing reveals that."""
        if len(listing.names) == len(listing.players):
            return list(zip(listing.players, listing.names, strict=True))
        online = self._session.lobby.people if self._session.lobby else ()
        ids = {each.name: each.player for each in online if each.player in listing.players}
        return [
            (ids.get(name), seat_name(listing.game, ids.get(name), name)) for name in listing.names
        ]

    def _tags(self, listing: Listing) -> list[_Tag]:
        """Return a room's pills. The most important are first, since the last may not fit."""
        you, free = self._session.welcome.player, listing.open_seats
        left = time_left(listing.turn_ends - time.time()) if listing.turn_ends else ""
        if listing.exhibition:
            state = (gettext("Exhibition"), theme.LAVENDER, "tv")
        elif listing.replay:
            state = (gettext("Watching a replay"), theme.LAVENDER, "film")
        elif listing.to_move == you:
            state = (joined(", ", [gettext("Your move"), left]), theme.ACCENT, "timer")
        elif listing.to_move and you in listing.players:
            state = (joined(", ", [gettext("Their move"), left]), theme.MUTED, "hourglass")
        elif listing.phase == "playing":
            state = (pgettext("room", "Playing"), theme.GOLD, "swords")
        elif listing.invited:
            state = (pgettext("noun", "Challenge"), theme.MUTED, "swords")
        elif free:
            state = (ngettext("{count} seat free", "{count} seats free", free), theme.ACCENT, "")
        else:
            state = (gettext("Between matches"), theme.MUTED, "")
        return [
            state,
            *[(gettext("Seeded"), theme.RED, "dices")] * listing.seeded,
            *[(gettext("Private"), theme.MUTED, "lock")] * listing.private,
            *[(gettext("Quick play"), theme.MUTED, "zap")] * listing.quick,
            *[(str(listing.spectators), theme.MUTED, "eye")] * bool(listing.spectators),
        ]

    def _entry_buttons(self, ui: Ui, row: Rect, listing: Listing) -> None:
        """Draw a room's buttons, cut off the right of the row. A narrow window stacks them."""
        buttons = [("watch", False)]
        if self._session.welcome.player in listing.players:
            buttons = [("return", True)]
        elif listing.open_seats and listing.invited in (None, self._session.welcome.player):
            buttons.append(("join", True))
        width, height = entry_button_size(ui, [_ENTRIES[name] for name, _ in buttons])
        stack = row.cut_right(width, theme.GAP) if ui.narrow else None
        stack = stack and stack.centred(h=(height + 6) * len(buttons) - 6)
        for name, seat in reversed(buttons):
            cell = stack.cut_top(height, 6) if stack else row.cut_right(width, theme.GAP)
            rect = cell.centred(h=height)
            finish = PRIMARY if seat else PLAIN
            if button(ui, f"{name}:{listing.code}", rect, _ENTRIES[name], finish=finish):
                enter_room(self._context, self._session, Enter(listing.code, seat))
