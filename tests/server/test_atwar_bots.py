from collections import Counter
from random import Random

from playhall_server.arena import runner
from playhall_server.games.atwar import normal
from tests.shared.games.test_atwar import AMERICAS, position


def choices(match, tries=200):
    moves = (normal(match.view(), match.legal(), Random(seed)) for seed in range(tries))
    return Counter(" ".join(str(value) for value in move.values()) for move in moves)


def americas(**armies):
    return " ".join(f"{code}:0x{armies.get(code, 1)}" for code in AMERICAS)


def test_normal_reinforces_only_its_borders():
    assert choices(position(americas(), troops=3)).keys() == {"reinforce NAE", "reinforce SAE"}


def test_normal_attacks_where_its_margin_is_largest():
    match = position(americas(NAE=9, SAE=4) + " WEU:1x7", phase="attack")
    assert choices(match).keys() - {"next_phase"} == {"attack SAE AFW"}


def test_normal_rolls_on_while_it_is_stronger_and_no_longer():
    fight = {"phase": "attack", "fights": [("NAE", "WEU")]}
    assert choices(position(americas(NAE=3, SAE=9) + " WEU:1x2", **fight)).keys() == {
        "attack NAE WEU"
    }
    assert choices(position(americas(NAE=2) + " WEU:1x2", **fight)).keys() == {"next_phase"}


def test_normal_makes_three_moves_from_the_interior_toward_a_border():
    assert choices(position(americas(BRA=5), phase="move")).keys() == {"move BRA SAE 1"}
    assert choices(position(americas(BRA=5), phase="move", moves=3)).keys() == {"end_turn"}


def test_normal_beats_easy():
    outcomes = list(runner.play_all(runner.plan("atwar", {}, ["normal", "easy"], 0, 150), jobs=1))
    assert sum(o.sides[o.result.winner] == "normal" for o in outcomes) > 0.55 * len(outcomes)
