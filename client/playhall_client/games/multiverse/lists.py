"""Draws the dashboard's lists: the feed, the characters and the world's history."""

from functools import cache, partial
from typing import NamedTuple

from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.model import Character, Kind, World
from playhall_client.games.multiverse.colours import COLOURS
from playhall_client.games.multiverse.narration import Dialogue, parse_dialogue, status_of
from playhall_client.games.multiverse.recognition import recognise
from playhall_client.kit import RIGHT, WHITE, Colour, Rect, Ui, controls, theme
from playhall_client.look import gettext, number, pgettext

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
_KIND_NAMES: dict[Kind, str] = {
    "dialogue": pgettext("feed", "DIALOGUE"),
    "battle": pgettext("feed", "BATTLE"),
    "transform": pgettext("feed", "TRANSFORM"),
    "event": pgettext("feed", "EVENT"),
    "join": pgettext("feed", "JOIN"),
    "save": pgettext("feed", "SAVE"),
    "system": pgettext("feed", "SYSTEM"),
    "retry": pgettext("feed", "RETRY"),
}
_EMOTIONS = {
    "anger": gettext("Anger {level}"),
    "joy": gettext("Joy {level}"),
    "pride": gettext("Pride {level}"),
    "fear": gettext("Fear {level}"),
}
CARD_HEIGHT = 120
"""The height of a card without its personality, goal and bond, which wrap."""
_CARD_PADDING = 10


class _Notes(NamedTuple):
    """The texts of a card that wrap."""

    personality: str
    goal: str
    bond: str


def draw_feed(ui: Ui, column: Rect, world: World) -> None:
    def draw(rest: Rect) -> float:
        for entry in world.feed:
            said = parse_dialogue(entry.text) if entry.type == "dialogue" else None
            text = said.line if said else recognise(entry.text)
            row = rest.cut_top(17 + ui.paint.height(text, rest.w, theme.SMALL), 10)
            if ui.visible(row):
                _draw_entry(ui, row, entry.type, said, text)
        return rest.y

    inputs = (column.copy(), ui.clip, world.feed)
    column.y = ui.paint.keep("feed", inputs, partial(draw, column.copy()))


def _draw_entry(ui: Ui, row: Rect, kind: Kind, said: Dialogue | None, text: str) -> None:
    head = row.cut_top(16, 1)
    if said:
        ink = COLOURS[said.speaker].lighter(0.3)
        ui.paint.text(head, said.heading, theme.CAPTION, ink, RIGHT)
    ui.paint.text(head, _KIND_NAMES[kind], theme.Style(12, "Bold"), KINDS[kind])
    ui.paint.paragraph(row, text, theme.SMALL)


def draw_characters(ui: Ui, column: Rect, world: World) -> None:
    def draw(rest: Rect) -> tuple[float, dict[str, Rect]]:
        meters = {}
        for name in filter(world.characters.__contains__, roles()):
            character, width = world.characters[name], rest.w - 2 * _CARD_PADDING
            notes = _Notes(_personality(name), _goal(character), _bond(character))
            height = CARD_HEIGHT + sum(ui.paint.height(note, width, theme.TINY) for note in notes)
            if ui.visible(rect := rest.cut_top(height, 6)):
                with ui.paint.faded(_opacity(character)):
                    meters[name] = _draw_card(ui, rect, name, character, notes)
        return rest.y, meters

    inputs = (column.copy(), ui.clip, world.characters)
    column.y, meters = ui.paint.keep("characters", inputs, partial(draw, column.copy()))
    strongest = max((character.power for character in world.characters.values()), default=0) or 1
    for name, meter in meters.items():
        character = world.characters[name]
        with ui.paint.faded(_opacity(character)):
            gradient_meter(ui, f"power:{name}", meter, character.power / strongest, rate=6)


