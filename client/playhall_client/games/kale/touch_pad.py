"""The gold on-screen buttons. They are made for touch, so their labels grow with them."""

from collections.abc import Mapping

from playhall_client.games.kale.colours import GOLD
from playhall_client.games.kale.controls import Buttons
from playhall_client.games.kale.layout import Pad
from playhall_client.kit import CENTRE, WHITE, Colour, Point, Rect, Touch, Ui, controls, theme

GOLDEN = controls.ButtonStyle(
    GOLD.lighter(0.25), Colour.hex("#e9a21b"), WHITE.faded(0), Colour.hex("#2e1e02")
)
DISABLED = controls.ButtonStyle(
    GOLD.faded(0.07), GOLD.faded(0.07), GOLD.faded(0.25), GOLD.faded(0.45)
)
"""The style of a disabled button. A dimmed `GOLDEN` would look brown."""

_ARROWS: dict[str, Point] = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}


def draw_pad(ui: Ui, pad: Pad, phrases: Mapping[str, str], *, enabled: bool) -> Buttons:
    paint, pressed, finish = ui.paint, Buttons(), GOLDEN if enabled else DISABLED

    def key(name: str, rect: Rect) -> Touch:
        touch = ui.touch(name, rect, enabled=enabled)
        face = rect.inset(2) if touch.held else rect
        paint.gradient(face, finish.top.lighter(0.3 * touch.glow), finish.bottom, theme.RADIUS)
        paint.outline(face, finish.edge, theme.RADIUS)
        return touch

    for name, rect in pad.arrows.items():
        if key(name, rect).held:
            pressed.direction = _ARROWS[name]
        paint.icon(rect.centre, f"arrow-{name}", round(0.44 * min(rect.w, rect.h)), finish.ink)
    pressed.pass_turn = key("pass", pad.pass_turn).clicked
    paint.text(pad.pass_turn, phrases["pass"], theme.STRONG, finish.ink, CENTRE)
    pressed.shoot = key("shoot", pad.shoot).clicked
    style = theme.TITLE if pad.shoot.w > 96 else theme.HEADING
    paint.text(pad.shoot, phrases["shoot"], style, finish.ink, CENTRE)
    return pressed
