"""The format of a pose, which is streamed twenty times a second: 91 bytes, big-endian.

clock         uint16    ticks of play, of 3600
possession    uint8     the home side's, in percent
carrier       int8      who has the ball at their feet, or -1
ball          3 int16   x, y and height
players       36 int16  x and y of each
celebrating   int8      the side that is celebrating, or -1
gestures      8 uint8   four pairs: 32 times the index in `MOVES` plus the player, and ticks since

Distances are in 512ths of a unit. A pose of rules version 1 ends after the players.
"""

import struct
from typing import NamedTuple

from playhall.games.nations.model import GESTURES, NOBODY, Move, State
from playhall.games.nations.pitch import TEAM_SIZE

__all__ = ["Picture", "unpack"]

_LAYOUT = struct.Struct(f">HBb{3 + 4 * TEAM_SIZE}h")
_MOVEMENTS = struct.Struct(f">b{2 * GESTURES}B")
_SCALE = 512
_LONG_AGO = 255

MOVES: tuple[Move, ...] = ("kick", "header", "tackle", "dive_left", "dive_right")


class Picture(NamedTuple):
    """An unpacked pose: the clock, the possession, and the positions of the ball and players."""

    clock: float
    possession: int
    carrier: int
    ball: tuple[float, float, float]
    players: list[tuple[float, float]]


class Movements(NamedTuple):
    """The rest of a pose, which says what to animate."""

    celebrating: int
    gestures: list[tuple[int, Move, float]]
    """The player, the move and the ticks since it began, for the latest few, the oldest first."""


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
    gestures = [0, _LONG_AGO] * (GESTURES - len(state.gestures))
    for gesture in state.gestures:
        gestures += (32 * MOVES.index(gesture.move) + gesture.player, min(gesture.age, _LONG_AGO))
    picture = _LAYOUT.pack(state.clock, possession(state), carrier, *places)
    return picture + _MOVEMENTS.pack(state.celebrating, *gestures)


def unpack_movements(data: bytes, ticks_later: float = 0.0) -> Movements:
    """Unpack the end of a pose, as it is a little later. A pose of version 1 has no movements."""
    if len(data) == _LAYOUT.size:
        return Movements(NOBODY, [])
    celebrating, *pairs = _MOVEMENTS.unpack_from(data, _LAYOUT.size)
    gestures = zip(pairs[::2], pairs[1::2], strict=True)
    return Movements(
        celebrating,
        [(b % 32, MOVES[b // 32], age + ticks_later) for b, age in gestures if age < _LONG_AGO],
    )


def unpack(earlier: bytes, later: bytes | None = None, share: float = 0.0) -> Picture:
    """Unpack a pose. With `later`, interpolate `share` of the way from `earlier` to it."""
    clock, held, carrier, *start = _LAYOUT.unpack_from(earlier)
    later_clock, _, _, *end = _LAYOUT.unpack_from(later or earlier)
    x, y, height, *places = (
        (a + (b - a) * share) / _SCALE for a, b in zip(start, end, strict=True)
    )
    players = list(zip(places[::2], places[1::2], strict=True))
    return Picture(clock + (later_clock - clock) * share, held, carrier, (x, y, height), players)
