"""Decides what a window may show of a hidden game, when several people play at its one screen."""

from dataclasses import replace
from typing import Self

from playhall.game import AnyGame
from playhall.protocol.messages import Update


class HotSeat:
    """One update of a hidden game, whose hand stays covered until its player asks to see it.

    The update's public view is shown meanwhile. A server of release 1.0 sends none, so an empty
    view is shown instead.
    """

    def __init__(self, game: AnyGame, update: Update, mine: list[int], last: Self | None) -> None:
        """`last` is that of the previous update. A seat that moves again stays uncovered."""
        if update.public_view is None and game.hides_events:
            update = replace(update, events=[])  # That release sends everyone's events.
        self._update = update
        self.mover = update.to_move if update.to_move in mine else None
        """The seat to move, if it is played at this screen."""
        self.viewer: int | None = None
        """The seat whose hand is shown."""
        # In steps that were missed, the move may have gone round the table and come back.
        if last and last.viewer == self.mover and update.step - last._update.step in (0, 1):
            self.viewer = self.mover
        if update.public_view is None and update.result and mine:
            self.viewer = mine[0]  # There is no other view of the end, and no secret is left.

    @property
    def has_public_view(self) -> bool:
        return self._update.public_view is not None

    @property
    def public(self) -> Update:
        """The update as everyone at the screen may see it."""
        return replace(self._update, view=self._update.public_view or {}, legal=[])

    @property
    def shown(self) -> Update:
        return self.public if self.viewer is None else self._update
