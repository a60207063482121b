"""Each tile's label: over the tile if there is room, else in rows above and below the map."""

from collections.abc import Mapping
from functools import partial
from itertools import combinations

from pyglm import glm

from playhall.games.atwar.model import State
from playhall.games.atwar.world import TERRITORIES
from playhall_client.games.atwar.board import ATTACK, DEPTH, MOVE, RESTING, WIDTH, Board, Highlights
from playhall_client.kit import (
    BLACK,
    CENTRE,
    WHITE,
    Lens,
    Point,
    Rect,
    Table,
    Ui,
    clamp,
    spread,
    theme,
)

FLOATING_NEEDS = (860, 420)
"""The least width and height in which labels can float over their tiles."""
ROW = 54
ROWS_HEIGHT = 2 * ROW + 3
"""Of the two rows on each side of the map."""

_NAME, _DETAIL = theme.CAPTION, theme.TINY
_ROW_NAME, _ROW_DETAIL = theme.Style(12, "SemiBold"), theme.Style(12)
_FLOATING_HEIGHT = 34
_LONGEST_OWNER = 62
_ABOVE = 9


class Labels:
    def __init__(self, table: Table, board: Board) -> None:
        self._table, self._board = table, board
        self._rects: dict[str, Rect] = {}
        self._arranged_for: object = None
        self._in_rows = False

    def stage_for(self, focus: Rect) -> Rect:
        """The part of `focus` that the map may fill. Call it first in each frame."""
        self._in_rows = focus.w < FLOATING_NEEDS[0] or focus.h < FLOATING_NEEDS[1]
        if not self._in_rows:
            return focus.inset(14, _FLOATING_HEIGHT / 2).moved(0, _FLOATING_HEIGHT / 2)
        return focus.inset(0, ROWS_HEIGHT + 4) if _has_room_for_rows(focus) else focus

    def under(self, point: Point) -> str | None:
        return next((code for code, rect in self._rects.items() if rect.contains(point)), None)

    def draw(
        self,
        ui: Ui,
        lens: Lens,
        focus: Rect,
        spots: Mapping[str, Point],
        state: State,
        lit: Highlights,
    ) -> tuple[str | None, bool]:
        """Returns the label that Tab has reached, and whether it was pressed."""
        spots = {code: spot for code, spot in spots.items() if focus.inset(-10).contains(spot)}
        in_hand = (lit.source, lit.hovered) if self._in_rows else None
        setting = (
            lens.matrix,
            list(spots),
            focus,
            state.tiles,
            in_hand,
            self._table.cast,
            ui.paint.density,
        )
        if setting != self._arranged_for:
            self._arranged_for = setting
            self._arrange(ui, lens, focus, state, spots, lit)
        ui.paint.keep(
            "leaders", (setting, spots, lit), partial(self._leaders, ui, spots, state, lit)
        )
        for code, spot in spots.items():
            count = partial(self._count, ui, lens, code, spot, state)
            ui.paint.keep(("count", code), (spot, lens.matrix, state.tiles[code]), count)
        chosen: tuple[str | None, bool] = (None, False)
        for code, rect in self._rects.items():
            touch = ui.touch(f"tile:{code}", rect, solid=False)
            if touch.focused:
                chosen = (code, touch.clicked)
            shows = (rect, state.tiles[code], state.phase, lit, self._table.cast, self._in_rows)
            ui.paint.keep(("label", code), shows, partial(self._label, ui, rect, code, state, lit))
        if lit.source and lit.source in self._rects:
            x, y = self._rects[lit.source].at(0.5, -0.18)
            if self._in_rows and _has_room_for_rows(focus):
                x, y = spots[lit.source][0], spots[lit.source][1] - 21
            if state.phase != "reinforce":
                _badge(ui, (x, y), state)
        return chosen

    def _arrange(
        self,
        ui: Ui,
        lens: Lens,
        focus: Rect,
        state: State,
        spots: Mapping[str, Point],
        lit: Highlights,
    ) -> None:
        if self._in_rows and _has_room_for_rows(focus):
            self._rects = _in_rows(spots, focus)
            return
        # In the very smallest windows, only the tiles in hand have a label.
        codes = [code for code in spots if not self._in_rows or code in (lit.source, lit.hovered)]
        wanted = {code: self._floating(ui, lens, code, state) for code in codes}
        self._rects = spread(_side_by_side(wanted), focus)

    def _floating(self, ui: Ui, lens: Lens, code: str, state: State) -> Rect:
        paint, top = ui.paint, RESTING[code]  # So that a tile that jumps does not stir the labels.
        x, y = lens.project(top)
        far_edge = min(lens.project(top + glm.vec3(dx, 0, dz))[1] for dx, dz in _RIM)
        if self._in_rows:
            return Rect.around((x, far_edge - ROW / 2), 80, ROW)
        owner = min(paint.width(self._owner(code, state), _DETAIL), _LONGEST_OWNER)
        detail = paint.width(f"Armies: {state.tiles[code].armies}", _DETAIL) + 15 + owner
        width = max(paint.width(TERRITORIES[code].name, _NAME), detail) + 14
        return Rect.around(
            (x, min(far_edge + 6, y - 11) - _FLOATING_HEIGHT / 2), width, _FLOATING_HEIGHT
        )

    def _leaders(self, ui: Ui, spots: Mapping[str, Point], state: State, lit: Highlights) -> None:
        for code, rect in self._rects.items():
            self._leader(ui, rect, spots[code], state, code, lit)

    def _leader(
        self, ui: Ui, rect: Rect, spot: Point, state: State, code: str, lit: Highlights
    ) -> None:
        if not self._in_rows and rect.inset(0, -_FLOATING_HEIGHT).contains(spot):
            return
        above = rect.centre[1] < spot[1]
        start = rect.at(0.5, above)
        active = code in (lit.hovered, lit.source) or code in lit.targets
        colour = self._table.colour(state.tiles[code].owner).lighter(0.45)
        if self._in_rows:
            edge = [
                r.bottom if above else r.y
                for r in self._rects.values()
                if (r.centre[1] < spot[1]) == above
            ]
            bend = (start[0], max(edge) if above else min(edge))
            points = [start, spot] if bend == start else [start, bend, spot]
            ui.paint.dotted(points, colour.faded(1 if active else 0.6), 1.3 if active else 0.9)
        else:
            ui.paint.line([start, spot], colour)

    def _count(self, ui: Ui, lens: Lens, code: str, spot: Point, state: State) -> None:
        """The number of armies, large, on the tile itself."""
        tile, top = state.tiles[code], self._board.top(code)
        across = abs(complex(*lens.project(top + lens.right * WIDTH)) - complex(*spot))
        style = theme.Style(2 * round(clamp(across * 0.38, 17, 48) / 2), "Bold")
        ink = self._table.colour(tile.owner).darker(0.86)
        ui.paint.text(Rect.around(spot, 100, style.size), str(tile.armies), style, ink, CENTRE)
        if ui.paint.marks:
            aside = max(0.34 * across, ui.paint.width(str(tile.armies), style) / 2 + 5)
            ui.paint.mark((spot[0] - aside, spot[1]), style.size / 7, ink, tile.owner)

    def _label(self, ui: Ui, rect: Rect, code: str, state: State, lit: Highlights) -> None:
        paint, tile = ui.paint, state.tiles[code]
        colour = self._table.colour(tile.owner)
        edge = colour.faded(0.5) if self._in_rows else WHITE.faded(0.14)
        if code in lit.choices:
            edge = colour.lighter(0.3).faded(0.9)
        if code in lit.targets:
            edge = ATTACK if state.phase == "attack" else MOVE
        if code in (lit.source, lit.hovered):
            edge = theme.GOLD if code == lit.source else WHITE
        paint.fill(rect, BLACK.faded(0.74), 8)
        paint.outline(rect, edge, 8, 1 if edge.a < 1 else 1.5)
        armies, name = f"Armies: {tile.armies}", TERRITORIES[code].name
        if self._in_rows:
            lines = [name] if paint.width(name, _ROW_NAME) <= rect.w - 6 else _halves(name)
            column = rect.inset(2, 0).centred(h=12 * (len(lines) + 2))
            for line in lines:
                paint.text(column.cut_top(12), line, _ROW_NAME, align=CENTRE)
            paint.text(column.cut_top(12), armies, _ROW_DETAIL, align=CENTRE)
            width = paint.width(self._owner(code, state), _ROW_DETAIL) + 11
            self._sign(ui, column.centred(width), code, state, _ROW_DETAIL)
        else:
            column = rect.inset(6, 3)
            paint.text(column.cut_top(14), name, _NAME, align=CENTRE)
            width = (
                paint.width(armies, _DETAIL) + 16 + paint.width(self._owner(code, state), _DETAIL)
            )
            row = column.centred(width)
            row.cut_left(paint.text(row, armies, _DETAIL), 5)
            self._sign(ui, row, code, state, _DETAIL)

    def _sign(self, ui: Ui, row: Rect, code: str, state: State, style: theme.Style) -> None:
        owner = state.tiles[code].owner
        colour = self._table.colour(owner)
        ui.paint.mark(row.cut_left(7, 3).centre, 3.3, colour, owner)
        ui.paint.text(row, self._owner(code, state), style, colour.lighter(0.4))

    def _owner(self, code: str, state: State) -> str:
        return self._table.cast.name(state.tiles[code].owner)


