"""The points, tie-breaks and presets that docs/players/tournaments.md states."""

from collections import Counter

import pytest

from playhall.dice import Dice, key_from_seed
from playhall.games.nations import pool
from playhall.games.nations.cups import NationsCups
from playhall.ranks import ranks_by
from playhall.tournament import summary
from playhall.tournament.model import MatchResult
from playhall.tournament.standings import points_for
from tests.shared.tournament.test_properties import TABLE, start


def play(bracket, score_of):
    """Play the first open pairing's next match. `score_of(seats)` gives the score."""
    pairing = bracket.open_pairings()[0]
    score = score_of(pairing.next_seats)
    ranks = ranks_by([-each for each in score])
    bracket.record(pairing.number, MatchResult(seats=pairing.next_seats, ranks=ranks, score=score))


def play_out(bracket, score_of=lambda seats: [200 - seat for seat in seats]):
    while not bracket.over:
        play(bracket, score_of)
    return bracket


def scores(results):
    """Score by a table such as `{(0, 1): (2, 0)}`. Any other match is a goalless draw."""
    return lambda seats: list(
        results.get(tuple(seats)) or results.get(tuple(seats[::-1]), (0, 0))[::-1]
    )


@pytest.mark.parametrize(
    ("ranks", "points"),
    [
        ([1, 2], [3, 0]),
        ([1, 1], [1, 1]),
        ([2, 3, 1], [1, 0, 3]),
        ([1, 1, 3], [1, 1, 0]),
        ([1, 2, 3, 4], [3, 2, 1, 0]),
        ([1, 2, 3, 4, 5], [3, 2, 2, 1, 0]),
    ],
)
def test_points_go_by_place(ranks, points):
    assert points_for(ranks) == points


@pytest.mark.parametrize(
    ("results", "order"),
    [
        ({(3, 0): (1, 0), (2, 1): (2, 0)}, [2, 3, 0, 1]),  # By difference.
        ({(2, 0): (1, 0), (3, 1): (2, 1)}, [3, 2, 1, 0]),  # By score.
        ({(1, 0): (1, 0), (0, 2): (1, 0), (3, 1): (1, 0)}, [3, 1, 0, 2]),  # By head-to-head.
        ({}, [0, 1, 2, 3]),  # By seed.
    ],
)
def test_ties_in_a_table_are_broken_in_the_stated_order(results, order):
    (table,) = play_out(start(4, "league"), scores(results)).tables()
    assert [row.entrant for row in table] == order


def test_a_series_rotates_the_seats_and_stops_once_it_is_decided():
    (final,) = play_out(start(2, "knockout", best_of=5)).pairings
    assert [result.seats for result in final.results] == [[0, 1], [1, 0], [0, 1]]


def test_a_level_knockout_gets_two_deciders_and_then_goes_by_score_and_by_seed():
    (drawn,) = play_out(start(2, "knockout"), scores({})).pairings
    assert (len(drawn.results), drawn.places) == (3, [1, 2])
    opener_wins = play_out(start(2, "knockout", best_of=2), lambda seats: [1 + seats[0], 0])
    assert len(opener_wins.pairings[0].results) == 3
    results = iter([[1, 0], [4, 0], [0, 0], [0, 0]])
    (final,) = play_out(start(2, "knockout", best_of=2), lambda _: next(results)).pairings
    assert final.places == [2, 1]


def test_a_withdrawn_entrant_keeps_its_results_and_comes_last_in_its_table():
    league = start(4, "league")
    play(league, lambda seats: [5 * (seat == 0) for seat in seats])
    league.withdraw(0)
    (table,) = play_out(league, scores({})).tables()
    assert [(row.entrant, row.points) for row in table] == [(1, 5), (2, 5), (3, 2), (0, 3)]
    assert sum("forfeit" in m for m in summary.matches("abcd", league.plan, league.pairings)) == 2


def test_at_tables_the_runners_up_go_on_only_if_the_winners_are_too_few():
    stages = [(p.stage, len(p.sides)) for p in play_out(start(6, "knockout", [TABLE])).pairings]
    assert stages == [("semi-final", 3), ("semi-final", 3), ("final", 4)]
    nine = play_out(start(9, "knockout", [TABLE]))
    assert (nine.pairings[-1].sides, nine.ranks()) == ([0, 1, 2], [1, 2, 3, 4, 4, 4, 7, 7, 7])


def test_of_48_the_eight_best_thirds_go_on_and_meet_nobody_from_their_group():
    cup = play_out(start(48, "groups", third_place=True))
    assert Counter(p.stage.split()[0] for p in cup.pairings) == {
        "group": 72, "round": 16 + 8, "quarter-final": 4, "semi-final": 2, "third": 1, "final": 1,
    }  # fmt: skip
    through = {side for pairing in cup.of_round(3) for side in pairing.sides}
    thirds = sorted((t[2] for t in cup.tables()), key=lambda row: (-row.difference, -row.scored))
    assert [row.entrant in through for row in thirds] == [True] * 8 + [False] * 4
    assert not any(set(p.sides) <= set(group) for p in cup.of_round(3) for group in cup.groups)
    assert sorted(cup.ranks())[:9] == [1, 2, 3, 4, 5, 5, 5, 5, 9]


def draw(preset, seed=0):
    return NationsCups().draw(preset, Dice(key_from_seed(seed)).table)


def test_the_real_championships_have_their_real_groups():
    assert draw("world-2022").groups[0] == ["Ecuador", "Netherlands", "Qatar", "Senegal"]
    assert [len(draw(preset).entrants) for preset in ("world-2022", "world-2026")] == [32, 48]


@pytest.mark.parametrize("preset", NationsCups.presets)
def test_every_cup_has_each_of_its_nations_once_in_groups_of_about_four(preset):
    cup = draw(preset)
    assert sorted(name for group in cup.groups for name in group) == sorted(set(cup.entrants))
    assert {len(group) for group in cup.groups} <= {3, 4, 5}


def test_a_fresh_draw_keeps_the_strongest_and_the_confederations_apart():
    cups = [draw("world", seed) for seed in range(20)]
    assert len({frozenset(cup.entrants) for cup in cups}) == 20
    for cup in cups:
        assert {group[0] for group in cup.groups} == set(cup.entrants[:12])
        for group in cup.groups:
            assert max(Counter(pool.find(name).confederation for name in group).values()) <= 2
