"""What a player must be told about a room: that its dice are seeded, or that it does not count."""

from typing import NamedTuple

from playhall.i18n import gettext
from playhall.protocol.wording import translatable
from playhall_client.base.rect import Rect
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui

_ICON_WIDTH = 26


class Caution(NamedTuple):
    key: str
    label: str
    icon: str
    explanation: str


def cautions(table: Table) -> list[Caution]:
    info, found = table.info, []
    if info.seeded and not table.offline:  # Offline, the player chose the seed.
        why = gettext(
            "Whoever made this room chose its seed, and so can know the dice. It is not rated."
        )
        found.append(Caution("seeded", gettext("Seeded dice"), "dices", why))
    if info.match and (step := info.match.continues_at) is not None:
        why = gettext(
            "This match plays on from step {step} of a finished one, with new dice. It is not "
            "rated, and a rematch starts from the same position.",
            step=step,
        )
        found.append(Caution("continuation", gettext("Continuation"), "git-branch", why))
    if info.unrated:
        why = translatable(info.unrated, info.unrated_wording)
        found.append(Caution("unrated", gettext("Not rated"), "circle-alert", why))
    return found


def draw_cautions(ui: Ui, column: Rect, table: Table) -> None:
    """Draw each caution in full, cut off the top of the column."""
    paint = ui.paint
    for caution in cautions(table):
        height = paint.height(caution.explanation, column.w - 24 - _ICON_WIDTH, theme.SMALL)
        card = column.cut_top(height + 38, 12)
        paint.fill(card, theme.GOLD.faded(0.12), theme.RADIUS)
        inside = card.inset(12, 9)
        paint.icon(
            inside.cut_left(_ICON_WIDTH).cut_top(18).at(0.3, 0.5), caution.icon, 16, theme.GOLD
        )
        paint.text(inside.cut_top(18, 2), caution.label, theme.SMALL_STRONG, theme.GOLD)
        paint.paragraph(inside, caution.explanation, theme.SMALL)
