"""A real window on Windows Python, with OpenGL through Wine."""

import os

import pygame

from tests.support.processes import playhall


def test_a_window_draws_a_match(tmp_path):
    shot = tmp_path / "José.png"
    done = playhall("watch", "atwar", "--size", "420x700", "--screenshot", shot, "--after", 0)
    assert (done.returncode, done.stderr) == (0, "")
    picture = pygame.image.load(shot)
    assert picture.size == (420, 700)
    assert len({tuple(picture.get_at((210, y))) for y in range(700)}) > 100


def test_a_missing_runtime_gets_one_line(tmp_path):
    without = f"{os.environ['WINEDLLOVERRIDES']};msvcp140=d"
    done = playhall("--screenshot", tmp_path / "shot.png", WINEDLLOVERRIDES=without)
    assert (done.returncode, done.stderr.count("\n"), "MSVCP140" in done.stderr) == (1, 1, True)
