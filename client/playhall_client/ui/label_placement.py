"""A layout that keeps floating labels apart, and near the things that they name."""

from collections.abc import Mapping
from itertools import combinations
from typing import TypeVar

from playhall_client.base.rect import Rect

T = TypeVar("T")

_MAX_ROUNDS = 60


def separate_rects(wanted: Mapping[T, Rect], bounds: Rect, gap: float = 3) -> dict[T, Rect]:
    """Push overlapping rectangles apart by the shortest distance, within `bounds`.

    It returns a new rectangle for each key. If there is too little room, some still overlap.
    """
    placed = {key: rect.kept_in(bounds) for key, rect in wanted.items()}
    for _ in range(_MAX_ROUNDS):
        if not sum(_separate(a, b, gap) for a, b in combinations(placed.values(), 2)):
            break
        placed = {key: rect.kept_in(bounds) for key, rect in placed.items()}
    return placed


def _separate(a: Rect, b: Rect, gap: float) -> bool:
    """Move two rectangles until there is a gap between them, and return whether they moved."""
    across = min(a.right - b.x, b.right - a.x) + gap
    if across < 1:
        return False
    down = min(a.bottom - b.y, b.bottom - a.y) + gap
    if down < 1:
        return False
    if across < down:
        shift = across / 2 if a.centre[0] < b.centre[0] else -across / 2
        a.x, b.x = a.x - shift, b.x + shift
    else:
        shift = down / 2 if a.centre[1] < b.centre[1] else -down / 2
        a.y, b.y = a.y - shift, b.y + shift
    return True
