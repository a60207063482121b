"""Each nation's two colours. They are not the official kits, and two opponents never look alike."""

import colorsys
import math
import zlib
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from playhall.games.nations import pool
from playhall_client.look import Colour

WHITE, BLACK, NAVY = "#f5f7fa", "#1c1d24", "#182a66"
RED, CRIMSON, ORANGE, YELLOW = "#e0222f", "#9c1432", "#ff7a14", "#ffd91f"
GREEN, SKY, BLUE = "#0a6e42", "#7cc4f5", "#1b52d1"

FAMILIAR = {
    "ALG": (WHITE, GREEN), "ARG": (SKY, WHITE), "AUS": (YELLOW, GREEN), "AUT": (RED, WHITE),
    "BEL": (RED, YELLOW), "BRA": (YELLOW, BLUE), "CAN": (RED, WHITE), "CHI": (RED, BLUE),
    "CHN": (RED, YELLOW), "CIV": (ORANGE, WHITE), "CMR": (GREEN, YELLOW), "COL": (YELLOW, NAVY),
    "CRC": (RED, BLUE), "CRO": (WHITE, RED), "CZE": (RED, BLUE), "DEN": (RED, WHITE),
    "ECU": (YELLOW, NAVY), "EGY": (RED, WHITE), "ENG": (WHITE, NAVY), "ESP": (RED, YELLOW),
    "FRA": (NAVY, WHITE), "GER": (WHITE, BLACK), "GHA": (WHITE, BLACK), "GRE": (BLUE, WHITE),
    "HUN": (CRIMSON, WHITE), "IND": (BLUE, ORANGE), "IRL": (GREEN, WHITE), "IRN": (WHITE, RED),
    "ISL": (BLUE, WHITE), "ITA": (BLUE, WHITE), "JAM": (YELLOW, BLACK), "JPN": (BLUE, WHITE),
    "KOR": (RED, BLACK), "KSA": (GREEN, WHITE), "MAR": (RED, GREEN), "MEX": (GREEN, WHITE),
    "NED": (ORANGE, WHITE), "NGA": (GREEN, WHITE), "NOR": (RED, NAVY), "NZL": (WHITE, BLACK),
    "PAR": (RED, WHITE), "PER": (WHITE, RED), "POL": (WHITE, RED), "POR": (CRIMSON, WHITE),
    "QAT": (CRIMSON, WHITE), "ROU": (YELLOW, BLUE), "RSA": (YELLOW, GREEN), "RUS": (RED, WHITE),
    "SCO": (NAVY, WHITE), "SEN": (WHITE, GREEN), "SRB": (RED, WHITE), "SUI": (RED, WHITE),
    "SWE": (YELLOW, BLUE), "TUN": (RED, WHITE), "TUR": (RED, WHITE), "UKR": (YELLOW, BLUE),
    "URU": (SKY, BLACK), "USA": (WHITE, NAVY), "VEN": (CRIMSON, YELLOW), "WAL": (RED, YELLOW),
}  # fmt: skip

KEEPERS = tuple(map(Colour.hex, ("#d6ff4a", "#ff4fd8", "#ff9a1f", "#22e0e6", "#7a3cf0", "#30333d")))
LEAST_CONTRAST = 0.62
LEAST_RING_CONTRAST = 0.45


class Kit(NamedTuple):
    """A nation's football kit: its two colours."""

    shirt: Colour
    trim: Colour


def own_kit(code: str) -> Kit:
    if code in FAMILIAR:
        return Kit(*map(Colour.hex, FAMILIAR[code]))
    number = zlib.crc32(code.encode())
    hue = (0.5 + 0.67 * (number % 360) / 360) % 1  # Any hue but the grass's green.
    lightness = (0.36, 0.5, 0.64)[number // 360 % 3]
    shirt = Colour(*colorsys.hls_to_rgb(hue, lightness, 0.85))
    return Kit(shirt, Colour.hex(NAVY if shirt.brightness > 0.62 else WHITE))


@lru_cache(16)
def kits_for(home: str, away: str) -> tuple[Kit, Kit]:
    """Return both sides' kits. If the shirts clash, the away side changes its own."""
    hosts, guests = (own_kit(pool.find(name).code) for name in (home, away))
    spare = (guests.trim, Colour.hex(WHITE), Colour.hex(BLACK))
    choices = (guests, *(Kit(shirt, guests.shirt) for shirt in spare))
    return hosts, next(kit for kit in choices if contrast(kit.shirt, hosts.shirt) >= LEAST_CONTRAST)


def keeper_shirts(home: Kit, away: Kit) -> tuple[Colour, ...]:
    """Return a shirt for each keeper, as unlike the other three on the pitch as can be."""

    def least_difference(keepers: tuple[Colour, ...]) -> float:
        pairs = [keepers, *product(keepers, (home.shirt, away.shirt))]
        return min(math.dist(one[:3], other[:3]) for one, other in pairs)

    return max(combinations(KEEPERS, 2), key=least_difference)


def ring_colours(home: Kit, away: Kit) -> tuple[Colour, Colour]:
    """Return the colour of each side's rings: its trim, unless the two would look alike."""
    spare = (Colour.hex(WHITE), Colour.hex(NAVY))
    choices = [(home.trim, away.trim), (home.trim, away.shirt), (home.shirt, away.trim)]
    choices += [(home.trim, colour) for colour in spare]
    return next(pair for pair in choices if contrast(*pair) >= LEAST_RING_CONTRAST)


def contrast(one: Colour, other: Colour) -> float:
    """Return the contrast that colour-blind people see too: in lightness, and blue to yellow."""
    light = one.brightness - other.brightness
    return math.hypot(1.5 * light, 0.9 * (one.b - other.b - light))
