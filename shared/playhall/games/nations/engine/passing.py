"""Passes: which ones are on, what each is worth, and how the ball is struck.

The numbers in the formulas were fitted with `tests.bench.nations_realism`. Run it after a change.
"""

from math import sqrt
from typing import Final, NamedTuple

from playhall.dice import Stream
from playhall.games.nations.engine.flight import DRAG, launch, rise_to_reach
from playhall.games.nations.engine.shooting import chance_from
from playhall.games.nations.model import (
    Carry,
    Intent,
    Player,
    State,
    boldness,
    clamp,
    edge,
    squad_of,
    start_gesture,
)
from playhall.games.nations.pitch import (
    BOX_LINE,
    FORWARD,
    HALF_LENGTH,
    KEEPER,
    MAX_X,
    MAX_Y,
    TEAM_SIZE,
    in_box,
)
from playhall.games.nations.styles import TACTICS

SHORTEST: Final = 3.5
LONGEST_ON_THE_GROUND: Final = 19.0
SHORTEST_LOFTED: Final = 12.0
LONGEST: Final = 30.0
ARRIVAL_SPEED: Final = 13.0
THROUGH_ARRIVAL_SPEED: Final = 7.5
HEAD_HEIGHT: Final = 1.75
REACTION_TICKS: Final = 4
"""How long the other side takes to react to a pass."""
ERROR: Final = 0.085
"""The most that a pass goes astray, in radians."""
ACCURACY_PER_EDGE: Final = 0.22
PATIENCE_PER_EDGE: Final = 1.05
LONG_BALLS_PER_EDGE: Final = 0.2
COUNTER_WORTH: Final = 0.4
"""How much more direct a side is for each step that the other has pushed up."""
LEAST_DIRECTNESS: Final = 0.19
PATIENT_TICKS: Final = 220
IMPATIENCE_TICKS: Final = 200
"""A side that has had the ball for the first of these grows more direct over the second."""
BREAK_TICKS: Final = 70
"""For this long after winning the ball, a side is on the break."""

GROUND_WORTH: Final = 2.6
CHANCE_WORTH: Final = 8.0
WING_WORTH: Final = 0.12
BUILD_UP_WORTH: Final = 0.12
"""What it is worth, even to a patient side, to bring the ball out from its own box."""
LOSS: Final = 1.0
"""What it costs to lose the ball on the halfway line. To have it in one's own goal is worth 1."""
BLINDNESS: Final = 0.12
"""How much less a player who is under pressure trusts a forward pass."""
CROSS_WORTH: Final = 0.85
CUTBACK_WORTH: Final = 1.3
CROSSING_LINE: Final = 13.0
WING: Final = 6.5
"""Further from the middle than this, the ball is out wide."""


class Option(NamedTuple):
    """Something that the player on the ball could do."""

    worth: float
    intent: Intent
    x: float
    y: float
    receiver: int


