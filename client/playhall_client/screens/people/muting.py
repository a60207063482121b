"""The button beside a person's name that hides their chat from this player."""

from playhall.i18n import gettext
from playhall_client.base.rect import Rect
from playhall_client.screens.context import AppContext
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import DANGER, QUIET, button


def mute_button(ui: Ui, context: AppContext, row: Rect, player: str, name: str) -> None:
    """Draw the button, cut off the right of the row. The player's own name gets none."""
    if not context.session or player == context.session.welcome.player:
        return
    muted = player in context.muted
    if button(
        ui,
        f"mute:{player}:{name}",
        row.cut_right(row.h, 4),
        icon="volume-x" if muted else "volume-2",
        finish=DANGER if muted else QUIET,
        tip=gettext("Unmute {name}", name=name) if muted else gettext("Mute {name}", name=name),
    ):
        context.toggle_mute(player)
