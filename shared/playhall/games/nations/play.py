"""One tick of a match: the kick-off, open play, a goal, or the final whistle."""

from typing import Final

from playhall.dice import Stream
from playhall.games.nations import flight
from playhall.games.nations.contact import dive, meet_players, separate_from_ball
from playhall.games.nations.formation import take_up_positions
from playhall.games.nations.model import NOBODY, Ball, Carry, Entry, Shot, State, shot_in_flight
from playhall.games.nations.pitch import (
    FORWARD,
    HALF_LENGTH,
    KEEPER,
    MATCH_TICKS,
    SQUAD,
    STRIKER,
    TEAM_SIZE,
)
from playhall.games.nations.possession import LEAD, carry_ball
from playhall.games.nations.running import close_pairs, run, set_destination

THINK_TICKS: Final = 4
"""Players choose new positions at least once in this many ticks."""
KICKOFF_TICKS: Final = 30
CELEBRATION_TICKS: Final = 28
MOMENTUM_TICKS: Final = 120
"""The ticks in one bar of the momentum chart, which is three minutes on the match clock."""
SPENT_SPEED: Final = 6.0
"""A shot or a pass that has slowed to this speed becomes a loose ball."""


def tick(state: State, draws: Stream) -> list[Entry]:
    if state.phase == "play":
        return _open_play(state, draws)
    state.wait -= 1
    if state.phase == "goal":
        run(state)
        state.close = close_pairs(state.players)
        flight.fly(state.ball)
        flight.stay_in_net(state.ball)
        if not state.wait:
            if state.clock == MATCH_TICKS:
                return [_whistle(state)]
            line_up(state, state.restarts)
            return [_entry(state, "restart", state.restarts)]
    elif not state.wait:
        state.phase = "play"
        return [_entry(state, "kickoff", state.restarts)]
    return []


def line_up(state: State, side: int) -> None:
    """Line up for a kick-off: everyone in their own half, and this side's striker on the ball."""
    for player in state.players:
        role, forward = SQUAD[player.number % TEAM_SIZE], FORWARD[player.side]
        x = role.x if role.x < -10 else 0.62 * role.x - 3.2
        if player.number % TEAM_SIZE == STRIKER:
            x = -LEAD if player.side == side else -4.6
        player.x, player.y, player.vx, player.vy = x * forward, role.y * forward, 0.0, 0.0
        player.roam_x, player.roam_y, player.busy_until = 0.0, 0.0, 0
        set_destination(player, player.x, player.y, 0.0, 2.0)
    state.ball = Ball(side=side)
    state.carry = Carry(side * TEAM_SIZE + STRIKER, FORWARD[side], 0.0, LEAD, state.clock)
    state.carry.intent, state.carry.receiver = "pass", side * TEAM_SIZE + 4
    state.carry.aim_x = state.players[state.carry.receiver].x
    state.phase, state.wait, state.restarts = "kickoff", KICKOFF_TICKS, side
    state.take, state.rethink, state.close = state.take + 1, True, []


def _open_play(state: State, draws: Stream) -> list[Entry]:
    shot, shots = shot_in_flight(state), len(state.shots)
    if state.clock % THINK_TICKS == 0:
        state.close = close_pairs(state.players)
        _update_statistics(state)
        state.rethink = True
    if state.rethink:
        state.rethink = False
        take_up_positions(state)
    if shot and state.clock == state.dive_at:
        dive(state, state.players[(1 - shot.player // TEAM_SIZE) * TEAM_SIZE + KEEPER])
    run(state)
    scored = False
    if state.carry:
        carry_ball(state, state.carry, draws)
    else:
        scored = _loose_ball(state, shot, draws)
    separate_from_ball(state)
    state.clock += 1

    events = []
    if len(state.shots) > shots:
        events.append(_shot_entry(state, "shot", state.shots[-1]))
    if scored:
        events.append(_goal(state))
    elif shot and shot.outcome != "flying":
        events.append(_shot_entry(state, shot.outcome, shot))
    if state.clock == MATCH_TICKS and not scored:
        events.append(_whistle(state))
    return events


def _loose_ball(state: State, shot: Shot | None, draws: Stream) -> bool:
    """Move a ball that nobody has, and return whether it went into a goal."""
    ball = state.ball
    from_x, from_y = ball.x, ball.y
    flight.fly(ball)
    meet_players(state, from_x, from_y, draws)
    crossing = None if state.carry else flight.keep_in(ball, from_x, from_y)
    if crossing or ball.vx * ball.vx + ball.vy * ball.vy < SPENT_SPEED * SPENT_SPEED:
        ball.receiver = NOBODY
        if shot and shot.outcome == "flying":
            shot.outcome = crossing or "wide"
    return crossing == "goal"


def _goal(state: State) -> Entry:
    side = 0 if state.ball.x > 0 else 1
    state.teams[side].goals += 1
    state.goals.append([side, state.clock])
    state.phase, state.wait, state.restarts = "goal", CELEBRATION_TICKS, 1 - side
    scorer, last = NOBODY, state.shots[-1] if state.shots else None
    if last and last.player // TEAM_SIZE == side and state.clock - last.clock < 40:
        scorer, last.outcome = (
            last.player,
            "goal",
        )  # The shooter is credited even after a deflection.
    corner = 12.0 if state.ball.y > 0 else -12.0
    for player in state.players:
        if player.side == side and player.number % TEAM_SIZE > 2:
            set_destination(player, 19 * FORWARD[side], corner, state.teams[side].pace, 1.2)
        else:
            set_destination(player, player.x, player.y, 1.5, 1.0)
    return _entry(state, "goal", side, scorer)


def _whistle(state: State) -> Entry:
    if shot := shot_in_flight(state):
        shot.outcome = "wide"
    state.phase = "over"
    home, away = state.teams
    return _entry(
        state, "full_time", NOBODY if home.goals == away.goals else int(away.goals > home.goals)
    )


def _update_statistics(state: State) -> None:
    x, y = state.ball.x, state.ball.y
    _, side = min([((p.x - x) * (p.x - x) + (p.y - y) * (p.y - y), p.side) for p in state.players])
    state.teams[side].nearest += 1
    if state.clock % MOMENTUM_TICKS == 0:
        state.momentum.append(0.0)
    # Having the ball counts for more the nearer it is to the other side's goal.
    threat = (1 + FORWARD[side] * x / HALF_LENGTH) / 2
    state.momentum[-1] += FORWARD[side] * threat * THINK_TICKS / MOMENTUM_TICKS


def _shot_entry(state: State, kind: str, shot: Shot) -> Entry:
    return _entry(state, kind, shot.player // TEAM_SIZE, shot.player)


def _entry(state: State, kind: str, side: int, player: int = NOBODY) -> Entry:
    return Entry(kind, state.clock, side, player, [team.goals for team in state.teams])
