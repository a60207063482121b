"""What happens while a player has the ball: turning with it, being tackled, and kicking it."""

from typing import Final

from playhall.dice import Stream
from playhall.games.nations.engine.attacking import start_runs
from playhall.games.nations.engine.contact import FOOT_REACH, take_possession
from playhall.games.nations.engine.decisions import decide
from playhall.games.nations.engine.passing import make_pass
from playhall.games.nations.engine.running import direction, nearest
from playhall.games.nations.engine.shooting import shoot
from playhall.games.nations.model import Carry, Player, State, clamp, edge, squad_of, start_gesture
from playhall.games.nations.pitch import (
    BALL,
    HALF_LENGTH,
    HALF_WIDTH,
    KEEPER,
    TEAM_SIZE,
    TICK,
    TOUCH,
)

TURN_COS: Final = 0.7648421872844885
TURN_SIN: Final = 0.644217687237691
"""The cosine and sine of 0.7 radians, which is the most that the ball turns in a tick."""
LEAD: Final = TOUCH + 0.05
"""The distance from a dribbler to the ball."""
FACING: Final = 0.6
"""A kick waits until the cosine between the ball's direction and the aim exceeds this."""
CLOSED_DOWN: Final = 2.7
"""With an opponent this near, a player stops dwelling on the ball."""
STUMBLE_TICKS: Final = 14
TACKLE_CHANCE: Final = 0.36
TACKLE_PER_EDGE: Final = 0.16


def carry_ball(state: State, carry: Carry, draws: Stream) -> None:
    """Play one tick for the carrier: decide, turn with the ball, face tackles, and kick."""
    player, ball = state.players[carry.player], state.ball
    if carry.intent == "dribble" and state.clock >= carry.decide_at and not _dwells(state, carry):
        decide(state, carry, draws)
        start_runs(state, player, draws)
    ux, uy, _ = direction(player, carry.aim_x, carry.aim_y)
    _turn(carry, ux, uy)
    carry.lead = max(LEAD, carry.lead - 0.1)
    ball.x = clamp(player.x + carry.ux * carry.lead, BALL - HALF_LENGTH, HALF_LENGTH - BALL)
    ball.y = clamp(player.y + carry.uy * carry.lead, BALL - HALF_WIDTH, HALF_WIDTH - BALL)
    ball.vx, ball.vy, ball.height = player.vx, player.vy, max(ball.height - 8 * TICK, 0.0)
    if carry.intent == "dribble" or carry.ux * ux + carry.uy * uy <= FACING:
        _face_tackles(state, player, draws)
    elif carry.intent == "shoot":
        shoot(state, player, carry.came_by, carry.came_from, draws, header=False)
    else:
        make_pass(state, carry, player, draws)


def _dwells(state: State, carry: Carry) -> bool:
    if state.clock >= carry.dwells_until:
        return False
    player = state.players[carry.player]
    return nearest(squad_of(state, 1 - player.side), player.x, player.y)[1] > CLOSED_DOWN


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
    if carrier.number % TEAM_SIZE == KEEPER:
        return
    x, y = state.ball.x, state.ball.y
    for rival in squad_of(state, 1 - carrier.side):
        dx, dy = rival.x - x, rival.y - y
        if dx * dx + dy * dy < FOOT_REACH * FOOT_REACH and rival.busy_until <= state.clock:
            start_gesture(state, rival, "tackle")
            if draws.chance(TACKLE_CHANCE - TACKLE_PER_EDGE * edge(state, carrier.side)):
                carrier.busy_until = state.clock + STUMBLE_TICKS
                take_possession(state, rival)
                return
            rival.busy_until, state.rethink = state.clock + STUMBLE_TICKS, True
