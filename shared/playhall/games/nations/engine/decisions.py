"""The decision of the player on the ball: to shoot, pass or dribble."""

from typing import Final

from playhall.dice import Stream
from playhall.games.nations.engine.passing import CHANCE_WORTH, Option, Outlook, pass_options
from playhall.games.nations.engine.running import set_destination
from playhall.games.nations.engine.shooting import chance_from, clear_sight
from playhall.games.nations.model import NOBODY, Carry, State, clamp, edge
from playhall.games.nations.pitch import HALF_LENGTH, KEEPER, MAX_X, MAX_Y, SQUAD, TEAM_SIZE

DECISION_TICKS: Final = 5
SHOOTING_LINE: Final = 7.0
"""Nobody shoots from further back than this."""
SHOT_WORTH: Final = 3.55
"""What a shot from within range is worth, before its chance of scoring is added."""
SELECTIVENESS_PER_EDGE: Final = 0.18
"""The stronger side waits for a better chance, as it can expect to get one."""
DRIBBLE_PACE: Final = 0.9
"""The speed of a dribble, as a share of the side's pace."""
DRIBBLE_LENGTH: Final = 3.0
DRIBBLE_WORTH: Final = 0.98
DRIBBLE_DIRECTIONS: Final = ((1.0, 0.0), (0.707, 0.707), (0.707, -0.707), (0.0, 1.0), (0.0, -1.0))
MISJUDGEMENT: Final = 0.1
"""The most by which a player misjudges what an option is worth, as a share of it."""


def decide(state: State, carry: Carry, draws: Stream) -> None:
    """Choose the option that seems best. A keeper passes, if any pass is on."""
    player = state.players[carry.player]
    outlook, skill = Outlook(state, player), edge(state, player.side)
    options = pass_options(state, outlook)
    if not (options and player.number % TEAM_SIZE == KEEPER):
        options.append(_best_dribble(outlook))
    if player.x * outlook.forward > SHOOTING_LINE:
        options.append(_shot(state, outlook, draws))
    spread = MISJUDGEMENT * (1 - 0.3 * skill)
    best, most = options[0], -1e9
    for option in sorted(options, reverse=True)[:4]:
        seems = option.worth + abs(option.worth) * draws.uniform(-spread, spread)
        if seems > most:
            best, most = option, seems
    carry.intent, carry.aim_x, carry.aim_y = best.intent, best.x, best.y
    carry.receiver, carry.decide_at = best.receiver, state.clock + DECISION_TICKS
    if best.intent == "dribble":
        set_destination(player, best.x, best.y, state.teams[player.side].pace * DRIBBLE_PACE, 3.0)


def _shot(state: State, outlook: Outlook, draws: Stream) -> Option:
    player = outlook.player
    up, sight = player.x * outlook.forward, clear_sight(state, player)
    chance = chance_from(up, player.y) * sight
    in_range = clamp((up - SHOOTING_LINE - 0.7 * abs(player.y)) / 4, 0.0, 1.0)
    keenness = (0.85 + 0.15 * SQUAD[player.number % TEAM_SIZE].shooting) * (
        1 - SELECTIVENESS_PER_EDGE * outlook.boldness
    )
    impulse = SHOT_WORTH * in_range * (0.4 + 0.6 * sight) * draws.uniform(0.5, 1.5)
    worth = keenness * (impulse + CHANCE_WORTH * chance)
    return Option(worth, "shoot", HALF_LENGTH * outlook.forward, 0.0, NOBODY)


def _best_dribble(outlook: Outlook) -> Option:
    player, forward, options = outlook.player, outlook.forward, []
    for up, across in DRIBBLE_DIRECTIONS:
        dx, dy = DRIBBLE_LENGTH * up * forward, DRIBBLE_LENGTH * across * forward
        x = clamp(player.x + dx, 1 - MAX_X, MAX_X - 1)
        y = clamp(player.y + dy, 1 - MAX_Y, MAX_Y - 1)
        space = outlook.space_at(player.x + 0.6 * dx, player.y + 0.6 * dy)
        # A player who is already running that way gets there sooner.
        momentum = 0.002 * (player.vx * dx + player.vy * dy)
        success = clamp(0.5 + 0.16 * space, 0.0, 0.97)
        cramped = abs(x - player.x) + abs(y - player.y) < 0.6 * DRIBBLE_LENGTH
        worth = outlook.worth(x, y, success, space) * (0.6 if cramped else DRIBBLE_WORTH + momentum)
        options.append(Option(worth, "dribble", x, y, NOBODY))
    return max(options)
