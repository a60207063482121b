"""The tables that `playhall match` prints."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from playhall.game import AnyGame, Figure
from playhall_server.arena.runner import Outcome

Z = NormalDist().inv_cdf(0.975)


class _Finish(NamedTuple):
    place: int
    won: bool


def build_report(game: AnyGame, outcomes: Sequence[Outcome]) -> Group:
    """Return the wins by bot and by seat, with a summary of scores and match lengths."""
    by_side, by_seat = defaultdict[str, list[_Finish]](list), defaultdict[str, list[_Finish]](list)
    for outcome in outcomes:
        ranks = outcome.result.ranks_of(len(outcome.sides))
        for seat, (side, rank) in enumerate(zip(outcome.sides, ranks, strict=True)):
            finish = _Finish(rank, rank == 1 < max(ranks) or seat == outcome.result.winner)
            by_side[side].append(finish)
            by_seat[str(seat)].append(finish)
    seats = len(outcomes[0].spec.seats)
    tables = [_wins_table("Player", by_side, places=seats > 2)] if len(by_side) > 1 else []
    if seats:
        tables.append(_wins_table("Seat", by_seat, places=seats > 2))
    drawn = sum(not outcome.result.winners for outcome in outcomes)
    lengths = sorted(outcome.result.length for outcome in outcomes)
    low, median, high = (lengths[len(lengths) * tenths // 10] for tenths in (1, 5, 9))
    capped = sum(outcome.result.capped for outcome in outcomes)
    by_place = zip(*(outcome.result.score for outcome in outcomes), strict=True)
    matches = "1 match" if len(outcomes) == 1 else f"{len(outcomes):,} matches"
    return Group(
        Text(f"{game.title}: {matches} from seed {outcomes[0].spec.seed}", style="bold"),
        *tables,
        Text(f"Drawn: {drawn}. Ended by the limit: {capped}."),
        Text(f"Mean score: {', '.join(f'{fmean(scores):.2f}' for scores in by_place)}."),
        Text(
            f"Length in {game.length_unit}: median {median}, 10th to 90th percentile {low}-{high}."
        ),
        *([_figures_table(outcomes)] if outcomes[0].figures else []),
    )


def pool_figures(matches: Sequence[Mapping[str, Figure]]) -> dict[str, float]:
    """Return each figure over many matches: a share in percent, or else the mean for a match."""
    pooled = {}
    for label, first in matches[0].items():
        amount = sum(figures[label].amount for figures in matches)
        wholes = sum(figures[label].whole or 0 for figures in matches)
        pooled[label] = (
            amount / len(matches) if first.whole is None else 100 * amount / (wholes or 1)
        )
    return pooled


def _figures_table(outcomes: Sequence[Outcome]) -> Table:
    table = Table("In a match", box=box.SIMPLE_HEAD)
    table.add_column("Mean", justify="right")
    for label, value in pool_figures([outcome.figures for outcome in outcomes]).items():
        unit = " " if outcomes[0].figures[label].whole is None else "%"
        table.add_row(Text(label), f"{value:.1f}{unit}")
    return table


def _wins_table(heading: str, rows: Mapping[str, Sequence[_Finish]], *, places: bool) -> Table:
    table = Table(heading, box=box.SIMPLE_HEAD)
    for column in ("Won", "Played", "Share", "95% interval", *["Mean place"] * places):
        table.add_column(column, justify="right")
    for name, finishes in rows.items():
        won, played = sum(finish.won for finish in finishes), len(finishes)
        span = "{:.1%} to {:.1%}".format(*interval(won, played))
        place = [f"{fmean(finish.place for finish in finishes):.2f}"] * places
        table.add_row(Text(name), f"{won:,}", f"{played:,}", f"{won / played:.1%}", span, *place)
    return table


def interval(won: int, played: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval for a win rate.

    It stays accurate for few matches, and for rates near 0 or 1.
    """
    middle = won + Z * Z / 2
    margin = Z * sqrt(won * (played - won) / played + Z * Z / 4)
    return max(middle - margin, 0) / (played + Z * Z), (middle + margin) / (played + Z * Z)
