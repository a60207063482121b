"""The tiles' labels. They float over the tiles, or in a small window form rows around the map."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import combinations

from pyglm import glm

from playhall.games.atwar.checks import PHASE_NAMES
from playhall.games.atwar.model import State, Tile
from playhall.games.atwar.world import BORDERS
from playhall_client.games.atwar.map.board import CONNECTOR, CONNECTOR_HEIGHT, Board
from playhall_client.games.atwar.map.tiles import DEPTH, TILE_TOPS, WIDTH, Highlights
from playhall_client.games.atwar.names import NAMES
from playhall_client.games.atwar.text_layout import name_in_lines
from playhall_client.kit import (
    BLACK,
    CENTRE,
    WHITE,
    Lens,
    Point,
    Rect,
    Table,
    Touch,
    Ui,
    clamp,
    separate_rects,
    theme,
)
from playhall_client.look import gettext

MIN_FLOATING_SIZE = (860, 420)
"""The smallest width and height at which labels can float over their tiles."""
ROW = 54
ROWS_HEIGHT = 2 * ROW + 3
"""The height of the two rows of labels above the map, and of the two below it."""

_NAME, _DETAIL = theme.CAPTION, theme.TINY
_ROW_DETAIL = theme.Style(12)
_BADGE, _BADGE_WIDTH, _BADGE_HEIGHT = theme.Style(12, "Bold"), 56, 15
_BADGE_OFFSETS = ((0, -19), (0, 19), (44, 0), (-44, 0))
_FLOATING_HEIGHT = 34
_LEAST_MAP_HEIGHT = 96
_LONGEST_OWNER = 62
_LABELS_ABOVE = 9
"""The number of labels in the rows above the map."""
_ASIDE = {"WEU": -0.42, "EEU": 0.36, "CAW": -0.3, "CAR": 0.2, "SAW": -0.36, "BRA": 0.42,
          "SAE": 0.42, "AFW": -0.1, "CHN": 0.36, "SEA": 0.3, "OCA": 0.2}  # fmt: skip
"""How far these floating labels stand to the east, in tile widths, to keep clear of connectors."""

_WIDGETS = {code: f"tile:{code}" for code in TILE_TOPS}

_Segment = tuple[Point, Point]


class Labels:
    def __init__(self, table: Table, board: Board) -> None:
        self._table, self._board = table, board
        self._rects: dict[str, Rect] = {}
        self._crossings: dict[str, list[_Segment]] = {}
        """The parts of connectors that lie behind each label."""
        self._positions: dict[str, Point] = {}
        """Where each tile that is in view is on the screen."""
        self._connectors: list[_Segment] = []
        self._wanted: dict[tuple[str, int, str], Rect] = {}
        """The results of `_floating_rect` for the present view, by territory, armies and owner."""
        self._view: object = None
        """The camera, area, density and language for which the positions were computed."""
        self._arranged_for: object = None
        """The inputs of the last layout. The next two hold those of their own steps."""
        self._separated_for: object = None
        self._picked_for: object = None
        self._picked: str | None = None
        self._in_rows = False

    def map_area(self, focus: Rect) -> Rect:
        """Choose the layout, and return the part of `focus` that the map may fill.

        Call it before `draw` in each frame.
        """
        self._in_rows = focus.w < MIN_FLOATING_SIZE[0] or focus.h < MIN_FLOATING_SIZE[1]
        if not self._in_rows:
            return focus.inset(14, _FLOATING_HEIGHT / 2).moved(0, _FLOATING_HEIGHT / 2)
        return focus.inset(0, ROWS_HEIGHT + 4) if _has_room_for_rows(focus) else focus

    def under(self, lens: Lens, point: Point) -> str | None:
        """Return the territory whose label, or else whose tile, is under the pointer."""
        if (inputs := (lens, point, self._rects)) != self._picked_for:
            labels = (code for code, rect in self._rects.items() if rect.contains(point))
            self._picked = next(labels, None) or lens.pick(point, self._board.boxes())
        self._picked_for = inputs
        return self._picked

    def draw(
        self, ui: Ui, lens: Lens, focus: Rect, state: State, highlights: Highlights
    ) -> tuple[str | None, Touch]:
        """Draw the labels. Return the one with the keyboard focus, and its state."""
        paint, cast = ui.paint, self._table.cast
        active = (highlights.source, highlights.hovered) if self._in_rows else None
        layout = (lens.matrix, focus, state.tiles, active, cast, paint.density, paint.language)
        if layout != self._arranged_for:
            self._arrange(ui, lens, focus, state, highlights)
        self._arranged_for, inputs = layout, (layout, highlights)
        paint.keep("leaders", inputs, partial(self._draw_leader_lines, ui, state, highlights))
        self._draw_army_counts(ui, lens, state)
        paint.keep("labels", inputs, partial(self._draw_labels, ui, focus, state, highlights))
        chosen: tuple[str | None, Touch] = (None, Touch())
        for code, rect in self._rects.items():
            if (touch := ui.touch(_WIDGETS[code], rect, solid=False)).focused:
                chosen = (code, touch)
        return chosen

    def _draw_army_counts(self, ui: Ui, lens: Lens, state: State) -> None:
        """Draw the numbers on the tiles. Those on tiles at rest are cached together."""

        def draw(codes: Iterable[str]) -> None:
            for code in codes:
                tile, top = state.tiles[code], self._board.top(code)
                count = partial(self._draw_army_count, ui, lens, top, tile)
                ui.paint.keep(("count", code), (lens.matrix, top, tile.owner, tile.armies), count)

        raised = self._board.raised
        at_rest = (code for code in self._positions if code not in raised)
        ui.paint.keep("counts", (self._arranged_for, raised), partial(draw, at_rest))
        draw(code for code in raised if code in self._positions)

    def _draw_labels(self, ui: Ui, focus: Rect, state: State, highlights: Highlights) -> None:
        paint, shared = ui.paint, (highlights, self._table.cast, self._in_rows)
        for code, rect in self._rects.items():
            tile = state.tiles[code]
            inputs = (rect, tile.owner, tile.armies, self._crossings[code], shared)
            label = partial(self._draw_label, ui, rect, code, state, highlights)
            paint.keep(("label", code), inputs, label)
        source = highlights.source
        if source and source in self._rects and highlights.phase != "reinforce":
            text = PHASE_NAMES[highlights.phase].upper()
            width = max(_BADGE_WIDTH, paint.width(text, _BADGE) + 10)
            badge = self._badge_rect(source, width, focus)
            paint.fill(badge, highlights.accent, 8)
            paint.text(badge, text, _BADGE, theme.NIGHT, CENTRE)

    def _badge_rect(self, source: str, width: float, focus: Rect) -> Rect:
        """Return a place over the source's floating label, or else a clear one beside its tile."""
        if not (self._in_rows and _has_room_for_rows(focus)):
            return Rect.around(self._rects[source].at(0.5, -0.18), width, _BADGE_HEIGHT)
        positions = self._positions
        taken = [*self._rects.values(), *(Rect.around(at, 16, 14) for at in positions.values())]
        on_tile = Rect.around(positions[source], width, _BADGE_HEIGHT)
        places = [on_tile.moved(*offset).kept_in(focus) for offset in _BADGE_OFFSETS]
        return min(places, key=lambda place: sum(map(place.overlaps, taken)))

    def _arrange(
        self, ui: Ui, lens: Lens, focus: Rect, state: State, highlights: Highlights
    ) -> None:
        if (view := (lens.matrix, focus, ui.paint.density, ui.paint.language)) != self._view:
            self._view, self._wanted, bounds = view, {}, focus.inset(-10)
            positions = self._board.positions(lens).items()
            self._positions = {code: at for code, at in positions if bounds.contains(at)}
            self._connectors = _connectors(lens)
            self._rects, self._separated_for = {}, None
        if self._in_rows and _has_room_for_rows(focus):
            self._place(_in_rows(self._positions, focus))
            return
        # In the very smallest windows, only the selected and the hovered tile have a label.
        wanted = {
            code: self._wanted_rect(ui, lens, focus, code, state)
            for code in self._positions
            if not self._in_rows or code in (highlights.source, highlights.hovered)
        }
        # Most changes to the tiles leave every label the same size.
        if wanted != self._separated_for:
            self._place(separate_rects(_side_by_side(wanted), focus))
            self._separated_for = wanted

    def _place(self, rects: dict[str, Rect]) -> None:
        """Take the labels' new places. A label that has not moved keeps its crossings."""
        for code, rect in rects.items():
            if rect != self._rects.get(code):
                parts = (clip(*connector, rect) for connector in self._connectors)
                self._crossings[code] = list(filter(None, parts))
        self._rects = rects

    def _wanted_rect(self, ui: Ui, lens: Lens, focus: Rect, code: str, state: State) -> Rect:
        """Return where a floating label would be if there were no others."""
        key = (code, state.tiles[code].armies, self._owner_name(code, state))
        if key not in self._wanted:
            self._wanted[key] = self._floating_rect(ui, lens, focus, code, state)
        return self._wanted[key]

    def _floating_rect(self, ui: Ui, lens: Lens, focus: Rect, code: str, state: State) -> Rect:
        paint, top = ui.paint, TILE_TOPS[code]  # Labels stay still while a tile bounces.
        x, y = lens.project(top)
        far_edge = min(lens.project(top + glm.vec3(dx, 0, dz))[1] for dx, dz in _RIM)
        if self._in_rows:
            label = Rect.around((x, far_edge - ROW / 2), 80, ROW)
            return label if label.y >= focus.y else label.moved(0, ROW + 2 * (y - far_edge))
        owner = min(paint.width(self._owner_name(code, state), _DETAIL), _LONGEST_OWNER)
        detail = paint.width(_armies(state, code), _DETAIL) + 15 + owner
        width = max(paint.width(NAMES[code], _NAME), detail) + 14
        x, _ = lens.project(top + glm.vec3(_ASIDE.get(code, 0) * WIDTH, 0, 0))
        return Rect.around(
            (x, min(far_edge + 6, y - 11) - _FLOATING_HEIGHT / 2), width, _FLOATING_HEIGHT
        )

    def _draw_leader_lines(self, ui: Ui, state: State, highlights: Highlights) -> None:
        for code, rect in self._rects.items():
            self._draw_leader_line(ui, rect, self._positions[code], state, code, highlights)

    def _draw_leader_line(
        self, ui: Ui, rect: Rect, position: Point, state: State, code: str, highlights: Highlights
    ) -> None:
        """Draw the line from a label to its tile, unless the label floats right over it."""
        if not self._in_rows and rect.inset(0, -_FLOATING_HEIGHT).contains(position):
            return
        above = rect.centre[1] < position[1]
        start = rect.at(0.5, above)
        active = code in (highlights.hovered, highlights.source) or code in highlights.targets
        colour = self._table.colour(state.tiles[code].owner).lighter(0.45)
        if self._in_rows:
            edge = [
                r.bottom if above else r.y
                for r in self._rects.values()
                if (r.centre[1] < position[1]) == above
            ]
            bend = (start[0], max(edge) if above else min(edge))
            points = [start, position] if bend == start else [start, bend, position]
            ui.paint.dotted(points, colour.faded(1 if active else 0.6), 1.3 if active else 0.9)
        else:
            ui.paint.line([start, position], colour)

    def _draw_army_count(self, ui: Ui, lens: Lens, top: glm.vec3, tile: Tile) -> None:
        """Draw the number of armies on the tile itself."""
        position = lens.project(top)
        across = abs(complex(*lens.project(top + lens.right * WIDTH)) - complex(*position))
        style = theme.Style(2 * round(clamp(across * 0.38, 17, 48) / 2), "Bold")
        ink = self._table.colour(tile.owner).darker(0.86)
        ui.paint.text(Rect.around(position, 100, style.size), str(tile.armies), style, ink, CENTRE)
        if ui.paint.marks:
            radius = max(style.size / 7, 3.6)  # A smaller square or diamond reads as a sign.
            aside = max(0.34 * across, ui.paint.width(str(tile.armies), style) / 2 + radius + 2)
            ui.paint.mark((position[0] - aside, position[1]), radius, ink, tile.owner)

    def _draw_label(
        self, ui: Ui, rect: Rect, code: str, state: State, highlights: Highlights
    ) -> None:
        paint, tile = ui.paint, state.tiles[code]
        colour = self._table.colour(tile.owner)
        edge = colour.faded(0.5) if self._in_rows else WHITE.faded(0.14)
        if code in highlights.choices:
            edge = colour.lighter(0.3).faded(0.9)
        if code in highlights.targets:
            edge = highlights.accent
        if code in (highlights.source, highlights.hovered):
            edge = theme.GOLD if code == highlights.source else WHITE
        paint.fill(rect, BLACK.faded(0.74), 8)
        for segment in self._crossings[code]:
            paint.line(segment, CONNECTOR.faded(0.75), 2)
        paint.outline(rect, edge, 8, 1 if edge.a < 1 else 1.5)
        armies, name = _armies(state, code), NAMES[code]
        if self._in_rows:
            lines, style = name_in_lines(paint, name, rect.w - 4)
            column = rect.inset(2, 0).centred(h=style.size * len(lines) + 2 * _ROW_DETAIL.size)
            for line in lines:
                paint.text(column.cut_top(style.size), line, style, align=CENTRE)
            paint.text(column.cut_top(12), armies, _ROW_DETAIL, align=CENTRE)
            width = paint.width(self._owner_name(code, state), _ROW_DETAIL) + 11
            self._draw_owner(ui, column.centred(width), code, state, _ROW_DETAIL)
        else:
            column = rect.inset(6, 3)
            paint.text(column.cut_top(14), name, _NAME, align=CENTRE)
            width = (
                paint.width(armies, _DETAIL)
                + 16
                + paint.width(self._owner_name(code, state), _DETAIL)
            )
            row = column.centred(width)
            row.cut_left(paint.text(row, armies, _DETAIL), 5)
            self._draw_owner(ui, row, code, state, _DETAIL)

    def _draw_owner(self, ui: Ui, row: Rect, code: str, state: State, style: theme.Style) -> None:
        owner = state.tiles[code].owner
        colour = self._table.colour(owner)
        ui.paint.mark(row.cut_left(7, 3).centre, 3.3, colour, owner)
        ui.paint.text(row, self._owner_name(code, state), style, colour.lighter(0.4))

    def _owner_name(self, code: str, state: State) -> str:
        return self._table.cast.name(state.tiles[code].owner)


