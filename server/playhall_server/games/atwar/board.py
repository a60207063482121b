"""The model of a match that the evaluator works with. It is small, and can be a cache key.

As in `forces`, the spare armies of a connected region count as one force.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from playhall.game import Data
from playhall.games.atwar.model import ROUND_LIMIT, SEAT_COUNTS
from playhall.games.atwar.world import NEIGHBOURS, TERRITORIES, continents_held
from playhall_server.games.atwar.evaluation import Holding, holding
from playhall_server.games.atwar.forces import Position, regions

CODES = tuple(TERRITORIES)
TILES = {code: tile for tile, code in enumerate(CODES)}
"""Each territory's place in a board's `owners` and `armies`."""
BESIDE = tuple(tuple(TILES[other] for other in NEIGHBOURS[code]) for code in CODES)
MOST_ARMIES = 100_000
"""No real position comes near this, and planning for many more would not end."""


class Front(NamedTuple):
    """A territory that a rival can attack."""

    tile: int
    rivals: tuple[int, ...]
    """The numbers of the rivals' regions beside it."""
    bonus: int
    """The bonus that is lost with it."""


class Region(NamedTuple):
    """Territories of one contender that are joined to each other."""

    seat: int
    tiles: tuple[int, ...]
    fronts: tuple[Front, ...]
    targets: tuple[int, ...]


class Layout(NamedTuple):
    """All that follows from who owns each territory."""

    regions: Sequence[Region]
    holdings: dict[int, Holding]


class Board(NamedTuple):
    seats: int
    order: tuple[int, ...]
    """The seats that can still win, in the order of their turns from the current one."""
    owners: tuple[int, ...]
    armies: tuple[int, ...]
    troops: int
    rounds_left: int | None
    """How many rounds the limit allows after this one. It is -1 once the last has ended."""

    @classmethod
    def of(cls, view: Data) -> Self:
        tiles, seats = [view["tiles"][code] for code in CODES], view["seats"]
        if seats not in SEAT_COUNTS:  # A replay may hold any number, and a huge one would not end.
            raise ValueError("that is not a number of seats")
        if sum(abs(tile["armies"]) for tile in tiles) + abs(view["troops"]) > MOST_ARMIES:
            raise ValueError("no match has so many armies")
        owners = tuple(tile["owner"] for tile in tiles)
        turns = ((view["seat"] + later) % seats for later in range(seats))
        order = tuple(seat for seat in turns if seat in owners and seat not in view["resigned"])
        rounds_left = ROUND_LIMIT - view["round"] if view["limit"] else None
        armies = tuple(tile["armies"] for tile in tiles)
        return cls(seats, order, owners, armies, view["troops"], rounds_left)

    @property
    def seat(self) -> int:
        return self.order[0]

    @property
    def over(self) -> bool:
        return len(self.order) == 1 or self.rounds_left == -1

    @property
    def layout(self) -> Layout:
        return _layout(self.owners, frozenset(self.order))

    def position(self) -> Position:
        """Return the board as `hard` sees it."""
        owners, armies = (dict(zip(CODES, row, strict=True)) for row in (self.owners, self.armies))
        return Position(self.seat, self.order[1:], owners, armies)

    def own_regions(self) -> list[Region]:
        return [region for region in self.layout.regions if region.seat == self.seat]

    def region_at(self, tile: int) -> Region:
        return next(region for region in self.layout.regions if tile in region.tiles)

    def force(self, region: Region) -> int:
        """Return a region's spare armies: all but one on each territory."""
        return sum(map(self.armies.__getitem__, region.tiles)) - len(region.tiles)

    def with_armies(self, changes: Iterable[tuple[int, int]]) -> Self:
        """Return the board with these numbers of armies on these tiles."""
        armies = list(self.armies)
        for tile, count in changes:
            armies[tile] = count
        return self._replace(armies=tuple(armies))

    def with_force(self, region: Region, force: int) -> Self:
        """Return the board with this force in a region, all of it on one tile."""
        first, *others = region.tiles
        return self.with_armies([(first, force + 1), *((tile, 1) for tile in others)])

    def pooled(self) -> Self:
        """Return the one board that stands for all that the mover can reach by moves alone."""
        board = self
        for region in self.own_regions():
            board = board.with_force(region, self.force(region))
        return board

    def conquered(self, target: int, armies: int) -> Self:
        """Return the board on which the mover holds `target` with this many armies."""
        owners = (*self.owners[:target], self.seat, *self.owners[target + 1 :])
        order = tuple(seat for seat in self.order if seat in owners)
        return self._replace(owners=owners, order=order).with_armies([(target, armies)])

    def ended(self) -> Self:
        """Return the board at the start of the next turn."""
        order, left = (*self.order[1:], self.seat), self.rounds_left
        if left is not None and order[0] < self.seat:
            left -= 1
        troops = self.layout.holdings[order[0]].income
        return self._replace(order=order, troops=troops, rounds_left=left)


@lru_cache(1 << 11)
def _layout(owners: tuple[int, ...], playing: frozenset[int]) -> Layout:
    owned = {
        seat: tuple(code for code, owner in zip(CODES, owners, strict=True) if owner == seat)
        for seat in sorted(playing)
    }
    found = [(seat, *shape) for seat in owned for shape in _shapes(owned[seat])]
    number_at = {tile: number for number, (_, tiles, _, _) in enumerate(found) for tile in tiles}
    described = []
    for seat, tiles, borders, targets in found:
        fronts = tuple(
            Front(tile, rivals, bonus)
            for tile, foreign, bonus in borders
            if (rivals := tuple([number_at[other] for other in foreign if other in number_at]))
        )
        described.append(Region(seat, tiles, fronts, targets))
    return Layout(described, {seat: holding(codes) for seat, codes in owned.items()})


class _Shape(NamedTuple):
    """The part of a `Region` that does not depend on who owns the land around it."""

    tiles: tuple[int, ...]
    borders: list[tuple[int, list[int], int]]
    """Each tile with foreign neighbours, those neighbours, and the bonus that depends on it."""
    targets: tuple[int, ...]


@lru_cache(1 << 12)
def _shapes(owned: tuple[str, ...]) -> list[_Shape]:
    bonus = {
        TILES[code]: each.bonus for each in continents_held(owned) for code in each.territories
    }
    shapes = []
    for region in regions(owned):
        tiles = tuple(TILES[code] for code in region)
        borders = [
            (tile, foreign, bonus.get(tile, 0))
            for tile in tiles
            if (foreign := [other for other in BESIDE[tile] if other not in tiles])
        ]
        targets = dict.fromkeys(other for _, foreign, _ in borders for other in foreign)
        shapes.append(_Shape(tiles, borders, tuple(targets)))
    return shapes
