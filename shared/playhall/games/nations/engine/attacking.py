"""Where the players of the side on the ball go: their shape, their support and their runs."""

from typing import Final

from playhall.dice import Stream
from playhall.games.nations.engine.passing import WING
from playhall.games.nations.engine.running import nearest, set_destination
from playhall.games.nations.model import ALL_OUT, NOBODY, Player, State, boldness, clamp, squad_of
from playhall.games.nations.pitch import (
    CENTRE_BACKS,
    FORWARD,
    HOLDING_MIDFIELDER,
    MIDFIELDERS,
    SQUAD,
    STRIKER,
    TEAM_SIZE,
    WIDE_FORWARDS,
)
from playhall.games.nations.styles import TACTICS

JOG_PACE: Final = 0.98
"""The speed of a player who is keeping position, as a share of the side's pace."""
FINAL_THIRD: Final = 10.0
PUSH: Final = 2.5
"""How much further up the pitch each step of a side's stance puts its players."""
PUSH_PER_EDGE: Final = 6.0
"""The stronger side also commits more players, which leaves the other room to break into."""
MARKED: Final = 2.6
"""A player with an opponent nearer than this moves away, to offer a pass."""
RUN_TICKS: Final = 26
RUN_CHANCE: Final = 0.6
"""The chance that someone starts a run, each time that the player on the ball looks up."""
RUNNERS: Final = (3, 5, 3, 5, 6, 7, 8)


def take_attacking_shape(state: State, side: int, up: float, across: float) -> None:
    """Spread the side round the ball, which is or will be at this point of its own coordinates."""
    team, forward = state.teams[side], FORWARD[side]
    rivals, carrier = squad_of(state, 1 - side)[1:], state.carry.player if state.carry else NOBODY
    line, width = max(last_defender(state, side), up, 0.0), TACTICS[team.style].width
    push = PUSH * team.stance + PUSH_PER_EDGE * max(boldness(state, side), 0.0)
    for player in squad_of(state, side)[1:]:
        if player.number == carrier or player.runs_until > state.clock:
            continue
        place = player.number % TEAM_SIZE
        u, v = _attacking_place(place, up, across, width, team.stance, push)
        x, y = min(u + player.roam_x, line + 0.3) * forward, (v + player.roam_y) * forward
        marker, distance = nearest(rivals, x, y)
        if 0 < distance < MARKED:
            step = 0.7 * (MARKED - distance) / distance
            x, y = x + step * (x - marker.x), y + step * (y - marker.y)
        set_destination(player, x, clamp(y, -11.8, 11.8), team.pace * JOG_PACE, 2.2)


def _attacking_place(
    place: int, up: float, across: float, width: float, stance: int, push: float
) -> tuple[float, float]:
    flank = 1.0 if SQUAD[place].y > 0 else -1.0
    ball_side = 1.0 if across > 0 else -1.0
    far_side = up > FINAL_THIRD and flank * across < -2
    crossing = up > FINAL_THIRD and abs(across) > WING
    if place == CENTRE_BACKS[1] and stance == ALL_OUT:  # This one joins the striker.
        return clamp(up + 17, 4.0, 20.0), -1.5 * ball_side
    if place in CENTRE_BACKS:
        spread = 0.0 if stance == ALL_OUT else 7.0 if up < -12 else 5.0
        return clamp(up - 9 + push, -19.0, 1.0 + push), flank * spread + 0.2 * across
    if place == HOLDING_MIDFIELDER:
        return clamp(up - 3 + push, -13.0, 13.0 + push), 0.35 * across
    if place in MIDFIELDERS:
        if up > FINAL_THIRD - 4 and flank * across < -2:  # The ball is on the other side.
            return 18.5, 1.2 * flank
        if crossing:
            return min(up - 1, 16.0), 4.5 * flank
        return clamp(up + 6 + push, -9.0, 17.5), 6.0 * width * flank + 0.2 * across
    if place in WIDE_FORWARDS:
        if far_side:
            return 20.0, 4.2 * flank
        return clamp(up + 10, -3.0, 19.5), 11.6 * width * flank
    return (20.0, 2.2 * ball_side) if crossing else (clamp(up + 15, 2.0, 19.5), 0.25 * across)


def last_defender(state: State, side: int) -> float:
    """Return how far up the pitch this side's deepest outfield opponent is."""
    forward = FORWARD[side]
    return max([rival.x * forward for rival in squad_of(state, 1 - side)[1:]])


def start_runs(state: State, carrier: Player, draws: Stream) -> None:
    """Have one player offer a pass from a new place, and perhaps sprint behind the defence."""
    side, forward = carrier.side, FORWARD[carrier.side]
    runner = squad_of(state, side)[RUNNERS[draws.below(len(RUNNERS))]]
    if runner is carrier or runner.runs_until > state.clock:
        return
    runner.roam_x, runner.roam_y = draws.uniform(-1.5, 1.5), draws.uniform(-1.5, 1.5)
    up, line, place = runner.x * forward, last_defender(state, side), runner.number % TEAM_SIZE
    in_range = line - 9 < up < min(line + 1, 17.0) and carrier.x * forward > up - 17
    if in_range and draws.chance(RUN_CHANCE):
        stays_wide = place in WIDE_FORWARDS and draws.chance(0.5)
        y = runner.y if stays_wide else 0.45 * runner.y
        y += draws.uniform(-4.0, 4.0) if place == STRIKER else 0.0
        set_destination(
            runner, min(line + 8, 21.0) * forward, y, state.teams[side].pace * 1.08, 5.0
        )
        runner.runs_until = state.clock + RUN_TICKS
