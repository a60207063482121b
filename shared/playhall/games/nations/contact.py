"""Contact between a loose ball and a player, who may control it, save it or deflect it."""

from math import sqrt
from typing import Final

from playhall.dice import Stream
from playhall.games.nations.model import (
    NOBODY,
    Carry,
    Player,
    State,
    clamp,
    edge,
    shot_in_flight,
)
from playhall.games.nations.pitch import (
    CROSSBAR,
    FORWARD,
    HALF_GOAL,
    HALF_LENGTH,
    HEAD,
    KEEPER,
    TEAM_SIZE,
    TOUCH,
)
from playhall.games.nations.running import set_destination

FOOT_REACH: Final = 0.95
"""How far from an outfield player's centre the ball can be played."""
HAND_REACH: Final = 1.15
"""How far from a keeper's centre the ball can be played."""
EASY_SPEED: Final = 7.0
"""Anyone can control a ball that is slower than this."""
DIVE_SPEED: Final = 7.0
FIRST_TOUCH_TICKS: Final = 6
KEEPER_HOLDS_TICKS: Final = 14
_IN_RANGE: Final = 2.8
"""Players further away than this are skipped. It exceeds a reach plus one tick of any shot."""


def meet_players(state: State, from_x: float, from_y: float, draws: Stream) -> None:
    """Let the players near the ball's path in this tick play it, in the order that it passes.

    The whole path from (from_x, from_y) is checked, so a fast ball cannot skip a player.
    """
    ball = state.ball
    x, y = ball.x, ball.y
    dx, dy = x - from_x, y - from_y
    length = dx * dx + dy * dy + 1e-9
    contacts = []
    for player in state.players:
        if -_IN_RANGE < player.x - x < _IN_RANGE and -_IN_RANGE < player.y - y < _IN_RANGE:
            px, py = player.x - from_x, player.y - from_y
            along = clamp((px * dx + py * dy) / length, 0.0, 1.0)
            gap = sqrt(
                (px - along * dx) * (px - along * dx) + (py - along * dy) * (py - along * dy)
            )
            keeper = player.number % TEAM_SIZE == KEEPER
            nearest_now = along < 1 or gap < TOUCH or length < 0.01
            if (
                nearest_now
                and gap < (HAND_REACH if keeper else FOOT_REACH)
                and ball.height < (CROSSBAR if keeper else HEAD)
            ):
                # The ball is met where it first touches the body, or else where it is nearest.
                short = sqrt((TOUCH * TOUCH - gap * gap) / length) if gap < TOUCH else 0.0
                contacts.append((max(along - short, 0.0), gap, player.number))
    for along, gap, number in sorted(contacts):
        ball.x, ball.y = from_x + along * dx, from_y + along * dy
        if _play_ball(state, state.players[number], gap, draws):
            return
        ball.x, ball.y = x, y


def take_possession(state: State, player: Player) -> None:
    """Give this player possession of the ball."""
    ball = state.ball
    ux, uy, lead = direction(player, ball.x, ball.y)
    wait = KEEPER_HOLDS_TICKS if player.number % TEAM_SIZE == KEEPER else FIRST_TOUCH_TICKS
    state.carry = Carry(player.number, ux, uy, max(lead, TOUCH), state.clock + wait)
    state.carry.aim_x, state.carry.aim_y = player.x + 4 * FORWARD[player.side], player.y
    set_destination(player, state.carry.aim_x, player.y, 2.5, 2.0)
    ball.x, ball.y = player.x + ux * state.carry.lead, player.y + uy * state.carry.lead
    ball.side, ball.receiver, ball.rise, state.rethink = player.side, NOBODY, 0.0, True


