"""Runs a replay's review in a worker process, so that the window keeps its frame rate."""

import contextlib
import pickle
import subprocess
import threading

from playhall.i18n import gettext
from playhall.processes import creation_flags, module_command
from playhall.replay import Replay
from playhall.review import why_no_review
from playhall_client.session.replay.findings import Findings

COMMAND = module_command("playhall_client.session.replay.review_worker")
CRASHED = gettext("The review stopped unexpectedly. Open the replay again to retry.")


class ReviewJob:
    """The review of one replay. Its creator must `close` it, which ends the worker.

    A thread talks to the worker and sets the attributes, which the window reads on each frame.
    """

    def __init__(self, replay: Replay) -> None:
        self.progress = 0.0
        self.findings: Findings | None = None
        self.failure = why_no_review(replay)
        """Why there will be no review, if that is known."""
        self.process: subprocess.Popen[bytes] | None = None
        self._replay = replay

    @property
    def done(self) -> bool:
        return bool(self.findings or self.failure)

    def start(self) -> None:
        """Start the worker, unless it has been started or there is nothing to review."""
        if self.process or self.failure:
            return
        try:
            self.process = subprocess.Popen(
                COMMAND,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=creation_flags(),
            )
        except OSError as error:
            self.failure = gettext(
                "The review could not be started: {reason}.", reason=error.strerror
            )
        else:
            threading.Thread(target=self._run, name="review", daemon=True).start()

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    def _run(self) -> None:
        process = self.process
        assert process and process.stdin and process.stdout
        answer: object = None
        # A worker may die at any byte, and a broken pickle can raise almost anything.
        with contextlib.suppress(Exception), process:
            pickle.dump(self._replay, process.stdin)
            process.stdin.close()
            while isinstance(answer := pickle.load(process.stdout), float):
                self.progress = answer
            if isinstance(answer, Findings):
                self.findings = answer
        if not self.findings:
            self.failure = answer if isinstance(answer, str) else CRASHED
