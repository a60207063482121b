"""The home screen, where the player chooses a game and a way to play it."""

import math

from playhall.catalog import find_game
from playhall.game import AnyGame
from playhall.i18n import gettext, ngettext
from playhall.protocol.requests import CreateTournament
from playhall_client.base.colour import WHITE
from playhall_client.base.easing import clamp
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.look import looks
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.home.host_form import HostForm
from playhall_client.screens.home.join_form import JoinForm
from playhall_client.screens.notices import Choice, Help, Notice
from playhall_client.screens.people.history import OfflineHistory, reopenable
from playhall_client.screens.screen import Screen, cut_tool, page, poster
from playhall_client.screens.settings import SettingsForm
from playhall_client.screens.tournament.form import TournamentForm
from playhall_client.screens.tournament.labels import tournament_title
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create, OpenWorld, Organise, against_bots, all_bots
from playhall_client.session.saved_matches import SavedMatches, read_saved_matches
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import (
    PLAIN,
    PRIMARY,
    QUIET,
    button,
    button_width,
    focus_ring,
    pill,
)

_HOW_TO_PLAY = gettext("How to play")
_BUTTON = 46
_CARD_WIDTH, _LOWEST_POSTER = 200, 120
_GAME_HEIGHT, _LOWEST_CARD = 364, 76
"""On a low screen the cards shrink, to leave the chosen game this much."""


class HomeScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._game = find_game(next(iter(looks())))
        self._saved = SavedMatches([], [], [], [])
        self.refresh()

    def refresh(self) -> None:
        """Reload the list of saved offline matches, in the background."""

        def on_loaded(saved: SavedMatches) -> None:
            self._saved = saved
            for fault in saved.faults:
                self._context.toasts.add(fault, bad=True)

        self._saved = SavedMatches([], [], [], [])
        self._context.fetch(read_saved_matches, on_loaded)

    def back(self) -> None:
        choices = [Choice(gettext("Stay")), Choice(gettext("Quit"), self._context.quit, PRIMARY)]
        self._context.show(
            Notice(
                gettext("Quit Playhall?"), gettext("Your settings and matches are saved."), choices
            )
        )

    def draw(self, ui: Ui, stage: Stage) -> None:
        draw_backdrop(ui, stage)
        area = page(ui)
        self._header(ui, area.cut_top(44, 14))
        if ui.narrow:
            with ui.scroll("page", area) as column:
                per_row = max(3, int(area.w // 150))
                height, rows = column.w / per_row * 0.74, math.ceil(len(looks()) / per_row)
                self._draw_game_below_poster(ui, column, area.h - rows * (height + theme.GAP))
                self._cards(ui, column, per_row, height)
        else:
            per_row = max(len(looks()), int(area.w // (_CARD_WIDTH + 30)))
            height = min(area.w / per_row * 0.58, max(area.h - _GAME_HEIGHT, _LOWEST_CARD))
            cards = area.cut_bottom(height, 14)
            self._draw_game_beside_poster(ui, area)
            self._cards(ui, cards, per_row, height)

    def _header(self, ui: Ui, row: Rect) -> None:
        context, paint = self._context, ui.paint
        logo = row.cut_left(40, 10).centred(h=40)
        paint.gradient(logo, theme.ACCENT.lighter(0.15), theme.ACCENT_DEEP, 11)
        paint.icon(logo.centre, "dices", 24, theme.ON_ACCENT)
        name = "" if ui.narrow else context.name
        width = min(button_width(ui, name, "settings"), 240) if name else theme.CONTROL
        settings = row.cut_right(width, theme.GAP).centred(h=theme.CONTROL)
        joining, past = (
            (gettext("Join"), "")
            if ui.narrow
            else (gettext("Join a server"), gettext("Your matches"))
        )
        join = cut_tool(ui, row, joining, "log-in")
        if self._saved.unfinished or self._saved.finished or self._saved.tournaments:
            cell, tip = cut_tool(ui, row, past, "history"), gettext("Continue, or watch again")
            if button(ui, "history", cell, past, "history", tip=tip):
                context.show(OfflineHistory(context, self._saved))
        paint.text(row, "Playhall", theme.TITLE)
        if button(ui, "join", join, joining, "log-in"):
            context.show(JoinForm(context))
        if button(ui, "settings", settings, name, "settings", tip=gettext("Settings")):
            context.show(SettingsForm(context))

    def _draw_game_beside_poster(self, ui: Ui, area: Rect) -> None:
        inside = ui.panel(area, 10)
        words = inside.cut_left(min(410, area.w * 0.42), 10).inset(22, 0)
        poster(ui, inside, looks()[self._game.key])
        blurb = ui.paint.height(looks()[self._game.key].blurb, words.w)
        column = words.centred(h=blurb + self._buttons_height + 136)
        self._describe(ui, column, theme.DISPLAY._replace(size=42))
        self._ways_to_play(ui, column)

    def _draw_game_below_poster(self, ui: Ui, column: Rect, room: float) -> None:
        """The poster shrinks to keep the panel within `room`, so that every card is in view."""
        look = looks()[self._game.key]
        rest = ui.paint.height(look.blurb, column.w - 32) + self._buttons_height + 132
        picture = clamp(room - rest - 14, _LOWEST_POSTER, min(column.w * 0.56, 260))
        inside = ui.panel(column.cut_top(picture + rest, 14), 8)
        poster(ui, inside.cut_top(picture, 12), look)
        words = inside.inset(8, 0)
        self._describe(ui, words, theme.TITLE)
        self._ways_to_play(ui, words)

    @property
    def _buttons_height(self) -> float:
        return (3 if self._game.has_tournaments else 2) * (_BUTTON + 10) - 10

    def _describe(self, ui: Ui, column: Rect, style: theme.Style) -> None:
        game, look = self._game, looks()[self._game.key]
        tags = column.cut_top(28, 8)
        rules = tags.cut_right(button_width(ui, _HOW_TO_PLAY, "?", theme.SMALL_STRONG) - 12)
        pill(
            ui,
            tags,
            _player_count_label(game),
            theme.ACCENT,
            "users" if game.default_seats else "tv",
        )
        if button(ui, "help", rules, _HOW_TO_PLAY, "circle-help", QUIET):
            self._context.show(Help(game.title, look))
        while ui.paint.width(game.title, style) > column.w and style.size > theme.HEADING.size:
            style = style._replace(size=style.size - 2)
        ui.paint.text(column.cut_top(style.size + 4, 8), game.title, style)
        ui.paint.paragraph(column, look.blurb, colour=theme.MUTED, gap=style.size - 6)

    def _ways_to_play(self, ui: Ui, column: Rect) -> None:
        context, game = self._context, self._game
        row = column.cut_top(_BUTTON, 10)
        latest = next(
            (u for u in reopenable(context, self._saved.unfinished) if u.listing.game == game.key),
            None,
        )
        latest = None if game.lasting else latest
        if latest and button(
            ui,
            "continue",
            row.cut_left((row.w - 10) / 2, 10),
            gettext("Continue"),
            "step-forward",
            PRIMARY,
        ):
            latest.resume()
        if button(ui, "play", row, gettext("Play offline"), "play", PLAIN if latest else PRIMARY):
            intent = Create(game.key, against_bots(game), start=False)
            context.show(
                ConnectingDialog(
                    context, OfflineServer(), OpenWorld(game.key) if game.lasting else intent
                )
            )
        host, watch = column.cut_top(_BUTTON, 10).columns(2, 10)
        if button(ui, "host", host, gettext("Host a game"), "radio-tower"):
            context.show(HostForm(context, game.key))
        if button(ui, "watch", watch, gettext("Watch"), "eye"):
            context.show(
                ConnectingDialog(
                    context,
                    OfflineServer(saved=False),
                    Create(game.key, all_bots(game), repeat=True),
                )
            )

        if game.has_tournaments:
            self._tournaments(ui, column.cut_top(_BUTTON))

    def _tournaments(self, ui: Ui, row: Rect) -> None:
        context, game, label = self._context, self._game, gettext("Tournament")

        def organise(intent: Organise) -> None:
            context.show(ConnectingDialog(context, OfflineServer(), intent))

        if game.competition and game.competition.presets:
            (preset, title), label = (
                next(iter(game.competition.presets.items())),
                gettext("Other cups"),
            )
            cell = row.cut_left((row.w - 10) / 2, 10)
            if button(ui, "cup", cell, tournament_title(title), "trophy"):
                request = CreateTournament(games=[game.key], preset=preset, break_seconds=None)
                organise(Organise(request, start=True))
        if button(ui, "tournament", row, label, "globe" if game.competition else "trophy"):
            context.show(TournamentForm(looks(), game.key, organise, online=False))

    def _cards(self, ui: Ui, column: Rect, per_row: int, height: float) -> None:
        keys, paint = list(looks()), ui.paint
        for first in range(0, len(keys), per_row):
            cells = column.cut_top(height, theme.GAP).columns(
                per_row, theme.GAP if ui.narrow else 14
            )
            for key, cell in zip(keys[first:], cells, strict=False):
                touch, chosen = ui.touch(f"game:{key}", cell), key == self._game.key
                inside = ui.panel(cell, 5)
                label = inside.cut_bottom(26).inset(6, 0).moved(0, 2)
                with paint.faded(1 if chosen else 0.72 + 0.28 * touch.glow):
                    poster(ui, inside, looks()[key], 11)
                    style = theme.CAPTION if ui.narrow else theme.SMALL_STRONG
                    paint.text(label, find_game(key).title, style)
                edge = theme.ACCENT if chosen else WHITE.faded(0.4 * touch.glow)
                paint.outline(cell, edge, theme.PANEL_RADIUS, 2)
                focus_ring(ui, cell, touch, theme.PANEL_RADIUS)
                if touch.clicked:
                    self._game = find_game(key)


def _player_count_label(game: AnyGame) -> str:
    low, high = game.seat_counts[0], game.seat_counts[-1]
    if not high:
        return gettext("Plays by itself")
    if low == high:
        return ngettext("{count} player", "{count} players", low)
    return ngettext("{fewest} to {count} player", "{fewest} to {count} players", high, fewest=low)
