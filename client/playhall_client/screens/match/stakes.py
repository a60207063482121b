"""What it would cost a player to resign or to leave, and the question before resigning."""

from functools import partial

from playhall.game import Game
from playhall.i18n import gettext, pgettext
from playhall.remote import Room
from playhall_client.i18n.formats import joined
from playhall_client.screens.notices import Choice, Notice
from playhall_client.table import Table
from playhall_client.ui.widgets.controls import DANGER


def seat_to_resign(table: Table) -> int | None:
    """Return the seat that Resign takes out, or None if this window has none in the match.

    In hot-seat play it is the seat to move.
    """
    update = table.update
    if not update or update.result or table.info.phase != "playing":
        return None
    playing = [seat for seat in table.mine if seat not in update.out]
    return update.to_move if update.to_move in playing else next(iter(playing), None)


def resign_choice(table: Table, seat: int, name: str) -> Choice:
    """Return the button that resigns. It does nothing if that match has ended meanwhile."""
    match = table.info.match

    def resign() -> None:
        if table.info.match == match and table.info.phase == "playing":
            table.ask(Room.resign, seat)

    return Choice(gettext("Resign"), resign, DANGER, name)


def confirm_resign(table: Table, seat: int) -> Notice:
    choices = [Choice(pgettext("resign", "Play on")), resign_choice(table, seat, "resign:confirm")]
    return Notice(gettext("Resign?"), partial(_cost_of_resigning, table, seat), choices)


def cost_of_staying_away(table: Table, seat: int) -> str:
    """Return what a player's rating suffers if they leave for good, or nothing if it is unrated."""
    if not _rated(table):
        return ""
    if table.has_people and seat not in table.info.counted:
        return _why_uncounted(table, seat)
    if _opponent_counts(table, seat):
        return gettext("If you do not, it counts as a loss.")
    return gettext("If you do not, it counts as a loss once an opponent has moved.")


def _cost_of_resigning(table: Table, seat: int) -> str:
    out = table.update.out if table.update else []
    rivals = [each for each in range(len(table.info.seats)) if each not in (seat, *out)]
    ends, cast = len(rivals) == 1, table.cast
    sentences: list[str]
    if ends:
        sentences = [gettext("The match ends, and {name} wins.", name=cast.names[rivals[0]])]
    elif type(table.game).out is Game.out:  # Nobody is ever out while the others play on.
        sentences = [gettext("You lose, and that may end the match for everyone.")]
    else:
        sentences = [gettext("The others play on, and you can watch.")]
    if len(table.mine) > 1:
        sentences.insert(0, gettext("This takes out {name}.", name=cast.names[seat]))
    if table.info.fixture:
        sentences.append(gettext("The tournament counts it as lost."))
    if not table.offline:
        sentences.append(_rating_cost(table, seat, ends=ends))
    return joined(" ", sentences)


def _rating_cost(table: Table, seat: int, *, ends: bool) -> str:
    if not _rated(table):
        return gettext("No rating is at stake.")
    if table.has_people and seat not in table.info.counted:
        return _why_uncounted(table, seat)
    if _opponent_counts(table, seat):
        return gettext("It counts as a loss for your rating.")
    if ends:
        return gettext("Your opponent has not taken part, so your rating stays as it is.")
    return gettext("It counts as a loss for your rating once an opponent has moved.")


def _why_uncounted(table: Table, seat: int) -> str:
    if seat in table.info.absent:
        return gettext("A bot stood in before your first move, so your rating stays as it is.")
    return gettext("You have not made a move, so your rating stays as it is.")


def _rated(table: Table) -> bool:
    return bool(table.info.match and table.info.match.rated and not table.info.unrated)


def _opponent_counts(table: Table, seat: int) -> bool:
    return not table.has_people or bool({*table.info.counted} - {seat})
