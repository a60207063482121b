"""The confirmation dialogs that are shown when leaving would cost the player something."""

from collections.abc import Callable
from functools import partial

from playhall.protocol.messages import RoomPage
from playhall.remote import Room
from playhall_client.screens.context import AppContext
from playhall_client.screens.notices import Choice, Notice
from playhall_client.table import Table
from playhall_client.ui.controls import DANGER, PRIMARY

_STAY = Choice("Stay")


class GuestWarning(Notice):
    """A dialog that asks the host to confirm that the guests will be disconnected."""

    def __init__(self, guests: int, stop: Callable[[], None]) -> None:
        who = "1 guest" if guests == 1 else f"{guests} guests"
        text = f"{who} would be disconnected. Their matches are kept for when you host again."
        super().__init__("Stop hosting?", text, [_STAY, Choice("Stop hosting", stop, DANGER)])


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


def confirm_leave_match(table: Table, leave: Callable[[], None]) -> Notice | None:
    """Return the dialog that confirms leaving a match, or None if there is nothing to confirm."""
    update = table.update
    if table.info.fixture and table.info.phase == "finished":
        return None
    if not (update and table.mine):
        return confirm_leave_room(table, leave) if not table.offline else None
    playing = [seat for seat in table.mine if seat not in update.out]
    if not playing:
        people = [n for n, seat in enumerate(table.info.seats) if seat.player]
        may_restart = table.owned and all(seat in update.out for seat in people)
        again = [Choice("Rematch", partial(table.ask, Room.start), PRIMARY)] if may_restart else []
        text = "You are out of it, and can watch the rest."
        return Notice("Leave the match?", text, [_STAY, *again, Choice("Leave", leave)])
    text = (
        "the match is kept, and Continue brings it back."
        if table.offline
        else "a bot plays for you until you come back."
    )
    if table.info.fixture and not table.paces:
        text += " After two minutes, you forfeit."
    elif table.info.match and table.info.match.rated:
        text += " If you do not, it counts as a loss."
    seat = update.to_move if update.to_move in playing else playing[0]
    assert seat is not None
    if len(table.mine) > 1:
        text += f" Resigning takes out {table.cast.name(seat)}."
    resign = Choice("Resign", partial(table.ask, Room.resign, seat), DANGER)
    return Notice(
        "Leave the match?", f"If you leave, {text}", [_STAY, resign, Choice("Leave", leave)]
    )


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
    text = "Its tally of wins will be gone." if table.offline else "Its invite will stop working."
    return Notice("Close the room?", text, [_STAY, Choice("Leave", leave, DANGER)])
