"""The dialogs that list past matches: a hall's, and the player's offline ones."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playhall.errors import PlayhallError
from playhall.i18n import gettext, pgettext
from playhall.protocol.messages import Listing, PastMatch
from playhall.protocol.people import Tally
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.look import looks
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.people.achievements import draw_bot_records
from playhall_client.screens.people.match_rows import Finished, cut_row, draw_finished, draw_title
from playhall_client.screens.words import game_title, page_range, side_name
from playhall_client.session import embedded, saved_matches
from playhall_client.session.intents import Enter
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.controls import (
    PLAIN,
    PRIMARY,
    button,
    button_width,
    caption,
    spinner,
)
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.fields import Select
from playhall_client.ui.widgets.pager import pager

PAGE_MATCHES = 6


class Reopenable(NamedTuple):
    """An offline match or tournament, with the function that opens it again."""

    listing: Listing
    resume: Callable[[], None]


class _Results:
    """The matches that fit one choice of filters, as far back as they have been loaded."""

    def __init__(self) -> None:
        self.matches: list[Finished] = []
        self.first_shown = 0
        self.loading = self.complete = False
        self.fault = ""

    def extend(self, older: list[Finished]) -> None:
        self.matches += older
        self.loading, self.complete = False, not older

    def fail(self, error: PlayhallError) -> None:
        self.complete, self.fault = True, error.translatable


class _History(Dialog):
    """A dialog that shows finished matches a page at a time, and loads older ones as needed."""

    width = 692.0

    def __init__(self, context: AppContext, title: str) -> None:
        super().__init__(title)
        self._context = context
        self._results = _Results()
        self._game: str | None = None
        self._game_select = Select[str | None]()
        self._list_height = 60.0
        """It never shrinks, so that the filters and the pager stay under the pointer."""

    @abstractmethod
    def _load(self, results: _Results, before: str | None) -> None:
        """Start loading the matches that are older than the match `before`."""

    def _draw_game_filter(self, ui: Ui, rect: Rect, games: Mapping[str, str]) -> None:
        titles: dict[str | None, str] = {None: gettext("All games")}
        titles.update(games.items())
        if (game := self._game_select.draw(ui, "game", rect, titles, self._game)) != self._game:
            self._game, self._results = game, _Results()

    def _draw_page(self, ui: Ui, column: Rect, *, filtered: bool) -> None:
        results, rows = self._results, column.copy()
        matches, first = results.matches, results.first_shown
        if len(matches) <= first + 2 * PAGE_MATCHES and not (results.loading or results.complete):
            results.loading = True
            self._load(results, matches[-1].past.match if matches else None)
        for number, match in enumerate(matches[first : first + PAGE_MATCHES]):
            draw_finished(ui, rows, self._context, number, match)
        if results.fault:
            ui.paint.paragraph(rows, results.fault, colour=theme.RED)
        elif not matches and results.complete:
            text = (
                gettext("No such match.")
                if filtered
                else gettext("No match has been finished yet.")
            )
            ui.paint.text(rows.cut_top(60), text, colour=theme.MUTED, align=CENTRE)
        elif not matches:
            spinner(ui, rows.cut_top(60).centre)
        foot = theme.SMALL_CONTROL * (len(matches) > PAGE_MATCHES)
        self._list_height = max(self._list_height, rows.y - column.y + foot)
        area = column.cut_top(self._list_height)
        if foot:
            self._draw_pager(ui, area.cut_bottom(foot).centred(w=260), results)

    def _draw_pager(self, ui: Ui, row: Rect, results: _Results) -> None:
        first, count = results.first_shown, len(results.matches)
        newer = ("newer", gettext("Newer matches"), first > 0)
        older = ("older", gettext("Older matches"), first + PAGE_MATCHES < count)
        results.first_shown += PAGE_MATCHES * pager(ui, row, newer, older)
        last = min(first + PAGE_MATCHES, count)
        text = page_range(first + 1, last, count) if results.complete else f"{first + 1}–{last}"
        ui.paint.text(row, text, theme.SMALL, theme.MUTED, CENTRE)


class HallHistory(_History):
    """A hall's past matches: everyone's, or at first only those of the player `whose`."""

    def __init__(self, context: AppContext, session: Session, whose: Mention | None = None) -> None:
        super().__init__(context, gettext("Past matches"))
        self._session, self._player = session, whose.player if whose else None
        self._player_select = Select[str | None]()
        self._players: dict[str | None, str] = {None: gettext("All players")}
        """Those who can be chosen: whoever is online, or is in a match that has been loaded."""
        self._players[session.welcome.player] = gettext("Your matches")
        for person in [*filter(None, [whose]), *(session.lobby.people if session.lobby else ())]:
            self._players.setdefault(person.player, person.name)

    def content(self, ui: Ui, column: Rect) -> None:
        if self._session.has_people:
            players, games = column.cut_top(theme.CONTROL, 12).columns(2, theme.GAP)
            player = self._player_select.draw(ui, "player", players, self._players, self._player)
            if player != self._player:
                self._player, self._results = player, _Results()
            titles = {game.key: game.title for game in self._session.welcome.games}
            self._draw_game_filter(ui, games, titles)
        self._draw_page(ui, column, filtered=bool(self._player or self._game))

    def _load(self, results: _Results, before: str | None) -> None:
        session, player, game = self._session, self._player, self._game
        bots = {level for each in session.welcome.games for level in each.bots}

        def loaded(matches: list[PastMatch]) -> None:
            results.extend([Finished.in_hall(session, past) for past in matches])
            results.complete |= not session.has_people  # An older server has only one list.
            for past in matches:
                for each, name in zip(past.players, past.names, strict=False):
                    if each not in bots:
                        self._players.setdefault(each, name)

        session.fetch(lambda hall: hall.history(player, game, before), loaded, results.fail)


class OfflineHistory(_History):
    """The offline matches to continue, the record against each bot, and the finished matches."""

    def __init__(self, context: AppContext, saved: saved_matches.SavedMatches) -> None:
        super().__init__(context, gettext("Your offline matches"))
        self._unfinished = reopenable(context, saved.unfinished)
        self._tournaments = reopenable(context, saved.tournaments)
        self._any_finished = bool(saved.finished)
        self._folders: dict[str, Path] = {}
        """The folder of each match that has been loaded."""
        self._records: dict[str, dict[str, Tally]] = {}
        context.fetch(saved_matches.read_bot_records, self._records.update)

    def content(self, ui: Ui, column: Rect) -> None:
        for name, title, label, finish, saved in (
            (
                "continue",
                pgettext("matches", "Unfinished"),
                gettext("Continue"),
                PRIMARY,
                self._unfinished,
            ),
            ("open", gettext("Tournaments"), pgettext("verb", "Open"), PLAIN, self._tournaments),
        ):
            if saved:
                caption(ui, column, title)
            for number, (listing, resume) in enumerate(saved):
                row = cut_row(ui, column, listing.game)
                width = max(96, button_width(ui, label, style=theme.SMALL_STRONG))
                place = row.cut_right(width, 6).centred(h=32)
                if button(ui, f"{name}:{number}", place, label, finish=finish):
                    resume()
                draw_title(ui, row, listing.game)
                names = joined(", ", (side_name(listing.game, each) for each in listing.names))
                ui.paint.text(row, names, theme.SMALL, theme.MUTED)
            column.cut_top(8 * bool(saved))
        draw_bot_records(ui, column, self._records)
        if self._any_finished:
            row = column.cut_top(theme.SMALL_CONTROL, theme.GAP)
            self._draw_game_filter(ui, row.cut_right(200), {k: game_title(k) for k in looks()})
            caption(ui, row.moved(0, 12), pgettext("matches", "Finished"))
            self._draw_page(ui, column, filtered=bool(self._game))

    def _load(self, results: _Results, before: str | None) -> None:
        fetch = self._context.fetch

        def loaded(found: list[tuple[Path, PastMatch]]) -> None:
            self._folders |= {past.match: folder for folder, past in found}
            results.extend(
                [
                    Finished(
                        past, partial(fetch, partial(saved_matches.read_replay, where, past.match))
                    )
                    for where, past in found
                ]
            )

        start = (self._folders[before], before) if before else None
        fetch(partial(saved_matches.read_past_matches, self._game, start), loaded, results.fail)


def reopenable(context: AppContext, saved: Sequence[tuple[Path, Listing]]) -> list[Reopenable]:
    def resume(target: embedded.OfflineServer, code: str) -> None:
        context.show(ConnectingDialog(context, target, Enter(code)))

    return [
        Reopenable(listing, partial(resume, embedded.OfflineServer(folder=folder), listing.code))
        for folder, listing in saved
    ]
