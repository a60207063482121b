"""The format of a pose, which is streamed twenty times a second: 82 bytes, big-endian.

clock         uint16    ticks of play, of 3600
possession    uint8     the home side's, in percent
carrier       int8      who has the ball at their feet, or -1
ball          3 int16   x, y and height
players       36 int16  x and y of each

Distances are in 512ths of a unit.
"""

import struct
from typing import NamedTuple

from playhall.games.nations.model import NOBODY, State
from playhall.games.nations.pitch import TEAM_SIZE

__all__ = ["Picture", "unpack"]

_LAYOUT = struct.Struct(f">HBb{3 + 4 * TEAM_SIZE}h")
_SCALE = 512


class Picture(NamedTuple):
    """An unpacked pose: the clock, the possession, and the positions of the ball and players."""

    clock: float
    possession: int
    carrier: int
    ball: tuple[float, float, float]
    players: list[tuple[float, float]]


def possession(state: State) -> int:
    """Return the home side's share of possession, in percent."""
    home, away = (team.nearest for team in state.teams)
    return round(100 * home / (home + away)) if home + away else 50


def pack(state: State) -> bytes:
    ball = state.ball
    places = [int(ball.x * _SCALE), int(ball.y * _SCALE), int(ball.height * _SCALE)]
    for player in state.players:
        places += (int(player.x * _SCALE), int(player.y * _SCALE))
    carrier = state.carry.player if state.carry else NOBODY
    return _LAYOUT.pack(state.clock, possession(state), carrier, *places)


def unpack(earlier: bytes, later: bytes | None = None, share: float = 0.0) -> Picture:
    """Unpack a pose. With `later`, interpolate `share` of the way from `earlier` to it."""
    clock, held, carrier, *start = _LAYOUT.unpack_from(earlier)
    later_clock, _, _, *end = _LAYOUT.unpack_from(later or earlier)
    x, y, height, *places = (
        (a + (b - a) * share) / _SCALE for a, b in zip(start, end, strict=True)
    )
    players = list(zip(places[::2], places[1::2], strict=True))
    return Picture(clock + (later_clock - clock) * share, held, carrier, (x, y, height), players)
