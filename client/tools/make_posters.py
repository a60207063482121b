"""Take a screenshot of a game's scene, with no panels, for its poster on the home screen.

Run it from the project's folder: python client/tools/make_posters.py GAME SECONDS
"""

import sys
from collections.abc import Sequence
from unittest.mock import patch

import pygame

from playhall.catalog import find_game
from playhall.remote import Hall
from playhall_client.app import App
from playhall_client.gl.batch import Atmosphere, Batch
from playhall_client.gl.camera import Lens
from playhall_client.gl.capture import capture
from playhall_client.gl.renderer import Stage
from playhall_client.gl.window import Window
from playhall_client.look import looks
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create, all_bots

SIZE = (1280, 720)
SEED = 5
VIEWPOINTS = {
    "atwar": ((-7.0, 17.0, 17.5), (-0.6, 0.0, -2.2), 35.0),
    "nations": ((27.0, 17.0, 29.0), (1.0, 0.0, -2.0), 38.0),
    "domination": ((-9.0, 19.0, 22.0), (0.0, 0.0, -0.8), 38.0),
    "multiverse": ((5.0, 10.0, 21.0), (0.0, 2.6, -1.0), 38.0),
    "kale": ((0.0, 720.0, 520.0), (0.0, 0.0, 25.0), 38.0),
}
"""Each game's camera position, target, and field of view in degrees."""
OPENINGS = {"multiverse": ["add_character"] * 3 + ["transform"] * 2 + ["world_event"] * 5}


def main(key: str, seconds: float) -> None:
    window = Window(SIZE, fullscreen=False, needs_display=False)
    app, draw = App(window, best_quality=True), Stage.draw

    def draw_from_viewpoint(
        stage: Stage, _: Lens, air: Atmosphere, batches: Sequence[Batch]
    ) -> None:
        draw(stage, Lens(*VIEWPOINTS[key], app.ui.window, app.ui.window), air, batches)

    async def start_match(hall: Hall) -> None:
        room = await Create(key, all_bots(find_game(key)), seed=SEED)(hall)
        for action in OPENINGS.get(key, ()):
            await room.act({"type": action})

    app.go(OfflineServer(saved=False), start_match)
    clock = pygame.Clock()
    with patch.object(Stage, "draw", draw_from_viewpoint):
        while app.ui.time < seconds:
            app.step(clock.tick(60) / 1000)
    app.stage.present()
    pygame.image.save(capture(SIZE), str(looks()[key].poster))
    app.close()


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
