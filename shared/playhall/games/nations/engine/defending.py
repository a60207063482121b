"""Where the players of the side without the ball go: their block, their marking and their press."""

from typing import Final

from playhall.games.nations.engine.attacking import PUSH
from playhall.games.nations.engine.running import nearest, set_destination
from playhall.games.nations.model import ALL_OUT, State, boldness, clamp, squad_of
from playhall.games.nations.pitch import (
    CENTRE_BACKS,
    FORWARD,
    HALF_LENGTH,
    HOLDING_MIDFIELDER,
    MIDFIELDERS,
    SQUAD,
    STRIKER,
    TEAM_SIZE,
)
from playhall.games.nations.styles import TACTICS

JOG_PACE: Final = 0.86
"""The speed of a player who is keeping position, as a share of the side's pace."""
DEEPEST: Final = -19.0
ZONE: Final = 4.5
"""A defender marks an opponent who is this near to their place."""
TIGHTNESS: Final = 0.5
"""How far a marker leaves their place for the opponent, as a share of the way."""
FULL_PRESS: Final = 20.0
"""A side that goes in for the ball further up the pitch than this also marks every opponent."""
LINE_PER_EDGE: Final = 6.0
"""The stronger side defends further up the pitch, and the weaker one deeper."""


def presses_to(state: State, side: int) -> float:
    """Return how far up the pitch a side goes in for the ball. At the last, it always does."""
    team = state.teams[side]
    return TACTICS[team.style].presses_to if team.stance != ALL_OUT else HALF_LENGTH


def take_defending_shape(state: State, side: int, up: float, across: float) -> None:
    """Form a block between the goal and the ball, which is at this point of its own coordinates."""
    team, forward, rivals = state.teams[side], FORWARD[side], squad_of(state, 1 - side)[1:]
    raised = TACTICS[team.style].line + 0.6 * PUSH * team.stance
    raised -= LINE_PER_EDGE * boldness(state, 1 - side)
    line = clamp(min(0.62 * up - 10.5 + raised, up - 3), DEEPEST, raised - 1)
    pressing = up > 0 and presses_to(state, side) > FULL_PRESS
    for player in squad_of(state, side)[1:]:
        place = player.number % TEAM_SIZE
        u, v = _defending_place(place, line, across, team.stance)
        x, y = u * forward, v * forward
        if pressing or place <= MIDFIELDERS[-1]:
            rival, distance = nearest(rivals, x, y)
            if distance < ZONE + 2 * pressing:
                x += TIGHTNESS * (rival.x + 0.3 * rival.vx - forward - x)  # Stay on the goal side.
                y += TIGHTNESS * (0.9 * rival.y - y)
        set_destination(player, x, y, team.pace * JOG_PACE, 2.2)


def _defending_place(place: int, line: float, across: float, stance: int) -> tuple[float, float]:
    # This is 0 when the side is pinned in its own box, where the block is at its tightest.
    room = clamp((line - DEEPEST) / 10, 0.0, 1.0)
    y = SQUAD[place].y
    if place == CENTRE_BACKS[1] and stance == ALL_OUT:
        return line + 17, 0.3 * across - 3
    if place in CENTRE_BACKS:
        spread = 0.0 if stance == ALL_OUT else y * (0.55 + 0.3 * room)
        return line, spread + (0.16 + 0.1 * room) * across
    if place == HOLDING_MIDFIELDER:
        return line + 3.5 + 1.5 * room + 1.5 * stance, 0.35 * across
    if place in MIDFIELDERS:
        return line + 3.5 + 3 * room + 2.5 * stance, y * (0.66 + 0.1 * room) + 0.33 * across
    if place == STRIKER:
        return line + 16 + stance, 0.25 * across
    return line + 12.5 + 1.5 * stance, 0.75 * y + 0.25 * across
