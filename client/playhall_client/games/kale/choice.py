"""A turn's actions as a review presents them: where they lead, and a few words for them."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

from playhall.game import Data
from playhall.games.kale import Kale
from playhall.games.kale.model import (
    Kick,
    Move,
    MoveKeeper,
    Shoot,
    State,
    TacticalState,
    keepers_of,
)
from playhall.games.kale.moves import TOLERANCE, blockers, direction_of, make_move
from playhall.games.kale.pitch import (
    BALL,
    CENTRE,
    HALF_GOAL,
    PLAYER,
    POWER,
    REACH,
    Point,
    distance,
    target_goal,
)
from playhall.games.kale.shot import CONTACT, RUN, Path, trace_among
from playhall_client.look import Cast, gettext, joined, pgettext

POWER_LABEL = gettext("power {pips}")

_RULES = Kale()


@dataclass(frozen=True)
class Choice:
    """Where a turn's actions take the player, the keeper and the ball."""

    walk: Sequence[Point]
    """Where the player starts, and where each of its moves ends."""
    keeper: tuple[Point, Point]
    """Where the keeper starts and ends."""
    shot: Path | None
    """The ball's path, if there is a shot and it does not stray."""
    pips: int | None
    """The shot's power, in a match where that is chosen."""


def follow(state: State, actions: Sequence[Data]) -> Choice:
    """Work out where a turn's legal actions lead from this state, which is not changed."""
    state, seat = deepcopy(state), state.seat
    walk, keeper = [state.players[seat]], keepers_of(state)[seat]
    shot = pips = None
    for action in map(_RULES.parse_action, actions):
        if isinstance(action, Move | MoveKeeper):
            make_move(state, action)
        if isinstance(action, Move):
            walk.append(state.players[seat])
        elif isinstance(action, Shoot | Kick):
            aim = direction_of(action)
            power = action.pips * POWER if isinstance(action, Kick) else state.power
            shot = trace_among(state.ball, aim, RUN * power, blockers(state, aim))
            pips = power // POWER if isinstance(state, TacticalState) else None
    return Choice(walk, (keeper, keepers_of(state)[seat]), shot, pips)


def describe(actions: Sequence[Data], view: Data, cast: Cast) -> str:
    state = _RULES.load(view)
    choice = follow(state, actions)
    words = [_name_shot(state, choice.shot) if choice.shot else _name_walk(state, choice.walk)]
    if choice.pips:
        words.append(POWER_LABEL.format(pips=choice.pips))
    if rise := choice.keeper[0][1] - choice.keeper[1][1]:
        words.append(gettext("keeper up") if rise > 0 else gettext("keeper down"))
    return joined(", ", words)


def _name_shot(state: State, shot: Path) -> str:
    (x, _, _), (first_x, first_y, _), *bounces = shot.points
    rival = 1 - state.seat
    if shot.scorer == rival:
        return gettext("Shoot into the own goal")
    # A shot that is aimed just wide may well stray in.
    goal_x, goal_y = target_goal(state.seat)
    if abs(first_x - goal_x) < BALL + TOLERANCE and abs(first_y - goal_y) < HALF_GOAL + CONTACT:
        if abs(first_y - goal_y) < CONTACT:
            return gettext("Shoot at goal")
        if first_y < goal_y:
            return gettext("Shoot for the top corner")
        return gettext("Shoot for the bottom corner")
    if shot.scorer == state.seat:
        return gettext("Shoot for goal on the rebound")
    if (first_x - x) * (-1 if state.seat else 1) < 0:
        return gettext("Kick backward")
    for piece, name in (
        (keepers_of(state)[rival], gettext("Shoot at the keeper")),
        (state.players[rival], gettext("Shoot at the opponent")),
    ):
        if bounces and abs(distance(piece, (first_x, first_y)) - CONTACT) < TOLERANCE:
            return name
    if abs(aside := shot.points[-1][1] - CENTRE[1]) <= HALF_GOAL:
        return gettext("Kick to the middle")
    return gettext("Kick to the top wing") if aside < 0 else gettext("Kick to the bottom wing")


def _name_walk(state: State, walk: Sequence[Point]) -> str:
    start, end, goal = walk[0], walk[-1], target_goal(1 - state.seat)
    if start == end or distance(end, state.ball) <= REACH:
        return pgettext("kale", "Pass")
    detour = distance(state.ball, end) + distance(end, goal) - distance(state.ball, goal)
    if isinstance(state, TacticalState) and detour < PLAYER:
        return gettext("Block the shot")
    if distance(end, state.ball) < distance(start, state.ball):
        return gettext("Walk toward the ball")
    return gettext("Walk away from the ball")
