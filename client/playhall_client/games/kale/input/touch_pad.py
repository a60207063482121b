"""The gold on-screen buttons. They are made for touch, so their labels grow with them."""

from playhall.games.kale.model import TacticalState
from playhall.games.kale.moves import keeper_moves
from playhall.games.kale.pitch import BALL, POWER, TACTICAL_MOVES
from playhall_client.games.kale.colours import GLASS, GOLD
from playhall_client.games.kale.input.controls import Buttons
from playhall_client.games.kale.layout import Pad
from playhall_client.games.kale.pitch.view import PitchView
from playhall_client.kit import CENTRE, WHITE, Colour, Point, Rect, Touch, Ui, controls, theme
from playhall_client.look import gettext, pgettext

GOLDEN = controls.ButtonStyle(
    GOLD.lighter(0.25), Colour.hex("#e9a21b"), WHITE.faded(0), Colour.hex("#2e1e02")
)
DISABLED = controls.ButtonStyle(
    GOLD.faded(0.07), GOLD.faded(0.07), GOLD.faded(0.25), GOLD.faded(0.45)
)
"""The style of a disabled button. A dimmed `GOLDEN` would look brown."""
PASS = pgettext("kale", "PASS")

_ARROWS: dict[str, Point] = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}
_MOST_PIPS = 6 + TACTICAL_MOVES


def draw_pad(ui: Ui, pad: Pad, *, enabled: bool) -> Buttons:
    paint, pressed, ink = ui.paint, Buttons(), (GOLDEN if enabled else DISABLED).ink
    for name, rect in pad.arrows.items():
        if _key(ui, name, rect, f"arrow-{name}", enabled=enabled).held:
            pressed.direction = _ARROWS[name]
    pressed.pass_turn = _key(ui, "pass", pad.pass_turn, enabled=enabled).clicked
    paint.text(pad.pass_turn, PASS, theme.STRONG, ink, CENTRE)
    pressed.shoot = _key(ui, "shoot", pad.shoot, enabled=enabled).clicked
    style = theme.TITLE if pad.shoot.w > 96 else theme.HEADING
    paint.text(pad.shoot, pgettext("kale", "SHOOT"), style, ink, CENTRE)
    return pressed


def draw_tactics_row(ui: Ui, row: Rect, state: TacticalState, power: int | None) -> tuple[int, int]:
    """Draw the controls of the keeper and the power, and return the step chosen for each.

    `power` is that of this window's shot, or `None` if it is not this window's move.
    """

    def step(name: str, rect: Rect, icon: str, *, possible: bool) -> bool:
        return _key(ui, name, rect, icon, enabled=bool(power) and possible, eager=True).clicked

    row, side, pips = row.copy(), row.h, (power or state.power) // POWER
    keeper = row.cut_left(2 * side + 68, 10)
    ways = [move.direction for move in keeper_moves(state)]
    ui.panel(keeper, 0, GLASS)
    up = step("keeper_up", keeper.cut_left(side), "chevron-up", possible="up" in ways)
    down = step("keeper_down", keeper.cut_right(side), "chevron-down", possible="down" in ways)
    ui.paint.text(keeper, pgettext("kale", "Keeper"), theme.SMALL_STRONG, align=CENTRE)

    ui.panel(row, 0, GLASS)
    softer = step("softer", row.cut_left(side, 8), "minus", possible=pips > state.pips[0])
    harder = step("harder", row.cut_right(side, 8), "plus", possible=pips < state.pips[-1])
    row = row.inset(0, 4)
    label = gettext("Power {pips} / {most}", pips=pips, most=state.pips[-1])
    ui.paint.text(row.cut_top(18, 3), label, theme.SMALL_STRONG, align=CENTRE)
    for pip, cell in enumerate(row.cut_top(7).columns(_MOST_PIPS, 2), 1):
        ink = GOLD if pip <= pips else GOLD.faded(0.35) if pip in state.pips else WHITE.faded(0.1)
        ui.paint.fill(cell, ink, 2)
    return down - up, harder - softer


def draw_to_ball(ui: Ui, pitch_view: PitchView, ball: Point) -> bool:
    """Draw the button that walks to the ball, beside the ball. Return whether it was pressed."""
    label, (x, y) = gettext("To the ball"), pitch_view.on_screen(ball)
    below = (BALL * pitch_view.scale + 22) * (1 if y <= pitch_view.canvas.centre[1] + 1 else -1)
    width = ui.paint.width(label, theme.SMALL_STRONG) + 20
    rect = Rect.around((x, y + below), width, 30).kept_in(pitch_view.canvas)
    touch = _key(ui, "to_ball", rect, enabled=True)
    ui.paint.text(rect, label, theme.SMALL_STRONG, GOLDEN.ink, CENTRE)
    return touch.clicked


def _key(
    ui: Ui, name: str, rect: Rect, icon: str = "", *, enabled: bool, eager: bool = False
) -> Touch:
    paint, finish = ui.paint, GOLDEN if enabled else DISABLED
    touch = ui.touch(name, rect, enabled=enabled, eager=eager)
    face = rect.inset(2) if touch.held else rect
    paint.gradient(face, finish.top.lighter(0.3 * touch.glow), finish.bottom, theme.RADIUS)
    paint.outline(face, finish.edge, theme.RADIUS)
    controls.focus_ring(ui, rect, touch)
    if icon:
        paint.icon(rect.centre, icon, round(0.44 * min(rect.w, rect.h)), finish.ink)
    return touch
