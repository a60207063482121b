"""The setup screen, in which a fixture is chosen. It can also be opened over a match."""

import random
from collections.abc import Callable
from dataclasses import replace

from playhall.game import Data
from playhall.games.nations import pool
from playhall.games.nations.styles import profile_of
from playhall.games.nations.teams import rating
from playhall.remote import Room
from playhall_client.games.nations import panel_texts
from playhall_client.games.nations.camera import wide_lens
from playhall_client.games.nations.colours import kits_for
from playhall_client.games.nations.models.stadium import DAYLIGHT, stadium
from playhall_client.games.nations.names import nation_name, sorted_names
from playhall_client.games.nations.team_labels import swatch
from playhall_client.kit import CENTRE, Props, Rect, Select, Setup, Stage, Ui, controls, theme
from playhall_client.look import gettext, joined, pgettext

INTRODUCTION = gettext(
    "This is a soccer simulation to watch, not an arcade game. Choose any two real national sides "
    "from the full pool of FIFA member associations, and let the AI play."
)
DUSK = replace(DAYLIGHT, vignette=0.95)
"""The atmosphere behind the setup screen, which darkens the stadium toward the window's corners."""

_WIDTH = 680
_SIDES = (gettext("Home nation"), gettext("Away nation"))
_FEATURED = [
    pgettext("football", "{home} vs {away}", home=nation_name(home), away=nation_name(away))
    for home, away in pool.FEATURED
]
_CHOSEN = controls.ButtonStyle(
    theme.ACCENT.faded(0.16), theme.ACCENT.faded(0.16), theme.ACCENT.faded(0.55), theme.ACCENT
)


