"""The controls with which players offer, accept, decline and withdraw a rematch."""

from dataclasses import dataclass

from playhall.i18n import gettext, pgettext
from playhall.remote import Room
from playhall_client.base.colour import Colour
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.controls import PLAIN, PRIMARY, ButtonStyle, button

_STATUS_HEIGHT, _BUTTON_HEIGHT, _ANSWER_WIDTH = 20, 44, 112
_LEAST_NAME_WIDTH = 36
REMATCH_HEIGHT = _STATUS_HEIGHT + theme.GAP + _BUTTON_HEIGHT
"""The height of a seated player's controls. It is the same whoever has offered."""


@dataclass(frozen=True)
class RematchWords:
    """The words of the rematch controls, of which a game may replace any.

    `offer`, `accept`, `decline`, `withdraw` and `agreed` are buttons. The line above them is
    `rule`, `offered`, `offered_by_several`, `awaited` or `declined`, with players in place of
    `{names}`.
    """

    offer: str = gettext("Offer a rematch")
    accept: str = gettext("Accept the rematch")
    decline: str = gettext("Decline")
    withdraw: str = pgettext("offer", "Withdraw")
    agreed: str = gettext("Rematch offered")
    rule: str = gettext("A rematch starts when every player agrees.")
    offered: str = gettext("{names} offers a rematch.")
    offered_by_several: str = gettext("{names} want a rematch.")
    awaited: str = gettext("Waiting for {names}.")
    declined: str = gettext("Your offer was declined.")


_USUAL_WORDS = RematchWords()


def draw_rematch(
    ui: Ui,
    column: Rect,
    table: Table,
    words: RematchWords = _USUAL_WORDS,
    finish: ButtonStyle = PRIMARY,
) -> None:
    """Draw who has offered a rematch and who is awaited, and a seated player's buttons.

    Call it while `table.rematch_by_offer` is true. It cuts its rows off the top of the column.
    """
    line = column.cut_top(_STATUS_HEIGHT, theme.GAP)
    text, colour = _status(ui, table, words, line.w)
    ui.paint.text(line, text, theme.SMALL, colour, CENTRE)
    if not table.mine:
        return
    row, offers = column.cut_top(_BUTTON_HEIGHT), table.rematch_offers
    agreed = table.player in offers
    refusal = words.withdraw if agreed else words.decline
    width = min(max(_ANSWER_WIDTH, ui.paint.width(refusal, theme.STRONG) + 20), row.w / 2)
    answer = row.cut_right(width, theme.GAP) if offers else None
    label = words.agreed if agreed else words.accept if offers else words.offer
    icon, finish = ("hourglass", PLAIN) if agreed else ("rotate-ccw", finish)
    if button(ui, "rematch", row, label, icon, finish, enabled=not (agreed or table.info.starting)):
        table.ask(Room.offer_rematch)
    if answer and button(ui, "rematch:decline", answer, refusal):
        table.decline_rematch()


def _status(ui: Ui, table: Table, words: RematchWords, width: float) -> tuple[str, Colour]:
    offers = table.rematch_offers
    if not offers:
        return (words.declined, theme.GOLD) if table.rematch_declined else (words.rule, theme.MUTED)
    others = {s.player: s.name for s in table.info.seats if s.player not in (None, table.player)}
    willing = [name for player, name in others.items() if player in offers]
    awaited = [name for player, name in others.items() if player not in offers]
    offered = words.offered if len(willing) == 1 else words.offered_by_several
    parts = [part for part in ((offered, willing), (words.awaited, awaited)) if part[1]]
    # Only the names are shortened, so that the rest of each sentence always fits.
    paint, style = ui.paint, theme.SMALL
    bare = joined(" ", (form.format(names="") for form, _ in parts))
    room = max((width - paint.width(bare, style) - 4) / len(parts), _LEAST_NAME_WIDTH)
    text = joined(" ", (form.format(names=_listed(ui, names, room)) for form, names in parts))
    return text, theme.MUTED if table.player in offers else theme.ACCENT


def _listed(ui: Ui, names: list[str], width: float) -> str:
    """Return the names if they fit, or else the first and how many more there are."""
    paint, style = ui.paint, theme.SMALL
    # The mark keeps a right-to-left name from swapping places with its neighbours.
    whole = "\u200e, ".join(names)
    if paint.width(whole, style) <= width:
        return whole
    more = f"\u200e +{len(names) - 1}" if len(names) > 1 else ""
    return paint.fonts.shorten(names[0], style, width - paint.width(more, style)) + more
