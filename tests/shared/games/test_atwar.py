from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from playhall import Match
from playhall.dice import Dice, key_from_seed
from playhall.games.atwar import AtWar, combat
from playhall.games.atwar.model import ROUND_LIMIT, State, Tile
from playhall.games.atwar.world import BORDERS, NEIGHBOURS, TERRITORIES, income
from playhall.replay import StepRecord
from tests.support.halls import refused

GAME = AtWar()
AMERICAS = ["NAW", "NAE", "CAW", "CAR", "SAW", "SAE", "BRA"]
EURO_ASIA = ["WEU", "NEU", "EEU", "RUS", "IND", "CHN", "SEA"]


class Loaded(Dice):
    """Fake dice that roll the given faces: the attacker's, then the defender's."""

    def __init__(self, faces):
        super().__init__(bytes(32))
        self.roll = iter(faces).__next__

    def seat(self, seat):
        return self


def position(text, faces=(), seats=3, limit=False, **fields):
    """Build a position. `NAW:0x5` is five armies of seat 0. Other tiles have one of seat 1."""
    tiles = {code: Tile(1, 1) for code in TERRITORIES}
    for word in text.split():
        tiles[word[:3]] = Tile(*map(int, word[4:].split("x")))
    return Match(GAME, State(tiles, seats, limit, **fields), Loaded(faces))


def attack(match, source="NAW", target="NAE"):
    return match.act(0, {"type": "attack", "source": source, "target": target}).events


def tiles(match, *codes):
    return [(match.state.tiles[code].owner, match.state.tiles[code].armies) for code in codes]


def test_the_world_has_17_territories_and_these_23_borders():
    expected = """NAW-NAE NAW-CAW NAE-CAR NAE-WEU CAW-CAR CAW-SAW CAR-SAE SAW-SAE SAW-BRA SAE-BRA
        SAE-AFW WEU-NEU WEU-AFW NEU-EEU EEU-RUS RUS-CHN RUS-AFE AFW-AFE AFE-IND IND-CHN IND-SEA
        CHN-SEA SEA-OCA"""
    assert len(TERRITORIES) == 17
    assert ["-".join(border) for border in BORDERS] == expected.split()
    assert all(a in NEIGHBOURS[b] and b in NEIGHBOURS[a] for a, b in BORDERS)


@pytest.mark.parametrize(
    ("owned", "troops"),
    [
        (["NAW"], 3),
        (["OCA"], 3 + 2),
        (["AFW", "AFE"], 3 + 2),
        (AMERICAS, 3 + 3),
        (EURO_ASIA, 3 + 5),
        (AMERICAS[1:] + EURO_ASIA[2:], 3),
        (AMERICAS[1:] + EURO_ASIA[1:], 4),
        (list(TERRITORIES), 5 + 3 + 5 + 2 + 2),
    ],
)
def test_income_is_a_third_of_the_territories_or_three_plus_continents(owned, troops):
    assert income(owned) == troops


@pytest.mark.parametrize("seats", range(2, 7))
def test_the_deal_is_even_and_favours_later_seats(seats):
    for seed in range(30):
        state = Match.start(GAME, GAME.parse_options({}), seats, key_from_seed(seed)).state
        counts = [len(state.owned(seat)) for seat in range(seats)]
        armies = [state.armies(seat) for seat in range(seats)]
        assert counts == sorted(counts) and counts[-1] - counts[0] <= 1
        assert armies == sorted(armies)
        assert all(1 <= tile.armies <= 5 for tile in state.tiles.values())
        assert seats != 3 or (counts, armies) == ([5, 6, 6], [15, 16, 17])


@pytest.mark.parametrize(("seats", "price"), [(2, 3), (3, 8), (4, 6), (5, 5), (6, 4)])
def test_a_fair_deal_shares_some_armies_of_oceanias_owner_among_the_others(seats, price):
    for seed in range(60):
        classic, fair = (
            Match.start(GAME, GAME.parse_options(options), seats, key_from_seed(seed)).state
            for options in ({}, {"fair_deal": True})
        )
        assert all(fair.owned(seat) == classic.owned(seat) for seat in range(seats))
        gains = [fair.armies(seat) - classic.armies(seat) for seat in range(seats)]
        assert gains.pop(fair.tiles["OCA"].owner) == -price
        assert sum(gains) == price and max(gains) - min(gains) <= 1
        assert all(1 <= tile.armies <= 5 for tile in fair.tiles.values())


