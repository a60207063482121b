"""The tables that `playhall tournament` prints."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from playhall.ranks import sole_winner
from playhall.tournament import summary
from playhall.tournament.model import THIRD_PLACE, Row
from playhall_server.arena.report import interval
from playhall_server.arena.tournaments import Played

CROSS_TABLE_SIZE = 8
"""The cross-table has a column for this many of the best entrants."""


class Report:
    """Adds up any number of tournaments. Entrants go by name, since a fresh draw changes them."""

    def __init__(self) -> None:
        self._first: Played | None = None
        self._count = 0
        self._titles, self._places, self._entered = Counter[str](), Counter[str](), Counter[str]()
        self._played, self._won = Counter[str](), Counter[str]()
        self._met, self._beat = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        self._reached: dict[str, Counter[str]] = {}
        """By knockout stage, how often each entrant reached it."""

    def add(self, played: Played) -> None:
        self._first, self._count = self._first or played, self._count + 1
        names, ranks = played.names, played.bracket.ranks()
        self._entered.update(names)
        self._places.update(dict(zip(names, ranks, strict=True)))
        self._titles[names[ranks.index(1)]] += 1
        for pairing in played.bracket.pairings:
            if pairing.knockout and pairing.stage != THIRD_PLACE:
                reached = self._reached.setdefault(pairing.stage, Counter())
                reached.update(names[side] for side in pairing.sides)
            for result in pairing.results:
                places = {
                    names[e]: rank for e, rank in zip(result.seats, result.ranks, strict=True)
                }
                self._played.update(places.keys())
                if (winner := sole_winner(result.ranks)) is not None:
                    self._won[names[result.seats[winner]]] += 1
                for one, other in permutations(places, 2):
                    self._met[one, other] += 1
                    self._beat[one, other] += places[one] < places[other]

    def build(self) -> Group:
        first = self._first
        assert first
        order = sorted(
            self._entered, key=lambda n: (-self._titles[n], self._places[n] / self._entered[n])
        )
        times = "" if self._count == 1 else f", {self._count:,} times"
        heading = Text(f"{first.title}{times}, from seed {first.seed}", style="bold")
        results = _results(first) if self._count == 1 else [self._chances(order)]
        winner = [Text(f"{order[0]} wins.", style="bold")] if self._count == 1 else []
        return Group(heading, *results, self._shares(order), *self._cross_table(order), *winner)

    def _chances(self, order: list[str]) -> Table:
        """Return the chance of reaching each round that not everyone reaches, and of winning."""
        everyone = sum(self._entered.values())
        stages = {s: n for s, n in self._reached.items() if sum(n.values()) < everyone}
        short = (stage.removesuffix("-final").replace("round of", "last") for stage in stages)
        headings = [*map(str.capitalize, short)] or ["Mean place"]
        table = _table("Chance of", *headings, "Winner", "95% interval")
        for name in order:
            cells = [f"{reached[name] / self._count:.0%}" for reached in stages.values()]
            cells = cells or [f"{self._places[name] / self._entered[name]:.2f}"]
            table.add_row(Text(name), *cells, *_share(self._titles[name], self._count))
        return table

    def _shares(self, order: list[str]) -> Table:
        table = _table("Entrant", "Place", "Matches", "Won", "Share", "95% interval")
        for name in order:
            won, played = self._won[name], self._played[name]
            place = f"{self._places[name] / self._entered[name]:.3g}"
            table.add_row(Text(name), place, f"{played:,}", f"{won:,}", *_share(won, played))
        return table

    def _cross_table(self, order: list[str]) -> Iterator[RenderableType]:
        best = order[:CROSS_TABLE_SIZE]
        table = _table("Against", *(str(number) for number, _ in enumerate(best, 1)))
        for number, name in enumerate(order, 1):
            cells = [
                f"{self._beat[name, other]}-{self._beat[other, name]}"
                if self._met[name, other]
                else ""
                for other in best
            ]
            if any(cells):
                table.add_row(Text(f"{number} {name}"), *cells)
        yield table
        yield Text("A cell counts the matches that the row's entrant finished ahead, and behind.")


def _results(played: Played) -> Iterator[RenderableType]:
    """Yield one tournament's tables, and then its knockout matches."""
    bracket, names = played.bracket, played.names
    for number, rows in enumerate(tables := bracket.tables(), 1):
        yield _standings(f"Group {number}" if len(tables) > 1 else "Table", rows, names)
    table = Table("Round", "Pairing", "Score", "Winner", box=box.SIMPLE_HEAD)
    for pairing in bracket.pairings:
        if pairing.knockout and pairing.results:
            score, winner = summary.score_of(pairing), pairing.sides[pairing.places.index(1)]
            sides = Text(" v ".join(names[side] for side in pairing.sides))
            table.add_row(pairing.stage, sides, "-".join(map(str, score)), Text(names[winner]))
    if table.rows:
        yield table


def _standings(heading: str, rows: list[Row], names: list[str]) -> Table:
    table = _table(heading, "Played", "Won", "Drawn", "Lost", "Score", "Points")
    for row in rows:
        counts = (row.played, row.won, row.drawn, row.lost, f"{row.scored}-{row.conceded}")
        table.add_row(Text(names[row.entrant]), *map(str, counts), str(row.points))
    return table


def _table(first: str, *headings: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _share(part: int, whole: int) -> tuple[str, str]:
    return f"{part / whole:.1%}", "{:.1%} to {:.1%}".format(*interval(part, whole))