def draw_history(ui: Ui, rect: Rect, world: World) -> None:
    """Draw as many cosmic events as fit, the newest first."""
    draw = partial(_draw_history, ui, rect.copy(), world)
    ui.paint.keep("history", (rect, world.history), draw)


def _draw_history(ui: Ui, rect: Rect, world: World) -> None:
    row = rect.cut_top(26, 2)
    for event in reversed(world.history):
        text = ui.paint.language.translate(recognise(event)).removesuffix(".")
        if controls.pill_width(ui, text) > row.w:
            if rect.h < 26:
                return
            row = rect.cut_top(26, 2)
        controls.pill(ui, row, text, KINDS["event"])
    if not world.history:
        ui.paint.text(row, gettext("No cosmic event yet."), theme.SMALL, theme.FAINT)


def gradient_meter(ui: Ui, name: str, rect: Rect, share: float, *, rate: float) -> None:
    """Draw a meter that eases toward `share` at this `rate`."""
    share = ui.ease(name, share, rate)
    ui.paint.keep(name, (rect, share), partial(_draw_meter, ui, rect, share))


def _draw_meter(ui: Ui, rect: Rect, share: float) -> None:
    ui.paint.fill(rect, WHITE.faded(0.12), rect.h / 2)
    if share > 0:
        filled = rect.copy().cut_left(max(rect.w * share, rect.h))
        ui.paint.gradient(filled, CYAN, CYAN.mixed(VIOLET, share), rect.h / 2, across=True)


def _opacity(character: Character) -> float:
    return 1 if character.alive else 0.55


@cache
def _personality(name: str) -> str:
    return gettext(roles()[name].personality).capitalize()


def _goal(character: Character) -> str:
    return gettext("Goal: {goal}", goal=recognise(character.goal))


def _bond(character: Character) -> str:
    if not character.relationships:
        return gettext("No bond yet")
    other, felt = max(character.relationships.items(), key=lambda pair: max(v for _, v in pair[1]))
    text = gettext("Strongest bond: {name} · trust {trust} · rivalry {rivalry}")
    return text.format(name=other, trust=felt.trust, rivalry=felt.rivalry)


def _draw_card(ui: Ui, rect: Rect, name: str, character: Character, notes: _Notes) -> Rect:
    """Draw all of a card but its meter of power, and return the meter's place."""
    paint = ui.paint
    paint.fill(rect, theme.WASH, 12)
    inside = rect.inset(_CARD_PADDING, 8)
    head = inside.cut_top(24, 2)
    badge = status_of(character)
    colour = theme.RED if not character.alive else theme.GOLD if character.form else theme.MUTED
    controls.pill(
        ui, head.cut_right(min(controls.pill_width(ui, badge), head.w - 90)), badge, colour
    )
    paint.mark(head.cut_left(12, 7).centre, 6, COLOURS[name], list(COLOURS).index(name))
    paint.text(head, name, theme.STRONG)
    paint.paragraph(inside, notes.personality, theme.TINY, COLOURS[name].lighter(0.5), gap=4)
    paint.paragraph(inside, notes.goal, theme.TINY, theme.MUTED, gap=2)
    emotion, level = max(character.emotions, key=lambda pair: pair[1])
    row = inside.cut_top(17, 2)
    paint.text(row, _EMOTIONS[emotion].format(level=level), theme.CAPTION)
    power = gettext("Power {power}", power=number(character.power))
    paint.text(row, power, theme.CAPTION, align=RIGHT)
    meter = inside.cut_top(5, 8)
    paint.paragraph(inside, notes.bond, theme.TINY, theme.LAVENDER, gap=6)
    # A memory is an excerpt. As plain text it is cut at its end, where marked text would shrink.
    memories = [str(paint.language.translate(recognise(said))) for said in character.memory[-2:]]
    for said in memories or [gettext("Nothing to remember yet.")]:
        paint.text(inside.cut_top(16), said, theme.TINY, theme.FAINT)
    return meter
