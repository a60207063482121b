"""The control bar: the owner's buttons and their keys, and the status beside them."""

import math
from typing import NamedTuple

import pygame

from playhall.games.multiverse.model import World
from playhall.remote import Room
from playhall_client.games.multiverse.dialogs import ConfirmReset
from playhall_client.games.multiverse.import_export import ImportForm, export
from playhall_client.games.multiverse.lists import CYAN
from playhall_client.kit import Props, Rect, Ui, controls, theme


class Control(NamedTuple):
    label: str
    tip: str
    key: int | None = None


CONTROLS = {
    "pause": Control("Resume", "Stop or restart the world (P)", pygame.KSCAN_P),
    "step": Control("Step", "Exactly one tick (S)", pygame.KSCAN_S),
    "add_character": Control("Add Character", "Bring in the next fighter (A)", pygame.KSCAN_A),
    "world_event": Control("World Event", "A random cosmic event (W)", pygame.KSCAN_W),
    "battle": Control("Battle", "Force a random fight (B)", pygame.KSCAN_B),
    "transform": Control("Transform", "Transform a random fighter (F)", pygame.KSCAN_F),
    "save": Control("Save", "The world also saves itself at every step"),
    "reset": Control("Reset", "Begin again, with or without consequences"),
}
ONE_ROW_WIDTH = 590
"""The smallest width at which all the buttons fit in one row."""

_GAP = 5
_ROW = theme.SMALL_CONTROL + _GAP


def controls_height(width: float) -> float:
    return _ROW * (math.ceil(len(CONTROLS) / _per_row(width)) + 1)


def draw_controls(ui: Ui, rect: Rect, props: Props, world: World) -> None:
    table, over = props.table, _ended(props)
    paused, can_control = table.info.paused, table.owned and not over
    row = rect.cut_bottom(_ROW).cut_top(theme.SMALL_CONTROL)
    exceptions = {"reset": table.owned, "add_character": can_control and bool(world.absent())}
    notes = _notes(props)
    for cell, (name, (label, tip, key)) in zip(_cells(ui, rect), CONTROLS.items(), strict=False):
        enabled, first = exceptions.get(name, can_control), name == "pause"
        label = "Pause" if first and not paused else label
        finish = controls.PRIMARY if first and can_control else controls.PLAIN
        eager = name not in ("pause", "reset")
        pressed = controls.button(ui, name, cell, label, "", finish, enabled=enabled, eager=eager)
        if enabled and cell.contains(ui.mouse):  # A tooltip would hide the status row.
            notes = (tip, *notes)
        if pressed or (enabled and key and ui.pressed(key)):
            _run_control(props, name)
    if table.owned and controls.button(
        ui, "import", row.cut_right(70, _GAP).centred(h=28), "Import", enabled=can_control
    ):
        props.show(ImportForm(table))
    if controls.button(ui, "export", row.cut_right(70, _GAP).centred(h=28), "Export"):
        export(props, world)
    state = "Ended" if over else "Paused" if paused else "Running"
    controls.pill(ui, row, state, theme.ACCENT if state == "Running" else theme.GOLD)
    controls.pill(ui, row, f"{len(world.living())} active", CYAN)
    fitting = (n for n in notes if ui.paint.width(n, theme.TINY) <= row.w)
    ui.paint.text(row, next(fitting, ""), theme.TINY, theme.MUTED)


def _ended(props: Props) -> bool:
    """Ask the result, since the view of a mended world does not show that it has ended."""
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
        return ("This is a replay.",)
    if not table.owned:
        return "You are watching. The room’s owner has the controls.", "Only the owner steers."
    if _ended(props):
        return "Reset begins a new world.", "Press Reset."
    if table.info.paused:
        return "Step through it, or Resume.", "Step, or Resume."
    return "It runs by itself. Drag the arena to orbit.", "Drag to orbit."


def _per_row(width: float) -> int:
    return len(CONTROLS) if width >= ONE_ROW_WIDTH else 4 if width >= 440 else 3


def _cells(ui: Ui, rect: Rect) -> list[Rect]:
    if rect.w < ONE_ROW_WIDTH:
        rows = [rect.cut_top(theme.SMALL_CONTROL, _GAP) for _ in range(round(rect.h / _ROW))]
        return [cell for row in rows for cell in row.columns(_per_row(rect.w), _GAP)]
    row = rect.cut_top(theme.SMALL_CONTROL)
    widths = [ui.paint.width(control.label, theme.SMALL_STRONG) for control in CONTROLS.values()]
    spare = (row.w + _GAP - sum(widths)) / len(widths) - _GAP
    return [row.cut_left(width + spare, _GAP) for width in widths]
