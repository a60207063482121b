"""Saves a picture of every screen of the tour, with no display.

python -m tests.support.pictures FOLDER [--sizes WxH[@2],...] [--walks NAME,...] [--language CODE]

The language `pseudo` is the made-up one that is 40% longer than English. With `--marks`, every
walk has colour-blind marks on, and not only those that turn them on.
"""

import argparse
import os
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pygame

from playhall_client.i18n import languages
from tests.support.driver import Driver, fill_no_pixels, fill_pixels
from tests.support.guests import Guests
from tests.support.processes import Served
from tests.support.pseudo_language import pseudo_language
from tests.support.screen import layout_faults
from tests.support.tour import WALKS


def paint_one_frame(driver):
    """Return a picture of the window. Only this frame fills pixels, which is the slow part."""
    fill_pixels(driver.app.stage)
    driver.step(dt=0)
    picture = driver.picture()
    fill_no_pixels()
    return picture


def save_pictures(folder, size, walk, *, marks):
    points, _, density = size.partition("@")
    pixels = tuple(map(int, points.split("x")))
    with tempfile.TemporaryDirectory() as home, closing(Guests()) as guests:
        os.environ |= {"PLAYHALL_HOME": home, "SDL_VIDEODRIVER": "offscreen"}
        served = Served(Path(home, "data"), (), {})
        driver = Driver(pixels, painted=True, best_quality=True)
        driver.app.context.remember(marks=marks)
        # Mini Kale has a language switch of its own.
        driver.app.context.memorise("kale", language=os.environ.get(languages.VARIABLE))
        fill_no_pixels()
        seen = tuple(side // int(density or 1) for side in pixels)
        try:
            with patch.object(type(driver.window), "size", seen):
                for name in walk(driver, served, guests):
                    pygame.image.save(paint_one_frame(driver), folder / f"{size}-{name}.png")
                    for fault in layout_faults(driver.page, driver.app.ui.window):
                        print(f"{size}-{name}: {fault}")
        finally:
            served.stop()
            driver.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", default="420x800,1280x720,2560x1440@2")
    parser.add_argument("--walks", default=",".join(WALKS))
    parser.add_argument("--language", default="en")
    parser.add_argument("--marks", action="store_true")
    chosen = parser.parse_args()
    chosen.folder.mkdir(parents=True, exist_ok=True)
    os.environ[languages.VARIABLE] = chosen.language
    if chosen.language == "pseudo":
        languages.load = lambda *_: pseudo_language()
    for size in chosen.sizes.split(","):
        for name in chosen.walks.split(","):
            save_pictures(chosen.folder, size, WALKS[name], marks=chosen.marks)


if __name__ == "__main__":
    main()
