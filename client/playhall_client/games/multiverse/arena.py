"""The 3D arena: its scenery, the fighters' orbs, and the events' effects."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from pyglm import glm

from playhall.game import Event
from playhall.games.multiverse.model import Character, State, World
from playhall.games.multiverse.relations import is_bond, is_feud, living_pairs
from playhall_client.games.multiverse.colours import COLOURS
from playhall_client.kit import (
    GROUND_SPOT,
    HALO,
    WHITE,
    Arcs,
    Atmosphere,
    Batch,
    Colour,
    Material,
    RecentEvent,
    approach,
    clamp,
    ease_in_out,
    ease_out,
    ease_up_down,
    mesh,
)

SPACE = Colour.hex("#050816")
ATMOSPHERE = Atmosphere(
    fog=SPACE,
    zenith=SPACE,
    fog_start=18,
    fog_density=0.011,
    vignette=0.3,
    sun=Colour(0.72, 0.74, 0.85),
    sky=Colour(0.5, 0.52, 0.7),
    ground=Colour(0.3, 0.25, 0.45),
    rim=Colour.hex("#6d34c9"),
    shadow_radius=10,
)
RADIUS, RING, ORBIT = 8.6, 7.0, 5.4
PORTAL = glm.vec3(0, 4.3, -10)
FRAMING = [(-RADIUS, 0, 0), (RADIUS, 0, 0), (0, -0.6, RADIUS), (0, 7.2, -10)]
"""The points that the camera keeps in view."""
STARS = 220
LARGEST_AURA = 2.0

_METAL, _BLUE, _PURPLE = Colour.hex("#232a48"), Colour.hex("#3d8bff"), Colour.hex("#a45bff")
_ASH = Colour.hex("#3a3d4d")
_FEUD, _BOND = Colour.hex("#ff4a4a"), Colour.hex("#48e5ac")
_SOLID, _DASHED = [(0.12, 0.88)], [(0.12 + 0.16 * n, 0.22 + 0.16 * n) for n in range(5)]
"""Where each piece of a beam starts and ends, as shares of the way from one orb to the other."""
_SHADERS = Path(__file__).parent
_ORB = Material(blend="glass", lit=False, billboard=True, surface=_SHADERS / "orb.glsl")
_RING = Material(blend="glass", lit=False, surface=_SHADERS / "tube.glsl")
_HALO = replace(HALO, surface=_SHADERS / "halo.glsl")
_KNOT = Material(gloss=0.8, surface=_SHADERS / "tube.glsl")


class Arena:
    def __init__(self, world: World) -> None:
        self.orbs: dict[str, glm.vec3] = {}
        """The position of each fighter's orb, by name."""
        self._places: dict[str, glm.vec3] = {}
        """The position that each orb would have if it were not lunging in a battle."""
        self._ruin, self._known = 1 - world.stability / 100, set(world.characters)
        self._finale = 0.0
        """How far the portal has turned red and grown, from 0 to 1."""
        surface = _SHADERS / "platform.glsl"
        self._platform = Batch(mesh.cylinder(96), Material(gloss=0.35, surface=surface))
        self._platform.add((0, -0.5, 0), (2 * RADIUS, 1, 2 * RADIUS), _METAL)
        self._platform.uniforms.update(size=RADIUS, ring=RING)
        self._ring = Batch(mesh.tube(_circle, 0.13, 96), _RING)
        self._ring.add((0, 0.25, 0), colour=_BLUE.lighter(0.5))
        self._portal, self._shards = Batch(mesh.tube(_knot, 0.27, 140), _KNOT), Batch(mesh.box())
        self._floor_glows = Batch(mesh.plane(), replace(GROUND_SPOT, blend="glow"))
        self._glows, self._balls = Batch(mesh.plane(), _HALO), Batch(mesh.plane(), _ORB)
        self._arcs, self._ties = Arcs(), Batch(mesh.cylinder(6), Material(lit=False))
        lights = [self._floor_glows, self._glows, self._balls, *self._arcs.batches]
        self._animated = [self._portal, self._shards, self._ties, *lights]

    def build(
        self,
        world: State,
        moments: Sequence[RecentEvent[Event]],
        eye: glm.vec3,
        time: float,
        dt: float,
    ) -> list[Batch]:
        """Advance the animations by `dt` seconds, and return the batches to draw."""
        for batch in self._animated:
            batch.clear()
        self._ruin = approach(self._ruin, 1 - world.stability / 100, 2, dt)
        self._platform.uniforms["ruin"] = float(self._ruin)
        self._finale = approach(self._finale, world.in_finale(), 3, dt)
        surge = 0.7 * self._finale + sum(
            ease_up_down(m.age / 1.2) for m in moments if m.event["type"] in ("event", "join")
        )
        portal = _PURPLE.mixed(_FEUD, self._finale)
        spin = glm.rotate(0.25 * time, glm.vec3(0.2, 0.3, 1))
        pulse = glm.scale(glm.vec3(1 + 0.06 * math.sin(1.7 * time) + 0.3 * surge))
        self._portal.add_transformed(glm.translate(PORTAL) * spin * pulse, portal, 0.5 + surge)
        self._glows.add(PORTAL, 15 + 22 * surge, portal.faded(0.3 + 0.3 * surge))
        self._add_debris(time)
        self._place_orbs(world, moments, time, dt)
        if world.consequences:
            self._add_ties(world)
        strongest = max((fighter.power for fighter in world.characters.values()), default=0) or 1
        # Orbs are translucent, so the farthest is drawn first.
        for name in sorted(self.orbs, key=lambda name: -glm.distance(self.orbs[name], eye)):
            self._add_orb(name, world.characters[name], strongest, moments)
        for recent in moments:
            self._add_event_effect(recent.event, recent.age)
        return [_stars(), self._platform, self._ring, *self._animated]

    def _add_debris(self, time: float) -> None:
        """Add the pieces of the rim that drift away as the timeline's stability falls."""
        for n in range(round(34 * self._ruin)):
            angle, out = 2.4 * n + 0.02 * time, RADIUS + 0.5 + self._ruin * (n * 7 % 5) * 0.45
            at = (
                out * math.sin(angle),
                -0.6 + 0.5 * math.sin(0.6 * time + n),
                out * math.cos(angle),
            )
            self._shards.add(
                at, (0.35 + 0.2 * (n % 3), 0.25, 0.45), _METAL.lighter(0.08), yaw=n + 0.2 * time
            )

    def _add_ties(self, world: World) -> None:
        """Join fighters who have a feud with a dashed red beam, and a bond with a solid green."""
        for (one, other), tie in living_pairs(world).items():
            if is_feud(tie) or is_bond(tie):
                colour, level = (_FEUD, tie.rivalry) if is_feud(tie) else (_BOND, tie.trust)
                start, end = self.orbs[one], self.orbs[other]
                along, thickness = end - start, (level - 20) / 600
                for near, far in _DASHED if is_feud(tie) else _SOLID:
                    self._ties.add_between(
                        start + along * near, start + along * far, thickness, colour
                    )

    def _place_orbs(
        self, world: World, moments: Sequence[RecentEvent[Event]], time: float, dt: float
    ) -> None:
        names = [name for name in COLOURS if name in world.characters]
        places, self._places, self.orbs = self._places, {}, {}
        for n, name in enumerate(names):
            angle = math.tau * (n / len(names) - 0.25)
            alive = world.characters[name].alive
            height = 2 + 0.22 * math.sin(1.6 * time + 2 * n) if alive else 0.7
            home = glm.vec3(ORBIT * math.sin(angle), height, ORBIT * math.cos(angle))
            was = places.get(name, home if name in self._known else PORTAL)
            self._places[name] = at = was + (home - was) * (1 - math.exp(-3.5 * dt))
            lunge = max(
                (ease_up_down(age / 0.7) for age in _ages(moments, "battle", name)), default=0.0
            )
            self.orbs[name] = at + (glm.vec3(0, 2.2, 0) - at) * 0.84 * lunge
        self._known = set(names)

    def _add_orb(
        self, name: str, character: Character, strongest: int, moments: Sequence[RecentEvent[Event]]
    ) -> None:
        at, colour, changed = self.orbs[name], COLOURS[name], bool(character.form)
        if not character.alive:
            self._balls.add(at, 1.3, colour.mixed(_ASH, 0.8), extra=(0.9, 0, 0))
            return
        flare = sum(ease_up_down(age / 1.1) for age in _ages(moments, "transform", name))
        aura = min(1 + 0.35 * changed + 0.45 * character.power / strongest, LARGEST_AURA) + flare
        width = 1.75 * aura
        extra = ((1.55 + 0.25 * changed) / width, 0.42 if changed else 0.24, 0)
        self._balls.add(at, width, colour, glow=0.7 + 0.3 * changed + flare, extra=extra)
        self._glows.add(at, 4.2 * aura, colour.faded(0.85 if changed else 0.5))
        self._floor_glows.add((at.x, 0.03, at.z), 3.4 * aura, colour.faded(0.5))

    def _add_event_effect(self, event: Event, age: float) -> None:
        arcs, centre = self._arcs, glm.vec3(0, 0.1, 0)
        who, other = self.orbs.get(event.get("who", "")), self.orbs.get(event.get("other", ""))
        if event["type"] == "event":
            self._arcs.wave(centre, _PURPLE.lighter(0.3), age / 1.2, 34)
        elif event["type"] in ("finale", "hold"):
            self._arcs.wave(centre, _FEUD if event["type"] == "finale" else _BOND, age / 1.2, 34)
        if who is None:
            return
        colour = COLOURS[event["who"]].lighter(0.35)
        if event["type"] == "dialogue" and other is not None:
            for n in range(3):
                arcs.spark(who, other, colour, ease_in_out((age - 0.12 * n) / 0.8))
        elif event["type"] == "battle" and age > 0.3:
            self._glows.add(
                (0, 2.2, 0),
                13 * ease_out((age - 0.3) / 0.3),
                WHITE.faded(clamp(1 - (age - 0.3) / 0.6)),
            )
            self._arcs.wave(centre, colour, (age - 0.3) / 0.8, 2 * RADIUS)
            if event["defeated"] and other is not None:
                self._arcs.wave(other, COLOURS[event["other"]], (age - 0.3) / 0.9, 7)
        elif event["type"] in ("ally", "challenge") and other is not None:
            beam = _BOND if event["type"] == "ally" else _FEUD
            arcs.arrow(who, other, beam, 0.16 * ease_up_down(age / 1.3), ease_out(age / 0.4))
        elif event["type"] in ("feud", "bond") and other is not None:
            for end in (who, other):
                arcs.wave(end, _FEUD if event["type"] == "feud" else _BOND, age / 1.1, 8)
        elif event["type"] == "transform":
            for n in range(4):
                self._arcs.wave(
                    who + glm.vec3(0, 1.3 * n - 1.8, 0), colour, max(age - 0.1 * n, 0) / 0.8, 6 - n
                )
        elif event["type"] == "join":
            self._glows.add(who, 8, colour.faded(clamp(1 - age)))


