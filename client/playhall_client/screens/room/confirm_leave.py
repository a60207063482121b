"""The confirmation dialogs that are shown when leaving would cost the player something."""

from collections.abc import Callable
from functools import partial

from playhall.i18n import gettext, ngettext
from playhall.protocol.messages import RoomPage
from playhall.remote import Room
from playhall_client.i18n.formats import joined
from playhall_client.screens.context import AppContext
from playhall_client.screens.match.stakes import cost_of_staying_away, resign_choice, seat_to_resign
from playhall_client.screens.notices import Choice, Notice
from playhall_client.session.session import Session
from playhall_client.table import Table
from playhall_client.ui.widgets.controls import DANGER, PRIMARY

_STAY = Choice(gettext("Stay"))


class GuestWarning(Notice):
    """A dialog that asks the host to confirm that the guests will be disconnected."""

    def __init__(self, guests: int, stop: Callable[[], None]) -> None:
        text = ngettext(
            "{count} guest would be disconnected. Their matches are kept for when you host again.",
            "{count} guests would be disconnected. Their matches are kept for when you host again.",
            guests,
        )
        super().__init__(
            gettext("Stop hosting?"), text, [_STAY, Choice(gettext("Stop hosting"), stop, DANGER)]
        )


def warn_of_guests(context: AppContext, stop: Callable[[], None]) -> None:
    """Call `stop`, which ends the session, but ask first if that would disconnect guests."""
    session = context.session
    if not (session and session.target.hosting and session.welcomed and not session.failure):
        stop()
        return

    def on_lobby(lobby: RoomPage) -> None:
        if lobby.online > 1:
            context.show(GuestWarning(lobby.online - 1, stop))
        else:
            stop()

    session.fetch(lambda hall: hall.browse(limit=0), on_lobby, lambda _: stop())


def after_leaving_match(context: AppContext, session: Session, then: Callable[[], None]) -> None:
    """Call `then`, which enters another room, but ask first if the player is in a match."""
    table = session.table
    playing = table and table.mine and table.info.phase == "playing"
    if table and playing and (question := confirm_leave_match(table, then)):
        context.show(question)
    else:
        then()


def confirm_leave_match(table: Table, leave: Callable[[], None]) -> Notice | None:
    """Return the dialog that confirms leaving a match, or None if there is nothing to confirm."""
    update = table.update
    if table.info.fixture and table.info.phase == "finished":
        return None
    if not (update and table.mine):
        return confirm_leave_room(table, leave) if not table.offline else None
    if (seat := seat_to_resign(table)) is None:
        people = [n for n, each in enumerate(table.info.seats) if each.player]
        may_restart = table.owned and all(each in update.out for each in people)
        again = (
            [Choice(gettext("Rematch"), partial(table.ask, Room.start), PRIMARY)]
            if may_restart
            else []
        )
        text = gettext("You are out of it, and can watch the rest.")
        return Notice(
            gettext("Leave the match?"), text, [_STAY, *again, Choice(gettext("Leave"), leave)]
        )
    if table.slow and not (table.info.fixture or table.info.seats[seat].level):
        return None
    choices = [_STAY, resign_choice(table, seat, "resign"), Choice(gettext("Leave"), leave)]
    return Notice(gettext("Leave the match?"), partial(_cost_of_leaving, table, seat), choices)


def _cost_of_leaving(table: Table, seat: int) -> str:
    sentences: list[str]
    if table.offline:
        sentences = [gettext("If you leave, the match is kept, and Continue brings it back.")]
    else:
        sentences = [gettext("If you leave, a bot plays for you until you come back.")]
    if table.info.fixture and not table.paces:
        sentences.append(gettext("After two minutes, you forfeit."))
    elif cost := cost_of_staying_away(table, seat):
        sentences.append(cost)
    if len(table.mine) > 1:
        sentences.append(gettext("Resigning takes out {name}.", name=table.cast.names[seat]))
    return joined(" ", sentences)


def confirm_leave_room(table: Table, leave: Callable[[], None]) -> Notice | None:
    """Return the dialog that confirms closing a room, or None if there is nothing to confirm."""
    info = table.info
    others = {seat.player for seat in info.seats} | {person.player for person in info.spectators}
    alone = not others - {None, table.player}
    if (
        info.quick
        or not (table.owned and alone)
        or (table.offline and not any(seat.wins for seat in info.seats))
    ):
        return None
    if info.invited:
        return Notice(
            gettext("Withdraw the challenge?"),
            gettext("Leaving ends it."),
            [_STAY, Choice(gettext("Leave"), leave)],
        )
    text = (
        gettext("Its tally of wins will be gone.")
        if table.offline
        else gettext("Its invite will stop working.")
    )
    return Notice(
        gettext("Close the room?"), text, [_STAY, Choice(gettext("Leave"), leave, DANGER)]
    )
