"""Contact between a loose ball and a player, who may control, head, save or deflect it."""

from math import sqrt
from typing import Final

from playhall.dice import Stream
from playhall.games.nations.engine.flight import is_on_target, launch
from playhall.games.nations.engine.goalkeeping import HAND_REACH
from playhall.games.nations.engine.running import direction, set_destination
from playhall.games.nations.engine.shooting import shoot
from playhall.games.nations.model import (
    NOBODY,
    NORMAL,
    Carry,
    Player,
    State,
    boldness,
    clamp,
    edge,
    shot_in_flight,
    start_gesture,
)
from playhall.games.nations.pitch import (
    BOX_LINE,
    CROSSBAR,
    FORWARD,
    HEAD,
    KEEPER,
    TEAM_SIZE,
    TOUCH,
    in_box,
)
from playhall.games.nations.styles import TACTICS

FOOT_REACH: Final = 0.95
"""How far from an outfield player's centre the ball can be played."""
CHEST: Final = 1.2
"""A ball that is higher than this can be headed."""
JUMP: Final = 2.4
"""A player can jump to head a lofted ball that is lower than this."""
EASY_SPEED: Final = 7.0
"""Anyone can control a ball that is slower than this."""
INTERCEPTION_PER_EDGE: Final = 0.12
CONTROL_PER_EDGE: Final = 0.06
FIRST_TOUCH_TICKS: Final = 4
KEEPER_HOLDS_TICKS: Final = 7
DWELL_PER_EDGE: Final = 28.0
DWELLING_LINE: Final = 8.0
"""Further up the pitch than this, nobody dwells on the ball."""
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
    contacts, highest = [], JUMP if ball.flight in ("lofted", "cross") else HEAD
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
                and ball.height < (CROSSBAR if keeper else highest)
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
    ball, forward = state.ball, FORWARD[player.side]
    ux, uy, lead = direction(player, ball.x, ball.y)
    wait = 1 if in_box(ball.x * forward, ball.y) else FIRST_TOUCH_TICKS
    if player.number % TEAM_SIZE == KEEPER and ball.side != player.side:
        wait = max(KEEPER_HOLDS_TICKS + _ticks_to_dwell(state, player.side) // 2, 2)
    carry = state.carry = Carry(player.number, ux, uy, max(lead, TOUCH), state.clock + wait)
    if ball.side == player.side and ball.x * forward < DWELLING_LINE:
        carry.dwells_until = carry.decide_at + _ticks_to_dwell(state, player.side)
    carry.came_by = ball.flight if ball.side == player.side else "loose"
    carry.came_from = _touch(state, player)
    carry.aim_x, carry.aim_y = player.x + 4 * forward, player.y
    # A running player takes the ball in their stride.
    pace = 1.0 if player.number % TEAM_SIZE == KEEPER else max(0.9 * player.vx * forward, 2.5)
    set_destination(player, carry.aim_x, player.y, pace, 2.0)
    ball.x, ball.y, ball.rise = player.x + ux * carry.lead, player.y + uy * carry.lead, 0.0


def _ticks_to_dwell(state: State, side: int) -> int:
    """The stronger side sets a slower tempo, but no side does while it is chasing the match."""
    team = state.teams[side]
    ticks = TACTICS[team.style].dwell + DWELL_PER_EDGE * boldness(state, side)
    return round(ticks) if team.stance == NORMAL else 0


def _touch(state: State, player: Player) -> int:
    """Note that a player has played the ball. Return the team-mate whose pass that completes."""
    ball = state.ball
    passer = ball.passer if ball.side == player.side and ball.passer != player.number else NOBODY
    state.teams[player.side].passing.completed += passer != NOBODY
    if ball.side != player.side:
        ball.won_at = state.clock
        for each in state.players:
            each.runs_until = 0
    ball.side, ball.flight, ball.passer, ball.receiver = player.side, "loose", NOBODY, NOBODY
    player.runs_until, state.rethink = 0, True
    return passer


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


def _play_ball(state: State, player: Player, gap: float, draws: Stream) -> bool:
    """Let the player save, head, control or deflect the ball. Return whether they touched it."""
    ball, shot = state.ball, shot_in_flight(state)
    speed = sqrt(ball.vx * ball.vx + ball.vy * ball.vy)
    if player.busy_until <= state.clock:
        if player.number % TEAM_SIZE == KEEPER:
            if shot and not is_on_target(ball, -FORWARD[player.side]) and gap >= TOUCH:
                return False
            _save(state, player, gap, speed, draws)
            return True
        if not shot and draws.chance(_control_chance(state, player, gap, speed)):
            if not (ball.height > CHEST and _head(state, player, draws)):
                take_possession(state, player)
            return True
        player.busy_until = state.clock + 4
    if gap >= TOUCH or ball.height >= HEAD or not _deflect(state, player):
        return False
    if shot:
        shot.outcome, ball.flight = "blocked", "rebound"
    return True


def _control_chance(state: State, player: Player, gap: float, speed: float) -> float:
    """Return the chance that the player gets the ball as they mean to."""
    ball = state.ball
    if speed < EASY_SPEED:
        return 1.0
    skill = edge(state, ball.side)
    if player.side == ball.side:
        return 0.96 + CONTROL_PER_EDGE * skill if player.number == ball.receiver else 0.7
    return 1.1 - 0.02 * speed - 0.45 * gap - INTERCEPTION_PER_EDGE * skill


def _head(state: State, player: Player, draws: Stream) -> bool:
    """Head a high ball at goal, or away from one's own. Return whether the player did either."""
    ball, forward = state.ball, FORWARD[player.side]
    if ball.x * forward > BOX_LINE and abs(ball.y) < 5.5:
        shoot(state, player, ball.flight, _touch(state, player), draws, header=True)
    elif ball.x * forward < -10 and ball.side != player.side:
        _touch(state, player)
        launch(
            ball, ball.x + 10 * forward, 1.5 * ball.y, draws.uniform(8, 12), draws.uniform(-1, 1)
        )
        ball.rise, player.busy_until = draws.uniform(3, 6), state.clock + 8
        start_gesture(state, player, "header")
    else:
        return False
    return True


def _save(state: State, keeper: Player, gap: float, speed: float, draws: Stream) -> None:
    """Let the keeper catch the ball, or else parry it."""
    ball, shot = state.ball, shot_in_flight(state)
    if shot:
        shot.outcome = "saved" if is_on_target(ball, -FORWARD[keeper.side]) else "close"
    if not shot or draws.chance(1.7 - 0.03 * speed - 0.45 * gap):
        take_possession(state, keeper)
        return
    away = 1.0 if ball.y > keeper.y else -1.0
    ball.vx, ball.vy = FORWARD[keeper.side] * draws.uniform(2, 9), away * draws.uniform(5, 12)
    ball.rise, ball.flight, state.rethink = draws.uniform(1, 5), "rebound", True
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
    if player.side != ball.side:
        ball.passer = NOBODY  # A pass that is blocked is not completed, whoever gets the ball.
    return True
