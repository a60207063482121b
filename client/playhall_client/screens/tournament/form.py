"""The form "New tournament"."""

from collections.abc import Callable, Iterable

from playhall.catalog import find_game
from playhall.errors import ErrorCode, Invalid
from playhall.game import AnyGame
from playhall.i18n import gettext, pgettext
from playhall.protocol.requests import CreateTournament
from playhall.tournament.model import Format
from playhall_client.base.rect import Rect
from playhall_client.screens.forms import password_in
from playhall_client.screens.tournament.competitors import PICKED, about
from playhall_client.screens.tournament.labels import (
    FORMATS,
    GAME_NIGHT,
    tournament_title,
)
from playhall_client.session.intents import Organise
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import caption, segments, stepper, toggle
from playhall_client.ui.widgets.fields import Select, TextField
from playhall_client.ui.widgets.form import Form

PEOPLE_BREAK_SECONDS, CUP_BREAK_SECONDS = 12.0, 30.0
"""The break before each round on a server. Offline, the player begins each round."""
_NIGHT, _PICKED = "*night", "*picked"
_NOTES: dict[Format, str] = {
    "knockout": gettext("Whoever loses is out."),
    "league": gettext("Everyone plays everyone."),
    "groups": gettext("Groups of four, and then a knockout."),
}


class TournamentForm(Form):
    def __init__(
        self,
        keys: Iterable[str],
        first: str | None,
        organise: Callable[[Organise], None],
        *,
        online: bool,
    ) -> None:
        """Offer those of these games that have tournaments, with `first` chosen."""
        super().__init__(gettext("New tournament"), gettext("Create"))
        self._organise, self._online = organise, online
        games = [game for game in map(find_game, keys) if game.has_tournaments]
        self._titles = {game.key: game.title for game in games}
        self._night = {game.key: True for game in games if not game.competition}
        if len(self._night) > 1:
            self._titles[_NIGHT] = GAME_NIGHT
        self._game = first or next(iter(self._titles))
        self._preset = ""
        self._format: Format = "knockout"
        self._best_of, self._select = 1, Select[str]()
        self._password = TextField(hint=gettext("None: it is listed"), secret=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        caption(ui, column, gettext("Game"))
        row = column.cut_top(theme.CONTROL, 14)
        self._game = self._select.draw(ui, "game", row, self._titles, self._game)
        if self._game == _NIGHT:
            caption(ui, column, gettext("A league in which these games take turns"))
            for key, on in self._night.items():
                row = column.cut_top(theme.SMALL_CONTROL, 6)
                self._night[key] = toggle(ui, f"night:{key}", row, self._titles[key], on)
        elif not self._draw_presets(ui, column, find_game(self._game)):
            caption(ui, column, pgettext("tournament", "Format"))
            row = column.cut_top(theme.CONTROL, 6)
            self._format = segments(ui, "format", row, FORMATS, self._format)
            ui.paint.text(column.cut_top(18, 12), _NOTES[self._format], theme.SMALL, theme.MUTED)
        if not self._chosen_preset:
            row = column.cut_top(theme.SMALL_CONTROL, 14)
            self._best_of = stepper(ui, "best_of", row.cut_right(104), self._best_of, range(1, 10))
            ui.paint.text(row, gettext("Each pairing is the best of"), theme.STRONG)
        if self._online:
            self.field(ui, column, "password", gettext("Password"), self._password)

    def submit(self) -> None:
        night, preset = self._game == _NIGHT, self._chosen_preset
        keys = [key for key, on in self._night.items() if on] if night else [self._game]
        if not keys:
            raise Invalid(ErrorCode.BAD_TOURNAMENT, gettext("Choose at least one game."))
        cup = find_game(keys[0]).competition
        pause = CUP_BREAK_SECONDS if cup else PEOPLE_BREAK_SECONDS
        request = CreateTournament(
            games=keys,
            format="league" if night else None if preset else self._format,
            entrants=[] if cup else ["me"],
            preset=preset,
            best_of=1 if preset else self._best_of,
            password=password_in(self._password),
            break_seconds=pause if self._online else None,
        )
        self.close()
        self._organise(Organise(request, start=bool(preset) and not self._online))

    @property
    def _chosen_preset(self) -> str | None:
        competition = None if self._game == _NIGHT else find_game(self._game).competition
        return self._preset if competition and self._preset in competition.presets else None

    def _draw_presets(self, ui: Ui, column: Rect, game: AnyGame) -> bool:
        """Draw the choice of a cup, in a game that has any. Return whether a preset is chosen."""
        if not game.competition:
            return False
        choices = {key: tournament_title(title) for key, title in game.competition.presets.items()}
        choices[_PICKED] = about(game.competition, PICKED)
        caption(ui, column, gettext("Cup"))
        chosen = self._preset if self._preset in choices else next(iter(choices))
        self._preset = self._select.draw(
            ui, "preset", column.cut_top(theme.CONTROL, 14), choices, chosen
        )
        return self._preset != _PICKED
