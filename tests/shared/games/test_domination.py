import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playhall import Match
from playhall.dice import Dice, key_from_seed
from playhall.games.domination import Domination, battle
from playhall.games.domination.model import Square, State
from tests.support.halls import refused

GAME = Domination()
NO_STEAL, STEAL_CHANCE = False, True


class Fixed(Dice):
    """Fake dice with a fixed roll for a battle, and a fixed answer to whether to steal."""

    def __init__(self, roll, steal):
        super().__init__(bytes(32))
        self.fraction, self.chance, self.choice = lambda: roll, lambda _: steal, min

    def seat(self, seat):
        return self


def board(text, roll=0.0, steal=NO_STEAL, actions=3, **fields):
    """Build a position. `a3` is three armies of seat 0, `b3` of seat 1, and `.` is empty."""
    rows = [row.split() for row in text.strip().split("/")]
    squares = [
        Square() if c == "." else Square("ab".index(c[0]), int(c[1:])) for r in rows for c in r
    ]
    fields = {"limit": False, "opener": 0, "seat": 0, "actions_left": actions} | fields
    return Match(GAME, State(len(rows[0]), squares, **fields), Fixed(roll, steal))


def drawn(match):
    cells = ["." if s.owner is None else f"{'ab'[s.owner]}{s.armies}" for s in match.state.squares]
    width = match.state.width
    return " / ".join(" ".join(cells[n : n + width]) for n in range(0, len(cells), width))


def send(match, source=0, target=1):
    return match.act(match.to_move, {"type": "send", "source": source, "target": target}).events


def luck_of(outcome, attackers, defenders):
    rolls = (n / 100 for n in range(100))
    return next(n for n in rolls if battle.decide(attackers, defenders, n) == outcome)


def test_one_army_cannot_attack():
    with refused("illegal", "one army cannot act"):
        send(board("a1 b1"))


@pytest.mark.parametrize(
    ("attackers", "defenders", "outcome", "after"),
    [
        (2, 1, "total_win", "a1 a1"),
        (2, 1, "total_loss", "a1 b1"),
        (2, 1, "draw", "a2 b1"),
        (3, 2, "total_win", "a1 a2"),
        (3, 2, "total_loss", "a1 b2"),
        (3, 2, "partial_win", "a1 a1"),
        (3, 2, "partial_loss", "a2 b1"),
        (3, 2, "draw", "a3 b2"),
    ],
)
def test_each_worked_example_of_a_battle(attackers, defenders, outcome, after):
    match = board(f"a{attackers} b{defenders} . b1 . a2", luck_of(outcome, attackers, defenders))
    assert send(match)[0]["outcome"] == outcome
    assert drawn(match) == f"{after} . b1 . a2"


def test_five_squares_of_two_armies_end_the_turn_with_fifteen():
    match = board("a2 a2 a2 a2 a2 b1")
    match.act(0, {"type": "end_turn"})
    assert drawn(match) == "a2 a2 a2 a2 a7 b1"


@pytest.mark.parametrize(
    ("attackers", "defenders", "chances"),
    [
        (3, 2, [0.225, 0.225, 0.1, 0.225, 0.225]),
        (7, 2, [0.3375, 0.3375, 0.1, 0.1125, 0.1125]),
        (2, 3, [0.225, 0.1, 0.675]),
        (2, 1, [0.6, 0.2, 0.2]),
        (3, 1, [1]),
    ],
)
def test_the_odds_that_are_shown_are_the_odds_that_are_played(attackers, defenders, chances):
    shown = battle.chances(attackers, defenders)
    played = [battle.decide(attackers, defenders, (n + 0.5) / 2000) for n in range(2000)]
    assert list(shown.values()) == pytest.approx(chances)
    assert [played.count(outcome) / 2000 for outcome in shown] == pytest.approx(chances)


def test_a_total_win_may_steal_the_weakest_square_beside_the_captured_one():
    match = board("a4 b1 b5 / a2 b3 b1", steal=STEAL_CHANCE)
    assert [event["type"] for event in send(match)] == ["battle", "stole"]
    assert drawn(match) == "a1 a3 b5 / a2 a1 b1"


def test_a_partial_win_steals_nothing():
    match = board("a5 b2 b1", luck_of("partial_win", 5, 2), STEAL_CHANCE)
    assert [event["type"] for event in send(match)] == ["battle"]


def test_an_empty_square_is_taken_and_your_own_is_merged():
    match = board("a3 . a2 . b1")
    send(match, 0, 1)
    send(match, 1, 2)
    assert drawn(match) == "a1 a1 a3 . b1"


def test_three_actions_end_the_turn_and_new_armies_go_to_the_newest_ends_first():
    match = board("a4 . . / a2 . . / . . b1")
    for source, target in ((0, 1), (3, 4), (1, 2)):
        events = send(match, source, target)
    # Five squares: C1 and B2 are on the front, and B1 no longer is.
    assert drawn(match) == "a1 a1 a5 / a1 a3 . / . . b1"
    assert (events[-1]["type"], match.to_move, match.state.actions_left) == ("turn", 1, 3)


def test_taking_the_last_enemy_square_wins_the_empty_ones_too():
    match = board("a3 b1 .")
    send(match)
    assert (match.result.winner, match.result.score, match.result.capped) == (0, [3, 0], False)


@pytest.mark.parametrize(("text", "winner"), [("a1 a1 b9", 0), ("a3 b1", 0), ("a2 b1", None)])
def test_at_the_limit_most_squares_wins_then_most_armies(text, winner):
    match = board(text, limit=True, round=40, seat=1)
    match.act(1, {"type": "end_turn"})
    assert (match.result.winner, match.result.capped) == (winner, True)


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        (2, 3, "A2 is not beside C1"),
        (4, 1, "B2 is not yours"),
        (-1, 0, "no square -1"),
        (2, 9, "no square 9"),
    ],
)
def test_an_illegal_order_is_refused_with_its_reason(source, target, reason):
    with refused("illegal", reason):
        send(board("a2 . a2 / . b2 ."), source, target)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(4, 6), st.integers(4, 6), st.booleans())
def test_any_match_starts_apart_and_never_has_a_negative_or_ownerless_army(seed, w, h, fair):
    options = GAME.parse_options({"size": f"{w} X {h}", "fair_start": fair}, "unattended")
    match, rng = Match.start(GAME, options, 2, key_from_seed(seed)), random.Random(seed)
    state = match.state
    assert [state.armies(0), state.armies(1), state.actions_left] == [6, 6, 1 if fair else 3]
    assert all(
        abs(a % w - b % w) + abs(a // w - b // w) >= 3
        for a in state.owned(0)
        for b in state.owned(1)
    )
    while not match.result:
        match.act(match.to_move, rng.choice(match.legal()))
        assert all(s.armies == 0 if s.owner is None else s.armies > 0 for s in state.squares)
