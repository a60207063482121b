"""Checks a built download: python -m tests.download.check ARCHIVE

It needs only the standard library. The windows need Linux with Xvfb, xdotool and Mesa.
"""

import argparse
import json
import os
import re
import shlex
import socket
import sys
import tempfile
import traceback
from contextlib import ExitStack, closing
from pathlib import Path

from tests.download.unpacked import Unpacked, finish

GAMES = ("atwar", "nations", "domination", "kale", "multiverse")
BOT = """
import csv, ctypes, decimal, fractions, graphlib, lzma, sqlite3, statistics, sys, xml.dom.minidom

def choose(view, legal, rng):
    if sys.platform == "win32":  # A program that we started would inherit this folder.
        assert ctypes.windll.kernel32.GetDllDirectoryW(0, None) <= 1
    return legal[int(statistics.median([rng.randrange(len(legal))]))]
"""
DRIVERS_LIBRARIES = re.compile(r"lib(stdc\+\+|gcc_s|E?GL|GLX|X11|xcb|drm|gbm|z|expat)\.so")
EMPTY_PICTURE_BYTES = 50_000
"""A PNG file of 1280x720 with no scene in it is smaller than this."""


def contents(download):
    licences = download.top / "licences"
    for name in ("Python", "numpy", "pygame-ce", "trio", "pyinstaller"):
        assert any((licences / name).iterdir())
    assert (licences / "playhall" / "Inter-LICENSE.txt").exists()
    names = [file.name for file in download.top.rglob("*")]
    assert not list(filter(DRIVERS_LIBRARIES.match, names))
    assert download.run("--version").startswith("playhall ")


def matches_in_two_processes(download):
    for game in ("atwar", "domination", "kale"):
        flags = ["--count", 2, "--jobs", 2, "--seed", 1, "--json", "--save", game]
        lines = download.run("match", game, "--seats", "hard,easy", *flags).splitlines()
        assert [json.loads(line)["game"] for line in lines] == [game, game]


def review_and_verify(download):
    assert json.loads(download.run("review", _replay(download), "--json"))
    download.run("verify", _replay(download))


def schema_with_docstrings(download):
    schema = json.loads(download.run("schema"))
    assert all(game in json.dumps(schema) for game in GAMES)
    fields = [
        field for part in schema["$defs"].values() for field in part.get("properties", {}).values()
    ]
    assert any("description" in field for field in fields)


def own_bot(download):
    seats = ["--seats", "bot.py:choose,easy", "--count", 2, "--jobs", 2, "--json"]
    assert len(download.run("match", "domination", *seats).splitlines()) == 2


def library_path_of_a_program(download):
    """The program only writes down its environment, so its match fails."""
    (download.folder / "spy.sh").write_text("export -p > seen.txt\n")
    seats = ["--seats", "exec:/bin/sh spy.sh,easy", "--count", 2]
    for jobs in (1, 2):
        download.run("match", "kale", *seats, "--jobs", jobs, status=1, LD_LIBRARY_PATH="/own")
        seen = (download.folder / "seen.txt").read_text()
        assert "_internal" not in seen and "_PYI" not in seen, seen
        assert "/own" in seen or sys.platform == "darwin"  # macOS hides it from its own shell.


def server_with_a_guest(download):
    """The guest plays against `hard`, which thinks in a worker process."""
    server = download.start("serve", "--port", 0, "--data", "hall")
    try:
        invite = next(line.split()[-1] for line in server.stdout if line.startswith("invite"))
        flags = ["--count", 1, "--against", "hard"]
        said = download.run("bot", "bot.py:choose", "domination", invite, *flags)
        assert re.search("won|lost|drew", said, re.IGNORECASE), said
        # With no fingerprint, the system is asked first.
        bare = re.search(r"//([^/#]+)", invite)[1]
        download.run("bot", "bot.py:choose", "domination", bare, *flags, PLAYHALL_HOME="guest")
        download.run("admin", "stop", "--data", "hall")
        logged = finish(server)
        assert not re.search("WARNING|ERROR", logged), logged
    finally:
        server.kill()


def links_on_and_off(download):
    """This would change the registry of a real Windows, so there it only asks."""
    before = download.run("links")
    if sys.platform == "linux":
        download.run("links", "on")
        assert download.run("links") != before
        download.run("links", "off")
        assert download.run("links") == before


def tournament_in_the_background(download):
    entrants = ["--entrants", "easy,hard,normal,Second=easy", "--seed", 1]
    said = download.run("watch", "domination", "--tournament", *entrants, "--text")
    assert "wins" in said and "worker" not in said, said


