"""The decision of the player on the ball: to shoot, pass or dribble."""

from math import sqrt
from typing import Final

from playhall.dice import Stream
from playhall.games.nations.contact import direction
from playhall.games.nations.model import Carry, Player, State, clamp, edge
from playhall.games.nations.pitch import (
    FORWARD,
    HALF_GOAL,
    HALF_LENGTH,
    KEEPER,
    MAX_X,
    MAX_Y,
    SQUAD,
    TEAM_SIZE,
)
from playhall.games.nations.running import set_destination

DECISION_TICKS: Final = 5
SHOOTING_RANGE: Final = 19.0
DRIBBLE_PACE: Final = 0.86
"""The speed of a dribble, as a share of the side's pace."""
PRESSING_DISTANCE: Final = 3.0
"""An opponent nearer than this is pressing."""
SHORTEST_PASS: Final = 4.0
LONGEST_PASS: Final = 23.0
SHORTEST_CHIP: Final = 11.0


def decide(state: State, carry: Carry, draws: Stream) -> None:
    """Choose what the carrier does next. A keeper, or a player kicking off, prefers any pass."""
    player = state.players[carry.player]
    rivals = state.players[TEAM_SIZE:] if player.side == 0 else state.players[:TEAM_SIZE]
    carry.decide_at = state.clock + DECISION_TICKS
    if _aim_at_goal(state, carry, rivals[KEEPER], draws):
        return
    rival = min(
        rivals,
        key=lambda r: (r.x - player.x) * (r.x - player.x) + (r.y - player.y) * (r.y - player.y),
    )
    ux, uy, room = direction(player, rival.x, rival.y)
    in_the_way = ux * FORWARD[player.side] > -0.2
    worth_of_running = min(room, 5.0) * 1.7 if in_the_way else 5.0 + min(room, 3.0)
    if player.number % TEAM_SIZE == KEEPER or not state.clock:
        worth_of_running = -1e9
    if not _aim_at_teammate(state, carry, rivals, worth_of_running, draws):
        _dribble(state, carry, ux, uy, room)


def _aim_at_goal(state: State, carry: Carry, keeper: Player, draws: Stream) -> bool:
    """Decide whether to shoot, and if so, set the aim and return `True`.

    A shot is more likely near the goal, and less likely with a player in the way.
    """
    player = state.players[carry.player]
    goal_x = HALF_LENGTH * FORWARD[player.side]
    depth = abs(goal_x - player.x)
    if depth > SHOOTING_RANGE or abs(player.y) > HALF_GOAL + 1.6 * depth:
        return False
    far_side = -1.0 if keeper.y + draws.uniform(-1.5, 1.5) > 0 else 1.0
    y = far_side * draws.uniform(1.4, HALF_GOAL - 0.4)
    ux, uy, distance = direction(player, goal_x, y)
    bodies = [(p.x - player.x, p.y - player.y) for p in state.players if p is not keeper]
    sight = clamp(1.1 * _room_for_pass(bodies, ux, uy, distance)[0] - 0.6, 0.04, 1.0)
    keenness = SQUAD[player.number % TEAM_SIZE].shooting * (1 + 0.02 * edge(state, player.side))
    if not draws.chance(keenness * sight * (SHOOTING_RANGE - distance) * 0.158):
        return False
    carry.intent, carry.aim_x, carry.aim_y = "shoot", goal_x, y
    return True


def _aim_at_teammate(
    state: State, carry: Carry, rivals: list[Player], to_beat: float, draws: Stream
) -> bool:
    """Aim the best pass that is worth more than `to_beat`, and return whether there is one.

    A pass is worth more for the ground that it gains, the receiver's space, and a clear lane.
    """
    player = state.players[carry.player]
    forward, first = FORWARD[player.side], player.side * TEAM_SIZE
    spots = [(rival.x - player.x, rival.y - player.y) for rival in rivals]
    directness = 0.3 - 0.045 * edge(state, player.side)  # The weaker side plays more directly.
    found = False
    for mate in state.players[first + 1 : first + TEAM_SIZE]:
        x = clamp(mate.x + 0.45 * mate.vx + 0.8 * forward, 2 - MAX_X, MAX_X - 2)
        y = clamp(mate.y + 0.45 * mate.vy, 1 - MAX_Y, MAX_Y - 1)
        ux, uy, distance = direction(player, x, y)
        if mate is player or not SHORTEST_PASS < distance < LONGEST_PASS:
            continue
        worth = directness * distance * ux * forward - 0.14 * distance + draws.uniform(-1.2, 1.2)
        if x * forward > 10:
            worth += 1.6 - 0.2 * abs(y)  # The receiver is in front of goal.
        if worth + 7.0 < to_beat:  # Even a clear lane and open space would not be enough.
            continue
        lane, space = _room_for_pass(spots, ux, uy, distance)
        chip = lane < 1.0 and distance > SHORTEST_CHIP
        worth += 0.8 * space + (-0.4 if chip else 2.4 * lane - 1.8)
        if worth > to_beat:
            to_beat, found = worth, True
            carry.intent, carry.receiver = "chip" if chip else "pass", mate.number
            carry.aim_x, carry.aim_y = x, y
    return found


def _room_for_pass(
    rivals: list[tuple[float, float]], ux: float, uy: float, distance: float
) -> tuple[float, float]:
    """Return the width of the passing lane, up to 2, and the space at its end, up to 5."""
    lane, space = 2.0, 25.0
    for x, y in rivals:
        along, aside = x * ux + y * uy, x * uy - y * ux
        if 0 < along < distance:
            # An opponent who is further along the lane has more time to step into it.
            lane = min(lane, abs(aside) / (1 + 0.04 * along))
        squared = (distance - along) * (distance - along) + aside * aside
        if squared < space:
            space = squared
    return lane, sqrt(space)


def _dribble(state: State, carry: Carry, rival_ux: float, rival_uy: float, room: float) -> None:
    """Run toward the goal, swerving round the nearest opponent."""
    player = state.players[carry.player]
    forward = FORWARD[player.side]
    inward = 0.0 if player.x * forward > 6 else 0.7 * player.y
    ux, uy, _ = direction(player, (HALF_LENGTH - 4) * forward, inward)
    if room < PRESSING_DISTANCE + 1 and ux * rival_ux + uy * rival_uy > 0:
        swerve = 1.1 if ux * rival_uy - uy * rival_ux < 0 else -1.1
        ux, uy = ux - swerve * uy, uy + swerve * ux
    set_destination(
        player,
        player.x + 5 * ux,
        player.y + 5 * uy,
        state.teams[player.side].pace * DRIBBLE_PACE,
        3.0,
    )
    carry.intent, carry.aim_x, carry.aim_y = "dribble", player.to_x, player.to_y
