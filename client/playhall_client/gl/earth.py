"""A flat map of the world, for games to lay their pieces on."""

from functools import lru_cache

from playhall_client.assets import EARTH
from playhall_client.base.colour import Colour
from playhall_client.gl import mesh
from playhall_client.gl.batch import Atmosphere, Batch, Material
from playhall_client.gl.mesh import Triple
from playhall_client.gl.program import SHADERS

EAST = 0.1
NORTH = 0.155
"""World units per degree. Latitude is stretched, because the map is seen at an angle."""

_MATERIAL = Material(picture=EARTH, surface=SHADERS / "earth.glsl")


def map_position(latitude: float, longitude: float, height: float = 0.0) -> Triple:
    """Return the point of `world_map` at these degrees north and east, raised by `height`."""
    return longitude * EAST, height, -latitude * NORTH


def world_map() -> Batch:
    """Return a flat map of the Earth, 36 units along x by 27.9 along z, with north toward -z."""
    batch = Batch(mesh.plane(), _MATERIAL)
    batch.add(map_position(0, 0), (360 * EAST, 1, 180 * NORTH))
    return batch


@lru_cache(1)
def map_atmosphere(eye_distance: float) -> Atmosphere:
    """Return navy lighting, with fog that starts at the middle of the map, `eye_distance` away."""
    return Atmosphere(
        fog=Colour.hex("#071027"),
        zenith=Colour.hex("#0b1735"),
        fog_start=eye_distance,
        fog_density=0.045,
        vignette=0.5,
        sun=Colour(0.86, 0.84, 0.8),
        sun_direction=(-0.75, 1.0, -0.25),
        sky=Colour(0.6, 0.63, 0.72),
        ground=Colour(0.42, 0.46, 0.58),
        shadow_radius=20,
    )
