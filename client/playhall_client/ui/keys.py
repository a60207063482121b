"""The keys with which a board is played."""

import pygame

STEERING = {
    (-1, 0): (pygame.KSCAN_LEFT, pygame.KSCAN_A),
    (1, 0): (pygame.KSCAN_RIGHT, pygame.KSCAN_D),
    (0, -1): (pygame.KSCAN_UP, pygame.KSCAN_W),
    (0, 1): (pygame.KSCAN_DOWN, pygame.KSCAN_S),
}
"""By the way that they point: across, and down."""
CHOOSE = (pygame.KSCAN_SPACE, pygame.KSCAN_RETURN, pygame.KSCAN_KP_ENTER)
DOUBLE_CLICK_SECONDS = 0.35
"""The second half of a double click must not let go of what its first half chose."""
