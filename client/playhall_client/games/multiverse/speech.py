"""The words in the arena: speech bubbles at its top, and a caption of events at its foot.

Both are read from the world's feed, so they are there at once after joining or seeking.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple

from playhall.games.multiverse.model import Entry, World
from playhall_client.games.multiverse.arena import SPACE
from playhall_client.games.multiverse.colours import COLOURS
from playhall_client.games.multiverse.lists import KINDS
from playhall_client.games.multiverse.narration import Dialogue, parse_dialogue
from playhall_client.games.multiverse.recognition import recognise
from playhall_client.kit import Painter, Rect, Ui, clamp, theme
from playhall_client.look import joined

_WIDEST_BUBBLE = 340
_PADDING = 8
_HEADING = 16
_TAIL_WIDTH = 12
_EARLIER_OPACITY = 0.7
_USUAL_TEXT_HEIGHT, _MOST_TEXT_HEIGHT = 76, 104
"""A line gets a smaller font to fit the usual height. Only an imported one exceeds the most."""
_TRANSLATION_HEIGHT = 52
"""A translated line may be this much taller still."""
_CAPTION_LINES = 4


class Bubble(NamedTuple):
    said: Dialogue
    rect: Rect
    style: theme.Style


def place_bubbles(ui: Ui, focus: Rect, world: World) -> list[Bubble]:
    """Lay out the last two lines, the newer first. Each keeps its side for two ticks."""
    entries = (parse_dialogue(entry.text) for entry in world.feed if entry.type == "dialogue")
    sides, bubbles = focus.centred(2 * _WIDEST_BUBBLE + theme.GAP).columns(2, theme.GAP), []
    for age, said in enumerate(islice(filter(None, entries), 2)):
        side = sides[(world.messages - age + 1) % 2]
        styles = (theme.BODY, theme.SMALL, theme.TINY)[side.w < 250 :]
        heights = {s: ui.paint.height(said.line, side.w - 2 * _PADDING, s) for s in styles}
        style = next((s for s in styles if heights[s] <= _USUAL_TEXT_HEIGHT), theme.TINY)
        most = _MOST_TEXT_HEIGHT
        if ui.paint.language.translate(said.line) != said.line:
            most += _TRANSLATION_HEIGHT
        height = min(heights[style], most) + _HEADING + 2 * _PADDING
        bubbles.append(Bubble(said, side.cut_top(height), style))
    return bubbles


def draw_bubbles(ui: Ui, bubbles: Sequence[Bubble], labels: Mapping[str, Rect]) -> None:
    """Draw the bubbles. The newer has a tail to its speaker's name in `labels`."""
    paint = ui.paint
    if bubbles and (label := labels.get(bubbles[0].said.speaker)):
        rect, colour = bubbles[0].rect, COLOURS[bubbles[0].said.speaker].faded(0.55)
        x, tip = clamp(label.centre[0], rect.x + 24, rect.right - 24), label.at(0.5, 0)
        base = [(x - _TAIL_WIDTH / 2, rect.bottom - 1), (x + _TAIL_WIDTH / 2, rect.bottom - 1)]
        paint.polygon([*base, tip], colour)
        paint.line([(x, rect.bottom - 1), tip], colour, 2)  # A slanting tail is too thin alone.
    paint.keep("bubbles", bubbles, partial(_draw_bodies, paint, bubbles))


def _draw_bodies(paint: Painter, bubbles: Sequence[Bubble]) -> None:
    for age, (said, rect, style) in enumerate(bubbles):
        colour, inside = COLOURS[said.speaker], rect.inset(_PADDING)
        paint.fill(rect, SPACE.mixed(colour, 0.06 if age else 0.16), 12)
        with paint.faded(_EARLIER_OPACITY if age else 1):
            paint.outline(rect, colour, 12, 1 if age else 2)
            head = inside.cut_top(_HEADING)
            paint.text(head.moved(0, -2), said.heading, theme.CAPTION, colour.lighter(0.4))
            with paint.clipped(inside.inset(0, -2)):
                paint.paragraph(inside, said.line, style)


def draw_caption(ui: Ui, focus: Rect, world: World) -> None:
    """Draw what has happened since the last line, or else what that line may be reacting to."""
    paint, style = ui.paint, theme.SMALL if focus.w > 500 else theme.TINY
    width = focus.w - 2 * _PADDING - 2 * theme.GAP
    entries = _latest_news(world.feed)
    while (
        len(entries) > 1
        and paint.height(_joined(entries), width, style) > _CAPTION_LINES * style.size
    ):
        entries.pop()
    if entries:
        text, ink = _joined(entries), KINDS[entries[0].type].lighter(0.35)
        width = min(width, paint.width(text, style) + 1)
        height = min(paint.height(text, width, style), _CAPTION_LINES * style.size)
        rect = focus.copy().cut_bottom(height + 10).centred(width + 2 * _PADDING).moved(0, -4)
        paint.fill(rect, SPACE.faded(0.85), 8)
        with paint.clipped(rect.inset(0, 3)):
            paint.paragraph(rect.inset(_PADDING, 5), text, style, ink)


def _latest_news(feed: list[Entry]) -> list[Entry]:
    """Return the entries that are not dialogue, of this tick or else the last, the newest first."""
    start = int(bool(feed) and feed[0].type == "dialogue")
    return list(takewhile(lambda entry: entry.type != "dialogue", feed[start:]))


def _joined(entries: list[Entry]) -> str:
    return joined(" ", (recognise(entry.text) for entry in reversed(entries)))
