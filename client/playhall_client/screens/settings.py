"""The settings dialog. Every setting except the name takes effect as soon as it is changed."""

import contextlib

from playhall.errors import Invalid, PlayhallError
from playhall.text import clean_name
from playhall_client.base.rect import Rect
from playhall_client.links import registration
from playhall_client.profile import tokens
from playhall_client.scenes.sound import TURN_CHIME
from playhall_client.screens.context import AppContext
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import caption, segments, slider, toggle
from playhall_client.ui.fields import TextField
from playhall_client.ui.form import Form

SCALES = {scale: f"{scale:.0%}" for scale in (0.85, 1.0, 1.15, 1.3, 1.5)}
QUALITIES = {quality: quality.title() for quality in ("auto", "low", "medium", "high")}


class SettingsForm(Form):
    def __init__(self, context: AppContext) -> None:
        super().__init__("Settings", "Done")
        self._context = context
        self._name = TextField(context.name)
        self._links = registration.is_on()

    def fields(self, ui: Ui, column: Rect) -> None:
        context, now = self._context, self._context.preferences
        label = "Your name, from your next visit" if context.session else "Your name"
        self.field(ui, column, "name", label, self._name)
        caption(ui, column, f"Volume  {now.volume:.0%}")
        chosen: dict[str, object] = {
            "volume": slider(ui, "volume", column.cut_top(26, 14), now.volume)
        }
        caption(ui, column, "Interface scale")
        chosen["scale"] = segments(ui, "scale", column.cut_top(36, 14), SCALES, now.scale)
        caption(ui, column, "Graphics quality")
        chosen["quality"] = segments(ui, "quality", column.cut_top(36, 12), QUALITIES, now.quality)
        note = "Each player has a shape as well as a colour"
        chosen["marks"] = toggle(
            ui, "marks", column.cut_top(44, 4), "Colour-blind marks", now.marks, note
        )
        full = context.window.fullscreen
        if toggle(ui, "fullscreen", column.cut_top(44, 4), "Full screen", full, "F11") != full:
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

    def _draw_links(self, ui: Ui, row: Rect) -> None:
        label, note = "Open invites and replays", "playhall:// links and .playhall files open here"
        if toggle(ui, "links", row, label, self._links, note) != self._links:
            try:
                registration.turn(on=not self._links)
            except PlayhallError as error:
                self._context.toasts.add(str(error), bad=True)
            self._links = registration.is_on()

    def _rename(self) -> None:
        context = self._context
        if (name := clean_name(self._name.text)) != context.name:
            tokens.rename(context.name, name)
            context.name = name
            context.remember(name=name)
