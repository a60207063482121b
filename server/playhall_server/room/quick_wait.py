"""How long the players of a quick room have waited for others."""

import math

from playhall.protocol.limits import BOTS_OFFERED_SECONDS


class QuickWait:
    def __init__(self) -> None:
        self.due = math.inf
        self.over = False
        """Whether bots may take the seats that are still open."""

    def restart(self, now: float) -> None:
        if not self.over:
            self.due = now + BOTS_OFFERED_SECONDS

    def wake(self, now: float) -> bool:
        """Returns whether it has just come to be over."""
        if ended := now >= self.due:
            self.due, self.over = math.inf, True
        return ended
