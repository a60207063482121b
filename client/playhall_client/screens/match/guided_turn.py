"""The guided turn: a strip above the board that offers it, and then says what to do next."""

import math
from typing import Literal

from playhall_client.base.rect import Rect
from playhall_client.scenes.base import Scene
from playhall_client.scenes.guide import GuideWords
from playhall_client.screens.context import AppContext
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import PLAIN, PRIMARY, button, button_width

DONE_SECONDS = 6.0
_HEIGHT, _NARROW_HEIGHT, _PADDING = 52, 76, 4


class GuidedTurn:
    """The guide of one room. It is offered once for each game, and ends with the player's turn."""

    def __init__(self, context: AppContext, table: Table) -> None:
        self._context, self._table = context, table
        self._stage: Literal["off", "offered", "guiding", "done"] = "off"
        self._turn: tuple[int, int] | None = None
        """The match and the turn that the player has begun since the strip appeared."""
        self._text = ""
        """The latest instruction, which stays while the scene shows its outcome."""
        self._done_for = 0.0
        self._layout: tuple[object, ...] = ()
        self._tallest = 0.0
        """The most height that a text has needed in that layout, so that the board seldom moves."""

    def available(self, scene: Scene | None) -> GuideWords | None:
        """Return the scene's words, if it has a guide and this player still has turns to play."""
        table = self._table
        playing = table.update and table.info.phase == "playing"
        if scene and playing and table.update and set(table.mine) - set(table.update.out):
            return scene.guide_words
        return None

    def start(self) -> None:
        self._stage, self._turn, self._text = "guiding", None, ""
        self._remember()

    def cut_strip(self, ui: Ui, area: Rect, scene: Scene | None) -> Rect | None:
        """Follow the match, and cut the strip off the top of the scene's area if it is shown."""
        self._follow(scene, ui.dt)
        if self._stage == "off":
            return None
        return area.cut_top(max(_NARROW_HEIGHT if ui.narrow else _HEIGHT, self._tallest))

    def draw(self, ui: Ui, strip: Rect, scene: Scene) -> None:
        """Draw the strip and the highlight. Call this after the scene has drawn itself."""
        words = scene.guide_words or GuideWords()
        ui.paint.glass(strip.inset(-2, 0), 0)
        ui.paint.fill(strip.copy().cut_bottom(2), theme.GOLD)
        ui.block(strip)
        row = strip.inset(12, _PADDING)
        if self._stage == "done":
            text = words.done
        elif self._stage == "offered":
            text = words.offer
        elif self._table.my_move and (instruction := scene.instruction()):
            text = self._text = instruction.text
            if instruction.target:
                _highlight(ui, instruction.target)
        else:
            text = self._text if self._turn else words.waiting
        self._draw_buttons(ui, row, words)
        if not ui.narrow:
            ui.paint.icon(row.cut_left(20, 10).centre, "lightbulb", 18, theme.GOLD)
        self._draw_text(ui, row, text)

    def _draw_text(self, ui: Ui, row: Rect, text: str) -> None:
        """Draw the text. One that is too long gets a smaller style, and then a taller strip."""
        paint = ui.paint
        style, smaller = (theme.SMALL, theme.TINY) if ui.narrow else (theme.BODY, theme.SMALL)
        if paint.height(text, row.w, style) > row.h:
            style = smaller
        if (layout := (self._stage, row.w, paint.language)) != self._layout:
            self._layout, self._tallest = layout, 0.0
        height = paint.height(text, row.w, style)
        self._tallest = max(self._tallest, height + 2 * _PADDING)
        paint.paragraph(row.centred(h=height), text, style)

    def _draw_buttons(self, ui: Ui, row: Rect, words: GuideWords) -> None:
        def pressed(name: str, label: str, *, primary: bool = False) -> bool:
            width = button_width(ui, label, style=theme.SMALL_STRONG) - 8
            cell = row.cut_right(width, 8).centred(h=theme.SMALL_CONTROL)
            return button(ui, f"guide:{name}", cell, label, finish=PRIMARY if primary else PLAIN)

        if self._stage != "done" and pressed("skip", words.skip):
            self._stage = "off"
            self._remember()
        if self._stage == "offered" and pressed("accept", words.accept, primary=True):
            self.start()

    def _follow(self, scene: Scene | None, dt: float) -> None:
        table, update = self._table, self._table.update
        if not (update and self.available(scene)):
            self._stage = "off"
            return
        turn = (update.match, update.turn)
        if self._stage == "off":
            if table.game.key not in self._context.preferences.guided:
                self._stage, self._turn = "offered", None
        elif self._stage == "done":
            self._done_for += dt
            self._stage = "done" if self._done_for < DONE_SECONDS else "off"
        elif self._turn is None:
            self._turn = turn if table.my_move else None
        elif turn != self._turn:  # To play a whole turn past the offer is to decline it.
            self._stage, self._done_for = "done" if self._stage == "guiding" else "off", 0.0
            self._remember()

    def _remember(self) -> None:
        guided, key = self._context.preferences.guided, self._table.game.key
        if key not in guided:
            self._context.remember(guided=[*guided, key])


def _highlight(ui: Ui, target: Rect) -> None:
    pulse = (1 + math.sin(4 * ui.time)) / 2
    ui.paint.outline(target.inset(-3), theme.GOLD, theme.RADIUS + 3, 2.5)
    spread = 6 + 3 * pulse
    ui.paint.outline(
        target.inset(-spread), theme.GOLD.faded(0.5 - 0.35 * pulse), theme.RADIUS + spread, 2
    )
