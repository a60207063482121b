"""The control bar: the owner's buttons and their keys, and the status beside them."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pygame

from playhall.games.multiverse.model import World
from playhall.remote import Room
from playhall_client.games.multiverse.dialogs import ConfirmReset
from playhall_client.games.multiverse.import_export import ImportForm, export
from playhall_client.games.multiverse.lists import CYAN
from playhall_client.kit import Props, Rect, Ui, controls, theme
from playhall_client.look import gettext, ngettext, pgettext


class Control(NamedTuple):
    label: str
    tip: str
    key: int | None = None


CONTROLS = {
    "pause": Control(gettext("Resume"), gettext("Stop or restart the world (P)"), pygame.KSCAN_P),
    "step": Control(
        pgettext("world control", "Step"), gettext("Exactly one tick (S)"), pygame.KSCAN_S
    ),
    "add_character": Control(
        gettext("Add Character"), gettext("Bring in the next fighter (A)"), pygame.KSCAN_A
    ),
    "world_event": Control(
        gettext("World Event"), gettext("A random cosmic event (W)"), pygame.KSCAN_W
    ),
    "battle": Control(
        pgettext("world control", "Battle"), gettext("Force a random fight (B)"), pygame.KSCAN_B
    ),
    "transform": Control(
        pgettext("world control", "Transform"),
        gettext("Transform a random fighter (F)"),
        pygame.KSCAN_F,
    ),
    "save": Control(
        pgettext("world control", "Save"), gettext("The world also saves itself at every step")
    ),
    "reset": Control(
        pgettext("world control", "Reset"), gettext("Begin again, with or without consequences")
    ),
}
ONE_ROW_WIDTH = 590
"""The smallest width at which all the buttons stand in one row, if their labels fit."""

_PAUSE = gettext("Pause")
_GAP = 5
_LABEL_MARGIN = 14
_ROW = theme.SMALL_CONTROL + _GAP


def controls_height(ui: Ui, width: float) -> float:
    per_row = ui.paint.keep("controls in a row", width, lambda: _per_row(_label_widths(ui), width))
    return _ROW * (math.ceil(len(CONTROLS) / per_row) + 1)


def draw_controls(ui: Ui, rect: Rect, props: Props, world: World) -> None:
    table, over = props.table, _ended(props)
    paused, can_control = table.info.paused, table.owned and not over
    row = rect.cut_bottom(_ROW).cut_top(theme.SMALL_CONTROL)
    exceptions = {"reset": table.owned, "add_character": can_control and bool(world.absent())}
    notes, mouse = _notes(props), ui.mouse
    cells = ui.paint.keep("control cells", rect, partial(_cells, ui, rect.copy()))
    for cell, (name, (label, tip, key)) in zip(cells, CONTROLS.items(), strict=False):
        enabled, first = exceptions.get(name, can_control), name == "pause"
        label = _PAUSE if first and not paused else label
        finish = controls.PRIMARY if first and can_control else controls.PLAIN
        eager = name not in ("pause", "reset")
        pressed = controls.button(ui, name, cell, label, "", finish, enabled=enabled, eager=eager)
        if enabled and cell.contains(mouse):  # A tooltip would hide the status row.
            notes = (tip, *notes)
        if pressed or (enabled and key and ui.pressed(key)):
            _run_control(props, name)
    if table.owned and _small_button(ui, "import", row, gettext("Import"), enabled=can_control):
        props.show(ImportForm(table))
    if _small_button(ui, "export", row, gettext("Export")):
        export(props, world)
    status = (row, over, paused, len(world.living()), notes)
    ui.paint.keep("status", status, partial(_draw_status, ui, *status))


def _draw_status(
    ui: Ui, row: Rect, over: bool, paused: bool, living: int, notes: Sequence[str]
) -> None:
    row = row.copy()
    if over or paused:
        label = pgettext("world", "Ended") if over else gettext("Paused")
        controls.pill(ui, row, label, theme.GOLD)
    else:
        controls.pill(ui, row, pgettext("world", "Running"), theme.ACCENT)
    controls.pill(ui, row, ngettext("{count} active", "{count} active", living), CYAN)
    fitting = (n for n in notes if ui.paint.width(n, theme.TINY) <= row.w)
    ui.paint.text(row, next(fitting, ""), theme.TINY, theme.MUTED)


def _ended(props: Props) -> bool:
    """Return whether the match has a result. The view of a mended world does not show that."""
    return bool(props.table.update and props.table.update.result)


def _run_control(props: Props, name: str) -> None:
    table = props.table
    if name == "pause":
        table.ask(Room.pace, paused=not table.info.paused)
    elif _ended(props):
        table.ask(Room.start)
    elif name == "reset":
        props.show(ConfirmReset(table))
    else:
        table.act({"type": name})


def _notes(props: Props) -> tuple[str, ...]:
    """Return what to do next, or why nothing can be done, in a long and then a short wording."""
    table = props.table
    if table.replaying:
        return (gettext("This is a replay."),)
    if not table.owned:
        return gettext("You are watching. The room’s owner has the controls."), gettext(
            "Only the owner steers."
        )
    if _ended(props):
        return gettext("Reset begins a new world."), gettext("Press Reset.")
    if table.info.paused:
        return gettext("Step through it, or Resume."), gettext("Step, or Resume.")
    return gettext("It runs by itself. Drag the arena to orbit."), gettext("Drag to orbit.")


def _small_button(ui: Ui, name: str, row: Rect, label: str, *, enabled: bool = True) -> bool:
    """Draw a button at the right of the row, and return whether it was clicked."""
    width = max(70, ui.paint.width(label, theme.SMALL_STRONG) + _LABEL_MARGIN)
    rect = row.cut_right(width, _GAP).centred(h=28)
    return controls.button(ui, name, rect, label, enabled=enabled)


def _label_widths(ui: Ui) -> list[float]:
    """Return each label's width. The first has room for both its labels, so that nothing moves."""
    widths = [ui.paint.width(control.label, theme.SMALL_STRONG) for control in CONTROLS.values()]
    return [max(widths[0], ui.paint.width(_PAUSE, theme.SMALL_STRONG)), *widths[1:]]


def _per_row(widths: list[float], width: float) -> int:
    margins = _LABEL_MARGIN + _GAP
    if width >= max(ONE_ROW_WIDTH, sum(widths) + len(widths) * margins - _GAP):
        return len(widths)
    return 4 if width >= max(440, 4 * (max(widths) + margins) - _GAP) else 3


def _cells(ui: Ui, rect: Rect) -> list[Rect]:
    widths = _label_widths(ui)
    if (per_row := _per_row(widths, rect.w)) < len(widths):
        rows = [rect.cut_top(theme.SMALL_CONTROL, _GAP) for _ in range(round(rect.h / _ROW))]
        return [cell for row in rows for cell in row.columns(per_row, _GAP)]
    row = rect.cut_top(theme.SMALL_CONTROL)
    spare = (row.w + _GAP - sum(widths)) / len(widths) - _GAP
    return [row.cut_left(width + spare, _GAP) for width in widths]
