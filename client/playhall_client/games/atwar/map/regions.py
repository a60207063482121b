"""The part of the map that each territory covers. The rules know nothing of these shapes."""

from itertools import pairwise

from playhall.games.atwar.world import Continent

Place = tuple[float, float]
"""A latitude and a longitude."""

# Each outline runs clockwise, and all of it is in a straight line of sight from the territory's
# tile. Neighbours within a continent share their corners exactly.
REGIONS: dict[str, tuple[Place, ...]] = {
    "NAW": ((73, -168), (80, -97), (33, -97), (32, -126), (46, -138), (53, -168)),
    "NAE": ((80, -97), (80, -22), (68, -22), (56, -42), (42, -50), (32, -56), (33, -97)),
    "CAW": ((32, -126), (33, -97), (8, -93), (13, -124)),
    "CAR": ((33, -97), (32, -56), (14, -54), (6, -70), (2, -88), (8, -93)),
    "SAW": ((2, -88), (6, -70), (-11, -64), (-57, -60), (-57, -78), (-30, -97)),
    "SAE": ((6, -70), (14, -54), (2, -30), (-11, -29), (-11, -64)),
    "BRA": ((-11, -64), (-11, -29), (-33, -29), (-57, -60)),
    "WEU": ((60, -17), (59, 1), (53, 16), (37, 16), (38, 10), (35.8, -6), (35.8, -17)),
    "NEU": ((60, -17), (75, -2), (76, 46), (57, 46), (53, 16), (59, 1)),
    "EEU": ((53, 16), (57, 46), (41, 58), (28, 50), (32, 32.5), (37, 16)),
    "RUS": ((76, 46), (78, 100), (74, 178), (58, 178), (47, 152), (48, 86), (41, 58), (57, 46)),
    "AFW": ((35.8, -17), (35.8, -6), (38, 10), (37, 16), (-8, 16), (-8, 6), (1, -14), (14, -21)),
    "AFE": ((37, 16), (32, 32.5), (12, 43.5), (13, 54), (-27, 52), (-37, 30), (-37, 16), (-8, 16)),
    "IND": (
        (41, 58), (48, 86), (28, 84), (22, 94), (3, 90), (4, 70), (13, 54), (12, 43.5), (32, 32.5),
        (28, 50),
    ),
    "CHN": ((48, 86), (47, 152), (31, 143), (20, 126), (22, 94), (28, 84)),
    "SEA": ((22, 94), (20, 126), (0, 130), (-12, 124), (-9, 102), (3, 90)),
    "OCA": ((-12, 124), (0, 130), (-3, 155), (-28, 158), (-45, 150), (-37, 111), (-21, 110)),
}  # fmt: skip


def edges(code: str) -> list[tuple[Place, Place]]:
    return list(pairwise((*REGIONS[code], REGIONS[code][0])))


def outline(continent: Continent) -> list[tuple[Place, Place]]:
    """Return the edges of a continent's territories that no two of them share."""
    every = [edge for code in continent.territories for edge in edges(code)]
    return [(start, end) for start, end in every if (end, start) not in every]
