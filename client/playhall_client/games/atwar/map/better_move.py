"""Draws the better move of a review over the map. Its marks differ in shape, and not in colour."""

from cmath import phase
from collections.abc import Mapping, Sequence
from math import cos

from playhall.game import Data
from playhall_client.games.atwar.choice import Choice
from playhall_client.kit import CENTRE, Point, Rect, Ui, clamp, theme
from playhall_client.look import gettext, pgettext

_COLOUR, _EDGE = theme.ACCENT.lighter(0.35), theme.NIGHT
"""Every mark has a dark edge, so that it stands out on land of any colour."""
_BADGE_HEIGHT = 19
_TAKE = pgettext("territory", "Take")
_ORDINALS = {1: gettext("1st"), 2: gettext("2nd"), 3: gettext("3rd")}


def draw_better_move(
    ui: Ui, area: Rect, positions: Mapping[str, Point], tile_width: float, actions: Sequence[Data]
) -> None:
    """Ring the tiles that gain armies or are attacked. Moves are dotted arrows, attacks solid."""
    choice, radius = Choice.of(actions), clamp(0.36 * tile_width, 14, 26)
    with ui.paint.clipped(area):
        for source, target in choice.hops:
            _draw_arrow(ui, positions[source], positions[target], radius, solid=False)
        for source, target in choice.attacks:
            _draw_arrow(ui, positions[source], positions[target], radius, solid=True)
        badges = {code: f"+{count}" for code, count in choice.placed.items()}
        if not choice.attacks:
            gains = ((code, count) for code, count in choice.moved.items() if count > 0)
            badges |= {code: f"+{count + choice.placed.get(code, 0)}" for code, count in gains}
        for order, (_, target) in enumerate(choice.attacks):
            badges[target] = _ordinal(order + 1) if len(choice.attacks) > 1 else _TAKE
        for code in badges:
            ui.paint.circle(positions[code], radius, _EDGE, 5)
            ui.paint.circle(positions[code], radius, _COLOUR, 2.5)
        for code, text in badges.items():
            ends = (pair for pair in (*choice.hops, *choice.attacks) if code in pair)
            others = [positions[other] for pair in ends for other in pair if other != code]
            _draw_badge(ui, _badge_centre(positions[code], radius, others), text)
        if choice.ends_turn and not badges:
            centre = sum(complex(*at) for at in positions.values()) / len(positions)
            _draw_badge(ui, _point(centre), gettext("Better: end the turn"))


def _draw_arrow(ui: Ui, source: Point, target: Point, radius: float, *, solid: bool) -> None:
    """Draw an arrow that stops short of both tiles' numbers, if they are far enough apart."""
    start, end = complex(*source), complex(*target)
    if not (length := abs(end - start)):
        return
    along, gap = (end - start) / length, min(radius, length / 3)
    head = clamp(length / 3, 9, 18 if solid else 13)
    start, tip = start + along * 0.7 * gap, end - along * gap
    shaft = [_point(start), _point(tip - along * 0.9 * head)]
    for colour, more in ((_EDGE, 2), (_COLOUR, 0)):
        if solid:
            ui.paint.line(shaft, colour, head / 3 + 2 * more)
        else:
            ui.paint.dotted(shaft, colour, 2 + more / 2)
        wing = complex(-head - more, 0.6 * head + 1.6 * more)
        corners = (2 * more, wing, wing.conjugate())
        ui.paint.polygon([_point(tip + along * corner) for corner in corners], colour)


def _badge_centre(tile: Point, radius: float, others: Sequence[Point]) -> Point:
    """Return a place beside a ring, off the arrows that join it to the `others`. Below is best."""
    here = complex(*tile)
    arrows = [phase(complex(*other) - here) for other in others]
    sides = (1j * (radius + 8), -radius - 14, radius + 14, -1j * (radius + 8))
    clear = (side for side in sides if all(cos(phase(side) - arrow) < 0.7 for arrow in arrows))
    return _point(here + next(clear, sides[0]))


def _draw_badge(ui: Ui, centre: Point, text: str) -> None:
    rect = Rect.around(centre, ui.paint.width(text, theme.CAPTION) + 12, _BADGE_HEIGHT)
    ui.paint.fill(rect.inset(-1.5), _EDGE, 10)
    ui.paint.fill(rect, _COLOUR, 9)
    ui.paint.text(rect, text, theme.CAPTION, theme.ON_ACCENT, CENTRE)


def _ordinal(number: int) -> str:
    return _ORDINALS.get(number) or gettext("{number}th", number=number)


def _point(at: complex) -> Point:
    return at.real, at.imag