def screenshots(download, display):
    for game in GAMES:
        flags = ["--seed", 5, "--screenshot", f"{game}.png", "--after", 3]
        # Wine draws through X, and Linux itself needs no display.
        screen = {"DISPLAY": display} if download.windows else {}
        download.run("watch", game, *flags, PLAYHALL_BOT_DELAY="1", **screen)
        assert (download.folder / f"{game}.png").stat().st_size > EMPTY_PICTURE_BYTES


def hosted_match(download, display):
    """The host gives their seat to `hard`, and watches it play against a guest."""
    from tests.download.window import Window

    with closing(Window(download, display)) as host:
        for widget in ("game:domination", "host", "port"):
            host.click(widget)
        host.press("ctrl+a")
        host.type(port := str(_free_port()))
        host.click("submit")
        code = host.until(lambda _, texts: _first(r"Room (\w+)$", texts))
        host.click("seat:0")
        host.click("seat:0:hard")
        host.sees("Hard bot")
        invite = host.facts["invite"].replace("#", f"/{code}#")
        assert invite.startswith(f"playhall://127.0.0.1:{port}/"), invite
        flags = ["--count", 1, "--name", "Guest"]
        guest = download.start(
            "bot", "bot.py:choose", "domination", invite, *flags, PLAYHALL_HOME="guest"
        )
        try:
            host.until(lambda _, texts: "Guest" in texts or guest.poll() is not None)
            assert guest.poll() is None, guest.stdout.read()
            host.click("start")
            said = finish(guest)
        finally:
            guest.kill()
        assert re.search("won|lost|drew", said, re.IGNORECASE), said
        host.sees(" wins")
        host.frames(10)
        host.photograph(download.folder / "hosted.png")
        assert host.facts["answers"] and all(host.facts["answers"])
        assert host.facts["streams"] != download.windows


def review_in_the_window(download, display):
    from tests.download.window import Window

    with closing(Window(download, display, "replay", _replay(download), "--review")) as window:
        window.until(lambda *_: window.facts.get("reviews"))
        window.frames(3)
        window.photograph(download.folder / "review.png")


def window_in_turkish(download, display):
    """The nation's name needs Babel's data, and the rest needs the catalogue."""
    from tests.download.window import Window

    match = ["watch", "nations", "--set", "home=Germany"]
    with closing(Window(download, display, *match, PLAYHALL_LANGUAGE="tr")) as window:
        window.sees("Almanya")
        window.click("settings")
        window.sees("GRAFİK KALİTESİ")


COMMANDS = (
    contents, matches_in_two_processes, review_and_verify, schema_with_docstrings, own_bot,
    library_path_of_a_program, server_with_a_guest, links_on_and_off, tournament_in_the_background,
)  # fmt: skip
WINDOWS = (screenshots, hosted_match, review_in_the_window, window_in_turkish)


def check(download, *, graphics=True, only=None):
    """Run the checks, and return whether all passed."""
    (download.folder / "bot.py").write_text(BOT)
    checks = [(each, ()) for each in COMMANDS]
    if download.windows:
        checks.remove((library_path_of_a_program, ()))
    with ExitStack() as stack:
        if graphics:
            from tests.download.window import x_server

            display = stack.enter_context(x_server())
            checks += [(each, (display,)) for each in WINDOWS]
        chosen = [pair for pair in checks if not only or re.search(only, pair[0].__name__)]
        passed = [_passes(each, download, *more) for each, more in chosen]
    print(f"{sum(passed)} of {len(passed)} passed. The files are in {download.folder}")
    return bool(passed) and all(passed)


def add_options(parser):
    parser.add_argument("--into", type=Path, metavar="DIR", help="an empty folder; else a new one")
    parser.add_argument("--only", metavar="PATTERN", help="run the checks with such names")


def work_folder(chosen):
    return (chosen.into or Path(tempfile.mkdtemp(prefix="playhall-download-"))).resolve()


def main():
    parser = argparse.ArgumentParser(description="Check a built download.")
    parser.add_argument("archive", type=Path)
    parser.add_argument("--no-graphics", action="store_true", help="run only the commands")
    parser.add_argument("--through", default="", metavar="COMMAND", help="a sandbox to run it in")
    add_options(parser)
    chosen = parser.parse_args()
    download = Unpacked(chosen.archive, work_folder(chosen), shlex.split(chosen.through))
    sys.exit(not check(download, graphics=not chosen.no_graphics, only=chosen.only))


def _passes(function, *arguments):
    try:
        function(*arguments)
    except Exception:
        print(f"FAILED  {function.__name__}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"passed  {function.__name__}", flush=True)
    return True


def _replay(download):
    if not (folder := download.folder / "replays").exists():
        download.run(
            "match", "domination", "--seats", "easy,easy", "--seed", 1, "--save", "replays"
        )
    return os.path.relpath(min(folder.iterdir()), download.folder)


def _first(pattern, texts):
    return next((found[1] for text in texts if (found := re.match(pattern, text))), None)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


if __name__ == "__main__":
    main()