def _ages(moments: Sequence[RecentEvent[Event]], kind: str, name: str) -> list[float]:
    """Return the ages of the recent events of this kind that involve this fighter."""
    return [
        m.age
        for m in moments
        if m.event["type"] == kind and name in (m.event.get("who"), m.event.get("other"))
    ]


@cache
def _stars() -> Batch:
    stars, rng = Batch(mesh.plane(), HALO), random.Random(0)
    for _ in range(STARS):
        angle, reach = rng.uniform(0, math.tau), rng.uniform(22, 46)
        at = (reach * math.sin(angle), rng.uniform(-30, 8), reach * math.cos(angle))
        stars.add(
            at, rng.uniform(0.35, 0.75), _BLUE.mixed(_PURPLE, rng.random()).lighter(0.55).faded(2)
        )
    return stars


def _circle(turn: float) -> glm.vec3:
    return glm.vec3(RING * math.sin(math.tau * turn), 0, RING * math.cos(math.tau * turn))


def _knot(turn: float) -> glm.vec3:
    """Return a point on a (2, 3) torus knot that faces the camera."""
    angle = math.tau * turn
    reach = 1.9 + 0.8 * math.cos(3 * angle)
    return glm.vec3(
        reach * math.cos(2 * angle), reach * math.sin(2 * angle), 0.8 * math.sin(3 * angle)
    )
