"""A guided tactical turn of Mini Kale, from its menu, in a real window by real input."""

import pytest

from tests.client.test_kale_scene import SEED

pytestmark = pytest.mark.display


def test_the_play_command_opens_the_menu_and_a_tactical_turn_is_guided(desktop):
    window = desktop("ada", "play", "kale", "--seed", SEED, "--size", "900x640")
    window.click("tactical")
    window.click("start")
    window.click("guide:accept")
    window.sees("Dört hamlen var")
    window.press("c")
    window.sees("gölgelerinden kaçın")
    window.click("keeper_up")
    window.sees("1 hamle kaldı")
    window.press("KP_Enter")
    window.sees("Bir tur bu kadar")
