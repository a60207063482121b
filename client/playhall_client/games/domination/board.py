"""The 3D board: translucent squares over the map, each with a pile of blocks for its armies."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pyglm import glm

from playhall.games.domination.model import DominationEvent, Square, State
from playhall_client.games.domination.timing import DominationDirector
from playhall_client.kit import (
    WHITE,
    Arcs,
    Batch,
    BuildUp,
    Colour,
    Material,
    Outlines,
    RecentEvent,
    approach,
    ease_in_out,
    ease_up_down,
    map_position,
    mesh,
    theme,
    world_map,
)

WEST, _, NORTH = map_position(74, -135)
EAST, _, SOUTH = map_position(-52, 158)
MIDDLE = ((WEST + EAST) / 2, 0, (NORTH + SOUTH) / 2)
CORNERS = [(x, y, z) for x in (WEST - 0.2, EAST + 0.2) for y, z in ((1.2, NORTH), (0, SOUTH + 0.2))]
"""The points that the camera keeps in view."""

HOSTILE = Colour.hex("#ff5d5d")
FRIENDLY = Colour.hex("#8ff3ff")
EMPTY = Colour.hex("#9fd4ff", 0.04)

BLOCKS_SHOWN = 36
_GLASS = Material(blend="glass", lit=False, surface=Path(__file__).parent / "pane.glsl")
_LAYER = ((0, 0), (1, 0), (0, 1), (1, 1), (-1, 0), (-1, 1))
"""The positions in one layer of a pile, in the order in which they are filled."""


@dataclass(frozen=True)
class Highlights:
    """The squares to highlight in one frame."""

    hovered: int | None = None
    source: int | None = None
    choices: Collection[int] = ()
    """The squares that can act or, once `source` is selected, the squares that it can reach."""

    @property
    def aim(self) -> tuple[int, int] | None:
        """The source and the target of the order that a click would give now, if there is one."""
        if self.source is None or self.hovered is None or self.hovered not in self.choices:
            return None
        return self.source, self.hovered


class _Edge(NamedTuple):
    line: float
    colour: Colour
    glow: float


_SELECTED, _MOVABLE = _Edge(0.16, WHITE, 0.9), _Edge(0.07, WHITE.faded(0.85), 0.35)


class _Parts(NamedTuple):
    """One square's share of the board's batches."""

    pane: Batch
    outlines: Outlines
    pile: Batch


class Board:
    def __init__(self, colour: Callable[[int], Colour], state: State) -> None:
        self._colour, self._width = colour, state.width
        self.cell = (
            (EAST - WEST) / state.width,
            (SOUTH - NORTH) * state.width / len(state.squares),
        )
        self._block = min(self.cell[0] / 7.4, self.cell[1] / 4.6)
        self._owners_tints = {owner: self._tint(owner) for owner in (None, 0, 1)}
        self._tints = [self._tint(square.owner) for square in state.squares]
        size = (self.cell[0], 0.05, self.cell[1])
        self.boxes = {number: (self.at(number), size) for number in range(len(state.squares))}
        """Each square's centre and size, for `Lens.pick`."""
        self._earth = world_map()
        self._panes, self._blocks = Batch(mesh.plane(), _GLASS), Batch(mesh.slab(1, 0.8, 1, 0.12))
        self._outlines, self._arcs = Outlines(), Arcs()
        self._animated = [self._blocks, self._panes, self._outlines, *self._arcs.batches]
        self._squares: dict[int, tuple[object, _Parts]] = {}
        """What each square was last built from, and the result."""

    def at(self, square: int, across: float = 0.5, down: float = 0.5) -> glm.vec3:
        """Return a point in a square, given as fractions of the square's width and depth."""
        row, column = divmod(square, self._width)
        return glm.vec3(
            WEST + (column + across) * self.cell[0], 0.03, NORTH + (row + down) * self.cell[1]
        )

    def build(
        self, director: DominationDirector, highlights: Highlights, time: float, dt: float
    ) -> list[Batch]:
        """Advance the animations by `dt` seconds, and return the batches to draw."""
        for batch in self._animated:
            batch.clear()
        state, pulse = director.shown, 0.5 + 0.5 * math.sin(4.5 * time)
        hops, aiming = _hops(director.moments), highlights.source is not None
        for number, square in enumerate(state.squares):
            if self._tints[number] != (tint := self._owners_tints[square.owner]):
                blend = zip(self._tints[number], tint, strict=True)
                self._tints[number] = Colour(*(approach(now, goal, 8, dt) for now, goal in blend))
            lift = hops.get(number, 0.0) + 0.3 * (number == highlights.source)
            edge = None
            if number == highlights.source:
                edge = _SELECTED
            elif number in highlights.choices:
                in_reach = _Edge(0.14, _target_colour(state, number), 0.35 + 0.5 * pulse)
                edge = in_reach if aiming else _MOVABLE
            self._add_square(number, square, lift, edge, number == highlights.hovered)
        if highlights.source is None:  # Its red could be mistaken for a target's outline.
            self._add_front_line(state, pulse)
        if highlights.aim:
            source, target = highlights.aim
            self._arcs.arrow(self.at(source), self.at(target), _target_colour(state, target), 0.11)
        if director.latest and not director.latest.over:
            self._add_build_up(director.latest)
        for recent in director.moments:
            self._add_event_effect(recent)
        return [self._earth, *self._animated]

    def _tint(self, owner: int | None) -> Colour:
        return EMPTY if owner is None else self._colour(owner).lighter(0.04).faded(0.52)

    def _add_square(
        self, number: int, square: Square, lift: float, edge: _Edge | None, hovered: bool
    ) -> None:
        """Add a square with its pile. It is built again only if its look has changed."""
        look = (self._tints[number], square.owner, square.armies, lift, edge, hovered)
        before, parts = self._squares.get(number, (None, None))
        if look != before or not parts:
            parts = _Parts(Batch(self._panes.mesh), Outlines(), Batch(self._blocks.mesh))
            self._build_pane(parts, number, edge, hovered)
            if square.owner is not None:
                self._build_pile(parts, number, square.armies, self._colour(square.owner), lift)
            self._squares[number] = look, parts
        self._panes.instances += parts.pane.instances
        self._outlines.instances += parts.outlines.instances
        self._blocks.instances += parts.pile.instances

    def _build_pane(self, parts: _Parts, number: int, edge: _Edge | None, hovered: bool) -> None:
        centre, size = self.at(number), (self.cell[0] - 0.36, self.cell[1] - 0.36)
        tint = self._tints[number]
        shade = tint._replace(a=tint.a + 0.14 * hovered)
        parts.pane.add(centre, (size[0], 1, size[1]), shade, extra=(*size, 0))
        edge = edge or _Edge(0.045, tint.lighter(0.3)._replace(a=0.3 + tint.a), 0.0)
        parts.outlines.add_outline(centre, size, *edge)
        if hovered:
            parts.outlines.add_outline(centre, (size[0] - 0.5, size[1] - 0.5), 0.07, WHITE, 0.3)

    def _build_pile(
        self, parts: _Parts, number: int, armies: int, colour: Colour, lift: float
    ) -> None:
        base, side = self.at(number, 0.34, 0.5), self._block
        for n in range(min(armies, BLOCKS_SHOWN)):
            layer, (across, down) = n // len(_LAYER), _LAYER[n % len(_LAYER)]
            height = (0.4 + 0.8 * layer) * side + lift * (1 + 0.3 * layer)
            at = base + glm.vec3(across * side * 1.06, height, down * side * 1.06)
            parts.pile.add(at, side, colour.lighter(0.2 + 0.05 * layer), glow=0.1 + lift)

    def _add_front_line(self, state: State, pulse: float) -> None:
        """Add a glowing line wherever the two sides' squares touch."""
        for number in state.owned(0):
            for other in state.neighbours(number):
                if state.squares[other].owner == 1:
                    middle = (self.at(number) + self.at(other)) / 2
                    size = (
                        (0.02, self.cell[1]) if abs(number - other) == 1 else (self.cell[0], 0.02)
                    )
                    self._outlines.add_outline(
                        middle, size, 0.16, HOSTILE.lighter(0.15 * pulse), 1.0
                    )

    def _add_build_up(self, build_up: BuildUp[DominationEvent]) -> None:
        event, progress = build_up.event, build_up.progress
        if event["type"] == "recruited":
            colour = self._colour(event["seat"])
            for change in event["changes"]:
                for n in range(min(change["gained"], 8)):
                    fall = 1 - progress * progress
                    at = self.at(change["square"], 0.34, 0.5) + glm.vec3(
                        0, 1 + fall * (7 + 1.3 * n), 0
                    )
                    self._blocks.add(
                        at, self._block * min(3 * progress, 1), colour, yaw=fall * n, glow=0.6
                    )
        elif event["type"] != "turn" and event["type"] != "resigned" and event["type"] != "ended":
            source, target = self.at(event["source"]), self.at(event["target"])
            colour = (
                theme.GOLD
                if event["type"] == "stole"
                else self._colour(event["seat"]).lighter(0.45)
            )
            travel = ease_in_out(build_up.age / 0.3)
            self._arcs.arrow(source, target, colour, 0.16, travel)
            self._arcs.spark(source, target, colour, travel)
            if event["type"] == "battle" and travel == 1:
                flicker = 0.55 + 0.3 * math.sin(34 * build_up.age)
                self._arcs.halos.add(target + glm.vec3(0, 2, 1.4), 7, HOSTILE.faded(flicker))

    def _add_event_effect(self, recent: RecentEvent[DominationEvent]) -> None:
        event = recent.event
        if event["type"] == "battle" or event["type"] == "stole" or event["type"] == "expanded":
            owner = event["changes"][-1]["owner"]
            colour = self._colour(event["seat"] if owner is None else owner).lighter(0.4)
            reach = 5 if event["type"] == "expanded" else 11
            self._arcs.wave(self.at(event["target"]), colour, recent.age / 0.8, reach)


def _target_colour(state: State, target: int) -> Colour:
    return HOSTILE if state.squares[target].owner == 1 - state.seat else FRIENDLY


def _hops(moments: Sequence[RecentEvent[DominationEvent]]) -> dict[int, float]:
    """Return how far the recent events lift the pile on each square at present."""
    hops = defaultdict[int, float](float)
    for recent in moments:
        event = recent.event
        if event["type"] != "turn" and event["type"] != "resigned" and event["type"] != "ended":
            hops[event["changes"][-1]["square"]] += 0.45 * ease_up_down(recent.age / 0.3)
    return hops
