"""The button beside a person's name that hides their chat from this player."""

from playhall_client.geometry import Rect
from playhall_client.shell import Shell
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import DANGER, QUIET, button


def mute_button(ui: Ui, shell: Shell, row: Rect, player: str, name: str) -> None:
    """Cut off the right of the row. There is none for the player themselves."""
    if not shell.visit or player == shell.visit.welcome.player:
        return
    muted = player in shell.muted
    if button(
        ui,
        f"mute:{player}:{name}",
        row.cut_right(row.h, 4),
        icon="volume-x" if muted else "volume-2",
        finish=DANGER if muted else QUIET,
        tip=f"Unmute {name}" if muted else f"Mute {name}",
    ):
        shell.muted ^= {player}
        shell.remember(muted=sorted(shell.muted))
