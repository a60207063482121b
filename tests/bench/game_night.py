"""Plays three games in one room with six real windows: python -m tests.bench.game_night

Players join late, crash, reconnect, change seats and quit, by real clicks and keys under Xvfb. It
fails if a window does not show what it should, or logs anything.
"""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.support.desktop import Desktop
from tests.support.processes import Served

ADA, BO, CY, DI, ED, FAY = "Ada", "Богдан", "Çağrı", "张伟", "محمد", "Wolfeschlegelsteinhausen"
SIZE = ("--size", "400x640")


class Night:
    """The windows that are open, by their players' names."""

    def __init__(self, folder, stack):
        self._folder, self._open = folder, {}
        stack.callback(self._end)

    def __getitem__(self, name):
        return self._open[name]

    def crash(self, name):
        self._open.pop(name).kill()

    def close_window(self, name):
        self._open.pop(name).close()

    def all_see(self, words):
        for window in self._open.values():
            window.sees(words)
        print(f"{len(self._open)} windows: {words}", flush=True)

    def _end(self):
        with ExitStack() as windows:
            for window in self._open.values():
                windows.callback(window.close)


class ServedNight(Night):
    """A night on a dedicated server, in windows that run from this checkout."""

    def __init__(self, folder, stack):
        self.served = Served(folder / "data", (), {"PLAYHALL_STAND_IN_AFTER": 25})
        stack.callback(self._stop_server)
        super().__init__(folder, stack)

    def open_window(self, name, *arguments):
        self._open[name] = Desktop(self._folder / name, *arguments, *SIZE, LP_NUM_THREADS=1)
        return self._open[name]

    def join(self, name, code):
        return self.open_window(name, "join", self.served.invite_to(code), "--name", name)

    def _stop_server(self):
        assert "Traceback" not in self.served.stop()


def resign(window):
    window.click("resign")
    window.click("resign:confirm")


def change_game(owner, key):
    owner.click("room")
    for control in ("tab:game", "game", f"game:{key}"):
        owner.click(control)


def atwar(night):
    ada = night.open_window(ADA, "join", night.served.invite, "--name", ADA)
    for control in ("new", "submit", "seats:more"):
        ada.click(control)
    code = ada.until(lambda _, texts: next((t[5:] for t in texts if t.startswith("Room ")), None))
    for name in (BO, CY, DI):
        night.join(name, code).sees(ADA)
    night[BO].sees(f"{ADA} will start the match")
    ada.click("start")
    ada.sees("Your turn")
    night.join(ED, code).sees("No seat is free, so you are watching")
    ada.click("end_turn")
    ada.click("forfeit")
    night[BO].sees("Your turn")
    night.crash(BO)
    night.all_see(f"{BO} is away")
    night.join(BO, code).sees("Your turn")
    night.join(FAY, code).sees(f"{BO}’s turn")
    night[BO].click("end_turn")
    night[BO].click("forfeit")
    for name in (CY, DI, BO):
        resign(night[name])
    night.all_see("WINS")
    return code


def domination(night):
    change_game(night[ADA], "domination")
    night[ADA].click("tab:seats")
    night[BO].click("stand:1")
    night[ED].click("sit:1")
    night[FAY].sees(f"{ADA} will start the match")
    night[ADA].click("start")
    night.all_see("Round 1")
    night.close_window(ED)
    night[ADA].sees(f"{ED} lost the connection")
    resign(night[ADA])
    night.all_see(f"{ED} wins")


def kale(night, code):
    change_game(night[ADA], "kale")
    night[FAY].click("sit")
    night[ADA].find("start")
    night[ADA].click("back")
    night[ADA].find("new")
    night.close_window(ADA)
    night.join(ED, code).sees("Mini Kale")
    night[FAY].click("start")
    night.all_see("Zar:")
    resign(night[FAY])
    night.all_see("MAÇ BİTTİ")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        night = ServedNight(Path(scratch), stack)
        code = atwar(night)
        domination(night)
        kale(night, code)
