"""Holds a game night from a download: python -m tests.bench.second_night ARCHIVE [PICTURES]

Ada hosts in the download's window, and three guests paste her invites. One of them has the last
release. They go through a challenge, a review, a league and a world cup, by real clicks and keys
under Xvfb. It fails if a window does not show what it should, or logs anything.

The archive must be built from this checkout. With a folder for PICTURES, which needs Pillow, it
saves the windows side by side at each turn of the night. It runs in a network namespace of its
own, so the hall can reach no router and no other computer.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.bench.game_night import Night, resign
from tests.compat.release import COMMIT, ROOT, Release
from tests.download.unpacked import Unpacked
from tests.download.window import Window, x_server
from tests.support.desktop import Desktop

ADA, BO, CY, OLD = "Ada", "Богдан", "Çağrı", "Olga"
WIDTH, HEIGHT, GAP = 420, 680, 8
SIZE = ("--size", f"{WIDTH}x{HEIGHT}")
VARIABLES = {"LP_NUM_THREADS": "1", "PLAYHALL_BOT_DELAY": "1"}
BREAK_PATIENCE_SECONDS = 60
FORFEIT_PATIENCE_SECONDS = 300
CUP_PATIENCE_SECONDS = 1800
"""A cup's matches have the lowest priority, so they are slow on a busy computer."""
IN_NAMESPACE = (
    # X servers find a free display by the network, and would replace the sockets of those outside.
    "mkdir -p /tmp/.X11-unix && mount -t tmpfs none /tmp/.X11-unix && ip link set lo up && "
    'NIGHT_CAGED=1 exec "$0" -m tests.bench.second_night "$@"'
)


class HostedNight(Night):
    """A night in the hall of one of its players. Each has a screen and a clipboard of their own."""

    def __init__(self, folder, stack, archive, pictures=None):
        self._download, self._pictures = Unpacked(archive, folder), pictures
        self._screens, self._moments = stack.enter_context(ExitStack()), 0
        super().__init__(folder, stack)

    def open_download(self, name):
        own = self._download.for_player(self._folder / name)
        display = self._screens.enter_context(x_server())
        self._open[name] = Window(own, display, *SIZE, **VARIABLES)
        return self._open[name]

    def open_release(self, name):
        """Open the window of the last release, which is read by that release's own test tools."""
        release = Release(self._folder / "release")
        (support := release.folder / "tests" / "support").mkdir()
        for file in ("__init__.py", "support/observed.py", "support/screen.py"):
            source = subprocess.check_output(["git", "-C", ROOT, "show", f"{COMMIT}:tests/{file}"])
            (support.parent / file).write_bytes(source)
        (support / "driver.py").write_text("def fill_no_pixels(): pass\n")
        variables = VARIABLES | release.variables | {"PYTHONSAFEPATH": 1}
        self._open[name] = Desktop(self._folder / name, *SIZE, **variables)
        return self._open[name]

    def note(self, moment):
        """Say how far the night has come, and save a picture of it if those are wanted."""
        self._moments += 1
        print(f"{time.strftime('%X')}  {moment}", flush=True)
        if self._pictures:
            self._photograph(self._pictures / f"{self._moments:02} {moment}.png")

    def _photograph(self, file):
        from PIL import Image, ImageGrab

        time.sleep(1)  # Dialogs and toasts fade in.
        sheet = Image.new("RGB", ((WIDTH + GAP) * len(self._open), HEIGHT), "white")
        for number, window in enumerate(self._open.values()):
            lines = window.xdotool("getwindowgeometry", "--shell", window.window).split()
            place = dict(line.split("=") for line in lines)
            x, y = int(place["X"]), int(place["Y"])
            display = window.run("printenv", "DISPLAY").strip()
            picture = ImageGrab.grab((x, y, x + WIDTH, y + HEIGHT), xdisplay=display)
            sheet.paste(picture, ((WIDTH + GAP) * number, 0))
        sheet.save(file)


def click(window, *controls):
    """Click each in turn. A form may change its size after a click, so that is given time."""
    for control in controls:
        window.click(control)
        window.frames(3)


