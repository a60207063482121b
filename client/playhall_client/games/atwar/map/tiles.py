"""The territories' 3D tiles, which rise, bounce, change colour and are highlighted."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from pyglm import glm

from playhall.games.atwar.model import Phase, State
from playhall.games.atwar.world import TERRITORIES
from playhall_client.kit import WHITE, Batch, Colour, Outlines, approach, map_position, mesh, theme

WIDTH, HEIGHT, DEPTH = map_position(latitude=-11.5, longitude=23, height=0.62)
"""The size of a tile, which covers 23° of longitude and 11.5° of latitude."""
BEVEL = 0.16
SELECTED_LIFT = 0.3
HOVERED_LIFT = 0.1

ATTACK = Colour.hex("#ff5d5d")
MOVE = Colour.hex("#8ff3ff")

SITES = {code: map_position(t.latitude, t.longitude) for code, t in TERRITORIES.items()}
TILE_TOPS = {code: glm.vec3(x, HEIGHT, z) for code, (x, _, z) in SITES.items()}
"""The centre of each tile's top face when the tile is not raised."""


class Highlights(NamedTuple):
    """The territories to highlight in one frame."""

    hovered: str | None = None
    source: str | None = None
    targets: Collection[str] = ()
    choices: Collection[str] = ()
    """The territories that can be clicked while none is selected."""
    phase: Phase = "reinforce"
    """The phase whose order a click on a target would give."""
    path: Sequence[str] = ()
    """The territories that such an order would go through, if a target is hovered."""

    @property
    def accent(self) -> Colour:
        return ATTACK if self.phase == "attack" else MOVE


class _Ring(NamedTuple):
    """The outline around a highlighted tile."""

    line: float
    colour: Colour
    glow: float = 0.5
    tile_glow: float = 0.0


_SELECTED = _Ring(0.11, theme.GOLD.lighter(0.3), 0.8)
_HOVERED, _CHOICE = _Ring(0.08, WHITE), _Ring(0.07, WHITE.faded(0.9))
_SLAB = mesh.slab(WIDTH, HEIGHT, DEPTH, BEVEL)

_Look = tuple[Colour, float, float, _Ring | None]
"""A tile's colour, lift, bounce and ring."""


class Tiles:
    """All the tiles. Only those whose look has changed are built again."""

    def __init__(self, seat_colours: Sequence[Colour], state: State) -> None:
        self.bodies, self.outlines = Batch(_SLAB), Outlines()
        self.colours = {code: seat_colours[tile.owner] for code, tile in state.tiles.items()}
        self.tops = dict(TILE_TOPS)
        """The centre of each tile's top face."""
        self.raised: list[str] = []
        """The tiles that are not at their resting height."""
        self._seat_colours = seat_colours
        self._looks: dict[str, _Look] = {}
        self._state: State | None = None
        self._active: set[str] = set()
        """The tiles that do not have their plain look, and so are checked in every frame."""
        self._parts = {code: (Batch(_SLAB), Outlines()) for code in TERRITORIES}
        """Each tile's share of `bodies` and of `outlines`."""

    def advance(
        self,
        state: State,
        highlights: Highlights,
        bounces: Mapping[str, float],
        pulse: float,
        dt: float,
    ) -> None:
        """Move each tile toward the look that it should have. `pulse` swings from 0 to 1."""
        lifts = {highlights.hovered: HOVERED_LIFT, highlights.source: SELECTED_LIFT}
        rings, changed = _rings(highlights, pulse), False
        watched = {*self._active, *lifts, *rings, *bounces}
        if state is not self._state:
            self._state, watched = state, {*state.tiles}
        self._active = set()
        for code in filter(None, watched):
            colour = self._seat_colours[state.tiles[code].owner]
            goal = (colour, lifts.get(code, 0.0), bounces.get(code, 0.0), rings.get(code))
            if goal != self._looks.get(code):
                self._build(code, _toward(self._looks.get(code, goal), goal, dt))
                changed = True
            if self._looks[code] != (colour, 0, 0, None):
                self._active.add(code)
        if changed:
            parts = self._parts.values()
            self.bodies.instances = [body.instances[0] for body, _ in parts]
            self.outlines.instances = [each for _, edges in parts for each in edges.instances]
            self.raised = [code for code, top in self.tops.items() if top != TILE_TOPS[code]]

    def _build(self, code: str, look: _Look) -> None:
        colour, lift, bounce, ring = self._looks[code] = look
        (x, _, z), height = SITES[code], HEIGHT + lift + bounce
        self.colours[code], self.tops[code] = colour, glm.vec3(x, height, z)
        body, edges = self._parts[code]
        body.clear()
        glow = 1.6 * lift + 1.5 * abs(bounce) + (ring.tile_glow if ring else 0)
        body.add((x, height / 2, z), (1, height / HEIGHT, 1), colour.darker(0.1), glow=glow)
        edges.clear()
        top, pale = (x, height + 0.02, z), colour.lighter(0.75).faded(0.8)
        edges.add_outline(top, (WIDTH - 2 * BEVEL, DEPTH - 2 * BEVEL), 0.04, pale)
        if ring:
            edges.add_outline(top, (WIDTH + 0.1, DEPTH + 0.1), ring.line, ring.colour, ring.glow)


def _rings(highlights: Highlights, pulse: float) -> dict[str | None, _Ring]:
    """Return each highlighted tile's ring. A later kind of highlight replaces an earlier one."""
    rings: dict[str | None, _Ring] = dict.fromkeys(highlights.choices, _CHOICE)
    rings[highlights.hovered] = _HOVERED
    for code in highlights.targets:
        colour = highlights.accent.lighter(0.5 if code == highlights.hovered else 0.15)
        rings[code] = _Ring(0.1, colour, 0.5 + 0.5 * pulse, tile_glow=0.15)
    rings[highlights.source] = _SELECTED
    return rings


def _toward(now: _Look, goal: _Look, dt: float) -> _Look:
    """Ease the colour and the lift. The bounce and the ring change at once."""
    colour, lift, bounce, ring = goal
    if now[0] != colour:
        colour = Colour(*(approach(a, b, 7, dt) for a, b in zip(now[0], colour, strict=True)))
    return colour, approach(now[1], lift, 14, dt), bounce, ring
