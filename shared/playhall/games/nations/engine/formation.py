"""Positioning off the ball. One player of each side chases it, and the rest keep their shape."""

from typing import Final

from playhall.games.nations.engine.attacking import take_attacking_shape
from playhall.games.nations.engine.defending import presses_to, take_defending_shape
from playhall.games.nations.engine.flight import predict_position, seconds_to_fall
from playhall.games.nations.engine.goalkeeping import in_area, keep_goal
from playhall.games.nations.engine.passing import HEAD_HEIGHT
from playhall.games.nations.engine.running import set_destination
from playhall.games.nations.model import NOBODY, Player, State, shot_in_flight, squad_of
from playhall.games.nations.pitch import FORWARD, KEEPER, TEAM_SIZE

STUMBLE_PACE: Final = 0.45
"""The speed of a chaser who cannot play the ball yet, as a share of the side's pace."""
CLOSING_PACE: Final = 0.6
"""The same for one who closes the carrier down, in a place where the side does not press."""
CHASER_BIAS: Final = 0.7
"""The current chaser's squared distance is scaled by this, so that the job does not flip often."""
LOOKAHEAD_SECONDS: Final = (0.1, 0.25, 0.45, 0.7, 1.0, 1.4)
"""The times, in seconds from now, at which a chaser considers meeting the ball."""


def take_up_positions(state: State) -> None:
    ball = state.ball
    falls_in = 0.0 if state.carry else seconds_to_fall(ball, HEAD_HEIGHT)
    x, y = predict_position(ball, falls_in or 0.45)
    for side in (0, 1):
        if side != ball.side and state.clock < state.react_at:
            continue
        forward, squad = FORWARD[side], squad_of(state, side)
        # After a miss, both sides get ready for the keeper's pass.
        if (side == ball.side) != (ball.flight == "missed"):
            take_attacking_shape(state, side, x * forward, y * forward)
        else:
            take_defending_shape(state, side, x * forward, y * forward)
        keep_goal(state, squad[KEEPER])
        state.teams[side].chaser = chaser = _choose_chaser(state, side, squad, x, y)
        if chaser != NOBODY:
            _chase(state, state.players[chaser], falls_in)


def _choose_chaser(state: State, side: int, squad: list[Player], x: float, y: float) -> int:
    ball, carry = state.ball, state.carry
    if carry and (ball.side == side or carry.player % TEAM_SIZE == KEEPER):
        return NOBODY
    if ball.side == side and (ball.receiver != NOBODY or ball.flight == "missed"):
        return ball.receiver
    keeper_may = not (carry or shot_in_flight(state) or ball.flight in ("cross", "cutback"))
    best, least, chasing = NOBODY, 1e9, state.teams[side].chaser
    for player in squad if keeper_may and in_area(side, x, y) else squad[1:]:
        dx, dy = player.x - x, player.y - y
        squared = (dx * dx + dy * dy) * (CHASER_BIAS if player.number == chasing else 1.0)
        if player.busy_until > state.clock:
            squared += 9.0
        if squared < least:
            best, least = player.number, squared
    return best


def _chase(state: State, player: Player, falls_in: float) -> None:
    ball, pace, forward = state.ball, state.teams[player.side].pace, FORWARD[player.side]
    if player.busy_until > state.clock:
        pace *= STUMBLE_PACE
    x = y = 0.0
    for seconds in LOOKAHEAD_SECONDS:  # Find the first point that can be reached in time.
        x, y = predict_position(ball, max(seconds, falls_in))
        dx, dy, reach = x - player.x, y - player.y, pace * max(seconds, falls_in) + 0.6
        if dx * dx + dy * dy < reach * reach:
            break
    if ball.side != player.side and ball.x * forward > presses_to(state, player.side):
        x, pace = x - (3.2 * forward if state.carry else 0.0), pace * CLOSING_PACE
    elif state.carry:  # Approach a dribbler from the goal side.
        x -= 0.6 * forward
    player.runs_until = 0
    set_destination(player, x, y, pace, 5.0)