_RIM = ((0, -DEPTH / 2), (0, DEPTH / 2), (-WIDTH / 2, 0), (WIDTH / 2, 0))


def _has_room_for_rows(focus: Rect) -> bool:
    return focus.h >= 2 * ROWS_HEIGHT + 130


def _side_by_side(wanted: Mapping[str, Rect]) -> dict[str, Rect]:
    """Labels that are about level part sideways. Up or down, one would cover a tile's number."""
    rects = {code: rect.copy() for code, rect in wanted.items()}
    for left, right in combinations(sorted(rects.values(), key=lambda rect: rect.x), 2):
        overlap = left.right + 4 - right.x
        if 0 < overlap < left.w / 3 and abs(left.y - right.y) < left.h / 2:
            left.x, right.x = left.x - overlap / 2, right.x + overlap / 2
    return rects


def _in_rows(spots: Mapping[str, Point], focus: Rect) -> dict[str, Rect]:
    """Like bricks, so that a line from the outer row passes between two labels of the inner."""
    from_top = sorted(spots, key=lambda code: spots[code][1])
    pitch = min(focus.w / 5, 130)
    band = focus.centred(h=2 * ROWS_HEIGHT + 0.56 * focus.w)
    sides = (
        (from_top[:_ABOVE], (band.y + ROW + 3, band.y)),
        (from_top[_ABOVE:], (band.bottom - ROWS_HEIGHT, band.bottom - ROW)),
    )
    rects = {}
    for codes, tops in sides:
        for n, code in enumerate(sorted(codes, key=lambda code: spots[code][0])):
            x = focus.centre[0] + (n - (len(codes) - 1) / 2) * pitch / 2
            rects[code] = Rect(x - pitch / 2 + 2, tops[n % 2], pitch - 4, ROW)
    return rects


def _halves(name: str) -> list[str]:
    """In two lines, broken at the space that leaves the longer one shortest."""
    words = name.split()
    ways = ([" ".join(words[:n]), " ".join(words[n:])] for n in range(1, len(words)))
    return min(ways, key=lambda lines: max(map(len, lines)), default=[name])


def _badge(ui: Ui, centre: Point, state: State) -> None:
    text, colour = ("ATTACK", ATTACK) if state.phase == "attack" else ("MOVE", MOVE)
    rect = Rect.around(centre, 56, 15)
    ui.paint.fill(rect, colour, 8)
    ui.paint.text(rect, text, theme.Style(12, "Bold"), theme.NIGHT, CENTRE)
