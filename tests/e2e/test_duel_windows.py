"""Hot-seat turns of Mini Kale and World DOM-ination, in a real window by real input."""

import pytest

from playhall import Match
from playhall.dice import key_from_seed
from playhall.games.domination import Domination
from playhall.games.domination.model import square_name
from tests.client.test_kale_scene import SEED

pytestmark = pytest.mark.display


def test_two_people_play_mini_kale_at_one_keyboard_of_another_layout(desktop):
    window = desktop("ada", "play", "kale", "--seats", "me,me", "--seed", SEED, "--size", "900x600")
    window.sees("Galatasaray turu · Zar: 3 · Hareket 36px · Vuruş 174px")
    window.run("setxkbmap", "ru")
    window.press("space")
    window.sees("topa yaklaş")
    for _ in range(5):
        window.press(40)  # The key that is D in English.
        window.frames(3)
    window.press("space")
    window.sees("Top hareket ediyor")
    window.sees("Fenerbahçe turu")
    window.click("pass")
    window.sees("Galatasaray turu")


def test_two_people_play_world_domination_one_by_mouse_and_one_by_keys(desktop):
    state = Match.start(Domination(), Domination().parse_options({}), 2, key_from_seed(1)).state
    names = ["Player", "Player 2"][:: -1 if state.seat else 1]
    window = desktop(
        "ada", "play", "domination", "--seats", "me,me", "--seed", 1, "--size", "900x600"
    )

    def step_out(seat):
        source = state.owned(seat)[0]
        target = next(n for n in state.neighbours(source) if state.squares[n].owner is None)
        return square_name(source, 5), square_name(target, 5), target - source

    source, target, _ = step_out(state.seat)
    window.click(f"square:{source}")
    window.sees(f"Send 2 from {source}")
    window.click(f"square:{target}")
    window.sees(f"{names[0]} took {target} from {source}")
    window.sees("2 actions left")
    window.click("end_turn")
    window.sees(f"New armies: 3 on {target}")

    source, target, way = step_out(1 - state.seat)
    window.find("end_turn")
    for key in ("Up", "space", {-1: "a", 1: "d", -5: "Up", 5: "Down"}[way], "Return"):
        window.press(key)
        window.frames(2)
    window.sees(f"{names[1]} took {target} from {source}")
    window.press("e")
    window.sees(f"Round 2. {names[0]}’s turn")