def paste(window, field, text):
    """Replace a field's text. xdotool cannot type letters that the keyboard's layout lacks."""
    # xclip stays to serve the text, so it must not keep our pipe open.
    window.run("sh", "-c", 'printf %s "$0" | xclip -selection clipboard >/dev/null 2>&1', text)
    window.click(field)
    for keys in ("ctrl+a", "ctrl+v"):
        window.frames(2)
        window.press(keys)
    window.frames(3)


def copy_invite(window):
    """Return the invite of the room or the tournament that the window shows, and its code."""
    click(window, "invite", "copy:0")
    window.sees("The invite is copied")
    invite = window.run("xclip", "-out", "-selection", "clipboard")
    return invite, re.fullmatch(r"playhall://127\.0\.0\.1:\d+/(\w+)#\w+", invite)[1]


def fill_in_invite(window, name, invite):
    window.click("join")
    paste(window, "name", name)
    paste(window, "address", invite)


def watch_room(window, players):
    """Watch the room of these players from the released lobby, which has their names below it."""

    def room(_, texts):
        listed = [n for n, text in enumerate(texts) if set(text.split(", ")) == set(players)]
        return listed and texts[listed[0] - 1]

    window.click(f"watch:{wait(window, BREAK_PATIENCE_SECONDS, room)}")


def wait(window, seconds, condition):
    """Do as `window.until`, for something that takes minutes."""
    give_up_at = time.monotonic() + seconds
    while True:
        try:
            return window.until(condition)
        except AssertionError:
            if time.monotonic() > give_up_at or window.process.poll() is not None:
                raise


def podium(widgets, texts):
    """Return the headline of a finished tournament."""
    ended = (text for text in texts if text == "You win" or text.endswith(" wins"))
    return "tab:matches" in widgets and next(ended, None)


def arrive(night):
    ada, bo, old = night.open_download(ADA), night.open_download(BO), night.open_release(OLD)
    click(ada, "game:domination", "host")
    paste(ada, "name", ADA)
    ada.click("submit")
    invite, _ = copy_invite(ada)
    for name in (BO, OLD):
        fill_in_invite(night[name], name, invite)
        night[name].click("submit")
        ada.sees(name)
    bo.sees(f"{ADA} will start the match")
    old.sees("WATCHING")
    night.note("the guests are in")
    for guest in (old, bo):
        guest.click("back")
        guest.find("new")
    click(ada, "back", "leave")


def challenge(night):
    ada, bo, old = night[ADA], night[BO], night[OLD]
    click(ada, "tab:people", f"person:{OLD}", "challenge", "submit")
    ada.sees(f"{OLD} must update Playhall")
    night.note("the release cannot be challenged")
    while "close" in ada.until(lambda widgets, _: widgets):
        ada.press("Escape")
        ada.frames(5)
    click(ada, f"person:{BO}", "challenge", "game", "game:domination", "submit")
    bo.sees(f"{ADA} challenges you")
    night.note("a challenge")
    bo.click("challenge:accept")
    for player in (ada, bo):
        player.click("guide:skip")
    watch_room(old, (ADA, BO))
    order = (ada, bo) if "end_turn" in ada.until(lambda widgets, _: widgets) else (bo, ada)
    for number in (2, 3):
        for player in order:
            player.click("end_turn")
        bo.sees(f"Round {number}")
    resign(bo)
    ada.sees("Your rating")
    for window in (bo, old):
        window.sees(f"{ADA} wins")
    night.note("the challenge is won")
    for window in (bo, old):
        window.click("leave")


def review(night):
    ada, bo, old = night[ADA], night[BO], night[OLD]
    click(ada, "replay", "together", "submit")
    ada.sees("You are in control")
    _, code = copy_invite(ada)
    bo.click(f"watch:{code}")
    bo.sees(f"{ADA} is in control")
    for window in (ada, bo):
        window.click("switch")
    click(ada, "tab:decisions", "decision:0:0")
    click(bo, "tab:chat")
    bo.sees(f"Next, {ADA}")
    paste(bo, "chat", "Why that?")
    bo.press("Return")
    old.click(f"watch:{code}")
    old.sees("which your Playhall cannot follow")
    night.note("a review together")
    ada.click("back")
    bo.sees("You are in control")
    bo.click("back")


