"""Places in a match or a table. They count from 1, and those who tie share the better one."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from typing import Any


def ranks_by(keys: Sequence[Any]) -> list[int]:
    """Return the place of each key. The smallest is first, so `[5, 9, 5]` gives `[1, 3, 1]`."""
    ordered = sorted(keys)
    return [bisect_left(ordered, key) + 1 for key in keys]


def ranks_from_winner(winner: int | None, count: int) -> list[int]:
    """Return the places if everyone but the winner ties. With no winner, all are first."""
    return [1 if winner in (None, seat) else 2 for seat in range(count)]


def placed_last(ranks: Sequence[int], seats: Container[int]) -> list[int]:
    """Return the places after these seats have been moved behind all others, where they tie."""
    return ranks_by([(seat in seats, 0 if seat in seats else r) for seat, r in enumerate(ranks)])


def sole_winner(ranks: Sequence[int]) -> int | None:
    """Return the seat that is first alone, or `None` if first place is shared."""
    return ranks.index(1) if ranks.count(1) == 1 else None
