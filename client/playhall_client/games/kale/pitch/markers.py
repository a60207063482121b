"""The markers on the pitch: the shooting range, the target goal, the aim and the walking route."""

import math

from playhall.games.kale.model import State, TacticalState
from playhall.games.kale.moves import blockers, in_reach, shooting_position
from playhall.games.kale.pitch import BALL, HALF_GOAL, PLAYER, REACH, Point, target_goal
from playhall.games.kale.shot import CONTACT, RUN, WOBBLE, trace_among
from playhall_client.games.kale.colours import BLOCKED, GOLD, KITS
from playhall_client.games.kale.input.controls import Controls
from playhall_client.games.kale.pitch.view import PitchView
from playhall_client.kit import WHITE, Ui


def draw_markers(
    ui: Ui,
    pitch_view: PitchView,
    state: State,
    mover: Point,
    controls: Controls | None,
) -> None:
    """Draw the markers. `controls` is `None` except in the window of the player to move."""
    paint, ball, near = ui.paint, pitch_view.on_screen(state.ball), in_reach(state)
    tactical = isinstance(state, TacticalState)  # `draw_tactical_markers` shows its route.
    with paint.clipped(pitch_view.canvas):
        glow = ui.ease("in reach", near)
        paint.disc(ball, REACH * pitch_view.scale, WHITE.mixed(GOLD, glow).faded(0.06))
        paint.circle(ball, REACH * pitch_view.scale, WHITE.faded(0.4).mixed(GOLD, glow), 1.5)
        halo = (PLAYER + 6 + 1.5 * math.sin(5 * ui.time)) * pitch_view.scale
        paint.circle(pitch_view.on_screen(mover), halo, WHITE.faded(0.9), 2)
        if controls:
            _draw_target(ui, pitch_view, state.seat)
        if controls and (destination := controls.destination) and not tactical:
            paint.dotted(
                [pitch_view.on_screen(mover), pitch_view.on_screen(destination)],
                WHITE.faded(0.6),
                1.2,
            )
            paint.circle(pitch_view.on_screen(destination), 6, WHITE, 1.5)
        if controls and near:
            _draw_aim(ui, pitch_view, state, controls.aim, controls.power)


def _draw_target(ui: Ui, pitch_view: PitchView, seat: int) -> None:
    """Highlight the goal to shoot at, with chevrons that point into it."""
    (x, y), direction = target_goal(seat), -1 if seat else 1
    posts = [pitch_view.on_screen((x, y + side * HALF_GOAL)) for side in (-1, 1)]
    ui.paint.line(posts, GOLD, 5 * pitch_view.scale)
    for row in (-48, 0, 48):
        tip = x + direction * (21 + 2.5 * math.sin(4 * ui.time))
        chevron = [
            (tip - direction * 9, y + row - 10),
            (tip, y + row),
            (tip - direction * 9, y + row + 10),
        ]
        ui.paint.line(
            [pitch_view.on_screen(point) for point in chevron], GOLD, max(3.5 * pitch_view.scale, 2)
        )


def _draw_aim(ui: Ui, pitch_view: PitchView, state: State, aim: Point, power: int) -> None:
    """Draw a cone up to the first bounce, and dots for the rest of a shot that does not stray."""
    paint, (ux, uy) = ui.paint, aim
    pieces = blockers(state, aim)
    path = trace_among(state.ball, aim, RUN * power, pieces).points
    points = [pitch_view.on_screen(point) for point in path]
    start, end = points[:2]
    spread = WOBBLE * math.dist(start, end)
    corners = [(end[0] + side * spread * uy, end[1] - side * spread * ux) for side in (1, -1)]
    paint.polygon([start, *corners], GOLD.faded(0.26))
    edge = (BALL + 2) * pitch_view.scale
    paint.line([(start[0] + ux * edge, start[1] + uy * edge), end], GOLD, 2)
    paint.dotted(points[1:], GOLD.faded(0.8), 1.2)
    paint.circle(points[-1], BALL * pitch_view.scale, GOLD, 1.5)
    for piece in pieces:
        if any(math.dist(piece, point[:2]) < CONTACT + 0.1 for point in path[1:]):
            paint.circle(pitch_view.on_screen(piece), (PLAYER + 4) * pitch_view.scale, BLOCKED, 2.5)
    if isinstance(state, TacticalState):  # Where the shooter will stand, and block.
        stands = pitch_view.on_screen(shooting_position(state.ball, aim))
        paint.disc(
            stands, PLAYER * pitch_view.scale, KITS[state.clubs[state.seat]].shirt.faded(0.4)
        )