class Outlook:
    """How the side on the ball judges places and risks, at one moment."""

    def __init__(self, state: State, player: Player) -> None:
        team = state.teams[player.side]
        self.player, self.forward, self.tactics = player, FORWARD[player.side], TACTICS[team.style]
        self.rivals = [
            (rival.x + 0.15 * rival.vx - player.x, rival.y + 0.15 * rival.vy - player.y)
            for rival in squad_of(state, 1 - player.side)
        ]
        """Where each opponent is about to be, as seen from the player."""
        self.pressure = clamp((3.2 - self.space_at(player.x, player.y)) / 1.6, 0.0, 1.0)
        """It is 1 with an opponent at the player's back, and 0 with time to turn and look."""
        self.boldness, held_for = boldness(state, player.side), state.clock - state.ball.won_at
        # The weaker side cannot keep the ball, so it tries sooner to get it forward.
        directness = self.tactics.directness - PATIENCE_PER_EDGE * self.boldness
        directness += COUNTER_WORTH * state.teams[1 - player.side].stance
        directness += self.tactics.breaks if held_for < BREAK_TICKS else 0.0
        # A side that is far stronger has no need to wait for an opening.
        waited = held_for * max(1.0, 2 * edge(state, player.side) - 1.4)
        impatience = clamp((waited - PATIENT_TICKS) / IMPATIENCE_TICKS, 0.0, 1.0)
        self._ground_worth = GROUND_WORTH * (max(directness, LEAST_DIRECTNESS) + impatience)
        self.long_balls = self.tactics.long_balls * (
            1 - LONG_BALLS_PER_EDGE * min(self.boldness, 0.0)
        )

    def worth(self, x: float, y: float, success: float, space: float) -> float:
        """Return the worth of a try to have the ball at a point, with so much space round it."""
        up = x * self.forward
        progress = (min(up, 20.0) + HALF_LENGTH) / (2 * HALF_LENGTH)
        # `deep` reaches 1 inside the side's own box, and `wide` near a touchline.
        deep, wide = clamp(-(up + 4) / 14, 0.0, 1.0), clamp(abs(y) / 3 - 1.5, 0, 1)
        place = 1 + self._ground_worth * progress - BUILD_UP_WORTH * deep
        place += WING_WORTH * self.tactics.wings * clamp(up / 10, 0.0, 2.0) * wide
        if up > 8:
            place += CHANCE_WORTH * chance_from(up, y)
        freedom = 0.62 + 0.076 * min(space, 5.0)
        return success * place * freedom - (1 - success) * LOSS * 2 * (1 - progress)

    def space_at(self, x: float, y: float) -> float:
        """Return the distance from a point to the nearest opponent."""
        x, y, least = x - self.player.x, y - self.player.y, 1e9
        for rival_x, rival_y in self.rivals:
            squared = (rival_x - x) * (rival_x - x) + (rival_y - y) * (rival_y - y)
            if squared < least:
                least = squared
        return sqrt(least)

    def lane(self, dx: float, dy: float, distance: float, arrival_speed: float) -> float:
        """Return the chance that no opponent reaches a pass along the ground."""
        ux, uy, clear = dx / distance, dy / distance, 1.0
        speed = arrival_speed + 0.65 * DRAG * distance
        for x, y in self.rivals:
            along = x * ux + y * uy
            if along > 0.3:
                beyond = max(along - distance + 1.0, 0.0)
                reach = 0.9 + 4.5 * max(min(along, distance) / speed - 0.4, 0.0)
                margin = abs(x * uy - y * ux) + beyond - reach
                if margin < 0.7:
                    clear *= 1 - min(0.35 - 0.5 * margin, 0.85)
        return clear


def pass_options(state: State, outlook: Outlook) -> list[Option]:
    """Return every pass that the player on the ball can see."""
    player, forward, options = outlook.player, outlook.forward, []
    out_wide = player.x * forward > CROSSING_LINE and abs(player.y) > WING
    for mate in squad_of(state, player.side):
        if mate is player:
            continue
        if mate.runs_until > state.clock and mate.vx * forward > 2:
            options += _passes_to(outlook, mate, 0.95, "through")
        if mate.number % TEAM_SIZE != KEEPER or player.x * forward < -8:
            options += _passes_to(outlook, mate, 0.4, "pass")
        if out_wide and (cross := _cross_to(outlook, mate)):
            options.append(cross)
    return options


