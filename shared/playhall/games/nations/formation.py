"""Positioning off the ball. One player of each side chases it, and the rest keep the formation."""

from math import sqrt
from typing import Final

from playhall.dice import Stream
from playhall.games.nations.flight import predict_position
from playhall.games.nations.model import NOBODY, Player, State, clamp, shot_in_flight
from playhall.games.nations.pitch import (
    FORWARD,
    HALF_GOAL,
    HALF_LENGTH,
    KEEPER,
    SQUAD,
    TEAM_SIZE,
)
from playhall.games.nations.running import set_destination

JOG_PACE: Final = 0.85
"""The speed of a player who is keeping position, as a share of the side's pace."""
STUMBLE_PACE: Final = 0.45
"""The speed of a chaser who cannot play the ball yet, as a share of the side's pace."""
CHASER_BIAS: Final = 0.7
"""The current chaser's squared distance is scaled by this, so that the job does not flip often."""
DEEPEST: Final = -19.5
HIGHEST: Final = 19.0
KEEPERS_AREA: Final = 6.0
LOOKAHEAD_SECONDS: Final = (0.1, 0.25, 0.45, 0.7, 1.0, 1.4)
"""The times, in seconds from now, at which a chaser considers meeting the ball."""


def take_up_positions(state: State) -> None:
    for side in (0, 1):
        squad = state.players[side * TEAM_SIZE : (side + 1) * TEAM_SIZE]
        state.teams[side].chaser = chaser = _choose_chaser(state, side, squad)
        _keep_shape(state, side, squad)
        _keep_goal(state, squad[KEEPER])
        if chaser != NOBODY:
            _chase(state, state.players[chaser])


def start_new_runs(state: State, side: int, draws: Stream) -> None:
    """Send two random attacking players on new runs. This happens at every kick."""
    for _ in range(2):
        player = state.players[side * TEAM_SIZE + draws.between(3, TEAM_SIZE - 1)]
        player.roam_x, player.roam_y = draws.uniform(-2.0, 3.0), draws.uniform(-3.0, 3.0)


def _choose_chaser(state: State, side: int, squad: list[Player]) -> int:
    ball, carry = state.ball, state.carry
    if carry and (ball.side == side or carry.player % TEAM_SIZE == KEEPER):
        return NOBODY
    if ball.side == side and ball.receiver != NOBODY:
        return ball.receiver
    x, y = predict_position(ball, 0.35)
    keeper_may = not carry and not shot_in_flight(state) and _near_goal(side, x, y)
    best, least, chasing = NOBODY, 1e9, state.teams[side].chaser
    for player in squad if keeper_may else squad[1:]:
        dx, dy = player.x - x, player.y - y
        squared = (dx * dx + dy * dy) * (CHASER_BIAS if player.number == chasing else 1.0)
        if player.busy_until > state.clock:
            squared += 9.0
        if squared < least:
            best, least = player.number, squared
    return best


def _near_goal(side: int, x: float, y: float) -> bool:
    return x * FORWARD[side] < KEEPERS_AREA - HALF_LENGTH and abs(y) < KEEPERS_AREA


def _keep_shape(state: State, side: int, squad: list[Player]) -> None:
    """Shift the formation with the ball: wide and high in attack, narrow and deep in defence."""
    ball, forward, pace = state.ball, FORWARD[side], state.teams[side].pace * JOG_PACE
    up, across = (ball.x + 0.3 * ball.vx) * forward, ball.y + 0.3 * ball.vy
    attacking = ball.side == side
    carrier = state.carry.player if state.carry else NOBODY
    # Near either goal, everyone closes in on it.
    width = (1.0 if attacking else 0.78) * (1.0 - 0.00075 * up * up)
    drift = across * (0.2 if attacking else 0.36)
    for place in range(1, TEAM_SIZE):
        player, role = squad[place], SQUAD[place]
        if player.number == carrier:
            continue
        x, y = role.x + role.follows * up, role.y * forward * width + drift
        if attacking:
            x, y = x + role.joins + player.roam_x, y + player.roam_y
        player.to_x = forward * (DEEPEST if x < DEEPEST else HIGHEST if x > HIGHEST else x)
        player.to_y = -12.5 if y < -12.5 else 12.5 if y > 12.5 else y
        player.pace, player.haste = pace, 1.7


def _keep_goal(state: State, keeper: Player) -> None:
    """Put the keeper between the goal and the ball, unless facing a shot or holding it."""
    shot = shot_in_flight(state)
    if (shot and shot.player // TEAM_SIZE != keeper.side) or (
        state.carry and state.carry.player == keeper.number
    ):
        return
    ball, goal_x = state.ball, -HALF_LENGTH * FORWARD[keeper.side]
    dx, dy = ball.x - goal_x, ball.y
    distance = sqrt(dx * dx + dy * dy) + 0.01
    out = clamp(0.9 + 0.06 * distance, 1.5, 3.2) / distance
    y = clamp(dy * out * 1.15, 0.8 - HALF_GOAL, HALF_GOAL - 0.8)
    set_destination(keeper, goal_x + dx * out, y, state.teams[keeper.side].pace * JOG_PACE, 3.5)


def _chase(state: State, player: Player) -> None:
    ball, pace = state.ball, state.teams[player.side].pace
    if player.busy_until > state.clock:
        pace *= STUMBLE_PACE
    x = y = 0.0
    for seconds in LOOKAHEAD_SECONDS:  # Find the first point that can be reached in time.
        x, y = predict_position(ball, seconds)
        dx, dy, reach = x - player.x, y - player.y, pace * seconds + 0.6
        if dx * dx + dy * dy < reach * reach:
            break
    if state.carry:  # Approach a dribbler from the goal side.
        x -= 0.6 * FORWARD[player.side]
    set_destination(player, x, y, pace, 5.0)
