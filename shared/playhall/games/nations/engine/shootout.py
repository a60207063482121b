"""A penalty shoot-out, in the goal at +x: five kicks each, and then sudden death."""

from typing import Final

from playhall.dice import Stream
from playhall.games.nations.engine import flight
from playhall.games.nations.engine.goalkeeping import dive
from playhall.games.nations.engine.running import place, run, set_destination
from playhall.games.nations.model import (
    NOBODY,
    Ball,
    Entry,
    Penalty,
    Player,
    State,
    edge,
    make_entry,
    squad_of,
    start_gesture,
)
from playhall.games.nations.pitch import (
    HALF_BOX,
    HALF_LENGTH,
    KEEPER,
    MAX_X,
    PENALTY_SPOT,
    TEAM_SIZE,
    TICK,
    TOUCH,
)

ROUNDS: Final = 5
TAKERS: Final = (8, 7, 6, 5, 3, 4, 2, 1, 0)
"""The order in which a side's players kick."""
PAUSE_TICKS: Final = 20
"""The taker stands still for this long before the run-up."""
REACTION_TICKS: Final = 26
"""The players react for this long after a kick."""
RUN_UP: Final = 2.6
SPEED: Final = 21.0
REACH: Final = 0.42
"""A keeper who has dived at a guess cannot adjust, and so reaches less than in open play."""
ERROR: Final = 0.24
"""The most that a penalty goes astray, in radians."""


def tally(state: State) -> list[int]:
    """Return how many penalties each side has scored."""
    scored = [kick.player // TEAM_SIZE for kick in state.penalties if kick.outcome == "goal"]
    return [scored.count(0), scored.count(1)]


def winner(state: State) -> int:
    """Return the side that the other can no longer catch, or `NOBODY`."""
    taken = [kick.player // TEAM_SIZE for kick in state.penalties if kick.outcome != "flying"]
    rounds, scored = max(ROUNDS, (len(taken) + 1) // 2), tally(state)
    for side in (0, 1):
        if scored[side] > scored[1 - side] + rounds - taken.count(1 - side):
            return side
    return NOBODY


def line_up(state: State, side: int) -> None:
    """Put this side's next taker behind the ball, and the others at the halfway line."""
    number = side * TEAM_SIZE + TAKERS[len(state.penalties) // 2 % TEAM_SIZE]
    for player in state.players:
        place(player, 0.0, (2 * player.side - 1) * (0.2 + 1.25 * (player.number % TEAM_SIZE)))
    place(squad_of(state, side)[KEEPER], MAX_X, HALF_BOX)
    place(squad_of(state, 1 - side)[KEEPER], MAX_X, 0.0)
    place(state.players[number], PENALTY_SPOT - RUN_UP, 0.8)
    state.penalties.append(Penalty(number))
    state.ball, state.carry, state.close = Ball(PENALTY_SPOT, side=side), None, []
    state.phase, state.wait, state.celebrating = "shootout", PAUSE_TICKS, NOBODY
    state.take, state.gestures = state.take + 1, []


def tick(state: State, draws: Stream) -> list[Entry]:
    """Play one tick. Once the last kick has been reacted to, the phase is `over`."""
    kick, ball = state.penalties[-1], state.ball
    taker = state.players[kick.player]
    keeper = squad_of(state, 1 - taker.side)[KEEPER]
    state.wait = max(state.wait - 1, 0)
    run(state)
    if not kick.struck:
        if not state.wait:
            set_destination(taker, ball.x, ball.y, 4.5, 8.0)
        if taker.x > ball.x - TOUCH - 0.25:
            _strike(state, taker, keeper, draws)
            kick.struck = True
        return []
    from_x, from_y = ball.x, ball.y
    flight.fly(ball)
    if kick.outcome == "flying":
        kick.outcome = (
            "saved" if _saves(ball, keeper) else flight.keep_in(ball, from_x, from_y) or "flying"
        )
        if kick.outcome == "flying":
            return []
        state.wait = REACTION_TICKS
        state.celebrating = taker.side if kick.outcome == "goal" else keeper.side
        return [make_entry(state, "penalty", taker.side, taker.number, kick.outcome)]
    flight.keep_in(ball, from_x, from_y)
    if state.wait:
        return []
    if winner(state) != NOBODY:
        state.phase = "over"
        return []
    line_up(state, keeper.side)
    return [make_entry(state, "next_penalty", keeper.side, state.penalties[-1].player)]


def _strike(state: State, taker: Player, keeper: Player, draws: Stream) -> None:
    """The keeper has no time to react, and so must guess the side."""
    ball, seconds = state.ball, (HALF_LENGTH - PENALTY_SPOT) / SPEED
    error = ERROR * (1 - 0.12 * edge(state, taker.side)) * (draws.fraction() + draws.fraction() - 1)
    flight.launch(
        ball, HALF_LENGTH, draws.choice((-2.3, -2.3, -2.3, 0.0, 2.3, 2.3, 2.3)), SPEED, error
    )
    ball.rise = flight.rise_to_reach(ball, draws.uniform(0.2, 2.1), seconds)
    set_destination(taker, taker.x, taker.y, 1.0, 2.0)
    start_gesture(state, taker, "kick")
    dive(state, keeper, draws.choice((-1.0, 1.0)) * draws.uniform(1.2, 2.2), 1.5 * seconds)


def _saves(ball: Ball, keeper: Player) -> bool:
    """Parry the ball if it has just passed within the keeper's reach, and return whether it did."""
    passing = keeper.x - TOUCH <= ball.x < keeper.x - TOUCH + ball.vx * TICK
    if not (passing and abs(ball.y - keeper.y) < REACH and flight.is_on_target(ball, 1.0)):
        return False
    ball.x, ball.vx, ball.rise = keeper.x - TOUCH, -0.25 * ball.vx, 3.0
    return True
