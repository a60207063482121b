"""The 3D board: the map, the territories' tiles, their highlights and the effects between them."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pyglm import glm

from playhall.games.atwar.model import AtWarEvent, State
from playhall.games.atwar.world import BORDERS, TERRITORIES
from playhall_client.games.atwar.timing import DICE_SECONDS, AtWarDirector, Throw, visible_throw
from playhall_client.kit import (
    WHITE,
    Arcs,
    Batch,
    Colour,
    Lens,
    Material,
    Outlines,
    Point,
    RecentEvent,
    approach,
    ease_in_out,
    ease_up_down,
    fade_in_out,
    map_position,
    mesh,
    point_on_arc,
    theme,
    world_map,
)

WIDTH, HEIGHT, DEPTH = map_position(latitude=-11.5, longitude=23, height=0.62)
"""The size of a tile, which covers 23° of longitude and 11.5° of latitude."""
BEVEL = 0.16
SELECTED_LIFT = 0.3
MARCH_SECONDS = 0.55

CONNECTOR = Colour.hex("#9fd4ff", 0.6)
BOUNDARY = Colour.hex("#020613", 0.62)
ATTACK = Colour.hex("#ff5d5d")
MOVE = Colour.hex("#8ff3ff")

_Vector = tuple[float, float, float]

_LINE = Material(blend="glass", lit=False, surface=Path(__file__).parent / "connector.glsl")
_SITES = {code: map_position(t.latitude, t.longitude) for code, t in TERRITORIES.items()}

TILE_TOPS = {code: glm.vec3(x, HEIGHT, z) for code, (x, _, z) in _SITES.items()}
"""The centre of each tile's top face when the tile is not raised."""
CORNERS = [
    (x + across * (WIDTH / 2 + 0.35), HEIGHT, z + along * DEPTH / 2)
    for x, _, z in _SITES.values()
    for across, along in ((-1, -1), (1, -1), (-1, 1), (1, 1))
]
"""The points that the camera keeps in view."""
MIDDLE = (map_position(0, 15)[0], HEIGHT, map_position(15, 0)[2])


@dataclass(frozen=True)
class Highlights:
    """The territories to highlight in one frame."""

    hovered: str | None = None
    source: str | None = None
    targets: Collection[str] = ()
    choices: Collection[str] = ()
    """The territories that can be clicked while none is selected."""


