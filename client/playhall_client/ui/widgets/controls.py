"""Buttons, switches and indicators. Each takes a name that is unique on its screen."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

import pygame

from playhall_client.base.colour import WHITE, Colour
from playhall_client.base.easing import clamp
from playhall_client.base.rect import Point, Rect
from playhall_client.ui import theme
from playhall_client.ui.context import Touch, Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.theme import Style

__all__ = [
    "DANGER", "PLAIN", "PRIMARY", "QUIET", "ButtonStyle", "button", "caption", "meter", "pill",
    "pill_width", "segments", "slider", "spinner", "stepper", "toggle",
]  # fmt: skip

T = TypeVar("T")

DISABLED_OPACITY = 0.38


class ButtonStyle(NamedTuple):
    """A button's colours: the `top` and `bottom` of its face, its `edge`, and its label's `ink`."""

    top: Colour
    bottom: Colour
    edge: Colour
    ink: Colour


_CLEAR = WHITE.faded(0)
PLAIN = ButtonStyle(WHITE.faded(0.09), WHITE.faded(0.09), WHITE.faded(0.09), theme.INK)
"""The style of an ordinary button."""
PRIMARY = ButtonStyle(theme.ACCENT.lighter(0.12), theme.ACCENT_DEEP, _CLEAR, theme.ON_ACCENT)
"""The style of a screen's main button, in the accent colour."""
QUIET = ButtonStyle(_CLEAR, _CLEAR, _CLEAR, theme.MUTED)
"""The style of a button with no face, such as a lone icon."""
DANGER = ButtonStyle(theme.RED.faded(0.16), theme.RED.faded(0.16), theme.RED.faded(0.4), theme.RED)
"""The style of a red button, for what cannot be undone."""


def button(
    ui: Ui,
    name: str,
    rect: Rect,
    label: str = "",
    icon: str = "",
    finish: ButtonStyle = PLAIN,
    *,
    enabled: bool = True,
    tip: str = "",
    repeats: bool = False,
    eager: bool = False,
) -> bool:
    """Draw a button, and return whether it was clicked or, with `repeats`, whether it is held.

    The icon is left out if there is no room for both it and the label.
    """
    touch = ui.touch(name, rect, enabled=enabled, tip=tip, eager=eager)
    looks = (label, icon, finish, enabled, touch)
    ui.paint.keep(("button", name), (rect.corners, looks), partial(_draw_button, ui, rect, *looks))
    return touch.held if repeats else touch.clicked


def _draw_button(
    ui: Ui, rect: Rect, label: str, icon: str, finish: ButtonStyle, enabled: bool, touch: Touch
) -> None:
    paint, face = ui.paint, rect.inset(1) if touch.held else rect
    with paint.faded(1 if enabled else DISABLED_OPACITY):
        if finish.top != finish.bottom:
            paint.gradient(face, finish.top, finish.bottom, theme.RADIUS)
        elif finish.top.a:
            paint.fill(face, finish.top, theme.RADIUS)
        if touch.glow:
            paint.fill(face, WHITE.faded(0.11 * touch.glow), theme.RADIUS)
        if finish.edge.a:
            paint.outline(face, finish.edge, theme.RADIUS)
        style = theme.STRONG if rect.h > theme.SMALL_CONTROL else theme.SMALL_STRONG
        ink = finish.ink.mixed(theme.INK, touch.glow) if finish is QUIET else finish.ink
        _draw_label(ui, rect.inset(6, 0), label, icon, style, ink)
    focus_ring(ui, rect, touch)


def button_width(ui: Ui, label: str, icon: str = "", style: Style = theme.STRONG) -> float:
    return ui.paint.width(label, style) + (style.size + 7 if icon else 0) + 32


def _draw_label(ui: Ui, rect: Rect, label: str, icon: str, style: Style, ink: Colour) -> None:
    """Draw an icon and a label side by side, in the middle of the rectangle."""
    paint = ui.paint
    width = paint.width(label, style) + style.size + 7
    if not label:
        paint.icon(rect.centre, icon, style.size + 1, ink)
    elif icon and width <= rect.w:
        row = rect.centred(width)
        paint.icon(row.cut_left(style.size, 7).centre, icon, style.size, ink)
        paint.text(row, label, style, ink)
    else:
        paint.text(rect, label, style, ink, CENTRE)


def focus_ring(ui: Ui, rect: Rect, touch: Touch, radius: float = theme.RADIUS) -> None:
    if touch.focused:
        ui.paint.outline(rect, theme.INK, radius, 2)


def toggle(
    ui: Ui, name: str, rect: Rect, label: str, on: bool, note: str = "", *, enabled: bool = True
) -> bool:
    """Draw a labelled switch, and return its new state."""
    touch, paint, row = ui.touch(name, rect, enabled=enabled), ui.paint, rect.copy()
    track = row.cut_right(42, theme.GAP).centred(h=24)
    if note:
        lines = row.centred(h=36)
        paint.text(lines.cut_top(20), label, theme.STRONG)
        paint.text(lines, note, theme.TINY, theme.MUTED)
    else:
        paint.text(row, label, theme.STRONG)
    slide = ui.ease(f"{name}:slide", on)
    with paint.faded(1 if enabled else DISABLED_OPACITY):
        paint.fill(track, WHITE.faded(0.16 + 0.08 * touch.glow).mixed(theme.ACCENT_DEEP, slide), 12)
        paint.disc(track.inset(12, 0).at(slide, 0.5), 9, WHITE)
    focus_ring(ui, track, touch, 12)
    return on != touch.clicked


