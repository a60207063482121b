"""Tells a player of a rematch offer or a new match, wherever they are in the window."""

from playhall.i18n import gettext
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.scenes.rematch import draw_rematch
from playhall_client.scenes.sound import TURN_CHIME
from playhall_client.screens.context import AppContext
from playhall_client.screens.notices import Choice, Notice
from playhall_client.table import Table
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import PRIMARY
from playhall_client.ui.widgets.dialog import Dialog


class MatchCall:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._seen: tuple[str, int] | None = None
        """The player's room, and the number of its latest match."""
        self._offered = False
        """Whether an offer of a rematch awaits the player's answer."""

    def update(self) -> None:
        context = self._context
        if not (table := context.session and context.session.table):
            self._seen, self._offered = None, False
            return
        self._tell_of_offer(table)
        info, before = table.info, self._seen
        if info.match is None and before and before[0] == info.room:
            return
        self._seen = (info.room, info.match.number if info.match else 0)
        began = before and before[0] == info.room and before != self._seen
        if began and table.mine and (context.replay_player or context.dialogs):
            choices = [
                Choice(gettext("Not yet")),
                Choice(gettext("Go to the match"), context.uncover_room, PRIMARY),
            ]
            clock = gettext("Your clock runs whenever it is your turn.") if info.clock else ""
            seated = gettext("You have a seat in this match of {game}.", game=table.game.title)
            text = joined(" ", (seated, clock))
            context.show(Notice(gettext("Your next match has begun"), text, choices))
            context.speaker.play(TURN_CHIME)

    def _tell_of_offer(self, table: Table) -> None:
        context, offers = self._context, table.rematch_offers
        known, self._offered = self._offered, table.rematch_awaits
        if not self._offered and any(isinstance(each, _Offer) for each in context.dialogs):
            context.dialogs = [each for each in context.dialogs if not isinstance(each, _Offer)]
            if table.player in offers or table.info.starting or table.info.phase != "finished":
                context.uncover_room()  # The player has accepted.
        if known or not self._offered:
            return
        context.speaker.play(TURN_CHIME)
        if context.replay_player:  # Anywhere else, the room's screen shows the offer.
            context.show(_Offer(table))


class _Offer(Dialog):
    """The offer of a rematch, for a player who is watching a replay."""

    def __init__(self, table: Table) -> None:
        super().__init__(gettext("Play again?"))
        self._table = table

    def content(self, ui: Ui, column: Rect) -> None:
        draw_rematch(ui, column, self._table)
