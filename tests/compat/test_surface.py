"""The public names stay as `tests/fixtures/surface.txt` lists them."""

import re
import subprocess
import sys

import pytest

from tests.compat.release import ROOT

PINNED = (ROOT / "tests/fixtures/surface.txt").read_text().splitlines()


@pytest.mark.graphics
@pytest.mark.new_python
def test_what_is_public_is_what_has_been_promised():
    command = [sys.executable, "-m", "tests.compat.surface"]
    assert subprocess.check_output(command, cwd=ROOT, text=True).splitlines() == PINNED


def still_offered(released):
    """Whether a line is still pinned, perhaps with optional parameters or flags added."""
    if released.endswith(")"):
        pattern = re.escape(released[:-1]) + r"((, )?(\*|\w+\?))*\)"
        return any(re.fullmatch(pattern, line) for line in PINNED)
    if released.startswith("$"):
        arguments = re.split(" --", released)
        found = (re.split(" --", line) for line in PINNED)
        return any(each[0] == arguments[0] and set(arguments) <= set(each) for each in found)
    return released in PINNED


def test_nothing_that_was_released_has_been_taken_off_the_list(release):
    released = (release.folder / "tests/fixtures/surface.txt").read_text().splitlines()
    assert [line for line in released if not still_offered(line)] == []