_RIM = ((0, -DEPTH / 2), (0, DEPTH / 2), (-WIDTH / 2, 0), (WIDTH / 2, 0))


def _connectors(lens: Lens) -> list[_Segment]:
    """Return the connectors on the screen. A label draws the parts that it covers."""
    ends = {code: lens.project((top.x, CONNECTOR_HEIGHT, top.z)) for code, top in TILE_TOPS.items()}
    return [(ends[a], ends[b]) for a, b in BORDERS]


def clip(start: Point, end: Point, rect: Rect) -> _Segment | None:
    """Return the part of a line that is inside the rectangle, if any is."""
    enter, leave = 0.0, 1.0
    for begin, finish, low, high in zip(start, end, *rect.corners, strict=True):
        step = finish - begin or 1e-9
        near, far = sorted(((low - begin) / step, (high - begin) / step))
        enter, leave = max(enter, near), min(leave, far)
        if enter >= leave:
            return None
    line = Rect(*start, end[0] - start[0], end[1] - start[1])
    return line.at(enter, enter), line.at(leave, leave)


def _has_room_for_rows(focus: Rect) -> bool:
    return focus.h >= 2 * ROWS_HEIGHT + _LEAST_MAP_HEIGHT


def _side_by_side(wanted: Mapping[str, Rect]) -> dict[str, Rect]:
    """Separate labels that are nearly level by moving them sideways.

    A label that moved up or down could cover a tile's number.
    """
    rects = {code: rect.copy() for code, rect in wanted.items()}
    for left, right in combinations(sorted(rects.values(), key=lambda rect: rect.x), 2):
        overlap = left.right + 4 - right.x
        if 0 < overlap < left.w / 3 and abs(left.y - right.y) < left.h / 2:
            left.x, right.x = left.x - overlap / 2, right.x + overlap / 2
    return rects


def _in_rows(positions: Mapping[str, Point], focus: Rect) -> dict[str, Rect]:
    """Lay the labels out in staggered rows, like bricks.

    The line from a label in an outer row then passes between two labels of the inner row.
    """
    from_top = sorted(positions, key=lambda code: positions[code][1])
    pitch = min(focus.w / 5, 130)
    band = focus.centred(h=2 * ROWS_HEIGHT + 0.56 * focus.w)
    sides = (
        (from_top[:_LABELS_ABOVE], (band.y + ROW + 3, band.y)),
        (from_top[_LABELS_ABOVE:], (band.bottom - ROWS_HEIGHT, band.bottom - ROW)),
    )
    rects = {}
    for codes, tops in sides:
        for n, code in enumerate(sorted(codes, key=lambda code: positions[code][0])):
            x = focus.centre[0] + (n - (len(codes) - 1) / 2) * pitch / 2
            rects[code] = Rect(x - pitch / 2 + 2, tops[n % 2], pitch - 4, ROW)
    return rects


def _armies(state: State, code: str) -> str:
    return gettext("Armies: {count}", count=state.tiles[code].armies)