def separate_from_ball(state: State) -> None:
    """Separate the ball from any player who overlaps it, at the end of a tick.

    A loose ball is moved first. Then any player who still overlaps it is moved.
    """
    ball = state.ball
    if ball.height >= HEAD:
        return
    x, y, loose = ball.x, ball.y, not state.carry
    near = [p for p in state.players if -1.3 < p.x - x < 1.3 and -1.3 < p.y - y < 1.3]
    for player in near if loose else ():
        ux, uy, distance = direction(player, ball.x, ball.y)
        if distance < TOUCH:
            ball.x, ball.y = player.x + ux * TOUCH, player.y + uy * TOUCH
    for player in near:
        ux, uy, distance = direction(player, ball.x, ball.y)
        if distance < TOUCH:
            player.x, player.y = ball.x - ux * TOUCH, ball.y - uy * TOUCH


def direction(player: Player, x: float, y: float) -> tuple[float, float, float]:
    """Return the unit vector from a player to a point, and the distance."""
    dx, dy = x - player.x, y - player.y
    distance = sqrt(dx * dx + dy * dy)
    return (dx / distance, dy / distance, distance) if distance else (FORWARD[player.side], 0, 0)


def dive(state: State, keeper: Player) -> None:
    """Send the keeper across to where the shot will pass, unless it is going wide."""
    ball = state.ball
    seconds = (keeper.x - ball.x) / ball.vx if ball.vx else -1.0
    y = ball.y + ball.vy * seconds
    if seconds > 0 and abs(y + ball.vy * (HALF_LENGTH - abs(keeper.x)) / abs(ball.vx)) < HALF_GOAL:
        keeper.vy = clamp((y - keeper.y) / seconds, -DIVE_SPEED, DIVE_SPEED)
        set_destination(keeper, keeper.x, y, DIVE_SPEED, 6.0)


def _play_ball(state: State, player: Player, gap: float, draws: Stream) -> bool:
    """Let the player save, control or deflect the ball. Return whether they touched it."""
    ball, shot = state.ball, shot_in_flight(state)
    speed = sqrt(ball.vx * ball.vx + ball.vy * ball.vy)
    if player.busy_until <= state.clock:
        if player.number % TEAM_SIZE == KEEPER:
            _save(state, player, gap, speed, draws)
            return True
        if not shot and draws.chance(_control_chance(state, player, gap, speed)):
            take_possession(state, player)
            return True
        player.busy_until = state.clock + 4
    if gap >= TOUCH or not _deflect(state, player):
        return False
    if shot:
        shot.outcome = "blocked"
    return True


def _control_chance(state: State, player: Player, gap: float, speed: float) -> float:
    """Return the chance that the player controls the ball."""
    ball = state.ball
    if speed < EASY_SPEED:
        return 1.0
    if player.side == ball.side:
        return 0.94 + 0.05 * edge(state, ball.side) if player.number == ball.receiver else 0.7
    return 1.15 - 0.02 * speed - 0.45 * gap - 0.12 * edge(state, ball.side)


def _save(state: State, keeper: Player, gap: float, speed: float, draws: Stream) -> None:
    """Let the keeper catch the ball, or else parry it."""
    ball, shot = state.ball, shot_in_flight(state)
    if shot:
        shot.outcome = "saved"
    if draws.chance(1.55 - 0.03 * speed - 0.45 * gap):
        take_possession(state, keeper)
        return
    away = 1.0 if ball.y > keeper.y else -1.0
    ball.vx, ball.vy = FORWARD[keeper.side] * draws.uniform(2, 9), away * draws.uniform(5, 12)
    ball.rise, ball.receiver, state.rethink = draws.uniform(1, 5), NOBODY, True
    keeper.busy_until = state.clock + 10


def _deflect(state: State, player: Player) -> bool:
    """Bounce the ball off the player, adding their motion. Return whether they collided."""
    ball = state.ball
    ux, uy, _ = direction(player, ball.x, ball.y)
    closing = (player.vx - ball.vx) * ux + (player.vy - ball.vy) * uy
    if closing <= 0:
        return False
    ball.x, ball.y = player.x + ux * TOUCH, player.y + uy * TOUCH
    kept = 0.65 if closing > EASY_SPEED else 1.0
    ball.vx, ball.vy = kept * (ball.vx + 1.4 * closing * ux), kept * (ball.vy + 1.4 * closing * uy)
    ball.rise, ball.receiver, state.rethink = 0.15 * closing, NOBODY, True
    return True
