"""Measures what the window costs in each game.

    xvfb-run -s "-screen 0 1280x800x24" python -m tests.bench.window_cost [GAME...]

Each figure comes from the real `playhall` command at 1280x720, with Mesa's software renderer.
p50 and p95 include the three calls that hand the frame to Mesa. "Less Mesa" is p95 without them.
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from tests.bench.measures import percentile

SETTLE_SECONDS, SECONDS = 5, 10
NO_RASTERISING = {"GALLIUM_NOOP": "1"}
"""With these variables, Mesa accepts every call and draws nothing."""


def probed(task, *arguments):
    """Run the command in this process, and print the timings that `task` asks for."""
    from playhall_client.cli import main as cli
    from playhall_client.gl import window

    events, marks, in_driver = window.Window.events, [], [0.0]

    def time_in_driver(owner, name):
        function = getattr(owner, name)

        def timed(*arguments):
            started = time.thread_time()
            function(*arguments)
            in_driver[0] += time.thread_time() - started

        setattr(owner, name, timed)

    if task == "frames":
        from imgui_bundle import imgui

        from playhall_client.gl.renderer import Stage

        time_in_driver(Stage, "present")
        time_in_driver(imgui.backends, "opengl3_render_draw_data")
        time_in_driver(window.Window, "flip")

    def marked_events(self):
        """Record the clocks. The app calls this once in each pass of its main loop."""
        app = sys._getframe(1).f_locals["self"]
        shown = getattr(app.screen, "scene", None) if arguments else app.ui.time
        if marks or shown:
            marks.append((time.monotonic(), time.thread_time(), time.process_time(), *in_driver))
            if task == "minimised":
                app.feed(window.pygame.Event(window.pygame.WINDOWMINIMIZED))
            if task == "start" or marks[-1][0] > marks[0][0] + SETTLE_SECONDS + SECONDS:
                print(json.dumps([marks, app.stage.quality.name]))
                app.context.quit()
        return events(self)

    window.Window.events = marked_events
    sys.argv[1:] = arguments
    cli.main()


def run(task, *arguments, **variables):
    with tempfile.TemporaryDirectory() as home:
        variables |= {"PLAYHALL_HOME": home, "PYGAME_HIDE_SUPPORT_PROMPT": "1", "PROBE": task}
        command = [sys.executable, "-m", "tests.bench.window_cost", *arguments]
        printed = subprocess.check_output(command, env=os.environ | variables, timeout=120)
    marks, quality = json.loads(printed)
    return [m for m in marks if task == "start" or m[0] > marks[0][0] + SETTLE_SECONDS], quality


def first_frame(*arguments):
    def once():
        started = time.monotonic()
        return run("start", *arguments)[0][0][0] - started

    return median(once() for _ in range(3))


def share_of_a_core(task, *arguments):
    marks, _ = run(task, *arguments)
    return (marks[-1][2] - marks[0][2]) / (marks[-1][0] - marks[0][0])


def main(*keys):
    from playhall.catalog import games

    print(
        f"{'':12}Python ms a frame: p50, p95 Less Mesa   Frames a second   First frame   Minimised"
    )
    for key in keys or games():
        watch = ("watch", key, "--seed", "1")
        marks, _ = run("frames", *watch, **NO_RASTERISING)
        cpu = [1000 * (b[1] - a[1]) for a, b in itertools.pairwise(marks)]
        own = [1000 * (b[1] - a[1] - (b[3] - a[3])) for a, b in itertools.pairwise(marks)]
        marks, quality = run("frames", *watch)
        fps = (len(marks) - 1) / (marks[-1][0] - marks[0][0])
        print(
            f"{key:12}{median(cpu):22.1f}{percentile(cpu, 0.95):5.1f}{percentile(own, 0.95):10.1f}"
            f"{fps:9.0f} {quality:10}"
            f"{first_frame(*watch):12.2f} s{share_of_a_core('minimised', *watch):12.1%}",
            flush=True,
        )
    print(f"Home: first frame in {first_frame():.2f} s; left alone, {share_of_a_core('idle'):.1%}")


if __name__ == "__main__":
    # Let Python cache bytecode, as an installed copy does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if task := os.getenv("PROBE"):
        probed(task, *sys.argv[1:])
    else:
        main(*sys.argv[1:])
