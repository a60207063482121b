"""The scene that draws the card table. `table.view` never holds a hand that it may not show."""

import math

from playhall_client import kit
from playhall_client.kit import CENTRE, Colour, Rect, Scene, Stage, Ui, theme
from whist import SEATS, suit

FELT, PAPER, BACK, RED = map(Colour.hex, ("#124a3c", "#f7f4ea", "#2c3f7d", "#c62838"))
PIPS = {"clubs": "♣", "diamonds": "♦", "spades": "♠", "hearts": "♥"}
PLACES = ((0, 1), (-1, 0), (0, -1), (1, 0))
"""The direction of each seat from the middle of the table, clockwise from the bottom."""


class TableScene(Scene):
    has_chat = True
    cursor = 0
    """The index of the chosen card among those that may be played."""

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        kit.draw_backdrop(ui, stage)
        table, view, area = self.table, self.table.view, area.inset(theme.MARGIN)
        log = area.cut_top(area.h / 5, theme.GAP) if ui.narrow else area.cut_right(290, theme.GAP)
        kit.log_panel(ui, log, table, self.props.chat, math.inf)
        felt = ui.panel(area, 10, FELT)
        size = min(felt.w / 7, (felt.h - 90) / 7)
        hand = felt.cut_bottom(size * 1.9)
        turned = felt.copy().cut_top(size * 1.1).cut_left(size * 0.8)
        draw_card(ui, turned, view["turned"])
        ui.paint.text(Rect(turned.x, turned.bottom, 60, 20), "Trumps", theme.CAPTION, theme.GOLD)
        prompt = "Pass a card to your partner" if view["giving"] else "Play a card"
        row = felt.cut_bottom(24)
        ui.paint.text(row, prompt if table.my_move else "", theme.STRONG, theme.GOLD, CENTRE)

        for seat in range(SEATS):
            x, y = PLACES[(seat - (table.viewer or 0)) % SEATS]
            edge = felt.at(0.5 + x / 2, 0.5 + y / 2)
            plate = Rect.around(edge, max(size * 2, 90), 42).kept_in(felt)
            self.draw_plate(ui, plate, seat)
            backs = Rect(plate.x, plate.bottom + 6, plate.w, size * 0.6) if y < 1 else hand
            if seat != table.viewer:
                for place in fan(backs, view["held"][seat], size * (0.42 if y < 1 else 1.1)):
                    draw_card(ui, place, None)
            if (played := (seat - view["leader"]) % SEATS) < len(view["trick"]):
                away = size * ui.ease(view["trick"][played], 0.72, rate=12, start=1.6)
                place = Rect.around(felt.at(0.5, 0.55), size * 0.9, size * 1.26)
                draw_card(ui, place.moved(x * away * 1.35, y * away * 0.95), view["trick"][played])
        self.draw_hand(ui, hand, size * 1.15)

    def draw_plate(self, ui: Ui, plate: Rect, seat: int) -> None:
        table, paint = self.table, ui.paint
        paint.fill(plate, theme.WELL, theme.RADIUS)
        if table.update and table.update.to_move == seat:
            paint.outline(plate, theme.GOLD, theme.RADIUS, 2)
        lines, taken = plate.inset(6, 3), table.view["taken"][seat % 2]
        paint.text(lines.cut_top(20), table.cast.name(seat), theme.SMALL_STRONG, align=CENTRE)
        paint.text(lines, f"Tricks: {taken}", theme.CAPTION, table.panel_colour(seat), CENTRE)

    def draw_hand(self, ui: Ui, area: Rect, width: float) -> None:
        table, hand = self.table, self.table.view["hand"]
        legal = {a["card"]: a for a in table.update.legal} if table.update and table.my_move else {}
        playable = [card for card in hand if card in legal]
        ui.arrows_play = True
        self.cursor += ui.pressed(*kit.DIRECTION_KEYS[1, 0]) - ui.pressed(
            *kit.DIRECTION_KEYS[-1, 0]
        )
        chosen = playable[self.cursor % len(playable)] if playable else None
        places = fan(area, len(hand), width)
        for card, place, covering in zip(hand, places, [*places[1:], None], strict=False):
            exposed = place.copy().cut_left(min(covering.x - place.x, width) if covering else width)
            touch = ui.touch(card, exposed, enabled=card in legal)
            lift = ui.ease(f"lift:{card}", card == chosen or touch.glow > 0.5)
            draw_card(ui, place := place.moved(0, -width / 7 * lift), card)
            if legal and card not in legal:
                ui.paint.fill(place, theme.NIGHT.faded(0.45), width / 10)
            if touch.clicked or (card == chosen and ui.pressed(*kit.CONFIRM_KEYS)):
                table.act(legal[card])
                self.cursor = 0


def fan(area: Rect, count: int, width: float) -> list[Rect]:
    """Return the places of a row of cards, which overlap if they must."""
    step = min(width * 1.06, (area.w - width) / max(count - 1, 1))
    middle = Rect.around(area.centre, width, width * 1.4)
    return [middle.moved(step * (n - (count - 1) / 2), 0) for n in range(count)]


def draw_card(ui: Ui, rect: Rect, card: str | None) -> None:
    """Draw a card's face, or with `None` its back."""
    ui.paint.fill(rect, PAPER if card else BACK, rect.w / 10)
    ui.paint.outline(rect, theme.NAVY if card else theme.MUTED, rect.w / 10)
    if card:
        ink = RED if suit(card) in ("diamonds", "hearts") else theme.NIGHT
        face, style = rect.inset(rect.w / 10, 2), theme.Style(round(rect.w * 0.42), "Bold")
        ui.paint.text(face.cut_top(style.size), "10" if card[0] == "1" else card[0], style, ink)
        ui.paint.text(face, PIPS[suit(card)], theme.Style(round(rect.w * 0.7)), ink, CENTRE)
