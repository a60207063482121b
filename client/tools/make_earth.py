"""Paint assets/earth.jpg, an equirectangular night-blue Earth, from Natural Earth's coastlines.

Run it from the project's folder: python client/tools/make_earth.py
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

TextField = NDArray[np.floating[Any]]

HERE = Path(__file__).parent
WIDTH, HEIGHT = 3072, 1536
OVERSAMPLING = 2

DEEP, SHELF = (9, 30, 68), (22, 78, 142)
FOREST, DESERT, ICE, COAST = (34, 84, 104), (78, 108, 128), (122, 156, 190), (120, 190, 240)


def main() -> None:
    land = land_mask()
    latitude = np.abs(np.linspace(90, -90, HEIGHT))[np.newaxis, :]
    relief, climate = noise(seed=1, coarsest=24), noise(seed=2, coarsest=12)
    belts = latitude + 22 * climate

    ground = mix(np.array(FOREST), DESERT, np.exp(-(((belts - 25) / 11) ** 2)))
    ground = mix(ground, ICE, (belts - 60) / 20)
    slope = np.roll(relief, (2, 2), axis=(0, 1)) - relief
    ground = ground * (1 + 0.25 * relief - 1.6 * slope)[..., np.newaxis]
    sea = mix(np.array(DEEP), SHELF, blur(land, 14) + 0.7 * blur(land, 70) + 0.22 * relief + 0.1)
    earth = mix(mix(sea, ground, land), COAST, 0.55 * (1 - np.abs(2 * blur(land, 2) - 1)))

    picture = pygame.surfarray.make_surface(earth.clip(0, 255).astype(np.uint8))
    pygame.image.save(picture, HERE.parent / "playhall_client" / "assets" / "earth.jpg")


def land_mask() -> TextField:
    size = np.array([WIDTH, HEIGHT]) * OVERSAMPLING
    canvas = pygame.Surface(size.tolist())
    for ring, is_lake in rings():
        for turn in (-360, 0, 360):  # A ring that crosses the date line shows at both edges.
            pixels = (ring * (1, -1) + (180 + turn, 90)) / (360, 180) * size
            pygame.draw.polygon(canvas, "black" if is_lake else "white", pixels.tolist())
    return to_field(pygame.transform.smoothscale(canvas, (WIDTH, HEIGHT)))


def rings() -> Iterator[tuple[TextField, bool]]:
    """Yield each outline in the TopoJSON file as (longitude, latitude), and whether it is a
    hole."""
    topology = json.loads((HERE / "land-50m.json").read_text(encoding="utf-8"))
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    for polygon in topology["objects"]["land"]["geometries"][0]["arcs"]:
        for place, indexes in enumerate(polygon):
            ring = np.concatenate([arcs[i] if i >= 0 else arcs[~i][::-1] for i in indexes])
            ring[:, 0] = np.unwrap(ring[:, 0], period=360)
            if abs(ring[-1, 0] - ring[0, 0]) > 180:  # It goes round the pole: Antarctica.
                yield np.vstack([ring, (ring[-1, 0], -90), (ring[0, 0], -90)]), False
            else:
                yield ring, place > 0


def noise(seed: int, coarsest: int) -> TextField:
    """Return several octaves of smooth noise, roughly from -0.5 to 0.5."""
    rng = np.random.default_rng(seed)
    total: TextField = np.zeros((WIDTH, HEIGHT))
    for octave in range(6):
        cells = coarsest << octave
        grid = to_surface(rng.random((cells, cells // 2)))
        total += (
            to_field(pygame.transform.smoothscale(grid, (WIDTH, HEIGHT))) - 0.5
        ) * 0.62**octave
    return total / 2


def blur(field: TextField, radius: int) -> TextField:
    surface = to_surface(field)
    for _ in range(2):
        surface = pygame.transform.box_blur(surface, radius // 2)
    return to_field(surface)


def mix(under: Any, over: Any, amount: TextField) -> TextField:
    share = amount.clip(0, 1)[..., np.newaxis]
    mixed: TextField = under * (1 - share) + np.asarray(over) * share
    return mixed


def to_surface(field: TextField) -> pygame.Surface:
    return pygame.surfarray.make_surface(np.dstack([field * 255] * 3).astype(np.uint8))


def to_field(surface: pygame.Surface) -> TextField:
    field: TextField = pygame.surfarray.array_red(surface) / 255
    return field


if __name__ == "__main__":
    main()
