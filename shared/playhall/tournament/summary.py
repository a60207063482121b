"""A tournament as plain data with names, as `playhall tournament --json` prints it."""

from collections.abc import Iterable, Iterator, Sequence

from playhall.game import Data
from playhall.ranks import sole_winner
from playhall.tournament.model import FINAL, MatchResult, Pairing, Plan


def standings(names: Sequence[str], ranks: Sequence[int]) -> list[Data]:
    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    return [{"name": names[entrant], "rank": ranks[entrant]} for entrant in order]


def results(pairings: Iterable[Pairing]) -> Iterator[tuple[Pairing, MatchResult]]:
    """Yield each match that was played. A pairing that was forfeited unplayed counts as one."""
    for pairing in pairings:
        for result in pairing.results:
            yield pairing, result
        if pairing.places and not pairing.results and len(pairing.sides) > 1:
            nothing = [0] * len(pairing.sides)
            yield pairing, MatchResult(seats=pairing.sides, ranks=pairing.places, score=nothing)


def matches(names: Sequence[str], plan: Plan, pairings: Iterable[Pairing]) -> list[Data]:
    found = []
    for pairing, result in results(pairings):
        sides, winner = [names[entrant] for entrant in result.seats], sole_winner(result.ranks)
        match: Data = {
            "stage": pairing.stage,
            "sides": sides,
            "score": result.score,
            "winner": None if winner is None else sides[winner],
        }
        if len(sides) > 2:
            match["ranks"] = result.ranks
        if len(plan.games) > 1:
            match["game"] = pairing.game
        if not pairing.results:
            match["forfeit"] = True
        found.append(match)
    return found


def headline(pairings: Sequence[Pairing]) -> Pairing:
    """Return a round's main pairing: the final, or the one whose weakest side is seeded best."""
    return min(pairings, key=lambda pairing: (pairing.stage != FINAL, max(pairing.sides)))


def score_of(pairing: Pairing) -> list[int]:
    """Return each side's score in a single match, or the matches that it has won in a series."""
    if len(pairing.results) == 1:
        scores = dict(zip(pairing.results[0].seats, pairing.results[0].score, strict=False))
        return [scores.get(side, 0) for side in pairing.sides]
    winners = [r.seats[won] for r in pairing.results if (won := sole_winner(r.ranks)) is not None]
    return [winners.count(side) for side in pairing.sides]
