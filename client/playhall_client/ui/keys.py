"""The keys for playing on a board."""

import pygame

DIRECTION_KEYS = {
    (-1, 0): (pygame.KSCAN_LEFT, pygame.KSCAN_A),
    (1, 0): (pygame.KSCAN_RIGHT, pygame.KSCAN_D),
    (0, -1): (pygame.KSCAN_UP, pygame.KSCAN_W),
    (0, 1): (pygame.KSCAN_DOWN, pygame.KSCAN_S),
}
"""The arrow key and the WASD key for each direction, as (x, y) with y pointing down."""
CONFIRM_KEYS = (pygame.KSCAN_SPACE, pygame.KSCAN_RETURN, pygame.KSCAN_KP_ENTER)
"""Space and both Enter keys, as in `ui.pressed(*CONFIRM_KEYS)`."""
DOUBLE_CLICK_SECONDS = 0.35
"""A second click within this time must not deselect what the first click selected."""
