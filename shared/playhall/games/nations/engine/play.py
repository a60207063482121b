"""One tick of a match: the line-up, a kick-off, open play, a goal, or the final whistle."""

from typing import Final

from playhall.dice import Stream
from playhall.games.nations.engine import flight, shootout
from playhall.games.nations.engine.contact import meet_players, separate_from_ball
from playhall.games.nations.engine.formation import take_up_positions
from playhall.games.nations.engine.goalkeeping import dive_at_shot
from playhall.games.nations.engine.possession import LEAD, carry_ball
from playhall.games.nations.engine.running import close_pairs, nearest, place, run, set_destination
from playhall.games.nations.model import (
    ALL_OUT,
    NOBODY,
    NORMAL,
    PUSHING_UP,
    Ball,
    Carry,
    Entry,
    Player,
    Shot,
    State,
    make_entry,
    shot_in_flight,
    squad_of,
)
from playhall.games.nations.pitch import (
    CENTRE_BACKS,
    FORWARD,
    HALF_LENGTH,
    HALF_WIDTH,
    HOLDING_MIDFIELDER,
    KEEPER,
    MATCH_TICKS,
    SQUAD,
    STRIKER,
    TEAM_SIZE,
)

THINK_TICKS: Final = 4
"""Players choose new positions at least once in this many ticks."""
LINEUP_TICKS: Final = 70
KICKOFF_TICKS: Final = 30
CELEBRATION_TICKS: Final = 40
REPLAY_TICKS: Final = 80
"""After celebrating, the players walk back for this long, while a window shows the goal again."""
PUSH_UP_AT: Final = 65 * 40
ALL_OUT_AT: Final = 80 * 40
"""A side that is behind changes its stance at these ticks. There are 40 in a minute."""
MOMENTUM_TICKS: Final = 120
"""The ticks in one bar of the momentum chart, which is three minutes on the match clock."""
SPENT_SPEED: Final = 4.0
"""A shot or a pass that has slowed to this speed becomes a loose ball."""


def tick(state: State, draws: Stream) -> list[Entry]:
    for gesture in state.gestures:
        gesture.age += 1
    if state.phase == "play":
        return _open_play(state, draws)
    if state.phase == "shootout":
        entries = shootout.tick(state, draws)
        return [*entries, _full_time(state)] if has_ended(state) else entries
    state.wait -= 1
    if state.phase != "kickoff":
        return _stoppage(state, draws)
    if state.wait:
        return []
    state.phase = "play"
    return [make_entry(state, "kickoff", state.restarts)]


def has_ended(state: State) -> bool:
    return state.phase == "over"


def winner(state: State) -> int:
    """Return the side that has won a finished match, or `NOBODY`."""
    home, away = state.teams
    if state.penalties:
        return shootout.winner(state)
    return NOBODY if home.goals == away.goals else int(away.goals > home.goals)


def walk_out(state: State, kicks_off: int) -> None:
    """Stand both sides in a row, from which they go to their places for the first kick-off."""
    state.phase, state.wait, state.restarts = "lineup", LINEUP_TICKS, kicks_off
    for player in state.players:
        order = TEAM_SIZE - player.number % TEAM_SIZE
        place(player, -FORWARD[player.side] * (0.6 + 1.4 * order), 2.0)
        x, y = _kickoff_place(state, player)
        set_destination(player, x, y, 4.8, 3.5)


def _kickoff_place(state: State, player: Player) -> tuple[float, float]:
    role, forward = SQUAD[player.number % TEAM_SIZE], FORWARD[player.side]
    up = role.x if role.x < -10 else 0.62 * role.x - 3.2
    if player.number % TEAM_SIZE == STRIKER:
        up = -LEAD if player.side == state.restarts else -4.6
    return up * forward, role.y * forward


def _line_up(state: State) -> None:
    """Line up for a kick-off: everyone in their own half, and one striker on the ball."""
    side = state.restarts
    for player in state.players:
        x, y = _kickoff_place(state, player)
        place(player, x, y)
    receiver = squad_of(state, side)[HOLDING_MIDFIELDER]
    state.ball = Ball(side=side, won_at=state.clock)
    state.carry = Carry(side * TEAM_SIZE + STRIKER, FORWARD[side], 0.0, LEAD, state.clock)
    state.carry.intent, state.carry.receiver, state.carry.aim_x = (
        "pass",
        receiver.number,
        receiver.x,
    )
    state.take += state.phase != "lineup"  # From the line-up, they have walked to these places.
    state.phase, state.wait, state.rethink, state.close = "kickoff", KICKOFF_TICKS, True, []


def _stoppage(state: State, draws: Stream) -> list[Entry]:
    """Play one tick of the line-up, or of the time after a goal."""
    run(state)
    if state.phase == "goal":
        state.close = close_pairs(state.players) if state.wait % THINK_TICKS == 0 else state.close
        flight.fly(state.ball)
        flight.stay_in_net(state.ball)
        if state.wait == REPLAY_TICKS:
            state.celebrating = NOBODY
            for player in state.players:
                x, y = _kickoff_place(state, player)
                set_destination(player, x, y, 4.0, 2.0)
    if state.wait:
        return []
    if state.clock == MATCH_TICKS:
        return [_final_whistle(state, draws)]
    _line_up(state)
    return [make_entry(state, "restart", state.restarts)]


