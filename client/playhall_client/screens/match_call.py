"""Tells a player that their match has begun, if a replay or a dialog is hiding it."""

from playhall_client.scenes.sound import TURN_CHIME
from playhall_client.screens.context import AppContext
from playhall_client.screens.notices import Choice, Notice
from playhall_client.ui.controls import PRIMARY


class MatchCall:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._seen: tuple[str, int] | None = None
        """The player's room, and the number of its latest match."""

    def update(self) -> None:
        context = self._context
        if not (table := context.session and context.session.table):
            self._seen = None
            return
        info, before = table.info, self._seen
        if info.match is None and before and before[0] == info.room:
            return
        self._seen = (info.room, info.match.number if info.match else 0)
        began = before and before[0] == info.room and before != self._seen
        if began and table.mine and (context.replay_player or context.dialogs):
            choices = [Choice("Not yet"), Choice("Go to the match", self._go, PRIMARY)]
            clock = " Your clock runs whenever it is your turn." if info.clock else ""
            text = f"You have a seat in this match of {table.game.title}.{clock}"
            context.show(Notice("Your next match has begun", text, choices))
            context.speaker.play(TURN_CHIME)

    def _go(self) -> None:
        self._context.replay_player = None
        for dialog in self._context.dialogs:
            dialog.close()
