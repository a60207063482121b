"""The markers of a tactical match: what blocks the ball, and what the moves can do."""

import math

from playhall.games.kale.model import TacticalState
from playhall.games.kale.moves import RANGE, can_get_a_shot, in_reach
from playhall.games.kale.pitch import (
    BOTTOM,
    KEEPER_SPOTS,
    LEFT,
    PLAYER,
    RIGHT,
    TACTICAL_MOVES,
    TOP,
    WIDTH,
    Point,
    distance,
)
from playhall.games.kale.shot import CONTACT
from playhall_client.games.kale.colours import GLASS, GOLD
from playhall_client.games.kale.input.walking import route
from playhall_client.games.kale.pitch.view import PitchView
from playhall_client.kit import BLACK, CENTRE, WHITE, Rect, Ui, theme

_DASHES = 120
_LEAST_SCALE_FOR_NUMBERS = 0.28


def draw_tactical_markers(
    ui: Ui, pitch_view: PitchView, state: TacticalState, mover: Point, plan: Point | None
) -> None:
    """Draw the markers. `plan` is where this window's player may be about to walk, if anywhere."""
    (left, top), (right, bottom) = map(pitch_view.on_screen, ((LEFT, TOP), (RIGHT, BOTTOM)))
    with ui.paint.clipped(Rect(left, top, right - left, bottom - top)):
        # Without a shot, it is the mover's own pieces that will be in the ball's way.
        defender = 1 - state.seat if can_get_a_shot(state) else state.seat
        _draw_shadows(
            ui, pitch_view, state.ball, (state.players[defender], state.keepers[defender])
        )
        if in_reach(state):
            _draw_range(ui, pitch_view, state.players[1 - state.seat])
    _draw_keeper_spots(ui, pitch_view, state.keepers[state.seat])
    if plan and not in_reach(state):
        _draw_route(ui, pitch_view, mover, route(state, plan))
    _draw_moves_left(ui, pitch_view, mover, state.moves_left)


def _draw_shadows(ui: Ui, pitch_view: PitchView, ball: Point, pieces: tuple[Point, ...]) -> None:
    """Shade the ground that a straight shot cannot get to, behind each of these pieces."""
    for piece in pieces:
        if (away := distance(ball, piece)) <= CONTACT:
            continue
        middle, half = math.atan2(piece[1] - ball[1], piece[0] - ball[0]), math.asin(CONTACT / away)
        near, far = math.sqrt(away**2 - CONTACT**2), 2 * WIDTH
        corners = [(-half, near), (-half, far), (0, far), (half, far), (half, near)]
        ui.paint.polygon(
            [pitch_view.on_screen(_polar(ball, middle + turn, out)) for turn, out in corners],
            BLACK.faded(0.2),
        )


def _draw_range(ui: Ui, pitch_view: PitchView, rival: Point) -> None:
    """Draw a dashed line, beyond which the other player cannot get to the ball in one turn."""
    for dash in range(_DASHES):
        ends = (_polar(rival, math.tau * (dash + part) / _DASHES, RANGE) for part in (0, 0.5))
        ui.paint.line([pitch_view.on_screen(end) for end in ends], WHITE.faded(0.45), 1.5)


def _draw_keeper_spots(ui: Ui, pitch_view: PitchView, keeper: Point) -> None:
    for y in KEEPER_SPOTS:
        if y != keeper[1]:
            spot = pitch_view.on_screen((keeper[0], y))
            ui.paint.circle(spot, max(5 * pitch_view.scale, 2.5), GOLD, 1.5)


def _draw_route(ui: Ui, pitch_view: PitchView, mover: Point, stops: list[Point]) -> None:
    """Draw a walk, with the number of each move where that move ends."""
    points = [pitch_view.on_screen(point) for point in (mover, *stops)]
    ui.paint.dotted(points, WHITE.faded(0.6), 1.2)
    for number, point in enumerate(points[1:], 1):
        crowded = any(math.dist(point, later) < 14 for later in points[number + 1 :])
        if crowded or pitch_view.scale < _LEAST_SCALE_FOR_NUMBERS:
            ui.paint.disc(point, 3, WHITE)
        else:
            ui.paint.disc(point, 9, GLASS)
            ui.paint.text(Rect.around(point, 18, 18), str(number), theme.CAPTION, WHITE, CENTRE)


def _draw_moves_left(ui: Ui, pitch_view: PitchView, mover: Point, moves_left: int) -> None:
    x, y = pitch_view.on_screen(mover)
    row = Rect.around((x, y - (PLAYER + 8) * pitch_view.scale - 9), 10 * TACTICAL_MOVES + 6, 13)
    ui.paint.fill(row, GLASS, 6)
    for move, cell in enumerate(row.inset(3, 0).columns(TACTICAL_MOVES, 0)):
        ui.paint.disc(cell.centre, 3, GOLD if move < moves_left else WHITE.faded(0.2))


def _polar(centre: Point, angle: float, length: float) -> Point:
    return centre[0] + length * math.cos(angle), centre[1] + length * math.sin(angle)
