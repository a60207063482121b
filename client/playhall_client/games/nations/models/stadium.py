"""The static 3D models: the pitch, the goals, the stands, the crowd and the arch."""

import math
import random
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from pyglm import glm

from playhall.games.nations.pitch import CROSSBAR, HALF_GOAL, HALF_LENGTH, HALF_WIDTH, NET_DEPTH
from playhall_client.games.nations.colours import Kit
from playhall_client.kit import WHITE, Atmosphere, Batch, Colour, Material, mesh

SHADERS = Path(__file__).parent

DAYLIGHT = Atmosphere(
    fog=Colour.hex("#2c3d5c"),
    zenith=Colour.hex("#6f9bcf"),
    fog_start=30,
    fog_density=0.013,
    vignette=0.34,
    sun=Colour(0.86, 0.83, 0.75),
    sun_direction=(-0.45, 1.0, -0.42),
    sky=Colour(0.62, 0.66, 0.74),
    ground=Colour(0.5, 0.56, 0.5),
    shadow_radius=36,
)

CONCRETE = Colour.hex("#566580")
FORECOURT = Colour.hex("#2b3550")
STEEL = Colour.hex("#dbe3ee")
HOARDINGS = tuple(map(Colour.hex, ("#14213f", "#1f9e77", "#14213f", "#2b62c9")))
CROWD = tuple(
    map(Colour.hex, ("#ef5350", "#ffca3a", "#4fa3ff", "#f4f6fb", "#ff8f3f", "#a97bff", "#3fd6a0"))
)

APRON = (HALF_LENGTH + 3.4, HALF_WIDTH + 2.2)
"""The distance from the centre spot to the stands, along the pitch and across it."""
TIERS, TREAD, RISER = 6, 1.35, 0.62
SEAT = 0.95
OCCUPANCY = 0.6


@lru_cache(1)
def stadium(home: Kit, away: Kit) -> list[Batch]:
    grass = Batch(mesh.plane(), Material(surface=SHADERS / "pitch.glsl"))
    grass.add((0, 0, 0), (2 * APRON[0] + 1, 1, 2 * APRON[1] + 1))
    blocks, crowd = Batch(mesh.box(), Material(casts_shadow=True)), Batch(mesh.box(), Material())
    forecourt = Batch(mesh.plane(), Material(lit=False))
    forecourt.add((0, -0.3, 0), 400, FORECOURT)
    tubes = Batch(mesh.cylinder(8), Material(casts_shadow=True, gloss=0.6))
    nets = Batch(mesh.plane(), Material(blend="glass", lit=False, surface=SHADERS / "net.glsl"))
    rng = random.Random(0)
    for quarter, fans in enumerate((None, away, None, home)):
        _add_stand(blocks, crowd, quarter, fans, rng)
    for end in (-1, 1):
        _add_goal(tubes, nets, end)
    _add_arch(tubes)
    return [tubes, crowd, blocks, grass, forecourt, nets]


def _add_stand(
    blocks: Batch, crowd: Batch, quarter: int, fans: Kit | None, rng: random.Random
) -> None:
    """Add a stand: the near one, rotated by `quarter` right angles. Most `fans` wear that kit."""
    half, start = reversed(APRON) if quarter % 2 else APRON
    yaw = quarter * math.pi / 2

    def at(along: float, up: float, out: float) -> glm.vec3:
        return glm.rotateY(glm.vec3(along, up, start + out), yaw)

    boards = round(half / 2.7)
    for n in range(boards):
        along, colour = (2 * n + 1) * half / boards - half, HOARDINGS[n % len(HOARDINGS)]
        blocks.add(at(along, 0.4, 0.1), (2 * half / boards - 0.08, 0.8, 0.2), colour, yaw=yaw)
    for tier in range(TIERS):
        top, out = 0.5 + RISER * tier, 0.4 + TREAD * (tier + 0.5)
        reach = half + 0.4 + TREAD * (tier + (1 - quarter % 2))
        blocks.add(
            at(0, top / 2, out), (2 * reach, top, TREAD), CONCRETE.darker(0.1 * (tier % 2)), yaw=yaw
        )
        seats = int(reach / SEAT)
        for seat in range(1 - seats, seats):
            if seat % 11 != 5 and rng.random() < OCCUPANCY:  # Every eleventh place is an aisle.
                colour = rng.choice(fans if fans and rng.random() < 0.75 else CROWD)
                tall = rng.uniform(0.42, 0.62)
                crowd.add(at(seat * SEAT, top + tall / 2, out), (0.5, tall, 0.42), colour, yaw=yaw)


def _add_goal(tubes: Batch, nets: Batch, end: int) -> None:
    front, back = end * HALF_LENGTH, end * (HALF_LENGTH + NET_DEPTH)
    for x, thickness in ((front, 0.24), (back, 0.12)):
        tubes.add_between(
            (x, CROSSBAR, -HALF_GOAL - 0.1), (x, CROSSBAR, HALF_GOAL + 0.1), thickness, WHITE, 0.3
        )
        for z in (-HALF_GOAL, HALF_GOAL):
            tubes.add_between((x, 0, z), (x, CROSSBAR, z), thickness, WHITE, 0.3)
    tubes.add_between((back, 0.05, -HALF_GOAL), (back, 0.05, HALF_GOAL), 0.1, WHITE)
    middle, upright = (front + back) / 2, math.pi / 2
    nets.add((middle, CROSSBAR, 0), (NET_DEPTH, 1, 2 * HALF_GOAL))
    rear = glm.translate(glm.vec3(back, CROSSBAR / 2, 0)) * glm.rotate(upright, glm.vec3(0, 0, 1))
    nets.add_transformed(rear * glm.scale(glm.vec3(CROSSBAR, 1, 2 * HALF_GOAL)))
    for z in (-HALF_GOAL, HALF_GOAL):
        for y in (0.05, CROSSBAR):
            tubes.add_between((front, y, z), (back, y, z), 0.1, WHITE)
        side = glm.translate(glm.vec3(middle, CROSSBAR / 2, z)) * glm.rotate(
            upright, glm.vec3(1, 0, 0)
        )
        nets.add_transformed(side * glm.scale(glm.vec3(NET_DEPTH, 1, CROSSBAR)))


def _add_arch(tubes: Batch) -> None:
    """Add a truss over the far stand, where the camera sees it and it hides no play."""
    spans = [n / 14 - 1 for n in range(29)]
    upper = [glm.vec3(37 * s, 7.0 * (1 - s * s) + 1.2, -17.2 - 3.2 * s * s) for s in spans]
    lower = [point + glm.vec3(0, -1.2, 0.7) for point in upper]
    for chord in (upper, lower):
        for start, end in pairwise(chord):
            tubes.add_between(start, end, 0.36, STEEL)
    for n in range(1, len(spans)):
        one, other = (upper, lower) if n % 2 else (lower, upper)
        tubes.add_between(one[n - 1], other[n], 0.15, STEEL)
