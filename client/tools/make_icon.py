"""Draw Playhall's icon, which is the logo of the home screen.

Run it from the project's folder: python client/tools/make_icon.py
"""

import json

import pygame
import pygame.freetype

from playhall_client.assets import FOLDER
from playhall_client.base.colour import Colour
from playhall_client.ui import theme

SIDE = 256
DRAWN = 4 * SIDE
"""It is drawn this large and then shrunk, which smooths its corners."""


def _bytes(colour: Colour) -> list[int]:
    return [round(255 * part) for part in colour]


def main() -> None:
    pygame.freetype.init()
    ends = pygame.Surface((1, 2), pygame.SRCALPHA)
    ends.set_at((0, 0), _bytes(theme.ACCENT.lighter(0.15)))
    ends.set_at((0, 1), _bytes(theme.ACCENT_DEEP))
    icon = pygame.transform.smoothscale(ends, (DRAWN, DRAWN))

    shape = pygame.Surface(icon.size, pygame.SRCALPHA)
    shape.fill((255, 255, 255, 0))
    tile = shape.get_rect().scale_by(0.94)
    pygame.draw.rect(shape, "white", tile, border_radius=DRAWN // 4)
    icon.blit(shape, special_flags=pygame.BLEND_RGBA_MULT)

    font = pygame.freetype.Font(FOLDER / "fonts" / "lucide.ttf", 0.66 * DRAWN)
    letter = chr(json.loads((FOLDER / "fonts" / "lucide.json").read_bytes())["dices"])
    dice, _ = font.render(letter, _bytes(theme.ON_ACCENT))
    icon.blit(dice, dice.get_rect(center=tile.center))
    pygame.image.save(pygame.transform.smoothscale(icon, (SIDE, SIDE)), FOLDER / "icon.png")


if __name__ == "__main__":
    main()
