"""The bar that shows a battle's odds. In a battle, a needle sweeps it and stops on the outcome."""

import math

from playhall.games.domination import battle
from playhall.games.domination.battle import Outcome
from playhall_client.kit import CENTRE, WHITE, Colour, Rect, Ui, ease_out, theme
from playhall_client.look import gettext, percent, pgettext

OUTCOMES: dict[Outcome, str] = {
    "total_win": gettext("Total win"),
    "partial_win": gettext("Partial win"),
    "draw": pgettext("battle", "Draw"),
    "partial_loss": gettext("Partial loss"),
    "total_loss": gettext("Total loss"),
}
COLOURS: dict[Outcome, Colour] = {
    "total_win": theme.ACCENT,
    "partial_win": Colour.hex("#b4ec8a"),
    "draw": theme.MUTED,
    "partial_loss": Colour.hex("#ffb27a"),
    "total_loss": theme.RED,
}
SWEEPS = 2


def draw_odds(
    ui: Ui,
    rect: Rect,
    attackers: int,
    defenders: int,
    result: Outcome | None = None,
    progress: float = 1,
) -> None:
    """Draw the odds. If there is a `result`, draw the needle too, `progress` through its sweep."""
    paint, chances = ui.paint, battle.chances(attackers, defenders)
    bar = rect.cut_bottom(10, 6)
    needle, under = needle_at(chances, result, progress) if result else (None, None)
    room, start = bar.copy(), 0.0
    for cell, (outcome, chance) in zip(rect.columns(len(chances)), chances.items(), strict=True):
        colour = COLOURS[outcome]
        with paint.faded(1 if under in (None, outcome) else 0.3):
            if under == outcome and progress == 1:
                paint.fill(cell.inset(0, -3), colour.faded(0.18), 8)
            paint.text(cell.cut_top(21), percent(chance, 1), theme.HEADING, colour, CENTRE)
            paint.text(cell, OUTCOMES[outcome], theme.TINY, align=CENTRE)
            paint.fill(Rect(room.at(start, 0)[0] + 1, bar.y, bar.w * chance - 2, bar.h), colour, 3)
        start += chance
    if needle is not None:
        paint.fill(Rect.around(bar.at(needle, 0.5), 5, 20), WHITE, 2.5)


def needle_at(
    chances: dict[Outcome, float], result: Outcome, progress: float
) -> tuple[float, Outcome]:
    """Return the needle's position, from 0 to 1, and the outcome under it.

    The needle sweeps back and forth, and slows to a stop in the middle of `result`.
    """
    order = list(chances)
    rest = sum(chances[outcome] for outcome in order[: order.index(result)]) + chances[result] / 2
    travelled = (SWEEPS + rest) * ease_out(progress)
    at = abs(math.remainder(travelled, 2))
    before = 0.0
    for outcome in order:
        if at <= (before := before + chances[outcome]):
            return at, outcome
    return at, order[-1]
