"""The commands that start workers and the window, in an install and in a download."""

import subprocess
import sys
from pathlib import Path

import pytest

from playhall.processes import module_command, window_command

SUFFIX = ".exe" if sys.platform == "win32" else ""
WITHOUT_STREAMS = """
import os, sys
sys.stdin = sys.stdout = sys.stderr = None
os.closerange(0, 3)
from playhall_client.__main__ import main
main()
"""


@pytest.fixture
def download(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / f"Playhall{SUFFIX}"))
    return tmp_path


def test_a_file_in_the_working_folder_cannot_stand_in_for_a_worker(tmp_path):
    (tmp_path / "calendar.py").write_text("print('an impostor')")
    command = module_command("calendar", "2024", "2")
    done = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, text=True)
    assert "February 2024" in done.stdout


def test_a_downloads_workers_are_its_console_program_which_has_pipes(download):
    program, *arguments = module_command("some.worker", "5")
    assert Path(program) == download / f"playhall-cli{SUFFIX}"
    assert arguments == ["--run-module", "some.worker", "5"]


def test_a_downloads_console_program_names_the_windowed_one(download, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(download / f"playhall-cli{SUFFIX}"))
    assert window_command() == [str(download / f"Playhall{SUFFIX}")]


@pytest.mark.new_python
def test_a_command_works_with_no_standard_streams(tmp_path):
    match = ["match", "domination", "--seats", "easy,easy", "--save", str(tmp_path)]
    command = [sys.executable, "-c", WITHOUT_STREAMS, *match]
    assert subprocess.run(command, input=b"", capture_output=True).returncode == 0
    assert len(list(tmp_path.glob("*.playhall"))) == 1
