"""The words in the arena: each fighter's name, and what has just happened to them."""

from collections.abc import Mapping, Sequence

from pyglm import glm

from playhall.game import Event
from playhall.games.multiverse.model import World
from playhall_client.games.multiverse.arena import SPACE
from playhall_client.games.multiverse.words import COLOURS
from playhall_client.kit import (
    CENTRE,
    Colour,
    Lens,
    RecentEvent,
    Rect,
    Ui,
    draw_floating_text,
    spread,
    theme,
)

_ABOVE, _BELOW = glm.vec3(0, 1.2, 0), glm.vec3(0, -1.0, 0)
_RISE = 30
"""A callout starts this far under its orb, since it drifts up."""


def draw_names(
    ui: Ui,
    lens: Lens,
    focus: Rect,
    orbs: Mapping[str, glm.vec3],
    world: World,
    speaker: str | None,
) -> None:
    """The label of the one who spoke last is lit."""
    paint = ui.paint
    spots = {name: lens.project(at + _ABOVE) for name, at in orbs.items()}
    wanted = {
        name: Rect.around(spot, paint.width(name, theme.SMALL_STRONG) + 20, 22).moved(0, -10)
        for name, spot in spots.items()
        if focus.contains(spot)
    }
    for name, rect in spread(wanted, focus).items():
        colour, lit = COLOURS[name], ui.ease(f"speaker:{name}", name == speaker, 9)
        with paint.faded(1 if world.characters[name].alive else 0.45):
            paint.fill(rect, SPACE.faded(0.82).mixed(colour.darker(0.5), lit), 8)
            paint.outline(rect, colour, 8, 1.5)
            paint.text(rect, name, theme.SMALL_STRONG, align=CENTRE)
        if lit:
            corner = (rect.right + 11, rect.y)
            paint.icon(corner, "message-circle-more", 19, colour.lighter(0.4).faded(lit))


def draw_news(
    ui: Ui,
    lens: Lens,
    focus: Rect,
    orbs: Mapping[str, glm.vec3],
    world: World,
    moments: Sequence[RecentEvent[Event]],
) -> None:
    for moment in moments:
        if moment.event["type"] == "event":
            draw_floating_text(
                ui, focus.at(0.5, 0.9), moment.event["text"], theme.LAVENDER, moment.age
            )
        for name, (text, colour) in _news(moment.event, world).items():
            if name in orbs and focus.contains(spot := lens.project(orbs[name] + _BELOW)):
                draw_floating_text(ui, (spot[0], spot[1] + _RISE), text, colour, moment.age)


def _news(event: Event, world: World) -> dict[str, tuple[str, Colour]]:
    match event:
        case {"type": "battle", "who": winner, "other": loser, "defeated": defeated}:
            lost = ("Defeated", theme.RED) if defeated else ("Loses", theme.MUTED)
            return {winner: ("Wins!", theme.ACCENT), loser: lost}
        case {"type": "transform", "who": name} if name in world.characters:
            return {name: (f"{world.characters[name].form or 'Base Form'}!", theme.GOLD)}
        case {"type": "join", "who": name}:
            return {name: ("Joins!", theme.ACCENT)}
    return {}
