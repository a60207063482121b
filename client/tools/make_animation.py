"""Record a short clip of each game for the README. It needs Pillow, and takes a few minutes.

Run it from the project's folder: python client/tools/make_animation.py
"""

import time
from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

import pygame
import trio
import trio.testing
from PIL import Image

from playhall.catalog import find_game
from playhall.protocol.messages import Speed
from playhall.remote import Hall, Room
from playhall_client.app import App
from playhall_client.gl.capture import capture
from playhall_client.gl.window import Window
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create, all_bots

FILE = "docs/pictures/games.webp"
SIZE, SHOWN_SIZE = (1280, 720), (880, 495)
SEED = 5
RATE, SECONDS = 15, 2.6
SLOWDOWN = 4
"""The server runs this many times slower, so that a software renderer misses no frame."""
LEAD_IN = {"atwar": 3, "nations": 1, "domination": 4, "kale": 2, "multiverse": 3}
"""The seconds for which each game runs at 4x speed before the recording starts."""


async def start_match(key: str, hall: Hall) -> None:
    room = await Create(key, all_bots(find_game(key)), seed=SEED)(hall)
    for _ in range(3 * (key == "multiverse")):
        await room.act({"type": "add_character"})


def run(app: App, seconds: float) -> Iterator[None]:
    for _ in range(round(seconds * RATE)):
        due = time.perf_counter() + SLOWDOWN / RATE
        app.step(1 / RATE)
        yield
        time.sleep(max(0, due - time.perf_counter()))


def record(app: App, key: str) -> Iterator[Image.Image]:
    app.go(OfflineServer(saved=False), partial(start_match, key))
    while not (app.context.session and (table := app.context.session.table)):
        app.step(1 / RATE)
    phases: list[tuple[Speed, float]] = [(4, LEAD_IN[key]), (1, 1)]
    for speed, seconds in phases:
        table.ask(Room.pace, speed=speed)
        list(run(app, seconds))
    for _ in run(app, SECONDS):
        picture = Image.frombytes("RGB", SIZE, pygame.image.tobytes(capture(SIZE), "RGB"))
        yield picture.resize(SHOWN_SIZE, Image.Resampling.LANCZOS)
    app.context.leave()


def main() -> None:
    with patch.object(trio, "run", partial(trio.run, clock=trio.testing.MockClock(1 / SLOWDOWN))):
        app = App(Window(SIZE, fullscreen=False, needs_display=False), best_quality=True)
        first, *rest = (picture for key in LEAD_IN for picture in record(app, key))
    app.close()
    first.save(FILE, save_all=True, append_images=rest, duration=1000 // RATE, loop=0, quality=55)


if __name__ == "__main__":
    main()