def segments(
    ui: Ui, name: str, rect: Rect, choices: Mapping[T, str], chosen: T, *, enabled: bool = True
) -> T:
    """Draw a few choices side by side, and return the one that is chosen after this frame.

    `choices` has the label of each value.
    """
    cells, values = rect.inset(3).columns(len(choices)), list(choices)
    place = ui.ease(f"{name}:place", values.index(chosen)) if chosen in choices else None
    touches = [
        ui.touch(f"{name}:{value}", cell, enabled=enabled)
        for cell, value in zip(cells, values, strict=True)
    ]

    def draw() -> None:
        paint = ui.paint
        paint.fill(rect, theme.WELL, theme.RADIUS)
        if place is not None:
            thumb = cells[0].moved(place * cells[0].w, 0)
            paint.fill(thumb, theme.ACCENT.faded(0.18), 8)
            paint.outline(thumb, theme.ACCENT.faded(0.55), 8)
        for cell, value, touch in zip(cells, values, touches, strict=True):
            ink = theme.ACCENT if value == chosen else theme.MUTED.mixed(theme.INK, touch.glow)
            with paint.faded(1 if enabled or value == chosen else DISABLED_OPACITY):
                paint.text(cell.inset(2, 0), choices[value], theme.SMALL_STRONG, ink, CENTRE)
            focus_ring(ui, cell, touch, 8)

    inputs = (rect.corners, list(choices.items()), chosen, enabled, place, touches)
    ui.paint.keep(("segments", name), inputs, draw)
    return next((v for v, touch in zip(values, touches, strict=True) if touch.clicked), chosen)


def stepper(
    ui: Ui, name: str, rect: Rect, value: int, allowed: range, *, enabled: bool = True
) -> int:
    """Draw a number between a minus and a plus button, and return the new number."""
    row = rect.copy()
    less, more = row.cut_left(rect.h), row.cut_right(rect.h)
    ui.paint.text(row, str(value), theme.STRONG, align=CENTRE)
    for suffix, cell, icon, step in (("less", less, "minus", -1), ("more", more, "plus", 1)):
        possible = enabled and value + step in allowed
        if button(ui, f"{name}:{suffix}", cell, icon=icon, enabled=possible, eager=True):
            return value + step
    return value


def slider(ui: Ui, name: str, rect: Rect, value: float, step: float = 0.05) -> float:
    """Draw a slider that runs from 0 to 1, and return its new value."""
    touch, paint = ui.touch(name, rect), ui.paint
    track = rect.inset(9, 0).centred(h=5)
    if touch.held and not touch.focused:
        value = round((ui.mouse[0] - track.x) / track.w / step) * step
    elif touch.focused:
        value += step * (ui.pressed(pygame.KSCAN_RIGHT) - ui.pressed(pygame.KSCAN_LEFT))
    value = round(clamp(value), 4)
    meter(ui, track, value)
    paint.disc(track.at(value, 0.5), 8 + touch.glow, WHITE)
    focus_ring(ui, rect, touch)
    return value


def meter(ui: Ui, rect: Rect, share: float, colour: Colour = theme.ACCENT) -> None:
    """Draw a progress bar that is filled to `share`, from 0 to 1."""
    ui.paint.fill(rect, WHITE.faded(0.14), rect.h / 2)
    if share > 0:
        ui.paint.fill(rect.copy().cut_left(max(rect.w * clamp(share), rect.h)), colour, rect.h / 2)


def pill(ui: Ui, row: Rect, label: str, colour: Colour = theme.MUTED, icon: str = "") -> None:
    """Draw a small tag, and cut its space off the left of the row."""
    width = min(pill_width(ui, label, icon), row.w)
    rect = row.cut_left(width, 6).centred(h=24)
    ui.paint.fill(rect, colour.faded(0.15), 12)
    _draw_label(ui, rect.inset(6, 0), label, icon, theme.CAPTION, colour)


def pills(ui: Ui, row: Rect, tags: Iterable[tuple[str, Colour, str]], *, least: int = 0) -> None:
    """Draw the tags that fit, each a label, a colour and an icon. The first `least` always do."""
    for number, (label, colour, icon) in enumerate(tags):
        if number < least or pill_width(ui, label, icon) <= row.w:
            pill(ui, row, label, colour, icon)


def pill_width(ui: Ui, label: str, icon: str = "") -> float:
    """Return the width of the tag that `pill` would draw."""
    return button_width(ui, label, icon, theme.CAPTION) - 12


def caption(ui: Ui, column: Rect, label: str) -> None:
    """Draw a small heading for a group, and cut its space off the top of the column."""
    row = column.cut_top(16, 6)
    ui.paint.keep(
        ("caption", label),
        row.corners,
        lambda: ui.paint.text(row, label.upper(), theme.CAPTION, theme.FAINT),
    )


def spinner(ui: Ui, centre: Point, radius: float = 10, colour: Colour = theme.ACCENT) -> None:
    """Draw a turning arc, which shows that something is awaited."""
    ui.restless = True
    angles = (6 * ui.time + n * 0.28 for n in range(16))
    arc = [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]
    ui.paint.line(arc, colour, max(2.0, radius / 5))


def waiting_line(ui: Ui, row: Rect, text: str) -> None:
    """Draw a spinner and the text that says what is awaited, in the middle of the row."""
    line = row.centred(ui.paint.width(text) + 30)
    spinner(ui, line.cut_left(18, 10).centre, 8)
    ui.paint.text(line, text, colour=theme.MUTED)
