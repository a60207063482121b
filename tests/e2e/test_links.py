"""Tests of links on a Linux desktop, with its own programs, and of failures with no console."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from playhall_client.links import registration
from tests.support.desktop import Desktop
from tests.support.processes import PATIENCE_SECONDS, PLAYHALL, playhall

pytestmark = pytest.mark.linux

AWKWARD = 'José\'s "100%" $HOME `id` \\ (1)'
RECORDER = "import json, sys; print(json.dumps(sys.argv[1:]))"
OTHER_DEFAULTS = (
    "# Mine\n[Added Associations]\nx-scheme-handler/playhall=old.desktop;\n\n"
    "[Default Applications]\ntext/html=web.desktop\nx-scheme-handler/playhall=old.desktop"
)


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        (pytest.fail if os.getenv("CI") else pytest.skip)(f"needs {', '.join(missing)}")


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def user(tmp_path, monkeypatch):
    """Return a function that moves the user's desktop settings to a scratch folder of this name."""

    def move(name):
        (folder := tmp_path / name).mkdir()
        monkeypatch.setenv("HOME", str(folder))
        monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
        monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
        for variable in ("XDG_CURRENT_DESKTOP", "DBUS_SESSION_BUS_ADDRESS", "BROWSER"):
            monkeypatch.delenv(variable, raising=False)
        return folder

    return move


@pytest.fixture
def recorder(tmp_path, monkeypatch):
    """Stand in for a Playhall in an awkward folder, with a program that prints its arguments."""
    (script := tmp_path / f"{AWKWARD}.py").write_text(RECORDER)
    monkeypatch.setattr(registration, "window_command", lambda: [sys.executable, str(script)])


def opened_by(*command, **variables):
    done = subprocess.run(
        command, capture_output=True, env=os.environ | variables, timeout=PATIENCE_SECONDS
    )
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("before", [None, OTHER_DEFAULTS, "# Mine\n[Added Associations]\na/b=c;\n"])
def test_off_removes_exactly_what_on_added(user, before):
    folder = user(AWKWARD)
    if before:
        (folder / "config").mkdir()
        (folder / "config/mimeapps.list").write_text(before)
    untouched = files(folder)
    assert "do not open" in playhall("links").stdout
    assert files(folder) == untouched
    registration.turn(on=True)
    assert "files open this" in playhall("links", "on").stdout
    assert "do not open" in playhall("links", "off").stdout
    assert files(folder) == untouched


def test_other_programs_file_types_survive(user):
    need("update-mime-database")
    mime = user("ann") / "data/mime"
    registration.turn(on=True)
    ours = (mime / "packages/playhall.xml").read_text()
    (mime / "packages/other.xml").write_text(ours.replace("playhall", "other"))
    registration.turn(on=False)
    assert "*.other" in (globs := (mime / "globs2").read_text()) and "playhall" not in globs


def test_it_is_off_once_another_handler_or_another_copy_has_taken_over(user, monkeypatch):
    defaults = user("ann") / "config/mimeapps.list"
    registration.turn(on=True)
    defaults.write_text(defaults.read_text().replace("playhall=", "playhall=new.desktop;"))
    assert not registration.is_on()
    registration.turn(on=True)
    assert registration.is_on()
    monkeypatch.setattr(registration, "window_command", lambda: ["/moved/Playhall"])
    assert not registration.is_on()
    registration.turn(on=False)
    assert (
        defaults.read_text() == "[Default Applications]\nx-scheme-handler/playhall=new.desktop;\n"
    )


def test_a_folder_that_cannot_be_written_is_named_and_nothing_is_left(user):
    folder = user("ann")
    (folder / "config").symlink_to(folder / "nowhere/config")
    (folder / "nowhere").write_text("This is not a folder.")
    done = playhall("links", "on")
    assert done.returncode == 1 and "Cannot change" in done.stderr
    assert list(files(folder)) == [folder / "nowhere"]


def test_gio_passes_a_link_or_a_file_as_one_argument(user, recorder):
    need("gio", "update-mime-database")
    (replay := user(AWKWARD) / "a match.playhall").write_bytes(b"PLAYHALL\0\1")
    registration.turn(on=True)
    link = "playhall://localhost:7465/ABCD?password=$(id);'x'"
    assert opened_by("gio", "open", link) == ["open", "--", link]
    *command, name = opened_by("gio", "open", str(replay))
    assert command == ["open", "--"] and name == str(replay)


def test_xdg_open_passes_a_link_as_one_argument(user, recorder):
    need("xdg-open")
    user("josé")
    registration.turn(on=True)
    link = 'playhall://localhost/" --screenshot "$(id)#0f'
    # It looks for a handler only if there is a display. Nothing connects to this one.
    assert opened_by("xdg-open", link, WAYLAND_DISPLAY="none") == ["open", "--", link]


@pytest.mark.parametrize("more", [["--screenshot", "x.png"], ["--help"]])
def test_a_link_that_splits_into_flags_passes_none(more):
    done = playhall("open", "--", "playhall://localhost/", *more)
    assert (done.returncode, done.stdout) == (2, "")
    assert "one invite" in done.stderr


@pytest.mark.display
def test_a_link_opens_an_offer_and_a_clipboard_of_bytes_is_a_toast(tmp_path):
    need("xclip")
    (garbage := tmp_path / "garbage").write_bytes(b"caf\xe9 \xff")
    desktop = Desktop(tmp_path / "ann", "open", "--", "playhall://localhost:7465/abcd")
    try:
        desktop.sees("ABCD")
        # It goes on in the background until the X server ends.
        desktop.run("sh", "-c", 'xclip -selection clipboard "$0" >/dev/null 2>&1', garbage)
        desktop.click("name")
        desktop.press("ctrl+v")
        desktop.sees("Nothing was pasted")
    finally:
        desktop.close()


@pytest.mark.display
@pytest.mark.parametrize("bug", [False, True])
def test_a_bad_link_or_an_early_bug_gets_a_message_box(home, bug):
    planted = "from playhall_client.cli import main; main.read_link = None; main.main()"
    command = [sys.executable, "-c", planted] if bug else PLAYHALL
    dismiss = (
        "box=$(timeout 30 xdotool search --sync --onlyvisible --pid $!) || exit 9; "
        "while kill -0 $! 2>/dev/null; do xdotool windowfocus $box key Return; done; wait $!"
    )
    done = subprocess.run(
        ["xvfb-run", "-a", "bash", "-c", f'"$@" & {dismiss}', "-", *command, "open", "--", "-x"],
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == (1 if bug else 2)
    assert len(list(home.glob("logs/*"))) == bug
