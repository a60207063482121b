"""What is drawn on the pitch to help the mover: the range, the goal, the aim and the way ahead."""

import math

from playhall.games.kale.model import State
from playhall.games.kale.pitch import BALL, HALF_GOAL, PLAYER, REACH, Point, goal_of
from playhall.games.kale.rules import in_reach
from playhall.games.kale.shot import RUN, WOBBLE, trace
from playhall_client.games.kale.clubs import GOLD
from playhall_client.games.kale.table_top import TableTop
from playhall_client.kit import WHITE, Ui


def draw_guides(
    ui: Ui, top: TableTop, state: State, mover: Point, aim: Point | None, destination: Point | None
) -> None:
    """`aim` is known only in the mover's own window."""
    paint, ball, near = ui.paint, top.on_screen(state.ball), in_reach(state)
    with paint.clipped(top.canvas):
        glow = ui.ease("in reach", near)
        paint.disc(ball, REACH * top.scale, WHITE.mixed(GOLD, glow).faded(0.06))
        paint.circle(ball, REACH * top.scale, WHITE.faded(0.4).mixed(GOLD, glow), 1.5)
        halo = (PLAYER + 6 + 1.5 * math.sin(5 * ui.time)) * top.scale
        paint.circle(top.on_screen(mover), halo, WHITE.faded(0.9), 2)
        if aim:
            _draw_target(ui, top, state.seat)
        if destination:
            paint.dotted([top.on_screen(mover), top.on_screen(destination)], WHITE.faded(0.6), 1.2)
            paint.circle(top.on_screen(destination), 6, WHITE, 1.5)
        if aim and near:
            _draw_aim(ui, top, state, aim)


def _draw_target(ui: Ui, top: TableTop, seat: int) -> None:
    """The goal to shoot at is lit, and chevrons run into it."""
    (x, y), way = goal_of(seat), -1 if seat else 1
    posts = [top.on_screen((x, y + side * HALF_GOAL)) for side in (-1, 1)]
    ui.paint.line(posts, GOLD, 5 * top.scale)
    for row in (-48, 0, 48):
        tip = x + way * (21 + 2.5 * math.sin(4 * ui.time))
        chevron = [(tip - way * 9, y + row - 10), (tip, y + row), (tip - way * 9, y + row + 10)]
        ui.paint.line([top.on_screen(point) for point in chevron], GOLD, max(3.5 * top.scale, 2))


def _draw_aim(ui: Ui, top: TableTop, state: State, aim: Point) -> None:
    """The cone reaches as far as the first bounce. Dots show the rest of a shot that goes true."""
    paint, (ux, uy) = ui.paint, aim
    points = [top.on_screen(point) for point in trace(state.ball, aim, RUN * state.power).points]
    start, end = points[:2]
    spread = WOBBLE * math.dist(start, end)
    corners = [(end[0] + side * spread * uy, end[1] - side * spread * ux) for side in (1, -1)]
    paint.polygon([start, *corners], GOLD.faded(0.26))
    edge = (BALL + 2) * top.scale
    paint.line([(start[0] + ux * edge, start[1] + uy * edge), end], GOLD, 2)
    paint.dotted(points[1:], GOLD.faded(0.8), 1.2)
    paint.circle(points[-1], BALL * top.scale, GOLD, 1.5)
