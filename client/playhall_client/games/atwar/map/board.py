"""The 3D board: the map, the tiles on it, and the connectors and effects between them."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from pyglm import glm

from playhall.games.atwar.model import AtWarEvent, State
from playhall.games.atwar.world import BORDERS, CONTINENTS
from playhall_client.games.atwar.map.land import LINE, Land
from playhall_client.games.atwar.map.runs import LINGER_SECONDS, Run
from playhall_client.games.atwar.map.tiles import (
    ATTACK,
    DEPTH,
    HEIGHT,
    SITES,
    TILE_TOPS,
    WIDTH,
    Highlights,
    Tiles,
)
from playhall_client.games.atwar.map.timing import (
    DICE_SECONDS,
    TUMBLE_SECONDS,
    AtWarDirector,
    Throw,
    visible_throw,
)
from playhall_client.games.atwar.run_lines import same_run
from playhall_client.kit import (
    WHITE,
    Arcs,
    Batch,
    Colour,
    Lens,
    Outlines,
    Point,
    RecentEvent,
    ease_in_out,
    ease_up_down,
    fade_in_out,
    map_position,
    mesh,
    point_on_arc,
)

MARCH_SECONDS = 0.55
CONNECTOR_HEIGHT = 0.04

CONNECTOR = Colour.hex("#9fd4ff", 0.6)
BOUNDARY = Colour.hex("#020613", 0.62)


_Vector = tuple[float, float, float]

CORNERS = [
    (x + across * (WIDTH / 2 + 0.35), HEIGHT, z + along * DEPTH / 2)
    for x, _, z in SITES.values()
    for across, along in ((-1, -1), (1, -1), (-1, 1), (1, 1))
]
"""The points that the camera keeps in view."""
MIDDLE = (map_position(0, 15)[0], HEIGHT, map_position(15, 0)[2])


class Board:
    def __init__(self, colour: Callable[[int], Colour], state: State) -> None:
        self._colours = [colour(seat) for seat in range(state.seats)]
        self._land, self._arcs = Land(), Arcs()
        self._tiles = tiles = Tiles(self._colours, state)
        self._connectors = Batch(mesh.plane(), LINE)
        ground = (*self._land.batches, _boundaries(), self._connectors)
        self._batches = [*ground, tiles.bodies, tiles.outlines, *self._arcs.batches]
        self._state: State | None = None
        self._emphasised: str | None = None
        self._build_connectors(None)
        self._projected: tuple[Lens | None, dict[str, Point]] = (None, {})

    @property
    def raised(self) -> list[str]:
        """The tiles that are not at their resting height."""
        return self._tiles.raised

    def top(self, code: str) -> glm.vec3:
        """Return the centre of a tile's top face."""
        return self._tiles.tops[code]

    def positions(self, lens: Lens) -> Mapping[str, Point]:
        """Return where each tile is on the screen when it is at rest."""
        if lens is not self._projected[0]:
            self._projected = lens, {code: lens.project(top) for code, top in TILE_TOPS.items()}
        return self._projected[1]

    def boxes(self) -> dict[str, tuple[_Vector, _Vector]]:
        """Return each tile's centre and size, for `Lens.pick`."""
        return {
            code: ((top.x, top.y / 2, top.z), (WIDTH, top.y, DEPTH))
            for code, top in self._tiles.tops.items()
        }

    def build(
        self,
        director: AtWarDirector,
        runs: Sequence[Run],
        highlights: Highlights,
        time: float,
        dt: float,
    ) -> list[Batch]:
        """Advance the animations by `dt` seconds, and return the batches to draw."""
        state, pulse = director.shown, 0.5 + 0.5 * math.sin(5 * time)
        self._tiles.advance(state, highlights, _bounces(director.moments, runs), pulse, dt)
        self._land.tint(self._tiles.colours)
        if state is not self._state:
            self._state = state
            self._land.outline(self._holders(state))
        if self._emphasised != (highlights.source or highlights.hovered):
            self._build_connectors(highlights.source or highlights.hovered)
        for batch in self._arcs.batches:
            batch.clear()
        if throw := visible_throw(director):
            self._add_attack_arrow(throw, runs)
        for run in runs:
            self._add_run_effect(run)
        for recent in director.moments:
            self._add_event_effect(recent)
        return self._batches

    def _holders(self, state: State) -> list[Colour | None]:
        """Return the colour of each continent's owner, or `None` where it is shared."""
        owners = ({state.tiles[code].owner for code in each.territories} for each in CONTINENTS)
        return [self._colours[seats.pop()] if len(seats) == 1 else None for seats in owners]

    def _build_connectors(self, emphasised: str | None) -> None:
        """Rebuild the lines between neighbours, with those of one territory emphasised."""
        self._emphasised = emphasised
        self._connectors.clear()
        for border in BORDERS:
            (x, _, z), (to_x, _, to_z) = (SITES[code] for code in border)
            middle = ((x + to_x) / 2, CONNECTOR_HEIGHT, (z + to_z) / 2)
            width, colour = (
                (0.16, CONNECTOR.lighter(0.6).faded(1.6))
                if emphasised in border
                else (0.085, CONNECTOR)
            )
            size = (3 * width, 1, math.hypot(to_x - x, to_z - z))
            self._connectors.add(middle, size, colour, yaw=math.atan2(to_x - x, to_z - z))

    def _add_attack_arrow(self, throw: Throw, runs: Sequence[Run]) -> None:
        """Add the arrow of a fight. It grows for the first roll, and stays for the others."""
        roll = throw.roll
        earlier = runs[-1].events[0] if runs else roll
        rolling_on = earlier is not roll and same_run(earlier, roll)
        colour = self._colours[roll["seat"]].lighter(0.45)
        reach = 1 if rolling_on else ease_in_out(throw.age / TUMBLE_SECONDS)
        thickness = 0.13 * fade_in_out(throw.age + 1, DICE_SECONDS, 0.4)
        source, target = TILE_TOPS[roll["source"]], TILE_TOPS[roll["target"]]
        self._arcs.arrow(source, target, colour, thickness, reach)
        if not (throw.landed or rolling_on):
            self._arcs.halos.add(point_on_arc(source, target, reach), 2.6, colour)

    def _add_run_effect(self, run: Run) -> None:
        """Add one ripple to each territory that a run reinforces, and one trail to each march."""
        arcs, tops, first = self._arcs, self._tiles.tops, run.events[0]
        if first["type"] == "reinforced":
            for code in run.changes:
                arcs.wave(tops[code], WHITE.faded(0.7), (run.idle + 0.1) / 0.6, 2.6)
        colour = self._colours[first["seat"]].lighter(0.55)
        thickness = 0.11 * fade_in_out(run.idle + 1, LINGER_SECONDS + 1, 0.5)
        for path in run.paths:
            hops = len(path) - 1
            progress = hops * ease_in_out(run.age / (MARCH_SECONDS + 0.06 * hops))
            for n, (source, target) in enumerate(pairwise(path)):
                if progress > n:
                    arcs.arrow(tops[source], tops[target], colour, thickness, min(progress - n, 1))
                    arcs.spark(tops[source], tops[target], colour, progress - n)

    def _add_event_effect(self, recent: RecentEvent[AtWarEvent]) -> None:
        event, age, arcs, tops = recent.event, recent.age, self._arcs, self._tiles.tops
        if event["type"] == "rolled":
            losses = {
                event["source"]: event["attacker_lost"],
                event["target"]: event["defender_lost"],
            }
            for code, lost in losses.items():
                if lost and age < 0.45:
                    arcs.halos.add(
                        tops[code] + glm.vec3(0, 1, 0.6), 4.5, ATTACK.faded(1 - age / 0.45)
                    )
        elif event["type"] == "conquered":
            colour = self._colours[event["seat"]].lighter(0.55)
            arcs.wave(tops[event["target"]], colour, age / 0.9, 7.5)
            for number in range(event["armies"]):
                progress = ease_in_out((age - 0.09 * number) / MARCH_SECONDS)
                arcs.spark(tops[event["source"]], tops[event["target"]], colour, progress)


def _bounces(moments: Sequence[RecentEvent[AtWarEvent]], runs: Sequence[Run]) -> dict[str, float]:
    """Return how far the recent events raise or lower each tile at present."""
    bounces = defaultdict[str, float](float)
    for run in runs:
        if run.events[0]["type"] == "reinforced":
            for code in run.changes:
                bounces[code] += 0.14 * fade_in_out(run.age, run.age - run.idle + 0.3, 0.12)
    for recent in moments:
        event = recent.event
        if event["type"] == "conquered":
            bounces[event["target"]] += 0.45 * ease_up_down(recent.age / 0.6)
        elif event["type"] == "rolled" and event["defender_lost"]:
            bounces[event["target"]] -= 0.15 * ease_up_down(recent.age / 0.22)
    return bounces


def _boundaries() -> Batch:
    """Return a dark rectangle under each territory."""
    lines = Outlines()
    for x, _, z in SITES.values():
        lines.add_outline((x, 0.02, z), (WIDTH + 0.5, DEPTH + 0.5), 0.07, BOUNDARY)
    return lines
