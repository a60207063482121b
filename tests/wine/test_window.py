"""A real window on Windows Python, with OpenGL through Wine."""

import shutil
import subprocess
import sys
import winreg
from pathlib import Path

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
    # Wine can withhold a library from one program, which it knows by its name.
    python = Path(sys.executable).with_name("no-runtime.exe")
    shutil.copyfile(sys.executable, python)
    overrides = rf"Software\Wine\AppDefaults\{python.name}\DllOverrides"
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, overrides) as key:
        winreg.SetValueEx(key, "msvcp140", 0, winreg.REG_SZ, "")
    command = [python, "-m", "playhall_client", "--screenshot", tmp_path / "shot.png"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "MSVCP140" in done.stderr) == (1, 1, True)
