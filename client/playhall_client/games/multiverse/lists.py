"""Draws the dashboard's lists: the feed, the characters and the world's history."""

from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.model import Character, Kind, World
from playhall_client.games.multiverse.strings import COLOURS, parse_dialogue
from playhall_client.kit import RIGHT, WHITE, Colour, Rect, Ui, controls, theme

CYAN, VIOLET = Colour.hex("#3fe0ff"), Colour.hex("#a45bff")
KINDS: dict[Kind, Colour] = {
    "dialogue": CYAN,
    "battle": theme.RED,
    "transform": theme.GOLD,
    "event": VIOLET.lighter(0.3),
    "join": theme.ACCENT,
    "save": theme.ACCENT,
    "system": theme.MUTED,
    "retry": theme.GOLD,
}
CARD_HEIGHT = 144
"""The height of a card without its personality, which wraps."""
_CARD_PADDING = 10


def draw_feed(ui: Ui, column: Rect, world: World) -> None:
    for entry in world.feed:
        said = parse_dialogue(entry.text) if entry.type == "dialogue" else None
        text = said.line if said else entry.text
        row = column.cut_top(17 + ui.paint.height(text, column.w, theme.SMALL), 10)
        if ui.visible(row):
            head = row.cut_top(16, 1)
            if said:
                names, ink = f"{said.speaker} to {said.listener}", COLOURS[said.speaker]
                ui.paint.text(head, names, theme.CAPTION, ink.lighter(0.3), RIGHT)
            ui.paint.text(head, entry.type.upper(), theme.Style(12, "Bold"), KINDS[entry.type])
            ui.paint.paragraph(row, text, theme.SMALL)


def draw_characters(ui: Ui, column: Rect, world: World) -> None:
    strongest = max((character.power for character in world.characters.values()), default=0) or 1
    for seat, name in enumerate(roles()):
        height = CARD_HEIGHT + ui.paint.height(
            _personality(name), column.w - 2 * _CARD_PADDING, theme.TINY
        )
        if (character := world.characters.get(name)) and ui.visible(
            rect := column.cut_top(height, 6)
        ):
            with ui.paint.faded(1 if character.alive else 0.55):
                _draw_card(ui, rect, seat, name, character, character.power / strongest)


def draw_history(ui: Ui, rect: Rect, world: World) -> None:
    """Draw as many cosmic events as fit, the newest first."""
    row = rect.cut_top(26, 2)
    for text in (text.removesuffix(".") for text in reversed(world.history)):
        if controls.pill_width(ui, text) > row.w:
            if rect.h < 26:
                return
            row = rect.cut_top(26, 2)
        controls.pill(ui, row, text, KINDS["event"])
    if not world.history:
        ui.paint.text(row, "No cosmic event yet.", theme.SMALL, theme.FAINT)


def gradient_meter(ui: Ui, rect: Rect, share: float) -> None:
    ui.paint.fill(rect, WHITE.faded(0.12), rect.h / 2)
    if share > 0:
        filled = rect.copy().cut_left(max(rect.w * share, rect.h))
        ui.paint.gradient(filled, CYAN, CYAN.mixed(VIOLET, share), rect.h / 2, across=True)


def _personality(name: str) -> str:
    return roles()[name].personality.capitalize()


def _draw_card(
    ui: Ui, rect: Rect, seat: int, name: str, character: Character, share: float
) -> None:
    paint = ui.paint
    paint.fill(rect, theme.WASH, 12)
    inside = rect.inset(_CARD_PADDING, 8)
    head = inside.cut_top(24, 2)
    badge = (character.form or "Base Form") if character.alive else "Defeated"
    colour = theme.RED if not character.alive else theme.GOLD if character.form else theme.MUTED
    controls.pill(
        ui, head.cut_right(min(controls.pill_width(ui, badge), head.w - 90)), badge, colour
    )
    paint.mark(head.cut_left(12, 7).centre, 6, COLOURS[name], seat)
    paint.text(head, name, theme.STRONG)
    paint.paragraph(inside, _personality(name), theme.TINY, COLOURS[name].lighter(0.5), gap=2)
    paint.text(inside.cut_top(16), f"Goal: {character.goal}", theme.TINY, theme.MUTED)
    emotion, level = max(character.emotions, key=lambda pair: pair[1])
    row = inside.cut_top(17, 2)
    paint.text(row, f"{emotion.title()} {level}", theme.CAPTION)
    paint.text(row, f"Power {character.power:,}", theme.CAPTION, align=RIGHT)
    gradient_meter(ui, inside.cut_top(5, 6), ui.ease(f"power:{name}", share, 6))
    bond = "No bond yet"
    if character.relationships:
        other, felt = max(
            character.relationships.items(), key=lambda pair: max(v for _, v in pair[1])
        )
        bond = f"Strongest bond: {other} · trust {felt.trust} · rivalry {felt.rivalry}"
    paint.text(inside.cut_top(16, 4), bond, theme.TINY, theme.LAVENDER)
    for said in character.memory[-2:] or ["Nothing to remember yet."]:
        paint.text(inside.cut_top(16), said, theme.TINY, theme.FAINT)
