"""What holds for every tournament of 2 to 128 entrants."""

import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playhall.ranks import ranks_by
from playhall.tournament.bracket import Bracket
from playhall.tournament.model import MatchResult, Plan, TableSize

DUEL, OTHER_DUEL, TABLE = TableSize("duel"), TableSize("other"), TableSize("table", 3, 6)
EVERY_SIZE = range(2, 129)


def start(count, format, games=(DUEL,), **more):
    return Bracket.start(Plan(format=format, games=list(games), **more), count)


def meetings(bracket):
    return Counter(pair for p in bracket.pairings for pair in combinations(sorted(p.sides), 2))


def nobody_twice(pairings):
    sides = [side for pairing in pairings for side in pairing.sides]
    return len(sides) == len(set(sides))


def test_in_a_league_each_pair_meets_once_and_byes_and_openings_are_shared():
    for count in EVERY_SIZE:
        league = start(count, "league")
        assert meetings(league) == dict.fromkeys(combinations(range(count), 2), 1)
        rounds = [league.of_round(n) for n in range(league.pairings[-1].round + 1)]
        assert len(rounds) == count - 1 + count % 2  # With an odd number, each sits out once.
        assert all(len(each) == count // 2 and nobody_twice(each) for each in rounds)
        opened = Counter(pairing.sides[0] for pairing in league.pairings)
        assert {opened[n] for n in range(count)} <= {(count - 1) // 2, count // 2}


@pytest.mark.parametrize("count", [*range(2, 21), 31, 48, 128])
def test_in_a_league_at_tables_everyone_meets_everyone_and_plays_every_round(count):
    league = start(count, "league", [TABLE])
    assert set(meetings(league)) == set(combinations(range(count), 2))
    for number in range(league.pairings[-1].round + 1):
        seated = sorted(side for pairing in league.of_round(number) for side in pairing.sides)
        assert seated == list(range(count))
    assert all(min(count, 3) <= len(pairing.sides) <= 5 for pairing in league.pairings)


@pytest.mark.parametrize("count", range(2, 12))
def test_a_game_night_has_every_game_and_gives_everyone_as_many_matches(count):
    night = start(count, "league", [DUEL, TABLE, OTHER_DUEL])
    assert [night.of_round(n)[0].game for n in range(3)] == ["duel", "table", "other"]
    assert len(set(Counter(side for p in night.pairings for side in p.sides).values())) == 1
    assert set(meetings(night)) == set(combinations(range(count), 2))


def test_byes_go_to_the_best_seeds_and_the_top_two_meet_only_in_the_final():
    for count in EVERY_SIZE:
        knockout = start(count, "knockout")
        size = next(2**n for n in range(8) if 2**n >= count)
        byes = [pairing.sides[0] for pairing in knockout.of_round(0) if len(pairing.sides) == 1]
        assert sorted(byes) == list(range(size - count))
        while not knockout.over:
            pairing = knockout.open_pairings()[0]
            seats = pairing.next_seats
            knockout.record(
                pairing.number, MatchResult(seats=seats, ranks=ranks_by(seats), score=[])
            )
        assert sum(len(pairing.results) for pairing in knockout.pairings) == count - 1
        assert (knockout.pairings[-1].stage, knockout.pairings[-1].sides) == ("final", [0, 1])


PLANS = st.one_of(
    st.builds(
        Plan,
        format=st.sampled_from(["knockout", "league", "groups"]),
        games=st.sampled_from([[DUEL], [TABLE], [TableSize("small", 3, 3)]]),
        best_of=st.integers(1, 4),
        third_place=st.booleans(),
    ),
    st.just(Plan(format="league", games=[DUEL, TABLE])),
)
CHANCES = st.sampled_from([0, 0, 0.02, 0.3, 1])


@settings(max_examples=150)
@given(PLANS, st.integers(2, 128), CHANCES, CHANCES, CHANCES, st.integers())
def test_every_tournament_ends_with_one_winner(plan, count, draws, forfeits, withdrawals, seed):
    if plan.format == "league" and count > 24 and count % 16:  # The large leagues are slow.
        count = count // 6
    rng, bracket = random.Random(seed), Bracket.start(plan, count)
    while not bracket.over:
        pairings = bracket.open_pairings()
        assert pairings and nobody_twice(pairings)
        pairing = rng.choice(pairings)
        seats = pairing.next_seats
        assert len(seats) > 1 and not set(seats) & set(bracket.withdrawn)
        assert len(pairing.results) < plan.best_of + 2
        if rng.random() < withdrawals:
            bracket.withdraw(rng.choice(bracket.still_in()))
        elif rng.random() < forfeits:
            bracket.forfeit(pairing.number, rng.sample(seats, rng.randint(1, len(seats))))
        else:
            score = [0 if rng.random() < draws else rng.randrange(9) for _ in seats]
            ranks = ranks_by([-each for each in score])
            bracket.record(pairing.number, MatchResult(seats=seats, ranks=ranks, score=score))
    ranks = bracket.ranks()
    assert (len(ranks), ranks.count(1), bracket.still_in()) == (count, 1, [])
    assert all(pairing.places for pairing in bracket.pairings)
    if plan.format != "league":
        assert bracket.pairings[-1].place_of(ranks.index(1)) == 1
