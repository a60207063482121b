"""The `playhall` command, patched to write what its window shows to a JSON file.

Usage: python -m tests.support.observed FILE ARGS...
"""

import itertools
import json
import sys
from pathlib import Path

from playhall_client.app import App
from playhall_client.cli import main as cli
from tests.support.driver import draw_no_triangles, fill_no_pixels
from tests.support.screen import Reader

EXTRA_SECONDS = 1 / 30
"""Each frame lasts this much longer, as on a slow computer, which saves two thirds of the CPU."""


def observe(file):
    run = App.run

    def observed_run(app, screenshot):
        fill_no_pixels()
        draw_no_triangles(app)
        reader, wait, turns = Reader(app.ui), app._wait, itertools.count()

        def observed_wait(last_frame):
            page, scale = reader.page, app.ui.input.units_a_point
            widgets = {
                name: [round(n / scale) for n in r.centre] for name, r in page.widgets.items()
            }
            draft = file.with_suffix(".draft")
            draft.write_text(
                json.dumps([widgets, [text for text, _, _ in page.texts], next(turns)])
            )
            draft.replace(file)
            wait(last_frame + EXTRA_SECONDS)

        app._wait = observed_wait
        run(app, screenshot)

    App.run = observed_run


if __name__ == "__main__":
    observe(Path(sys.argv.pop(1)))
    cli.main()
