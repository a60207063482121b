import pytest

pytestmark = pytest.mark.display


def test_each_control_works_by_a_real_click(desktop):
    window = desktop("ada", "play", "multiverse", "--seed", 3, "--size", "1100x640")
    for control, words in (
        ("pause", "Paused"),
        ("add_character", "Naruto steps out"),
        ("world_event", "EVENT"),
        ("transform", "transforms:"),
        ("battle", "wins, and gains"),
        ("save", "The world is saved"),
        ("reset", "Reset the world?"),
        ("rebuild", "Messages 0/500"),
        ("step", "Messages 1/500"),
        ("pause", "Messages 2/500"),
    ):
        window.click(control)
        window.sees(words)
