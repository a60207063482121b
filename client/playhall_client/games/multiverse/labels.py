"""The labels in the arena: each fighter's name, and what has just happened to them."""

from collections.abc import Mapping, Sequence

from pyglm import glm

from playhall.game import Event
from playhall.games.multiverse.model import World
from playhall_client.games.multiverse.arena import SPACE
from playhall_client.games.multiverse.strings import COLOURS
from playhall_client.kit import (
    CENTRE,
    Colour,
    Lens,
    RecentEvent,
    Rect,
    Ui,
    draw_floating_text,
    separate_rects,
    theme,
)

_ABOVE, _BELOW = glm.vec3(0, 1.2, 0), glm.vec3(0, -1.0, 0)
_RISE = 30
"""An event's label starts this far under its orb, because it drifts up."""


def draw_names(
    ui: Ui,
    lens: Lens,
    focus: Rect,
    orbs: Mapping[str, glm.vec3],
    world: World,
    speaker: str | None,
) -> None:
    """Draw each fighter's name, and highlight that of `speaker`, who spoke last."""
    paint = ui.paint
    positions = {name: lens.project(at + _ABOVE) for name, at in orbs.items()}
    wanted = {
        name: Rect.around(position, paint.width(name, theme.SMALL_STRONG) + 20, 22).moved(0, -10)
        for name, position in positions.items()
        if focus.contains(position)
    }
    for name, rect in separate_rects(wanted, focus).items():
        colour, emphasis = COLOURS[name], ui.ease(f"speaker:{name}", name == speaker, 9)
        with paint.faded(1 if world.characters[name].alive else 0.45):
            paint.fill(rect, SPACE.faded(0.82).mixed(colour.darker(0.5), emphasis), 8)
            paint.outline(rect, colour, 8, 1.5)
            paint.text(rect, name, theme.SMALL_STRONG, align=CENTRE)
        if emphasis:
            corner = (rect.right + 11, rect.y)
            paint.icon(corner, "message-circle-more", 19, colour.lighter(0.4).faded(emphasis))


def draw_event_labels(
    ui: Ui,
    lens: Lens,
    focus: Rect,
    orbs: Mapping[str, glm.vec3],
    world: World,
    moments: Sequence[RecentEvent[Event]],
) -> None:
    for recent in moments:
        if recent.event["type"] == "event":
            draw_floating_text(
                ui, focus.at(0.5, 0.9), recent.event["text"], theme.LAVENDER, recent.age
            )
        for name, (text, colour) in _event_labels(recent.event, world).items():
            if name in orbs and focus.contains(position := lens.project(orbs[name] + _BELOW)):
                draw_floating_text(ui, (position[0], position[1] + _RISE), text, colour, recent.age)


def _event_labels(event: Event, world: World) -> dict[str, tuple[str, Colour]]:
    match event:
        case {"type": "battle", "who": winner, "other": loser, "defeated": defeated}:
            lost = ("Defeated", theme.RED) if defeated else ("Loses", theme.MUTED)
            return {winner: ("Wins!", theme.ACCENT), loser: lost}
        case {"type": "transform", "who": name} if name in world.characters:
            return {name: (f"{world.characters[name].form or 'Base Form'}!", theme.GOLD)}
        case {"type": "join", "who": name}:
            return {name: ("Joins!", theme.ACCENT)}
    return {}
