"""Runs `playhall watch all` in a real window: python -m tests.bench.soak [MINUTES [WxH]]

At each change of game, it prints the resources that the process holds. It needs a display, or
`xvfb-run`. "Own MB" is the resident memory without the pages of libraries and other files, which
the system may take back at any time.
"""

import gc
import os
import sys
import tempfile
import threading
import time
from pathlib import Path

from playhall_client.app import App
from playhall_client.cli import main as cli
from tests.bench.measures import megabytes

HIGHEST_GL_NAME = 4096
COLUMNS = ("Minute", "Game", "MB", "Own MB", "Blocks", "GL objects", "Files", "Threads", "Rooms")


def gl_objects():
    from OpenGL import GL

    kinds = (
        GL.glIsBuffer, GL.glIsVertexArray, GL.glIsTexture,
        GL.glIsFramebuffer, GL.glIsRenderbuffer, GL.glIsProgram,
    )  # fmt: skip
    return sum(bool(exists(name)) for exists in kinds for name in range(1, HIGHEST_GL_NAME))


def resource_usage():
    sizes = [f"{megabytes(os.getpid(), field):.1f}" for field in ("VmRSS", "RssAnon")]
    gc.unfreeze()
    gc.collect()
    blocks = sys.getallocatedblocks()  # Unlike the collector, this counts numbers and strings too.
    objects = gc.get_objects()
    rooms = sum(type(each).__name__ == "Room" for each in objects)
    files = len(list(Path("/proc/self/fd").iterdir()))
    return *sizes, blocks, gl_objects(), files, threading.active_count(), rooms


def main(minutes="30", size="1280x720"):
    started, step, counted = time.monotonic(), App._draw, [None]

    def counting_step(app, dt):
        step(app, dt)
        minute = (time.monotonic() - started) / 60
        if getattr(app.screen, "scene", None) and counted[0] != app.screen.table.info.room:
            counted[0] = app.screen.table.info.room
            row = (f"{minute:.1f}", app.screen.table.game.key, *resource_usage())
            print(*(f"{cell:>11}" for cell in row), flush=True)
        if minute >= float(minutes):
            app.context.quit()

    App._draw = counting_step
    print(*(f"{cell:>11}" for cell in COLUMNS))
    with tempfile.TemporaryDirectory() as home:
        os.environ["PLAYHALL_HOME"] = home
        sys.argv[1:] = ["watch", "all", "--size", size]
        cli.main()


if __name__ == "__main__":
    main(*sys.argv[1:])
