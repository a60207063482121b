"""Runs inside a download: the `playhall` command, which also writes down what its window shows.

The check copies this file and tests/support/screen.py into the unpacked folder.
"""

import itertools
import json
import logging
import sys
from contextlib import suppress
from pathlib import Path

PAGE, QUIT = Path("page.json"), Path("quit")


def main():
    facts = {"streams": sys.__stderr__ is not None, "answers": [], "reviews": 0}
    logging.basicConfig(filename="window.log", level=logging.WARNING, encoding="utf-8")
    _count_answers(facts)
    _observe(facts)
    from playhall_client.__main__ import main as playhall

    playhall()


def _count_answers(facts):
    from playhall_client.session.replay.review_job import ReviewJob
    from playhall_server.runtime.worker_process import WorkerProcess

    ask, run = WorkerProcess.ask, ReviewJob._run

    async def counted_ask(worker, request, seconds):
        answer = await ask(worker, request, seconds)
        facts["answers"].append(answer is not None)
        return answer

    def counted_run(job):
        run(job)
        facts["reviews"] += job.findings is not None

    WorkerProcess.ask, ReviewJob._run = counted_ask, counted_run


def _observe(facts):
    from screen import Reader

    from playhall_client.app import App

    run = App.run

    def observed_run(app, screenshot):
        reader, wait, frames = Reader(app.ui), app._wait, itertools.count()

        def observed_wait(last_frame):
            page, scale = reader.page, app.ui.input.units_a_point
            widgets = {
                name: [round(n / scale) for n in rect.centre] for name, rect in page.widgets.items()
            }
            texts = [text for text, _, _ in page.texts]
            draft = PAGE.with_suffix(".draft")
            draft.write_text(json.dumps([widgets, texts, next(frames)]))
            with suppress(PermissionError):  # Windows cannot replace a file that is being read.
                draft.replace(PAGE)
            if (session := app.context.session) and session.target.invite:
                facts["invite"] = session.target.invite.invite
            draft.write_text(json.dumps(facts))
            with suppress(PermissionError):
                draft.replace("facts.json")
            if QUIT.exists():
                app.context.quit()
            wait(last_frame)

        app._wait = observed_wait
        run(app, screenshot)

    App.run = observed_run


if __name__ == "__main__":
    main()
