"""The settings dialog. Every setting except the name takes effect as soon as it is changed."""

import contextlib
import os

from playhall.errors import Invalid, PlayhallError
from playhall.i18n import gettext, pgettext
from playhall.text import clean_name
from playhall_client.base.rect import Rect
from playhall_client.i18n import languages
from playhall_client.i18n.formats import joined, percent
from playhall_client.links import registration
from playhall_client.profile import tokens
from playhall_client.scenes.sound import TURN_CHIME
from playhall_client.screens.context import AppContext
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import caption, segments, slider, toggle
from playhall_client.ui.widgets.fields import Select, TextField
from playhall_client.ui.widgets.form import Form

SCALES = {scale: percent(scale) for scale in (0.85, 1.0, 1.15, 1.3, 1.5)}
QUALITIES = {
    "auto": pgettext("quality", "Auto"),
    "low": pgettext("quality", "Low"),
    "medium": pgettext("quality", "Medium"),
    "high": pgettext("quality", "High"),
}


class SettingsForm(Form):
    def __init__(self, context: AppContext) -> None:
        super().__init__(gettext("Settings"), gettext("Done"))
        self._context = context
        self._name = TextField(context.name)
        self._languages = Select[str]()
        self._links = registration.is_on()

    def fields(self, ui: Ui, column: Rect) -> None:
        context, now = self._context, self._context.preferences
        label = (
            gettext("Your name, from your next visit") if context.session else gettext("Your name")
        )
        self.field(ui, column, "name", label, self._name)
        chosen: dict[str, object] = {"language": self._draw_language(ui, column)}
        caption(ui, column, joined("  ", [gettext("Volume"), percent(now.volume)]))
        chosen["volume"] = slider(ui, "volume", column.cut_top(26, 14), now.volume)
        caption(ui, column, gettext("Interface scale"))
        chosen["scale"] = segments(ui, "scale", column.cut_top(36, 14), SCALES, now.scale)
        caption(ui, column, gettext("Graphics quality"))
        chosen["quality"] = segments(ui, "quality", column.cut_top(36, 12), QUALITIES, now.quality)
        note = gettext("Each player has a shape as well as a colour")
        chosen["marks"] = toggle(
            ui, "marks", column.cut_top(44, 4), gettext("Colour-blind marks"), now.marks, note
        )
        full = context.window.fullscreen
        if (
            toggle(ui, "fullscreen", column.cut_top(44, 4), gettext("Full screen"), full, "F11")
            != full
        ):
            context.window.toggle_fullscreen()
        if registration.SUPPORTED:
            self._draw_links(ui, column.cut_top(44, 4))
        column.cut_top(6)
        if changes := {key: value for key, value in chosen.items() if value != getattr(now, key)}:
            context.remember(**changes)
            if "volume" in changes:
                context.speaker.play(TURN_CHIME[:1])

    def submit(self) -> None:
        self._rename()
        self.close()

    def close(self) -> None:
        with contextlib.suppress(Invalid):
            self._rename()
        super().close()

    def _draw_language(self, ui: Ui, column: Rect) -> str:
        """Draw the list of languages, and return the setting after this frame."""
        context, row = self._context, column.cut_top(theme.SMALL_CONTROL, 6)
        setting, forced = context.preferences.language, os.getenv(languages.VARIABLE, "").strip()
        names = {code: languages.own_name(code) for code in languages.available()}
        shown = languages.first_available([forced or setting]) if forced or setting else ""
        choices = {"": gettext("As the system"), **names}
        chosen = self._languages.draw(
            ui, "language", row.cut_right(170, 6), choices, shown, enabled=not forced
        )
        ui.paint.text(row, gettext("Language"), theme.STRONG)
        note = ""
        if ui.paint.language is not context.language():
            note = gettext("This game has a language switch of its own, which its screen follows.")
        elif forced:
            note = gettext("The variable {variable} has chosen it.", variable=languages.VARIABLE)
        if note:
            ui.paint.paragraph(column, note, theme.TINY, theme.MUTED, gap=6)
        column.cut_top(8)
        return setting if chosen == shown else chosen

    def _draw_links(self, ui: Ui, row: Rect) -> None:
        label, note = (
            gettext("Open invites and replays"),
            gettext("playhall:// links and .playhall files open here"),
        )
        if toggle(ui, "links", row, label, self._links, note) != self._links:
            try:
                registration.turn(on=not self._links)
            except PlayhallError as error:
                self._context.show_error(error)
            self._links = registration.is_on()

    def _rename(self) -> None:
        context = self._context
        if (name := clean_name(self._name.text)) != context.name:
            tokens.rename(context.name, name)
            context.name = name
            context.remember(name=name)
