"""The row that turns the pages of a list."""

from playhall_client.base.rect import Rect
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import button

Arrow = tuple[str, str, bool]
"""An arrow's widget name, its tooltip, and whether there is a page in its direction."""


def pager(ui: Ui, row: Rect, back: Arrow, on: Arrow) -> int:
    """Cut an arrow off each end of the row. Return -1 or 1 if one is pressed, and otherwise 0."""
    turned = 0
    for (name, tip, enabled), cell, icon, step in (
        (back, row.cut_left(row.h), "chevron-left", -1),
        (on, row.cut_right(row.h), "chevron-right", 1),
    ):
        if button(ui, name, cell, icon=icon, enabled=enabled, tip=tip, eager=True):
            turned = step
    return turned
