"""Clicks, drags, types and resizes at random, to find a crash or a dead end in the window:
python -m tests.bench.monkey [INPUTS [SEED]]

It runs in a network namespace of its own, so nothing that it types can reach another computer.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pygame

from playhall.protocol.address import Address
from playhall_client.look import find_installed, looks
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create, against_bots
from playhall_client.session.servers import RemoteServer
from tests.support.driver import Driver
from tests.support.processes import Served
from tests.support.tour import CHAT, OTHERS

SIZES = ((420, 800), (400, 540), (900, 560))
KEYS = "TAB TAB RETURN SPACE UP DOWN LEFT RIGHT ESCAPE F1 F3 COMMA PERIOD a d e h n p q s t w"
TEXTS = (*OTHERS, CHAT, "", "0", "%s ##x", "x" * 600)
SKIPPED_CONTROLS = ("quit", "fullscreen", "search")
INPUTS_PER_SESSION = 150
STUCK_FRAMES = 100


def random_input(driver, rng):
    area = driver.app.ui.window
    anywhere = [area.at(rng.random(), rng.random()) for _ in range(2)]
    controls = [r.centre for name, r in driver.page.widgets.items() if name not in SKIPPED_CONTROLS]
    match rng.choices(("control", "click", "twice", "key", "type", "drag"), (8, 2, 1, 6, 1, 1))[0]:
        case "control" if controls:
            driver.click(rng.choice(controls))
        case "twice" if controls:
            driver.point(rng.choice(controls))
            driver.in_one_frame("click", "click")
        case "click":
            driver.click(anywhere[0])
        case "key":
            driver.press(rng.choice(KEYS.split()), rng.choice((0, 0, pygame.KMOD_SHIFT)))
        case "type":
            driver.type(rng.choice(TEXTS))
        case "drag":
            driver.drag(*anywhere)
            driver.wheel(rng.uniform(-9, 9))


def begin_session(driver, rng, served):
    game, _ = find_installed(rng.choice(list(looks())))
    seats = rng.choice((against_bots(game), ["me"] * game.default_seats))
    target = rng.choice((OfflineServer(), RemoteServer(Address.parse(served.invite))))
    context, intent = driver.app.context, Create(game.key, seats, start=rng.random() < 0.7)
    context.dialogs, context.replay_player = [ConnectingDialog(context, target, intent)], None


def main(inputs=3000, seed=1):
    rng, seen = random.Random(seed), Counter()
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"PLAYHALL_HOME": home, "SDL_VIDEODRIVER": "offscreen", "HOME": home}
        # A hall on loopback asks no router, and links are registered only in the scratch home.
        os.environ |= {"PLAYHALL_HOST": "127.0.0.1", "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
        served, driver = Served(Path(home, "data"), (), {}), Driver((900, 800))
        os.chdir(home)
        try:
            for number in range(inputs):
                if number % INPUTS_PER_SESSION == 0:
                    begin_session(driver, rng, served)
                if number % 40 == 0:
                    size = rng.choice(SIZES)
                with patch.multiple(type(driver.window), size=size, pixels=size):
                    random_input(driver, rng)
                    controls = (driver.step() or driver.page.widgets for _ in range(STUCK_FRAMES))
                    assert any(controls), f"A dead end: {driver.page.texts}"
                shown = driver.app.context.dialogs or [getattr(driver.app.screen, "scene", None)]
                seen[type(shown[-1] or driver.app.screen).__name__] += 1
        finally:
            logged = served.stop()
            driver.close()
    assert "Traceback" not in logged, logged
    print(f"{inputs} inputs, no crash and no dead end:", dict(seen.most_common()))


if __name__ == "__main__":
    if os.getenv("MONKEY_CAGED"):
        main(*map(int, sys.argv[1:]))
    else:
        inside = 'ip link set lo up && MONKEY_CAGED=1 exec "$0" -m tests.bench.monkey "$@"'
        sys.exit(
            subprocess.call(["unshare", "-rn", "sh", "-c", inside, sys.executable, *sys.argv[1:]])
        )
