"""Points and tie-breaks: who has won a pairing, and the order of a table."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from fractions import Fraction
from itertools import groupby, pairwise

from playhall.ranks import ranks_by, sole_winner
from playhall.tournament.model import Pairing, Row

WIN_POINTS = 3
MOST_DECIDERS = 2
"""A knockout pairing that is level gets at most this many more matches."""


def points_for(ranks: Sequence[int]) -> list[int]:
    """Return the points for each place.

    A sole winner gets 3. Anyone else gets 1 for each side placed behind, but at most 2, and a
    shared first place gets at least 1. Between two sides that is 3 for a win and 1 for a draw.
    """
    winner = sole_winner(ranks)
    behind = [sum(other > rank for other in ranks) for rank in ranks]
    return [
        WIN_POINTS if side == winner else max(min(behind[side], 2), int(rank == 1))
        for side, rank in enumerate(ranks)
    ]


def decide(pairing: Pairing, best_of: int) -> list[int]:
    """Return the place of each side, or an empty list if another match must be played."""
    points, scores = Counter[int](), Counter[int]()
    for result in pairing.results:
        points.update(dict(zip(result.seats, points_for(result.ranks), strict=True)))
        scores.update(dict(zip(result.seats, result.score, strict=False)))
    totals = sorted((points[side] for side in pairing.playing), reverse=True)
    gaps = [ahead - behind for ahead, behind in pairwise(totals)]
    left = best_of - len(pairing.results)
    if left > 0 and any(gap <= WIN_POINTS * left for gap in gaps):
        return []
    if not pairing.knockout:
        return ranks_by([(s in pairing.forfeited, -points[s]) for s in pairing.sides])
    level = gaps[pairing.advancing - 1 : pairing.advancing] == [0]
    if level and left > -MOST_DECIDERS:
        return []
    return ranks_by([(s in pairing.forfeited, -points[s], -scores[s], s) for s in pairing.sides])


def pairing_points(pairing: Pairing) -> dict[int, int]:
    """Return what each side of a decided pairing gets for its table. A forfeit gets nothing."""
    earned = zip(pairing.sides, points_for(pairing.places), strict=True)
    return {side: 0 if side in pairing.forfeited else points for side, points in earned}


def table(
    entrants: Sequence[int], pairings: Iterable[Pairing], withdrawn: Container[int], *, scores: bool
) -> list[Row]:
    """Return a table in order: by points, score difference, score, head-to-head points and seed.

    Without `scores`, as when the rounds are different games, scores break no tie. Those who have
    withdrawn come last.
    """
    decided = [pairing for pairing in pairings if pairing.places]
    rows = {entrant: Row(entrant) for entrant in entrants}
    for pairing in decided:
        for side, points in pairing_points(pairing).items():
            rows[side] = _with_pairing(rows[side], pairing, points, scores=scores)

    def record(row: Row) -> tuple[bool, int, int, int]:
        return row.entrant in withdrawn, -row.points, -row.difference, -row.scored

    ordered = []
    for _, level in groupby(sorted(rows.values(), key=record), record):
        ordered += _by_head_to_head(list(level), decided)
    return ordered


def across_groups(rows: Iterable[Row]) -> list[Row]:
    """Order rows of different groups by their means per pairing, since groups differ in size."""

    def record(row: Row) -> list[Fraction | int]:
        totals = (row.points, row.difference, row.scored)
        return [*(Fraction(-total, row.played or 1) for total in totals), row.entrant]

    return sorted(rows, key=record)


def _with_pairing(row: Row, pairing: Pairing, points: int, *, scores: bool) -> Row:
    """Add a pairing to a row. What a side concedes in a match is the best of the other scores."""
    scored, conceded = row.scored, row.conceded
    for result in pairing.results if scores else ():
        by_entrant = dict(zip(result.seats, result.score, strict=False))
        if row.entrant in by_entrant:
            scored += by_entrant.pop(row.entrant)
            conceded += max(by_entrant.values(), default=0)
    won = points == WIN_POINTS
    drawn = 0 < points < WIN_POINTS and pairing.place_of(row.entrant) == 1
    return Row(
        row.entrant, row.played + 1, row.won + won, row.drawn + drawn,
        scored, conceded, row.points + points,
    )  # fmt: skip


def _by_head_to_head(level: list[Row], decided: Sequence[Pairing]) -> list[Row]:
    """Order level rows by the points from the pairings in which two or more of them met."""
    entrants, points = {row.entrant for row in level}, Counter[int]()
    for pairing in decided if len(level) > 1 else ():
        if len(entrants.intersection(pairing.sides)) > 1:
            points.update(pairing_points(pairing))
    return sorted(level, key=lambda row: (-points[row.entrant], row.entrant))
