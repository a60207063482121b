import tracemalloc

import pytest

from playhall_client.base.rect import Rect
from playhall_client.gl.camera import Lens, Orbit

WINDOW, FOCUS = Rect(0, 0, 1000, 600), Rect(100, 50, 500, 400)


def test_the_target_is_in_the_middle_of_the_focus_and_picking_finds_the_nearest_box():

    lens = Lens((0, 5, 10), (0, 0, 0), 40, FOCUS, WINDOW)
    boxes = {
        "far": ((0, 0, 0), (1, 1, 1)),
        "near": ((0, 2, 4), (1, 1, 1)),
        "aside": ((3, 0, 0), (1, 1, 1)),
    }
    assert lens.project((0, 0, 0)) == pytest.approx(FOCUS.centre, abs=0.01)
    assert lens.pick(FOCUS.centre, boxes) == "near"
    assert lens.pick(lens.project((3, 0, 0)), boxes) == "aside"
    assert lens.pick((5, 5), boxes) is None


def test_an_orbit_frames_its_points_glides_and_stays_above_the_ground():

    orbit, points = Orbit(), [(-9, 0, 3), (9, 0, 3), (0, 0, -3)]
    assert orbit.lens(points, FOCUS, WINDOW).project(points[0])[0] == pytest.approx(
        FOCUS.x, abs=0.1
    )
    heights = []
    for drag in [(0, -10_000)] + [(0, 0)] * 99:
        orbit.steer(drag, 0, 1 / 60)
        heights.append(orbit.lens(points, FOCUS, WINDOW).eye.y)
    assert heights == sorted(heights, reverse=True)
    assert heights[0] > heights[5] > heights[-1] > 0


def test_projecting_a_point_leaves_nothing_behind():
    lens = Lens((0, 5, 10), (0, 0, 0), 40, FOCUS, WINDOW)
    tracemalloc.start()
    for n in range(1000):
        lens.project((n, 1.5, 2.5))
    left = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*camera.py")])
    tracemalloc.stop()
    assert len(left.traces) < 1000
