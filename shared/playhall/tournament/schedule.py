"""Who meets whom: the rounds of a league, the groups, and the seeding of a knockout."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from playhall.tournament.model import FINAL, TableSize

Round = list[list[int]]
"""The entrants of each pairing of one round."""

GROUP_SIZE = 4


def league_rounds(entrants: Sequence[int], games: Sequence[TableSize]) -> list[tuple[str, Round]]:
    """Return the game and the pairings of each round of a league.

    Several games take turns. The two-seat ones share whole round robins between them, so that
    everyone has the same opponents, and as many byes.
    """
    if len(games) == 1:
        return [(games[0].game, each) for each in _rounds(entrants, games[0])]
    duels = _round_robin(entrants)
    sources = {game: itertools.cycle(_rounds(entrants, game)) for game in games if game.usual > 2}
    rounds: list[tuple[str, Round]] = []
    duels_played = 0
    for game in itertools.cycle(games):
        if len(rounds) >= len(games) and duels_played % len(duels) == 0:
            break
        if game in sources:
            rounds.append((game.game, next(sources[game])))
        else:
            rounds.append((game.game, duels[duels_played % len(duels)]))
            duels_played += 1
    return rounds


def _rounds(entrants: Sequence[int], game: TableSize) -> list[Round]:
    return _round_robin(entrants) if game.usual == 2 else list(_table_rounds(entrants, game))


def _round_robin(entrants: Sequence[int]) -> list[Round]:
    """Pair everyone with everyone once, by the circle method.

    With an odd number, each entrant sits one round out. Each is named first in half its pairings.
    """
    circle = list(entrants)
    fixed = None if len(circle) % 2 else circle.pop()
    rounds = []
    for turn in range(len(circle)):
        first, *others = circle[turn:] + circle[:turn]
        pairs = [] if fixed is None else [[fixed, first] if turn % 2 else [first, fixed]]
        for step in range(len(others) // 2):
            pair = [others[step], others[-1 - step]]
            pairs.append(pair if step % 2 else pair[::-1])
        rounds.append(pairs)
    return rounds


def _table_rounds(entrants: Sequence[int], game: TableSize) -> Iterator[Round]:
    """Seat everyone in each round, with whoever they have met least, until all have met."""
    meetings = {each: dict.fromkeys(entrants, 0) | {each: 1} for each in entrants}
    opened = dict.fromkeys(entrants, 0)
    sizes = [len(table) for table in _dealt(entrants, table_count(len(entrants), game))]

    def strangers(entrant: int) -> int:
        return list(meetings[entrant].values()).count(0)

    while any(map(strangers, entrants)):
        left = sorted(entrants, key=strangers, reverse=True)
        tables = []
        for size in sizes:
            table = [left.pop(0)]
            while len(table) < size:
                table.append(min(left, key=lambda each: sum(meetings[e][each] for e in table)))
                left.remove(table[-1])
            for one, other in itertools.permutations(table, 2):
                meetings[one][other] += 1
            table.sort(key=opened.__getitem__)
            opened[table[0]] += 1
            tables.append(table)
        yield tables


def table_count(entrants: int, game: TableSize) -> int:
    """Return the most tables at which each has at least the usual number, if the game allows."""
    return max(entrants // game.usual, -(-entrants // game.most))


def seeded_groups(entrants: Sequence[int]) -> list[list[int]]:
    """Deal the entrants into groups of four, or as near to four as their number allows."""
    return _dealt(entrants, max((len(entrants) + GROUP_SIZE // 2) // GROUP_SIZE, 1))


def _dealt(entrants: Sequence[int], count: int) -> list[list[int]]:
    """Share seeded entrants out in the order 1, 2, 3, 3, 2, 1, so that the shares are level."""
    hands: list[list[int]] = [[] for _ in range(count)]
    for entrant, hand in zip(entrants, itertools.cycle([*hands, *reversed(hands)])):
        hand.append(entrant)
    return hands


def bracket_size(entrants: int) -> int:
    """Return the smallest power of two that holds this many."""
    return 1 << (entrants - 1).bit_length()


def first_duels(seeded: Sequence[int], group_of: Mapping[int, int]) -> Round:
    """Return the first round of a knockout. The winners of neighbouring pairings meet next.

    The best seeds get the byes, and the top two can meet only in the final. Two entrants from one
    group are kept apart, where a swap of lower seeds can do that.
    """
    order = [0]
    while len(order) < bracket_size(len(seeded)):
        order = [seed for high in order for seed in (high, 2 * len(order) - 1 - high)]
    pairs = [
        [seeded[seed] for seed in pair if seed < len(seeded)]
        for pair in zip(order[::2], order[1::2], strict=True)
    ]

    def clash(one: int, other: int) -> bool:
        return one in group_of and group_of[one] == group_of[other]

    full = [pair for pair in pairs if len(pair) == 2]
    for pair in full:
        if clash(*pair):
            free = (o for o in full if not (clash(pair[0], o[1]) or clash(o[0], pair[1])))
            seed = seeded.index(pair[1])
            if other := min(free, key=lambda o: abs(seeded.index(o[1]) - seed), default=None):
                pair[1], other[1] = other[1], pair[1]
    return pairs


def knockout_tables(seeded: Sequence[int], game: TableSize) -> tuple[Round, int]:
    """Return one knockout round of a game for three or more, and how many go on from each table.

    The winners go on, and so do the runners-up if the winners alone could not fill a table.
    """
    tables = _dealt(seeded, table_count(len(seeded), game))
    too_few = 1 < len(tables) < game.usual and min(map(len, tables)) > 2
    return tables, 2 if too_few else 1


def duel_stage(pairings: int) -> str:
    """Return the name of a knockout round that has this many pairings, byes included."""
    return {1: FINAL, 2: "semi-final", 4: "quarter-final"}.get(pairings, f"round of {2 * pairings}")


def table_stage(tables: Round, advancing: int, game: TableSize) -> str:
    if len(tables) == 1:
        return FINAL
    before_final = table_count(len(tables) * advancing, game) == 1
    return "semi-final" if before_final else f"round of {sum(map(len, tables))}"