def _passes_to(outlook: Outlook, mate: Player, seconds: float, intent: Intent) -> list[Option]:
    """Return the passes, on the ground and in the air, to where a team-mate will soon be."""
    player, forward = outlook.player, outlook.forward
    x = clamp(mate.x + seconds * mate.vx + 0.6 * forward, 1 - MAX_X, MAX_X - 1)
    y = clamp(mate.y + seconds * mate.vy, 1.2 - MAX_Y, MAX_Y - 1.2)
    dx, dy = x - player.x, y - player.y
    distance = sqrt(dx * dx + dy * dy)
    if not SHORTEST < distance < LONGEST:
        return []
    space, options = outlook.space_at(x, y), []
    seen = 1 - BLINDNESS * outlook.pressure * max(dx * forward / distance + 0.3, 0.0)
    if distance < LONGEST_ON_THE_GROUND:
        speed = THROUGH_ARRIVAL_SPEED if intent == "through" else ARRIVAL_SPEED
        success = outlook.lane(dx, dy, distance, speed) * (1 - 0.006 * distance) * seen
        from_the_line = player.x * forward > BOX_LINE and abs(player.y) > 4
        if from_the_line and dx * forward < 1 and abs(y) < min(abs(player.y) - 2, WING):
            intent = "cutback"
        worth = outlook.worth(x, y, success, space) * (CUTBACK_WORTH if intent == "cutback" else 1)
        options.append(Option(worth, intent, x, y, mate.number))
    if distance > SHORTEST_LOFTED and mate.number % TEAM_SIZE != KEEPER:
        success = (clamp(0.25 + 0.08 * space, 0.0, 0.8) - 0.005 * distance) * seen
        worth = outlook.worth(x, y, success, space - 2) * outlook.long_balls
        options.append(Option(worth, "lofted", x, y, mate.number))
    return options


def _cross_to(outlook: Outlook, mate: Player) -> Option | None:
    """Return a cross to a team-mate who can be in front of goal when it arrives."""
    forward = outlook.forward
    up = clamp((mate.x + 0.7 * mate.vx) * forward, BOX_LINE + 1, 20.3)
    x, y = up * forward, clamp(mate.y + 0.7 * mate.vy, -4.0, 4.0)
    if abs(x - mate.x) + abs(y - mate.y) > 5.0 or abs(y - outlook.player.y) < 6:
        return None
    success = clamp(0.5 + 0.1 * outlook.space_at(x, y), 0.0, 0.8)
    worth = outlook.worth(x, y, success, 4.0) * CROSS_WORTH * (0.55 + 0.45 * outlook.tactics.wings)
    worth *= 1 + 0.05 * (outlook.player.x * forward - CROSSING_LINE)  # A deeper cross is better.
    return Option(worth, "cross", x, y, mate.number)


def make_pass(state: State, carry: Carry, player: Player, draws: Stream) -> None:
    """Strike the pass that the carrier has chosen."""
    ball, forward, intent = state.ball, FORWARD[player.side], carry.intent
    dx, dy = carry.aim_x - ball.x, carry.aim_y - ball.y
    distance = sqrt(dx * dx + dy * dy)
    error = ERROR * (1 - ACCURACY_PER_EDGE * edge(state, player.side))
    if intent in ("lofted", "cross"):
        seconds = 0.72 + distance / 50
        speed, error = distance / seconds * (1 + error * draws.uniform(-1.0, 1.0)), 1.3 * error
        heading = in_box(carry.aim_x * forward, carry.aim_y)
        ball.rise = rise_to_reach(ball, HEAD_HEIGHT if heading else 1.0, seconds)
    else:
        arrival = THROUGH_ARRIVAL_SPEED if intent == "through" else ARRIVAL_SPEED
        speed, ball.rise, ball.height = arrival + DRAG * distance, 0.0, 0.0
    if player.number % TEAM_SIZE == KEEPER:
        speed, error = speed * 0.94, error * 1.5
    launch(ball, carry.aim_x, carry.aim_y, speed, error * (draws.fraction() + draws.fraction() - 1))
    ball.flight, ball.passer, ball.receiver = intent, player.number, carry.receiver
    player.busy_until, state.carry, state.rethink = state.clock + 6, None, True
    state.react_at = state.clock + REACTION_TICKS
    start_gesture(state, player, "kick")

    counts = state.teams[player.side].passing
    counts.tried += 1
    counts.backward += dx * forward < -0.38 * distance
    counts.lofted += intent == "lofted"
    counts.through += intent == "through"
    counts.crosses += intent == "cross"
