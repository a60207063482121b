"""Each team's keys, which are bound by their places on the keyboard, and their names."""

from collections.abc import Mapping
from typing import NamedTuple

import pygame

from playhall_client.kit import Table
from playhall_client.look import gettext, joined, pgettext


class Keys(NamedTuple):
    left: int
    right: int
    up: int
    down: int
    anticlockwise: int
    clockwise: int
    shoot: int
    pass_turn: int
    to_ball: int
    keeper_up: int
    keeper_down: int
    softer: int
    harder: int


TEAM_KEYS = (
    Keys(
        pygame.KSCAN_A, pygame.KSCAN_D, pygame.KSCAN_W, pygame.KSCAN_S,
        pygame.KSCAN_Q, pygame.KSCAN_E, pygame.KSCAN_SPACE, pygame.KSCAN_X,
        pygame.KSCAN_C, pygame.KSCAN_R, pygame.KSCAN_F, pygame.KSCAN_1, pygame.KSCAN_2,
    ),
    Keys(
        pygame.KSCAN_LEFT, pygame.KSCAN_RIGHT, pygame.KSCAN_UP, pygame.KSCAN_DOWN,
        pygame.KSCAN_COMMA, pygame.KSCAN_PERIOD, pygame.KSCAN_RETURN, pygame.KSCAN_BACKSPACE,
        pygame.KSCAN_M, pygame.KSCAN_I, pygame.KSCAN_K, pygame.KSCAN_9, pygame.KSCAN_0,
    ),
)  # fmt: skip

_ARROWS = pgettext("kale", "Arrows")
_NAMES = (
    {
        "walk": "WASD", "turn": "Q, E", "shoot": pgettext("kale", "Space"), "pass_turn": "X",
        "to_ball": "C", "keeper": "R, F", "power": "1, 2",
    },
    {
        "walk": _ARROWS, "turn": gettext("Comma, full stop"), "shoot": "Enter",
        "pass_turn": "Backspace", "to_ball": "M", "keeper": "I, K", "power": "9, 0",
    },
)  # fmt: skip
_SINGLE_PLAYER_NAMES = _NAMES[0] | {"walk": joined(" / ", ["WASD", _ARROWS])}


def keys_for(table: Table, seat: int) -> tuple[Keys, ...]:
    """Return the sets of keys that play this seat: both, unless two people share the keyboard."""
    return (TEAM_KEYS[seat],) if len(table.mine) > 1 else TEAM_KEYS


def key_names(table: Table, seat: int) -> Mapping[str, str]:
    """Return the names of this seat's keys by their purpose, to fill a text's placeholders with."""
    return _NAMES[seat] if len(table.mine) > 1 else _SINGLE_PLAYER_NAMES