class Board:
    def __init__(self, colour: Callable[[int], Colour], state: State) -> None:
        self._colours = [colour(seat) for seat in range(state.seats)]
        self._tile_colours = {code: colour(tile.owner) for code, tile in state.tiles.items()}
        self._lift = dict.fromkeys(TERRITORIES, 0.0)
        self._tops = dict(TILE_TOPS)
        self._ground = [world_map(), _boundaries()]
        self._connectors = Batch(mesh.plane(), _LINE)
        self._tiles = Batch(mesh.slab(WIDTH, HEIGHT, DEPTH, BEVEL))
        self._outlines, self._arcs = Outlines(), Arcs()
        self._animated = [self._tiles, self._outlines, *self._arcs.batches]
        self._emphasised: str | None = None
        self._build_connectors(None)

    def top(self, code: str) -> glm.vec3:
        """Return the centre of a tile's top face."""
        return self._tops[code]

    def positions(self, lens: Lens) -> dict[str, Point]:
        """Return each tile's position on the screen."""
        return {code: lens.project(top) for code, top in self._tops.items()}

    def boxes(self) -> dict[str, tuple[_Vector, _Vector]]:
        """Return each tile's centre and size, for `Lens.pick`."""
        return {
            code: ((top.x, top.y / 2, top.z), (WIDTH, top.y, DEPTH))
            for code, top in self._tops.items()
        }

    def build(
        self, director: AtWarDirector, highlights: Highlights, time: float, dt: float
    ) -> list[Batch]:
        """Advance the animations by `dt` seconds, and return the batches to draw."""
        for batch in self._animated:
            batch.clear()
        state = director.shown
        accent = ATTACK if state.phase == "attack" else MOVE
        pulse = 0.5 + 0.5 * math.sin(5 * time)
        for code, tile in state.tiles.items():
            bounce = sum([_bounce(recent, code) for recent in director.moments])
            self._add_tile(code, tile.owner, highlights, bounce, dt)
            self._add_outlines(code, highlights, accent, pulse)
        if self._emphasised != (highlights.source or highlights.hovered):
            self._build_connectors(highlights.source or highlights.hovered)
        if throw := visible_throw(director):
            self._add_attack_arrow(throw)
        for recent in director.moments:
            self._add_event_effect(recent)
        return [*self._ground, self._connectors, *self._animated]

    def _add_tile(
        self, code: str, owner: int, highlights: Highlights, bounce: float, dt: float
    ) -> None:
        selected, hovered = code == highlights.source, code == highlights.hovered
        lift = SELECTED_LIFT if selected else 0.1 if hovered else 0.0
        self._lift[code] = approach(self._lift[code], lift, 14, dt)
        if self._tile_colours[code] != (colour := self._colours[owner]):
            blend = zip(self._tile_colours[code], colour, strict=True)
            self._tile_colours[code] = Colour(*(approach(now, goal, 7, dt) for now, goal in blend))
        x, _, z = _SITES[code]
        height = HEIGHT + self._lift[code] + bounce
        self._tops[code] = glm.vec3(x, height, z)
        glow = 1.6 * self._lift[code] + 1.5 * abs(bounce) + 0.15 * (code in highlights.targets)
        self._tiles.add(
            (x, height / 2, z),
            (1, height / HEIGHT, 1),
            _shades(self._tile_colours[code])[0],
            glow=glow,
        )

    def _add_outlines(
        self, code: str, highlights: Highlights, accent: Colour, pulse: float
    ) -> None:
        top = self._tops[code] + glm.vec3(0, 0.02, 0)
        _, pale = _shades(self._tile_colours[code])
        self._outlines.add_outline(top, (WIDTH - 2 * BEVEL, DEPTH - 2 * BEVEL), 0.04, pale)
        around = (WIDTH + 0.1, DEPTH + 0.1)
        if code == highlights.source:
            self._outlines.add_outline(top, around, 0.11, theme.GOLD.lighter(0.3), glow=0.8)
        elif code in highlights.targets:
            colour = accent.lighter(0.5 if code == highlights.hovered else 0.15)
            self._outlines.add_outline(top, around, 0.1, colour, glow=0.5 + 0.5 * pulse)
        elif code == highlights.hovered:
            self._outlines.add_outline(top, around, 0.08, WHITE, glow=0.5)
        elif code in highlights.choices:
            self._outlines.add_outline(top, around, 0.07, WHITE.faded(0.9), glow=0.5)

    def _build_connectors(self, emphasised: str | None) -> None:
        """Rebuild the lines between neighbours, with those of one territory emphasised."""
        self._emphasised = emphasised
        self._connectors.clear()
        for border in BORDERS:
            (x, _, z), (to_x, _, to_z) = (_SITES[code] for code in border)
            middle = ((x + to_x) / 2, 0.04, (z + to_z) / 2)
            width, colour = (
                (0.16, CONNECTOR.lighter(0.6).faded(1.6))
                if emphasised in border
                else (0.085, CONNECTOR)
            )
            size = (3 * width, 1, math.hypot(to_x - x, to_z - z))
            self._connectors.add(middle, size, colour, yaw=math.atan2(to_x - x, to_z - z))

    def _add_attack_arrow(self, throw: Throw) -> None:
        roll = throw.roll
        colour = self._colours[roll["seat"]].lighter(0.45)
        reach = ease_in_out(throw.age / 0.36)
        thickness = 0.13 * fade_in_out(throw.age + 1, DICE_SECONDS, 0.4)
        source, target = self._tops[roll["source"]], self._tops[roll["target"]]
        self._arcs.arrow(source, target, colour, thickness, reach)
        if not throw.landed:
            self._arcs.halos.add(point_on_arc(source, target, reach), 2.6, colour)

    def _add_event_effect(self, recent: RecentEvent[AtWarEvent]) -> None:
        event, age, arcs, tops = recent.event, recent.age, self._arcs, self._tops
        if event["type"] == "reinforced":
            arcs.wave(tops[event["territory"]], WHITE.faded(0.7), age / 0.5, 2.6)
        elif event["type"] == "rolled":
            losses = {
                event["source"]: event["attacker_lost"],
                event["target"]: event["defender_lost"],
            }
            for code, lost in losses.items():
                if lost and age < 0.45:
                    arcs.halos.add(
                        tops[code] + glm.vec3(0, 1, 0.6), 4.5, ATTACK.faded(1 - age / 0.45)
                    )
        elif event["type"] == "conquered" or event["type"] == "moved":
            colour = self._colours[event["seat"]].lighter(0.55)
            if event["type"] == "conquered":
                arcs.wave(tops[event["target"]], colour, age / 0.9, 7.5)
            for number in range(event["armies"]):
                progress = ease_in_out((age - 0.09 * number) / MARCH_SECONDS)
                arcs.spark(tops[event["source"]], tops[event["target"]], colour, progress)


@lru_cache(64)
def _shades(colour: Colour) -> tuple[Colour, Colour]:
    """Return the colours of a tile's body and of its edge."""
    return colour.darker(0.1), colour.lighter(0.75).faded(0.8)


def _bounce(recent: RecentEvent[AtWarEvent], code: str) -> float:
    """Return how far this event raises or lowers the tile at present."""
    event = recent.event
    if event["type"] == "reinforced" and event["territory"] == code:
        return 0.14 * ease_up_down(recent.age / 0.25)
    if event["type"] == "conquered" and event["target"] == code:
        return 0.45 * ease_up_down(recent.age / 0.6)
    if event["type"] == "rolled" and event["target"] == code and event["defender_lost"]:
        return -0.15 * ease_up_down(recent.age / 0.22)
    return 0.0


def _boundaries() -> Batch:
    """Return a dark rectangle under each territory."""
    lines = Outlines()
    for x, _, z in _SITES.values():
        lines.add_outline((x, 0.02, z), (WIDTH + 0.5, DEPTH + 0.5), 0.07, BOUNDARY)
    return lines