def league(night):
    """Çağrı comes too late to enter. Богдан's computer fails in the first match, for good."""
    ada, bo, old, cy = night[ADA], night[BO], night[OLD], night.open_download(CY)
    click(ada, "tab:rooms", "new_tournament", "game", "game:*night")
    ada.find("night:kale")
    ada.click("submit")
    invite, code = copy_invite(ada)
    bo.click(f"tournament:{code}")
    ada.sees(BO)
    click(ada, "level", "level:easy", "add_bot")
    bo.sees("Easy bot")
    fill_in_invite(cy, CY, invite)
    paste(old, "code", code)
    old.press("Return")
    old.sees("is a tournament, not a room")
    night.note("the league is open")

    ada.click("start")
    bo.sees("YOUR NEXT MATCH")
    cy.click("submit")
    cy.sees("Round 1: AtWar Mini")
    night.note("a latecomer")
    cy.click("watch:0")
    watch_room(old, (ADA, BO, "Easy bot"))
    night.all_see("Continent bonus")
    night.crash(BO)
    click(ada, "guide:skip", "end_turn", "forfeit")
    night.all_see(f"{BO} is away")
    night.note("a dropout")

    def next_step(widgets, texts):
        return next((w for w in ("tournament", "resign") if w in widgets), podium(widgets, texts))

    while (step := wait(ada, FORFEIT_PATIENCE_SECONDS, next_step)) in ("resign", "tournament"):
        if step == "resign":
            resign(ada)
        else:
            night.note("a match of the league is over")
            ada.click(step)
        ada.until(lambda widgets, _, step=step: not {step, "resign:confirm"} & widgets.keys())
    wait(cy, FORFEIT_PATIENCE_SECONDS, podium)
    cy.click("tab:table")
    cy.find(f"table:2:{BO}")
    night.note("the league is over")
    for window in (ada, cy):
        window.click("back")


def world_cup(night):
    ada, cy, old = night[ADA], night[CY], night[OLD]
    click(ada, "new_tournament", "game", "game:nations")
    ada.find("preset")
    ada.click("submit")
    _, code = copy_invite(ada)
    cy.click(f"tournament:{code}")
    cy.sees("The organiser will start it")
    ada.click("start")
    nations = ada.until(
        lambda widgets, _: [m[1] for name in widgets if (m := re.fullmatch("predict:0:(.+)", name))]
    )
    click(ada, f"predict:0:{nations[0]}", "watch:0")
    click(cy, f"predict:0:{nations[1]}", "adopt")
    paste(cy, "adopt:search", nations[1])
    cy.press("Return")
    cy.sees("YOUR NEXT MATCH TO WATCH")
    night.note("predictions")
    watch_room(old, nations)
    night.all_see("LIVE")
    night.note("a match of the cup")

    click(ada, "to_tournament", "end")
    cy.sees(wait(ada, CUP_PATIENCE_SECONDS, podium))
    ada.click("tab:bracket")
    cy.click("tab:picks")
    for words in (ADA, CY):
        cy.sees(words)
    old.find("new")
    night.note("the cup is over")


def main():
    parser = argparse.ArgumentParser(description="Hold a game night from a built download.")
    parser.add_argument("archive", type=Path)
    parser.add_argument("pictures", type=Path, nargs="?", help="a folder for screenshots")
    chosen = parser.parse_args()
    if not os.getenv("NIGHT_CAGED"):
        command = ["unshare", "-rnm", "sh", "-c", IN_NAMESPACE, sys.executable, *sys.argv[1:]]
        sys.exit(subprocess.call(command))
    if chosen.pictures:
        chosen.pictures.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        night = HostedNight(Path(scratch), stack, chosen.archive, chosen.pictures)
        for part in (arrive, challenge, review, league, world_cup):
            try:
                part(night)
            except AssertionError:
                night.note(f"a failure in {part.__name__}")
                raise


if __name__ == "__main__":
    main()
