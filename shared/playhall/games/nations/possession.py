"""What happens while a player has the ball: turning with it, being tackled, and kicking it."""

from math import sqrt
from typing import Final

from playhall.dice import Stream
from playhall.games.nations.contact import FOOT_REACH, direction, take_possession
from playhall.games.nations.decisions import decide
from playhall.games.nations.flight import DRAG, GRAVITY
from playhall.games.nations.formation import start_new_runs
from playhall.games.nations.model import NOBODY, Carry, Player, Shot, State, clamp, edge
from playhall.games.nations.pitch import (
    BALL,
    HALF_LENGTH,
    HALF_WIDTH,
    KEEPER,
    SQUAD,
    TEAM_SIZE,
    TICK,
    TOUCH,
)

TURN_COS: Final = 0.8775825618903728
TURN_SIN: Final = 0.479425538604203
"""The cosine and sine of half a radian, which is the most that the ball turns in a tick."""
LEAD: Final = TOUCH + 0.05
"""The distance from a dribbler to the ball."""
FACING: Final = 0.6
"""A kick waits until the cosine between the ball's direction and the aim exceeds this."""
ARRIVAL_SPEED: Final = 9.5
SHOT_SPEED: Final = 25.0
STUMBLE_TICKS: Final = 14


def carry_ball(state: State, carry: Carry, draws: Stream) -> None:
    """Play one tick for the carrier: decide, turn with the ball, face tackles, and kick."""
    player, ball = state.players[carry.player], state.ball
    if carry.intent == "dribble" and state.clock >= carry.decide_at:
        decide(state, carry, draws)
    ux, uy, _ = direction(player, carry.aim_x, carry.aim_y)
    _turn(carry, ux, uy)
    carry.lead = max(LEAD, carry.lead - 0.1)
    ball.x = clamp(player.x + carry.ux * carry.lead, BALL - HALF_LENGTH, HALF_LENGTH - BALL)
    ball.y = clamp(player.y + carry.uy * carry.lead, BALL - HALF_WIDTH, HALF_WIDTH - BALL)
    ball.vx, ball.vy, ball.height = player.vx, player.vy, max(ball.height - 6 * TICK, 0.0)
    _face_tackles(state, player, draws)
    if (
        state.carry is carry
        and carry.intent != "dribble"
        and carry.ux * ux + carry.uy * uy > FACING
    ):
        _kick(state, carry, player, draws)


def _turn(carry: Carry, ux: float, uy: float) -> None:
    if carry.ux * ux + carry.uy * uy >= TURN_COS:
        carry.ux, carry.uy = ux, uy
    else:
        sin = TURN_SIN if carry.ux * uy - carry.uy * ux > 0 else -TURN_SIN
        carry.ux, carry.uy = (
            carry.ux * TURN_COS - carry.uy * sin,
            carry.uy * TURN_COS + carry.ux * sin,
        )


def _face_tackles(state: State, carrier: Player, draws: Stream) -> None:
    """Let each opponent who can reach the ball try a tackle, unless a keeper has it."""
    x, y = state.ball.x, state.ball.y
    for player in state.players:
        if (
            not (
                -FOOT_REACH < player.x - x < FOOT_REACH and -FOOT_REACH < player.y - y < FOOT_REACH
            )
            or player is carrier
        ):
            continue
        distance = direction(player, x, y)[2]
        able = player.side != carrier.side and player.busy_until <= state.clock
        if (
            able
            and distance < FOOT_REACH
            and carrier.number % TEAM_SIZE != KEEPER
            and state.ball.side == carrier.side
        ):
            _tackle(state, carrier, player, draws)


def _tackle(state: State, carrier: Player, tackler: Player, draws: Stream) -> None:
    if not draws.chance(0.5 - 0.13 * edge(state, carrier.side)):
        tackler.busy_until, state.rethink = state.clock + STUMBLE_TICKS, True
        return
    carrier.busy_until = state.clock + STUMBLE_TICKS
    take_possession(state, tackler)


def _kick(state: State, carry: Carry, player: Player, draws: Stream) -> None:
    ball, skill = state.ball, edge(state, player.side)
    dx, dy = carry.aim_x - ball.x, carry.aim_y - ball.y
    distance = sqrt(dx * dx + dy * dy) + 1e-6
    ball.receiver, ball.rise = carry.receiver, 0.0
    error = 0.085 * (1 - 0.3 * skill)
    if carry.intent == "shoot":
        shooting = SQUAD[player.number % TEAM_SIZE].shooting
        speed = SHOT_SPEED * draws.uniform(0.85, 1.05) + 2 * shooting + 0.5 * skill - 2
        error = 0.44 * (1.5 - 0.5 * shooting) * (1 - 0.16 * skill)
        seconds = distance / speed
        ball.receiver = NOBODY
        ball.rise = min(GRAVITY * seconds / 2 + draws.uniform(0.0, 1.6) / seconds, 8.0)
        state.shots.append(Shot(player.number, state.clock, ball.x, ball.y))
        state.dive_at = state.clock + max(1, round(draws.uniform(4.3, 9.8) + 1.5 * skill))
    elif carry.intent == "chip":
        seconds = 0.75 + distance / 45
        speed, ball.rise = 0.92 * distance / seconds, GRAVITY * seconds / 2
    else:
        speed = ARRIVAL_SPEED + DRAG * distance
    if player.number % TEAM_SIZE == KEEPER:
        speed, error = speed * 0.92, error * 1.6
    aside = error * (draws.fraction() + draws.fraction() - 1)
    ball.vx, ball.vy = speed * (dx - aside * dy) / distance, speed * (dy + aside * dx) / distance
    player.busy_until, state.carry, state.rethink = state.clock + 6, None, True
    start_new_runs(state, player.side, draws)
