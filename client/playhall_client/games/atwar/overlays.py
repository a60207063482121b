"""The 2D overlays on the board: help, the players, the dice, the odds, and armies won and lost."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from playhall.games.atwar import combat
from playhall.games.atwar.checks import PHASE_NAMES
from playhall.games.atwar.model import Rolled, State
from playhall_client.games.atwar.map.board import Board
from playhall_client.games.atwar.map.runs import Run
from playhall_client.games.atwar.map.tiles import ATTACK, WIDTH
from playhall_client.games.atwar.map.timing import DICE_SECONDS, Throw
from playhall_client.kit import (
    CENTRE,
    LEFT,
    RIGHT,
    WHITE,
    Colour,
    Lens,
    Painter,
    Point,
    Rect,
    Table,
    Ui,
    clamp,
    draw_die,
    draw_floating_text,
    fade_in_out,
    seat_link,
    theme,
)
from playhall_client.look import gettext, joined, ngettext, percent, pgettext

HELP_HEIGHT = 106
PLAYERS_HEIGHT = 50
STRIP_SIZE = (420, 50)
"""The size of the strip that shows the dice, and of the one that shows the odds."""

_HELP = (
    (PHASE_NAMES["reinforce"], gettext("click or hold your territories to add armies")),
    (PHASE_NAMES["attack"], gettext("click yours, then a neighbouring enemy")),
    (PHASE_NAMES["move"], gettext("click yours, then a friend; Shift moves 3")),
)
_CAMERA_HELP = (("rotate-3d", gettext("Drag to rotate")), ("zoom-in", gettext("Wheel to zoom")))
_LEAST_HELP_WIDTH, _HELP_PADDING = 352, 14
_ARROWHEAD = (-0.22 - 0.48j, 0.32, -0.22 + 0.48j)
_SOLID = theme.NAVY.faded(0.97)
_conquest_chance = lru_cache(64)(combat.conquest_chance)


class _Die(NamedTuple):
    rect: Rect
    rank: int
    """Its place among its side's dice, from 0 for the highest."""
    face: int
    colour: Colour
    won: bool


def help_width(paint: Painter) -> float:
    """Return the width that the help needs in the window's language."""

    def measure() -> float:
        longest = max(paint.width(text, theme.SMALL) for _, text in _HELP)
        return max(_LEAST_HELP_WIDTH, _phase_width(paint) + longest + 2 * _HELP_PADDING)

    return paint.keep("help width", None, measure)


def _phase_width(paint: Painter) -> float:
    return max(paint.width(phase, theme.SMALL_STRONG) for phase, _ in _HELP) + 10


def draw_help(ui: Ui, rect: Rect) -> None:
    inside = ui.panel(rect, 12, theme.GLASS.faded(0.75)).inset(2, 0)
    ui.paint.keep("help", inside.copy(), partial(_draw_help_text, ui.paint, inside))


def _draw_help_text(paint: Painter, inside: Rect) -> None:
    for phase, text in _HELP:
        row = inside.cut_top(20)
        paint.text(row.cut_left(_phase_width(paint)), phase, theme.SMALL_STRONG)
        paint.text(row, text, theme.SMALL, theme.MUTED)
    row = inside.cut_bottom(18)
    for icon, text in _CAMERA_HELP:
        paint.icon(row.cut_left(14, 6).centre, icon, 14, theme.ACCENT)
        row.cut_left(paint.text(row, text, theme.SMALL, theme.MUTED), 18)


def draw_players(ui: Ui, row: Rect, table: Table, state: State) -> None:
    paint, cells = ui.paint, row.centred(208 * state.seats).columns(state.seats, theme.GAP)
    featured = featured_seat(table, state)
    for seat, cell in enumerate(cells):
        ui.panel(cell)
        if moving := ui.ease(f"mover:{seat}", seat == featured):
            paint.outline(cell, table.colour(seat).faded(moving), 16, 2)
        draw = partial(_draw_player, paint, cell, table, state, seat)
        name = paint.keep(
            ("player", seat), (cell, state.tiles, state.resigned, table.info, table.cast), draw
        )
        seat_link(ui, table, seat, name)


def _draw_player(paint: Painter, cell: Rect, table: Table, state: State, seat: int) -> Rect:
    """Draw a player's card, and return where their name is."""
    inside, playing = cell.inset(13, 7), seat in state.contenders()
    owned = gettext("{territories} owned", territories=len(state.owned(seat)))
    holding: str = joined(
        " · ", (owned, ngettext("{count} army", "{count} armies", state.armies(seat)))
    )
    if paint.width(holding, theme.TINY) > inside.w - 20:
        holding = owned
    if not playing:
        holding = gettext("Resigned") if seat in state.resigned else pgettext("player", "Out")
    with paint.faded(1 if playing else 0.45):
        paint.mark(inside.cut_left(12, 8).centre, 6, table.colour(seat), seat)
        name, seats = inside.cut_top(19), table.info.seats
        unattended = seat < len(seats) and seats[seat].connection is None
        if cell.w > 140 and unattended and (seats[seat].level or table.missing(seat)):
            icon = "bot" if seats[seat].level else "wifi-off"
            paint.icon(name.cut_right(14, 4).centre, icon, 14, theme.FAINT)
        width = paint.text(name, table.cast.name(seat), theme.SMALL_STRONG)
        paint.text(inside, holding, theme.TINY, theme.MUTED)
    return name.cut_left(width)


