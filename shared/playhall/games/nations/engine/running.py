"""Moves the players toward their destinations, and keeps them from overlapping."""

from math import sqrt
from typing import Final

from playhall.games.nations.model import Player, State, clamp
from playhall.games.nations.pitch import BODY, FORWARD, MAX_X, MAX_Y, TICK

AGILITY: Final = 0.2
"""The share of the gap to the wanted velocity that closes in one tick. It smooths turns."""
MIN_SPACING: Final = 2 * BODY + 0.55
"""Players who are nearer to each other than this are pushed apart."""
NEAR: Final = 3.0
"""Players who are further apart than this cannot meet before `State.close` is next rebuilt."""


def set_destination(player: Player, x: float, y: float, pace: float, haste: float) -> None:
    player.to_x, player.to_y = clamp(x, -MAX_X, MAX_X), clamp(y, -MAX_Y, MAX_Y)
    player.pace, player.haste = pace, haste


def direction(player: Player, x: float, y: float) -> tuple[float, float, float]:
    """Return the unit vector from a player to a point, and the distance."""
    dx, dy = x - player.x, y - player.y
    if distance := sqrt(dx * dx + dy * dy):
        return dx / distance, dy / distance, distance
    return FORWARD[player.side], 0.0, 0.0


def nearest(players: list[Player], x: float, y: float) -> tuple[Player, float]:
    """Return the player who is nearest to a point, and the distance."""
    best, least = players[0], 1e9
    for player in players:
        dx, dy = player.x - x, player.y - y
        if dx * dx + dy * dy < least:
            best, least = player, dx * dx + dy * dy
    return best, sqrt(least)


def place(player: Player, x: float, y: float) -> None:
    """Put a player somewhere, standing still."""
    player.x, player.y, player.vx, player.vy = x, y, 0.0, 0.0
    player.roam_x, player.roam_y, player.busy_until, player.runs_until = 0.0, 0.0, 0, 0
    set_destination(player, x, y, 0.0, 2.0)


def run(state: State) -> None:
    """Move every player by one tick."""
    players = state.players
    for first, second in state.close:
        _jostle(players[first], players[second])
    for player in players:
        x, y, vx, vy = player.x, player.y, player.vx, player.vy
        dx, dy, gain = player.to_x - x, player.to_y - y, player.haste
        wanted = gain * sqrt(dx * dx + dy * dy)
        if wanted > player.pace:
            gain *= player.pace / wanted
        player.vx = vx = vx + (dx * gain - vx) * AGILITY
        player.vy = vy = vy + (dy * gain - vy) * AGILITY
        player.x = x = x + vx * TICK
        player.y = y = y + vy * TICK
        if x * x > MAX_X * MAX_X or y * y > MAX_Y * MAX_Y:
            player.x, player.y = clamp(x, -MAX_X, MAX_X), clamp(y, -MAX_Y, MAX_Y)


def close_pairs(players: list[Player]) -> list[tuple[int, int]]:
    """Return the pairs who may collide. A sweep along x checks far fewer than all 153 pairs."""
    ordered = sorted([(player.x, player.y, player.number) for player in players])
    pairs = []
    for index, (x, y, number) in enumerate(ordered, 1):
        for other_x, other_y, other in ordered[index:]:
            if other_x - x > NEAR:
                break
            if -NEAR < other_y - y < NEAR:
                pairs.append((number, other))
    return pairs


def _jostle(one: Player, other: Player) -> None:
    dx, dy = other.x - one.x, other.y - one.y
    squared = dx * dx + dy * dy
    if 0 < squared < MIN_SPACING * MIN_SPACING:
        apart = sqrt(squared)
        ux, uy = dx / apart, dy / apart
        # Change their velocities, not their positions, since a direct shove would look like jitter.
        closing = max((one.vx - other.vx) * ux + (one.vy - other.vy) * uy, 0.0)
        push = 0.4 * closing + 3.5 * (MIN_SPACING - apart)
        one.vx, one.vy = one.vx - push * ux, one.vy - push * uy
        other.vx, other.vy = other.vx + push * ux, other.vy + push * uy
