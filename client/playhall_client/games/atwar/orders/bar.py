"""The order bar: a switch for how much a click does, and the number that goes with it."""

from collections.abc import Mapping

import pygame

from playhall.games.atwar.model import Phase
from playhall_client.games.atwar.orders.clicks import Orders, Size
from playhall_client.games.atwar.orders.shortcuts import click_phase
from playhall_client.kit import CENTRE, Rect, Ui, controls, theme
from playhall_client.look import gettext, pgettext

HEIGHT = theme.SMALL_CONTROL

SIZES: Mapping[Phase, Mapping[Size, str]] = {
    "reinforce": {"one": gettext("One troop"), "all": pgettext("troops", "All")},
    "attack": {"one": gettext("One roll"), "all": gettext("To conquest")},
    "move": {"one": "×1", "three": "×3", "all": pgettext("order", "March")},
}
_LESS_KEYS = (pygame.KSCAN_MINUS, pygame.KSCAN_KP_MINUS)
_MORE_KEYS = (pygame.KSCAN_EQUALS, pygame.KSCAN_KP_PLUS)
_CAPTION_WIDTH, _STEPPER_WIDTH = 44, 92


def draw_order_bar(ui: Ui, switch: Rect, number: Rect, orders: Orders, *, dice_shown: bool) -> None:
    """Draw the bar's two parts, and handle their clicks and keys.

    A button takes the switch's place during an assault, and after a conquest.
    """
    phase, enabled = click_phase(orders.state), orders.can_order
    following = bool(orders.conquest) and dice_shown
    sizes = SIZES[phase]
    size = orders.size if orders.size in sizes else "one"
    if orders.assault:
        _draw_stop(ui, switch, orders)
    elif following:
        _draw_follow_up(ui, switch.copy(), orders)
    elif (chosen := controls.segments(ui, "size", switch, sizes, size, enabled=enabled)) != size:
        orders.size = chosen
    if enabled and ui.pressed(pygame.KSCAN_Q):
        orders.size = list(sizes)[(list(sizes).index(size) + 1) % len(sizes)]

    if phase == "attack" and not following:
        state = orders.state
        largest = max((state.tiles[code].armies for code in state.owned(state.seat)), default=1)
        most = max(largest - 1, orders.floor)
        caption = pgettext("armies", "Floor")
        if floor := _draw_number(ui, number.copy(), caption, orders.floor, most, orders):
            orders.floor, orders.size = floor, "all"
    elif orders.available:
        caption = gettext("Troops") if phase == "reinforce" else gettext("Armies")
        most = orders.available
        if amount := _draw_number(ui, number.copy(), caption, orders.chosen, most, orders):
            orders.amount = amount
            orders.size = orders.size if following else "all"
    else:
        ui.paint.text(number, gettext("Select a source first"), theme.TINY, theme.FAINT, CENTRE)


def _draw_stop(ui: Ui, rect: Rect, orders: Orders) -> None:
    label, tip = pgettext("rolling", "Stop"), gettext("Stop (Esc)")
    if controls.button(ui, "stop", rect, label, "hand", controls.DANGER, tip=tip):
        orders.assault = None


def _draw_follow_up(ui: Ui, row: Rect, orders: Orders) -> None:
    enabled = orders.can_order
    stay = row.cut_right(row.h, 4)
    label = gettext("Follow up with {armies}", armies=orders.chosen)
    tip = gettext("March into the conquered territory (F)")
    pressed = controls.button(
        ui, "follow_up", row, label, finish=controls.PRIMARY, enabled=enabled, tip=tip
    )
    if pressed or (enabled and ui.pressed(pygame.KSCAN_F)):
        orders.follow_up()
    tip = gettext("Leave them there")
    if controls.button(ui, "stay", stay, icon="x", enabled=enabled, tip=tip):
        orders.conquest = orders.amount = None


def _draw_number(
    ui: Ui, row: Rect, caption: str, value: int, most: int, orders: Orders
) -> int | None:
    """Draw a slider and a stepper for a number from 1 to `most`. Return it if it was changed."""
    enabled = orders.can_order and most > 1
    with ui.paint.faded(1 if orders.size == "all" or orders.conquest else 0.6):
        width = max(_CAPTION_WIDTH, ui.paint.width(caption, theme.TINY) + 2)
        ui.paint.text(row.cut_left(width), caption, theme.TINY, theme.MUTED)
        allowed, stepper = range(1, most + 1), row.cut_right(_STEPPER_WIDTH, 4).inset(0, 2)
        chosen = controls.stepper(ui, "number", stepper, value, allowed, enabled=enabled)
        if not enabled:
            controls.meter(ui, row.inset(9, 0).centred(h=5), 0)
            return None
        share = controls.slider(ui, "slider", row, (value - 1) / (most - 1), 1 / (most - 1))
    chosen += 1 + round(share * (most - 1)) - value
    chosen += ui.pressed(*_MORE_KEYS) - ui.pressed(*_LESS_KEYS)
    return chosen if chosen != value and chosen in allowed else None