def draw_dice(ui: Ui, rect: Rect, table: Table, throw: Throw) -> None:
    """Draw both sides' dice, the highest nearest the middle. Dice that did not win are dimmed."""
    paint, roll, shown_before = ui.paint, throw.roll, not throw.first
    with paint.faded(fade_in_out(throw.age + shown_before, DICE_SECONDS + shown_before, 0.15)):
        paint.glass(rect, 12, _SOLID)
        inputs = (rect.copy(), roll, table.cast)
        dice = paint.keep("fighters", inputs, partial(_draw_fighters, paint, rect, table, roll))
        if throw.landed:
            paint.keep("dice", dice, partial(_draw_landed, paint, dice))
            return
        for die in dice:
            face = 1 + (die.face + 5 * int(throw.age * 16) + 2 * die.rank) % 6
            hop = 4 * abs(math.sin(16 * throw.age + die.rank))
            draw_die(paint, die.rect.moved(0, -hop), face, die.colour)


def _draw_fighters(paint: Painter, rect: Rect, table: Table, roll: Rolled) -> list[_Die]:
    """Draw the names of both sides, and return their dice."""
    size, placed = min(rect.h - 14, 34), []
    pairs = list(zip(roll["attack"], roll["defence"], strict=False))
    right = rect.inset(12, 0).moved(0, -1)
    left = right.cut_left((right.w - 32 + size + 5) / 2)
    paint.icon(right.cut_left(32).centre, "swords", 17, theme.MUTED)
    sides = (
        (left, left.cut_right, roll["seat"], roll["attack"], [a > d for a, d in pairs]),
        (right, right.cut_left, roll["defender"], roll["defence"], [d >= a for a, d in pairs]),
    )
    for side, cut, seat, faces, wins in sides:
        colour = table.colour(seat).lighter(0.25)
        for n, face in enumerate(faces):
            place = cut(size, 5).centred(h=size)
            placed.append(_Die(place, n, face, colour, won=n < len(wins) and wins[n]))
        align = LEFT if side is left else RIGHT
        paint.text(side, table.cast.name(seat), theme.SMALL_STRONG, colour, align)
    return placed


def _draw_landed(paint: Painter, dice: Sequence[_Die]) -> None:
    for die in dice:
        with paint.faded(1 if die.won else 0.4):
            draw_die(paint, die.rect, die.face, die.colour)


def draw_odds(ui: Ui, rect: Rect, attackers: int, defenders: int) -> None:
    """Draw the chance of each outcome of the next roll, and of conquering the target in the end."""
    paint, outcomes = ui.paint, []
    for lost, chance in combat.roll_odds(*combat.dice_counts(attackers, defenders)).items():
        outcome, colour = gettext("Each loses 1"), theme.GOLD
        if not lost.attacker:
            outcome, colour = gettext("They lose {armies}", armies=lost.defender), theme.ACCENT
        elif not lost.defender:
            outcome, colour = gettext("You lose {armies}", armies=lost.attacker), theme.RED
        outcomes.append((outcome, float(chance), colour))
    in_the_end = _conquest_chance(attackers, defenders)
    outcomes.append((gettext("Conquest, rolling on"), in_the_end, theme.INK))
    paint.glass(rect, 12, _SOLID)
    row = rect.inset(8, 0).centred(h=36)
    last = row.cut_right(126)
    paint.line([last.at(0, 0.1), last.at(0, 0.9)], theme.EDGE)
    cells = [*row.columns(len(outcomes) - 1), last]
    for cell, (outcome, share, colour) in zip(cells, outcomes, strict=True):
        paint.text(cell.cut_top(21), percent(share, 1), theme.HEADING, colour, CENTRE)
        paint.text(cell, outcome, theme.TINY, theme.MUTED, CENTRE)


def draw_arrowhead(ui: Ui, source: Point, target: Point, colour: Colour) -> None:
    """Draw an arrowhead between two tiles. It is in 2D, because the labels would hide a 3D one."""
    start, end = complex(*source), complex(*target)
    if start == end:
        return
    direction = (end - start) / abs(end - start)
    middle = (start + end) / 2 + 2 * direction * math.sin(7 * ui.time)
    radius = clamp(abs(end - start) / 6, 7, 12)
    corners = (middle + direction * radius * corner for corner in _ARROWHEAD)
    ui.paint.disc((middle.real, middle.imag), radius + 1.5, theme.NIGHT.faded(0.8))
    ui.paint.disc((middle.real, middle.imag), radius, colour)
    ui.paint.line([(corner.real, corner.imag) for corner in corners], theme.NIGHT, radius / 4.5)


def draw_changes(ui: Ui, lens: Lens, board: Board, runs: Sequence[Run]) -> None:
    """Draw each run's total gain or loss on a tile, as a number that rises when the run ends."""
    latest = {code: (change, run) for run in runs for code, change in run.changes.items()}
    for code, (change, run) in latest.items():
        x, y = lens.project(board.top(code) + lens.right * 0.4 * WIDTH)
        if change > 0:
            draw_floating_text(ui, (x, y - 6), f"+{change}", WHITE, run.idle)
        elif run.events[0]["type"] == "rolled":
            draw_floating_text(ui, (x, y - 6), f"−{-change}", ATTACK.lighter(0.15), run.idle)


def featured_seat(table: Table, state: State) -> int:
    """Return the seat that the panels describe: the one to move, or at the end the winner."""
    result = table.update.result if table.update and state.over else None
    winner: int | None = result["winner"] if result else None
    return state.seat if winner is None else winner