def _open_play(state: State, draws: Stream) -> list[Entry]:
    shot, shots, entries = shot_in_flight(state), len(state.shots), []
    if state.clock % THINK_TICKS == 0:
        state.close, state.rethink = close_pairs(state.players), True
        _update_statistics(state)
        entries = _update_stances(state)
    if state.rethink or state.clock == state.react_at:
        state.rethink = False
        take_up_positions(state)
    if shot and state.clock == state.dive_at:
        dive_at_shot(state, squad_of(state, 1 - shot.player // TEAM_SIZE)[KEEPER])
    run(state)
    scored = False
    if state.carry:
        carry_ball(state, state.carry, draws)
    else:
        scored = _loose_ball(state, draws)
    separate_from_ball(state)
    state.clock += 1

    if len(state.shots) > shots:
        shot = state.shots[-1]
        entries.append(_shot_entry(state, "shot", shot))
    if scored:
        entries.append(_goal(state))
    elif shot and shot.outcome != "flying":
        entries.append(_shot_entry(state, shot.outcome, shot))
    if state.clock == MATCH_TICKS and not scored:
        entries.append(_final_whistle(state, draws))
    return entries


def _loose_ball(state: State, draws: Stream) -> bool:
    """Move a ball that nobody has, and return whether it went into a goal."""
    ball = state.ball
    from_x, from_y = ball.x, ball.y
    flight.fly(ball)
    meet_players(state, from_x, from_y, draws)
    crossing = None if state.carry else flight.keep_in(ball, from_x, from_y)
    if crossing or ball.vx * ball.vx + ball.vy * ball.vy < SPENT_SPEED * SPENT_SPEED:
        ball.receiver = NOBODY
        if shot := shot_in_flight(state):
            shot.outcome = crossing or "wide"
            ball.flight = "missed" if crossing in ("close", "wide") else "rebound"
            state.rethink = True
    return crossing == "goal"


def _goal(state: State) -> Entry:
    side = 0 if state.ball.x > 0 else 1
    state.teams[side].goals += 1
    state.goals.append([side, state.clock])
    state.phase, state.wait = "goal", CELEBRATION_TICKS + REPLAY_TICKS
    state.restarts, state.celebrating = 1 - side, side
    corner = 12.0 if state.ball.y > 0 else -12.0
    for player in state.players:
        if player.side == side and player.number % TEAM_SIZE > CENTRE_BACKS[1]:
            set_destination(player, 19 * FORWARD[side], corner, state.teams[side].pace, 1.2)
        else:
            set_destination(player, player.x, player.y, 1.5, 1.0)
    last = state.shots[-1] if state.shots else None
    if last and last.player // TEAM_SIZE == side and state.clock - last.clock < 40:
        last.outcome = "goal"  # The shooter is credited even after a deflection.
        entry = _shot_entry(state, "goal", last)
    else:
        entry = make_entry(state, "goal", side)
    state.scorers.append(entry.player)
    return entry


def _final_whistle(state: State, draws: Stream) -> Entry:
    if shot := shot_in_flight(state):
        shot.outcome = "wide"
    if state.knockout and winner(state) == NOBODY:
        shootout.line_up(state, first := draws.below(2))
        return make_entry(state, "shootout", first)
    state.phase = "over"
    return _full_time(state)


def _full_time(state: State) -> Entry:
    return make_entry(state, "full_time", winner(state))


def _update_stances(state: State) -> list[Entry]:
    """A side that is behind late takes risks. Return a line for each one that takes more."""
    entries = []
    for side, team in enumerate(state.teams):
        stance = NORMAL
        if team.goals < state.teams[1 - side].goals and state.clock >= PUSH_UP_AT:
            stance = ALL_OUT if state.clock >= ALL_OUT_AT else PUSHING_UP
        if stance > team.stance:
            entries.append(make_entry(state, "all_out" if stance == ALL_OUT else "push_up", side))
        team.stance = stance
    return entries


def _update_statistics(state: State) -> None:
    x, y = state.ball.x, state.ball.y
    side = nearest(state.players, x, y)[0].side
    state.teams[side].nearest += 1
    state.on_the_wings += abs(y) > 0.6 * HALF_WIDTH
    if state.clock % MOMENTUM_TICKS == 0:
        state.momentum.append(0.0)
    # Having the ball counts for more the nearer it is to the other side's goal.
    threat = (1 + FORWARD[side] * x / HALF_LENGTH) / 2
    state.momentum[-1] += FORWARD[side] * threat * THINK_TICKS / MOMENTUM_TICKS


def _shot_entry(state: State, kind: str, shot: Shot) -> Entry:
    entry = make_entry(state, kind, shot.player // TEAM_SIZE, shot.player, shot.how)
    entry.assist = shot.assist
    return entry
