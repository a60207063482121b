"""The tables that `playhall match` prints."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import NormalDist, fmean

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from playhall.game import AnyGame, Figure
from playhall_server.arena.runner import Outcome

Z = NormalDist().inv_cdf(0.975)


def build_report(game: AnyGame, outcomes: Sequence[Outcome]) -> Group:
    """Return the wins by bot and by seat, with a summary of scores and match lengths."""
    played = Counter(side for outcome in outcomes for side in outcome.sides)
    winners = [(o.result.winner, o.sides) for o in outcomes if o.result.winner is not None]
    by_side = Counter(sides[winner] for winner, sides in winners)
    tables = []
    if len(played) > 1:
        rows = [(side, by_side[side], count) for side, count in played.items()]
        tables.append(_wins_table("Player", rows))
    if seats := len(outcomes[0].spec.seats):
        by_seat = Counter(winner for winner, _ in winners)
        tables.append(
            _wins_table("Seat", [(str(n), by_seat[n], len(outcomes)) for n in range(seats)])
        )
    lengths = sorted(outcome.result.length for outcome in outcomes)
    low, median, high = (lengths[len(lengths) * tenths // 10] for tenths in (1, 5, 9))
    capped = sum(outcome.result.capped for outcome in outcomes)
    by_place = zip(*(outcome.result.score for outcome in outcomes), strict=True)
    matches = "1 match" if len(outcomes) == 1 else f"{len(outcomes):,} matches"
    return Group(
        Text(f"{game.title}: {matches} from seed {outcomes[0].spec.seed}", style="bold"),
        *tables,
        Text(f"Drawn: {len(outcomes) - len(winners)}. Ended by the limit: {capped}."),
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


def _wins_table(heading: str, rows: Sequence[tuple[str, int, int]]) -> Table:
    table = Table(heading, box=box.SIMPLE_HEAD)
    for column in ("Won", "Played", "Share", "95% interval"):
        table.add_column(column, justify="right")
    for name, won, played in rows:
        span = "{:.1%} to {:.1%}".format(*interval(won, played))
        table.add_row(Text(name), f"{won:,}", f"{played:,}", f"{won / played:.1%}", span)
    return table


def interval(won: int, played: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval for a win rate.

    It stays accurate for few matches, and for rates near 0 or 1.
    """
    middle = won + Z * Z / 2
    margin = Z * sqrt(won * (played - won) / played + Z * Z / 4)
    return max(middle - margin, 0) / (played + Z * Z), (middle + margin) / (played + Z * Z)