@pytest.mark.parametrize(
    ("occasion", "limit", "fair_deal"),
    [
        ("friendly", False, False),
        ("unattended", True, False),
        ("quick", True, True),
        ("tournament", True, True),
    ],
)
def test_the_deal_is_fair_in_quick_play_and_tournaments(occasion, limit, fair_deal):
    options = GAME.parse_options({}, occasion)
    assert (options.limit, options.fair_deal) == (limit, fair_deal)


@pytest.mark.parametrize(
    ("attackers", "defenders", "defender_loses_all", "one_each", "attacker_loses_all"),
    [
        (1, 1, 15, 0, 21),
        (2, 1, 125, 0, 91),
        (3, 1, 855, 0, 441),
        (1, 2, 55, 0, 161),
        (2, 2, 295, 420, 581),
        (3, 2, 2890, 2611, 2275),
    ],
)
def test_every_possible_roll_counts_up_to_the_known_table(
    attackers, defenders, defender_loses_all, one_each, attacker_loses_all
):
    counted, pairs = Counter(), min(attackers, defenders)
    for faces in product(range(1, 7), repeat=attackers + defenders):
        match = position(f"NAW:0x{attackers + 1} NAE:1x{defenders}", faces, phase="attack")
        roll = attack(match)[0]
        counted[roll["attacker_lost"], roll["defender_lost"]] += 1
    table = {(0, pairs): defender_loses_all, (1, 1): one_each, (pairs, 0): attacker_loses_all}
    assert counted == +Counter(table)
    shares = {lost: Fraction(count, counted.total()) for lost, count in counted.items()}
    assert combat.roll_odds(attackers, defenders) == shares


def test_the_chance_of_conquest_follows_from_the_rolls():
    assert combat.conquest_chance(1, 1) == 0
    assert combat.conquest_chance(2, 1) == pytest.approx(15 / 36)
    assert combat.conquest_chance(3, 1) == pytest.approx(125 / 216 + 91 / 216 * 15 / 36)
    assert combat.conquest_chance(2, 2) == pytest.approx(55 / 216 * 15 / 36)


def test_dice_are_sorted_and_a_tie_goes_to_the_defender():
    match = position("NAW:0x9 NAE:1x9", [2, 6, 4, 4, 5], phase="attack")
    (roll,) = attack(match)
    assert (roll["attack"], roll["defence"]) == ([6, 4, 2], [5, 4])
    assert tiles(match, "NAW", "NAE") == [(0, 8), (1, 8)]


@pytest.mark.parametrize(("armies", "moved"), [(2, 1), (3, 2), (4, 3), (9, 3)])
def test_a_conquest_moves_in_as_many_armies_as_dice_were_rolled(armies, moved):
    match = position(f"NAW:0x{armies}", [6] * moved + [1], phase="attack")
    assert [event["type"] for event in attack(match)] == ["rolled", "conquered"]
    assert tiles(match, "NAW", "NAE") == [(0, armies - moved), (0, moved)]


def test_owning_every_territory_wins():
    everything = " ".join(f"{code}:0x2" for code in TERRITORIES if code != "NAE")
    match = position(everything, [6, 1], phase="attack")
    assert [event["type"] for event in attack(match)][2:] == ["eliminated", "ended"]
    assert (match.result.winner, match.result.score, match.result.capped) == (0, [17, 0, 0], False)


def test_a_reinforcement_spends_one_troop():
    match = position("NAW:0x1", troops=1)
    match.act(0, {"type": "reinforce", "territory": "NAW"})
    assert (tiles(match, "NAW"), match.state.troops) == ([(0, 2)], 0)
    with refused("illegal", "no troops left"):
        match.act(0, {"type": "reinforce", "territory": "NAW"})


def test_phases_cycle_and_troops_that_were_left_do_not_come_back():
    match = position("NAW:0x1", troops=3)
    steps = [match.act(0, {"type": "next_phase"}).events for _ in range(3)]
    assert steps[0][0] == {"type": "forfeited", "seat": 0, "troops": 3}
    assert [events[-1]["phase"] for events in steps] == ["attack", "move", "reinforce"]
    assert (match.state.troops, match.to_move) == (0, 0)