class NationsSetup(Setup):
    def __init__(self, props: Props) -> None:
        super().__init__(props)
        self.fixture = self._last_room_fixture = self._room_fixture()
        self._select = Select[str](lambda text: [nation.name for nation in pool.search(text)])
        self._height = 500.0
        self._has_styles = self.table.rules_version > 1
        """An older server's rules have no styles, and no option `knockout`."""
        self.knockout = self._last_room_knockout = self._room_knockout()

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        stage.draw(wide_lens(ui.window), DUSK, stadium(*kits_for(*self.fixture)))
        self.draw_overlay(ui, area)

    def draw_overlay(self, ui: Ui, area: Rect, close: Callable[[], object] | None = None) -> None:
        if self._last_room_fixture != self._room_fixture():
            self.fixture = self._last_room_fixture = self._room_fixture()
        if self._last_room_knockout != self._room_knockout():
            self.knockout = self._last_room_knockout = self._room_knockout()
        ui.paint.fill(area, theme.NIGHT.faded(0.42))
        padding = 16 if area.w < _WIDTH else 26
        rect = area.inset(theme.MARGIN).centred(_WIDTH, self._height + 2 * padding)
        inside, wide = ui.panel(rect, padding, theme.GLASS.faded(1.08)), area.w >= _WIDTH
        # The buttons are outside the scrolling area, so that they are always visible.
        foot = inside.cut_bottom(46 if wide or not self.table.owned else 94, 14)
        with ui.scroll("setup", inside) as column:
            top = column.y
            style = theme.DISPLAY._replace(size=40) if wide else theme.TITLE
            head = column.cut_top(style.size, 6)
            if close and controls.button(
                ui, "close", head.cut_right(32).centred(h=32), icon="x", finish=controls.QUIET
            ):
                close()
            ui.paint.text(head, "World Nations Sim", style)
            ui.paint.paragraph(
                column, INTRODUCTION, theme.BODY if wide else theme.SMALL, theme.MUTED, 18
            )
            self._draw_sides(
                ui,
                column.cut_top(62, 16).columns(2, 28)
                if wide
                else [column.cut_top(62, 12) for _ in range(2)],
            )
            self._draw_featured(ui, column, 3 if wide else 2)
            if self._has_styles:
                self._draw_knockout(ui, column)
            self._height = column.y - top + 1 + 14 + foot.h
        self._draw_buttons(ui, foot, wide=wide)

    def _draw_sides(self, ui: Ui, cells: list[Rect]) -> None:
        chosen, kits = list(self.fixture), kits_for(*self.fixture)
        for side, (cell, label) in enumerate(zip(cells, _SIDES, strict=True)):
            head = cell.cut_top(16, 6)
            nation = pool.find(chosen[side])
            rating_text = panel_texts.rating(rating(nation.elo))
            if self._has_styles:
                style_name, _ = panel_texts.STYLES[profile_of(nation.code).style]
                rating_text = joined(" · ", [style_name, rating_text])
            ui.paint.text(
                head.cut_right(ui.paint.width(rating_text, theme.TINY)),
                rating_text,
                theme.TINY,
                theme.MUTED,
            )
            ui.paint.text(head, label, theme.SMALL_STRONG, theme.MUTED)
            swatch(ui, cell.cut_left(26, theme.GAP).centre, kits[side], side)
            name = ("home", "away")[side]
            chosen[side] = self._select.draw(
                ui,
                name,
                cell,
                sorted_names(ui.paint.language),
                chosen[side],
                enabled=self.table.owned,
            )
        self._choose(*chosen)

    def _draw_featured(self, ui: Ui, column: Rect, per_row: int) -> None:
        controls.caption(ui, column, gettext("Featured fixtures"))
        for first in range(0, len(pool.FEATURED), per_row):
            cells = column.cut_top(theme.SMALL_CONTROL, 6).columns(per_row, 6)
            for number, cell in enumerate(cells, first):
                fixture = pool.FEATURED[number]
                finish = _CHOSEN if fixture == self.fixture else controls.PLAIN
                if controls.button(
                    ui,
                    f"fixture:{number}",
                    cell,
                    _FEATURED[number],
                    finish=finish,
                    enabled=self.table.owned,
                ):
                    self._choose(*fixture)

    def _draw_knockout(self, ui: Ui, column: Rect) -> None:
        column.cut_top(6)
        note, owned = gettext("A draw goes to a penalty shoot-out"), self.table.owned
        row = column.cut_top(theme.CONTROL)
        on = controls.toggle(
            ui, "knockout", row, gettext("Knockout"), self.knockout, note, enabled=owned
        )
        if on != self.knockout:
            self.knockout = on
            self._share_choice()

    def _draw_buttons(self, ui: Ui, column: Rect, *, wide: bool) -> None:
        table = self.table
        if not table.owned:
            text = gettext("The room’s owner is choosing the match.")
            ui.paint.text(column.cut_top(44), text, colour=theme.MUTED, align=CENTRE)
            return
        if wide:
            random_fixture, dream, watch = column.cut_top(46).columns(3, 6)
        else:
            (random_fixture, dream), watch = (
                column.cut_top(theme.CONTROL, 8).columns(2, 6),
                column.cut_top(46),
            )
        if controls.button(ui, "random", random_fixture, gettext("Random fixture"), "shuffle"):
            self._choose(*(nation.name for nation in random.sample(pool.nations(), 2)))
        if controls.button(ui, "dream", dream, gettext("Dream final"), "trophy"):
            self._choose(
                *random.choice([other for other in pool.FEATURED if other != self.fixture])
            )
        if (
            controls.button(ui, "watch", watch, gettext("Watch match"), "play", controls.PRIMARY)
            or ui.confirmed
        ):
            table.ask(Room.start, self._options())

    def _choose(self, home: str, away: str) -> None:
        fixture = (home, pool.after(pool.find(away)).name if home == away else away)
        if fixture != self.fixture:
            self.fixture = fixture
            self._share_choice()

    def _share_choice(self) -> None:
        """Show the choice to the rest of the room, but only before a match."""
        if self.table.info.phase == "waiting":
            self.table.choose(self._options())

    def _options(self) -> Data:
        home, away = self.fixture
        knockout = {"knockout": self.knockout} if self._has_styles else {}
        return {"home": home, "away": away, "home_elo": None, "away_elo": None, **knockout}

    def _room_knockout(self) -> bool:
        return bool(self.table.options.get("knockout"))

    def _room_fixture(self) -> tuple[str, str]:
        return self.table.options["home"], self.table.options["away"]
