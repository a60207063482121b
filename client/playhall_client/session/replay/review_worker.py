"""The process that reviews one replay for the window, which `ReviewJob` starts.

It reads a pickled `Replay` from its standard input. To its standard output it pickles the share of
the work that is done, a few times, and then the `Findings` or the reason that there is none.
"""

import os
import pickle
import sys

from playhall.errors import PlayhallError
from playhall.review import review_match
from playhall_client.session.replay.findings import Findings

NICENESS = 5
"""The window comes first where the two share a processor."""
_PROGRESS_STEP = 0.01


def main() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a plug-in prints must not be taken for an answer.
    reported = 0.0

    def send(answer: float | Findings | str) -> None:
        pickle.dump(answer, answers)
        answers.flush()  # If the window has been killed, this fails and ends the process.

    def report(share: float) -> None:
        nonlocal reported
        if share >= reported + _PROGRESS_STEP:
            send(reported := share)

    try:
        send(Findings(review_match(pickle.load(sys.stdin.buffer), report)))
    except PlayhallError as error:
        send(error.translatable)


if __name__ == "__main__":
    main()