@pytest.mark.parametrize(("armies", "asked", "moved"), [(5, 1, 1), (5, 3, 3), (3, 3, 2), (2, 3, 1)])
def test_a_move_leaves_one_army_behind(armies, asked, moved):
    match = position(f"NAW:0x{armies} NAE:0x1", phase="move")
    match.act(0, {"type": "move", "source": "NAW", "target": "NAE", "armies": asked})
    assert tiles(match, "NAW", "NAE") == [(0, armies - moved), (0, 1 + moved)]


@pytest.mark.parametrize(
    ("phase", "action", "reason"),
    [
        ("reinforce", "reinforce WEU", "Western Europe is an enemy's"),
        ("reinforce", "reinforce XYZ", "no territory 'XYZ'"),
        ("reinforce", "attack NAW CAW", "cannot attack in the Reinforce phase"),
        ("attack", "attack NAE WEU", "needs at least 2 armies"),
        ("attack", "attack NAW NAE", "it is your own"),
        ("attack", "attack NAW WEU", "does not border"),
        ("attack", "attack NAW XYZ", "no territory 'XYZ'"),
        ("attack", "attack WEU NAE", "of your own"),
        ("move", "move NAW CAW", "Central America West is an enemy's"),
        ("move", "move NAW OCA", "Oceania does not border North America West"),
        ("move", "move NAW NAW", "does not border"),
    ],
)
def test_an_illegal_order_is_refused_with_its_reason(phase, action, reason):
    match = position("NAW:0x5 NAE:0x1 OCA:0x1 WEU:1x4", phase=phase, troops=3)
    kind, *places = action.split()
    fields = ["territory"] if kind == "reinforce" else ["source", "target"]
    with refused("illegal", reason):
        match.act(0, {"type": kind, **dict(zip(fields, places, strict=True))})


def test_ending_a_turn_skips_a_player_with_no_territory():
    match = position("NAW:0x1", seat=1)
    match.act(1, {"type": "end_turn"})
    assert (match.to_move, match.state.round, match.state.troops) == (0, 2, 3)


def test_a_turn_ends_by_itself_after_500_actions():
    match = position("NAW:0x1")
    for _ in range(500):
        match.act(0, {"type": "next_phase"})
    assert match.to_move == 1


@pytest.mark.parametrize(("armies", "winner"), [(1, None), (2, 0)])
def test_at_the_limit_most_territories_wins_and_then_most_armies(armies, winner):
    half = " ".join(f"{code}:0x1" for code in AMERICAS)
    match = position(f"{half} OCA:0x{armies} AFE:2x9", limit=True, round=100, seat=2)
    match.act(2, {"type": "end_turn"})
    assert (match.result.winner, match.result.capped) == (winner, True)


def test_without_the_limit_a_match_goes_past_round_100():
    match = position("NAW:0x1", round=100, seat=1)
    match.act(1, {"type": "end_turn"})
    assert (match.result, match.state.round) == (None, 101)


def test_a_player_who_resigns_takes_no_more_turns_and_the_last_one_left_wins():
    match = position("NAW:0x1 OCA:2x1")
    match.resign(0)
    assert (match.to_move, match.result, tiles(match, "NAW")) == (1, None, [(0, 1)])
    with refused("illegal", "already out"):
        match.resign(0)
    match.resign(1)
    assert match.result.winner == 2


def test_seats_are_placed_by_how_long_they_lasted():
    match = position("NAW:0x5 NAE:2x1 CAR:3x1", seats=4)
    match.resign(3)
    match.resign(0)
    match = Match.load(GAME, match.save(), bytes(32))
    match.resign(1)
    assert (match.result.winner, match.result.ranks) == (2, [3, 2, 1, 4])
    assert "ranks" not in StepRecord.of(match).result  # Release 1.0 must still verify it.


def test_at_the_limit_the_contenders_are_placed_by_territories_and_then_armies():
    match = position("NAW:0x2 NAE:2x3", limit=True, round=ROUND_LIMIT, seat=2)
    match.act(2, {"type": "end_turn"})
    assert match.result.ranks == [3, 1, 2]
