"""Controls for any game's options, made from the schema of its `Options` model."""

from functools import cache
from typing import Any

from playhall.game import AnyGame, Data
from playhall.i18n import Language, gettext, pgettext
from playhall.protocol.ladder import SLOW_CLOCK
from playhall.remote import Room
from playhall.text import fold
from playhall_client.base.easing import clamp
from playhall_client.base.rect import Rect
from playhall_client.screens.match.units import looked_up
from playhall_client.screens.words import duration
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import caption, stepper, toggle
from playhall_client.ui.widgets.fields import Select

CLOCKS = (0.0, 30.0, 45.0, 60.0, 120.0, 300.0, 600.0, 3600.0, 86400.0)
_LIST_WIDTHS = (130, 170)
"""The least and the usual width of an option's list, which gives way to a long title."""


class OptionsEditor:
    """The controls for a room's options.

    A boolean gets a switch, a bounded integer gets a stepper, and a field with `enum` or `choices`
    in its schema gets a list. Other options can be set only with `--set` or through the API.
    A switch that is `featured` in the schema stands beside the Start button instead.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._select = Select[Any]()
        self._clocks = Select[float](rows=len(CLOCKS) + 1)
        self._labels: dict[tuple[str, str, Language], dict[Any, str]] = {}
        """The choices of each list, by its game, its option and the language of their order."""

    def draw(self, ui: Ui, column: Rect) -> None:
        table = self._table
        fields = self._fields(featured=False)
        if fields or table.info.seats:
            caption(ui, column, gettext("Options"))
        if table.info.seats:
            self._clock(ui, column.cut_top(theme.SMALL_CONTROL, 12))
            if table.slow:
                note = gettext(
                    "Players can leave and come back. The clock runs while they are away."
                )
                ui.paint.paragraph(column, note, theme.TINY, theme.MUTED, 10)
        if table.ratings_kept:
            rated, note = table.info.rated, gettext("Counts for the leaderboard. No hints.")
            if table.info.seeded:
                note = gettext("Not possible with seeded dice.")
            row, enabled = column.cut_top(44, 8), table.arranging and not table.info.seeded
            if toggle(ui, "rated", row, gettext("Rated"), rated, note, enabled=enabled) != rated:
                table.ask(Room.configure, rated=not rated)
        self._draw_fields(ui, column, fields)

    def draw_featured(self, ui: Ui, inside: Rect) -> None:
        """Draw the featured switches, cut off the bottom of the seats panel."""
        for key, schema in self._fields(featured=True).items():
            description = looked_up(schema.get("description", ""))
            note = ui.paint.height(description, inside.w - 24, theme.TINY)
            card = inside.cut_bottom(theme.SMALL_CONTROL + note + 20, theme.GAP)
            ui.paint.fill(card, theme.WASH, theme.RADIUS)
            self._draw_fields(ui, card.inset(12, 6), {key: schema})

    def _fields(self, *, featured: bool) -> dict[str, Data]:
        return {
            key: schema
            for key, schema in _editable(self._table.game).items()
            if self._table.offers(key) and bool(schema.get("featured")) == featured
        }

    def _draw_fields(self, ui: Ui, column: Rect, fields: dict[str, Data]) -> None:
        table = self._table
        for key, schema in fields.items():
            value = table.options.get(key, schema.get("default"))
            if (chosen := self._control(ui, column, key, schema, value)) != value:
                table.choose({key: chosen})

    def _clock(self, ui: Ui, row: Rect) -> None:
        table, now = self._table, self._table.info.clock
        offered = (each for each in CLOCKS if table.has_people or each < SLOW_CLOCK)
        times = {
            each: duration(each) if each else pgettext("clock", "Off")
            for each in sorted({*offered, now})
        }
        cell = row.cut_right(max(110, ui.paint.width(times[now], theme.SMALL) + 44), 6)
        chosen = self._clocks.draw(ui, "clock", cell, times, now, enabled=table.arranging)
        ui.paint.text(row, gettext("Turn clock"), theme.STRONG)
        if chosen != now:
            table.ask(Room.configure, clock=chosen)

    def _control(self, ui: Ui, column: Rect, key: str, schema: Data, value: Any) -> Any:
        name, owned = f"option:{key}", self._table.may_choose(key)
        title = looked_up(schema["title"])
        row = column.cut_top(theme.SMALL_CONTROL, 2)
        if schema.get("type") == "boolean":
            value = toggle(ui, name, row, title, value, enabled=owned)
        else:
            if choices := self._marked_choices(ui.paint.language, key, schema):
                spare = row.w - ui.paint.width(title, theme.STRONG) - 8
                cell = row.cut_right(clamp(spare, *_LIST_WIDTHS), 6)
                value = self._select.draw(ui, name, cell, choices, value, enabled=owned)
            else:
                allowed = range(schema["minimum"], schema["maximum"] + 1)
                value = stepper(ui, name, row.cut_right(104, 6), value, allowed, enabled=owned)
            ui.paint.text(row, title, theme.STRONG)
        if note := schema.get("description"):
            ui.paint.paragraph(column, looked_up(note), theme.TINY, theme.MUTED)
        column.cut_top(10)
        return value

    def _marked_choices(self, language: Language, key: str, schema: Data) -> dict[Any, str]:
        """Return an option's choices. A list of sides is sorted by their names in the language."""
        table = self._table
        if (known := self._labels.get(place := (table.game.key, key, language))) is not None:
            return known
        sides = {value: table.look.side_name(label) for value, label in _choices(schema).items()}
        labels = [(value, looked_up(label)) for value, label in sides.items()]
        if any(language.translate(side) != side for side in sides.values()):
            labels.sort(key=lambda choice: fold(language.translate(choice[1])))
        self._labels[place] = choices = dict(labels)
        return choices


@cache
def _editable(game: AnyGame) -> dict[str, Data]:
    return {
        key: schema
        for key, schema in game.options_type.model_json_schema().get("properties", {}).items()
        if not schema.get("hidden")
        and (
            schema.get("type") == "boolean"
            or _choices(schema)
            or (schema.get("type") == "integer" and {"minimum", "maximum"} <= schema.keys())
        )
    }


def _choices(schema: Data) -> dict[Any, str]:
    plain = {value: str(value).capitalize() for value in schema.get("enum", ())}
    return schema.get("choices") or plain
