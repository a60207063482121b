"""The board in 3D: the map, its tiles, their highlights, and what flies between them."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass

from pyglm import glm

from playhall.games.atwar.model import State
from playhall.games.atwar.world import BORDERS, TERRITORIES
from playhall_client.colour import WHITE, Colour
from playhall_client.games.atwar.director import DICE_SECONDS, Director, Moment, Throw
from playhall_client.gl import mesh
from playhall_client.gl.batch import FLAT, GLOW, HALO, Batch, Material
from playhall_client.gl.earth import EAST, NORTH, earth, place
from playhall_client.gl.mesh import Triple
from playhall_client.gl.outlines import Outlines
from playhall_client.motion import approach, clamp, ease_both, ease_out, hump, presence
from playhall_client.ui import theme

WIDTH, HEIGHT, DEPTH = 23 * EAST, 0.62, 11.5 * NORTH
BEVEL = 0.16
SELECTED_LIFT = 0.3
MARCH_SECONDS = 0.55

CONNECTOR = Colour.hex("#9fd4ff", 0.6)
BOUNDARY = Colour.hex("#020613", 0.62)
ATTACK = Colour.hex("#ff5d5d")
MOVE = Colour.hex("#8ff3ff")

_BEAM = Material(lit=False)
_SITES = {code: place(t.latitude, t.longitude) for code, t in TERRITORIES.items()}

CORNERS = [
    (x + across * (WIDTH / 2 + 0.35), HEIGHT, z + along * DEPTH / 2)
    for x, _, z in _SITES.values()
    for across, along in ((-1, -1), (1, -1), (-1, 1), (1, 1))
]
MIDDLE = (place(0, 15)[0], HEIGHT, place(15, 0)[2])


@dataclass(frozen=True)
class Highlights:
    hovered: str | None = None
    source: str | None = None
    targets: Collection[str] = ()
    choices: Collection[str] = ()


class Board:
    def __init__(self, colour: Callable[[int], Colour], state: State) -> None:
        self._colour = colour
        self._paint = {code: colour(tile.owner) for code, tile in state.tiles.items()}
        self._lift = dict.fromkeys(TERRITORIES, 0.0)
        self._tops = {code: glm.vec3(x, HEIGHT, z) for code, (x, _, z) in _SITES.items()}
        self._ground = [earth(), _boundaries()]
        self._connectors = Batch(mesh.plane(), FLAT)
        self._tiles = Batch(mesh.slab(WIDTH, HEIGHT, DEPTH, BEVEL))
        self._beams = Batch(mesh.cylinder(6), _BEAM)
        self._tokens = Batch(mesh.sphere(10), _BEAM)
        self._outlines = Outlines()
        self._waves = Batch(mesh.ring(0.88), GLOW)
        self._halos = Batch(mesh.plane(), HALO)
        self._moving = [
            self._connectors,
            self._tiles,
            self._beams,
            self._tokens,
            self._outlines,
            self._waves,
            self._halos,
        ]

    def top(self, code: str) -> glm.vec3:
        """The middle of a tile's upper face."""
        return self._tops[code]

    def boxes(self) -> dict[str, tuple[Triple, Triple]]:
        return {
            code: ((top.x, top.y / 2, top.z), (WIDTH, top.y, DEPTH))
            for code, top in self._tops.items()
        }

    def build(self, director: Director, lit: Highlights, time: float, dt: float) -> list[Batch]:
        for batch in self._moving:
            batch.clear()
        state = director.shown
        accent = ATTACK if state.phase == "attack" else MOVE
        for code, tile in state.tiles.items():
            jolt = sum(_jolt(moment, code) for moment in director.moments)
            self._tile(code, tile.owner, lit, jolt, dt)
            self._edge(code, lit, accent, pulse=0.5 + 0.5 * math.sin(5 * time))
        self._connect(lit.source or lit.hovered)
        if lit.source and lit.hovered and lit.hovered in lit.targets:
            self._arc(lit.source, lit.hovered, accent, 1, 0.06)
        if director.throw:
            self._assault(director.throw)
        for moment in director.moments:
            self._trace(moment)
        return [*self._ground, *self._moving]

    def _tile(self, code: str, owner: int, lit: Highlights, jolt: float, dt: float) -> None:
        lift = SELECTED_LIFT if code == lit.source else 0.1 if code == lit.hovered else 0.0
        self._lift[code] = approach(self._lift[code], lift, 14, dt)
        blend = zip(self._paint[code], self._colour(owner), strict=True)
        self._paint[code] = Colour(*(approach(now, goal, 7, dt) for now, goal in blend))
        x, _, z = _SITES[code]
        height = HEIGHT + self._lift[code] + jolt
        self._tops[code] = glm.vec3(x, height, z)
        glow = 1.6 * self._lift[code] + 1.5 * abs(jolt) + 0.15 * (code in lit.targets)
        self._tiles.add(
            (x, height / 2, z), (1, height / HEIGHT, 1), self._paint[code].darker(0.1), glow=glow
        )

    def _edge(self, code: str, lit: Highlights, accent: Colour, pulse: float) -> None:
        top = self._tops[code] + glm.vec3(0, 0.02, 0)
        pale = self._paint[code].lighter(0.75).faded(0.8)
        self._outlines.trace(top, (WIDTH - 2 * BEVEL, DEPTH - 2 * BEVEL), 0.04, pale)
        around = (WIDTH + 0.1, DEPTH + 0.1)
        if code == lit.source:
            self._outlines.trace(top, around, 0.11, theme.GOLD.lighter(0.3), glow=0.8)
        elif code in lit.targets:
            colour = accent.lighter(0.5 if code == lit.hovered else 0.15)
            self._outlines.trace(top, around, 0.1, colour, glow=0.5 + 0.5 * pulse)
        elif code == lit.hovered:
            self._outlines.trace(top, around, 0.08, WHITE, glow=0.5)
        elif code in lit.choices:
            self._outlines.trace(top, around, 0.045, WHITE.faded(0.75), glow=0.35)

    def _connect(self, singled_out: str | None) -> None:
        for border in BORDERS:
            (x, _, z), (to_x, _, to_z) = (_SITES[code] for code in border)
            middle = ((x + to_x) / 2, 0.04, (z + to_z) / 2)
            width, colour = (
                (0.16, CONNECTOR.lighter(0.6).faded(1.6))
                if singled_out in border
                else (0.085, CONNECTOR)
            )
            size = (width, 1, math.hypot(to_x - x, to_z - z))
            self._connectors.add(middle, size, colour, yaw=math.atan2(to_x - x, to_z - z))

    def _assault(self, throw: Throw) -> None:
        roll = throw.roll
        colour = self._colour(roll["seat"]).lighter(0.45)
        reach = ease_both(throw.age / 0.36)
        thickness = 0.13 * presence(throw.age + 1, DICE_SECONDS, 0.4)
        self._arc(roll["source"], roll["target"], colour, reach, thickness)
        if not throw.landed:
            self._halos.add(self._along(roll["source"], roll["target"], reach), 2.6, colour)

    def _trace(self, moment: Moment) -> None:
        event, age = moment.event, moment.age
        if event["type"] == "reinforced":
            self._wave(event["territory"], WHITE.faded(0.7), age / 0.5, 2.6)
        elif event["type"] == "rolled":
            for code, lost in (
                (event["source"], event["attacker_lost"]),
                (event["target"], event["defender_lost"]),
            ):
                if lost and age < 0.45:
                    flash = ATTACK.faded(1 - age / 0.45)
                    self._halos.add(self._tops[code] + glm.vec3(0, 1, 0.6), 4.5, flash)
        elif event["type"] == "conquered" or event["type"] == "moved":
            colour = self._colour(event["seat"]).lighter(0.55)
            if event["type"] == "conquered":
                self._wave(event["target"], colour, age / 0.9, 7.5)
            for number in range(event["armies"]):
                if 0 < (progress := (age - 0.09 * number) / MARCH_SECONDS) < 1:
                    at = self._along(event["source"], event["target"], ease_both(progress))
                    self._tokens.add(at, 0.46, colour)
                    self._halos.add(at, 1.8, colour.faded(0.8))

    def _wave(self, code: str, colour: Colour, progress: float, reach: float) -> None:
        if progress < 1:
            centre = self._tops[code] + glm.vec3(0, 0.05, 0)
            self._waves.add(centre, reach * ease_out(progress), colour.faded(1 - progress))

    def _arc(
        self, source: str, target: str, colour: Colour, reach: float, thickness: float
    ) -> None:
        if thickness <= 0:
            return
        points = [self._along(source, target, 0.12 + 0.76 * reach * n / 14) for n in range(15)]
        for n in range(1, len(points)):
            self._beams.add_between(points[n - 1], points[n], thickness * (0.5 + n / 14), colour)
        self._tokens.add(points[-1], 3 * thickness, colour)

    def _along(self, source: str, target: str, progress: float) -> glm.vec3:
        start, end = self._tops[source], self._tops[target]
        rise = clamp(0.28 * glm.distance(start, end), 1.0, 2.2) * hump(progress)
        return start + (end - start) * progress + glm.vec3(0, 0.1 + rise, 0)


def _jolt(moment: Moment, code: str) -> float:
    """How far this event has raised or sunk the tile."""
    event = moment.event
    if event["type"] == "reinforced" and event["territory"] == code:
        return 0.14 * hump(moment.age / 0.25)
    if event["type"] == "conquered" and event["target"] == code:
        return 0.45 * hump(moment.age / 0.6)
    if event["type"] == "rolled" and event["target"] == code and event["defender_lost"]:
        return -0.15 * hump(moment.age / 0.22)
    return 0.0


def _boundaries() -> Batch:
    """A dark rectangle under each territory."""
    lines = Outlines()
    for x, _, z in _SITES.values():
        lines.trace((x, 0.02, z), (WIDTH + 0.5, DEPTH + 0.5), 0.07, BOUNDARY)
    return lines
