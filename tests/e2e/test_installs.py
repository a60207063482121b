"""The package as it reaches others. Hatchling drops ignored files without a word."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pygame
import pytest

from playhall.catalog import games

pytestmark = pytest.mark.new_python

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
EVERY_GAME = """
import multiprocessing, sys
import imgui_bundle, numpy, pygame
from playhall.catalog import games
from playhall_client.cli.main import main

for game in games():
    picture = f"--screenshot {game}.png --after 0 --size 400x540"
    for command in (f"match {game} --json", f"watch {game} {picture}"):
        sys.argv[1:] = command.split()
        (process := multiprocessing.get_context("fork").Process(target=main)).start()
        process.join()
        assert process.exitcode == 0, command
"""
"""A program that plays and draws each game. It forks, so that the imports are done only once."""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(tmp_path):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT)
    return next(tmp_path.glob("*.whl"))


def git_url(tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(
        ROOT,
        clone,
        ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "tests"),
    )
    git = ["git", "-C", clone, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    git += ["-c", "core.compression=0"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Everything"]):
        run(*git, *step)
    return f"git+{clone.as_uri()}"


def install(source, site):
    """Returns the files of its packages."""
    run(*PIP, "install", *OFFLINE, "--ignore-installed", "--no-compile", "--target", site, source)
    files = (path for path in site.glob("playhall*/**/*") if ".dist-info" not in str(path))
    return {path.relative_to(site): path.read_bytes() for path in files if path.is_file()}


@pytest.mark.graphics
def test_a_wheel_and_git_install_the_same_which_plays_and_draws_outside_the_checkout(tmp_path):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    python = venv / "bin" / "python"
    site = Path(run(python, "-c", "import site; print(site.getsitepackages()[0])").strip())
    assert install(wheel(tmp_path), site) == install(git_url(tmp_path), tmp_path / "from git")
    # The dependencies are borrowed. A path added this way does not bring its own .pth files, so
    # the checkout stays out of reach.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(site) in run(python, "-c", "import playhall; print(playhall)", cwd=tmp_path)

    printed = run(python, "-c", EVERY_GAME, cwd=tmp_path)
    for game in games():
        assert f'"game": "{game}"' in printed
        assert pygame.image.load(tmp_path / f"{game}.png").size == (400, 540)
    run(python, "-m", "playhall_client", "--screenshot", "home.png", "--after", 0, cwd=tmp_path)
    assert pygame.image.load(tmp_path / "home.png").size == (1280, 720)
    script = "from playhall_client.i18n import languages; print(*languages.available())"
    assert "tr" in run(python, "-c", script, cwd=tmp_path).split()


def run_py(tmp_path, preamble):
    """A copy of run.py, in a Python that has been made to look different."""
    shutil.copy(ROOT / "run.py", tmp_path)
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    script = f"import sys, runpy; {preamble}; runpy.run_path('run.py', run_name='__main__')"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert not os.path.lexists(tmp_path / ".venv")
    return done.stderr


def test_too_old_a_python_gets_one_line(tmp_path):
    assert "needs Python 3.11 or newer, and this is 3.10" in run_py(
        tmp_path, "sys.version_info = (3, 10, 0)"
    )


def test_a_python_without_venv_gets_one_line(tmp_path):
    assert "lacks the venv module" in run_py(tmp_path, "sys.modules['ensurepip'] = None")
