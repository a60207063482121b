"""The labels in the arena: each fighter's name, and what has just happened to them."""

from collections.abc import Mapping, Sequence

from pyglm import glm

from playhall.game import Event
from playhall.games.multiverse.model import World
from playhall_client.games.multiverse.arena import SPACE
from playhall_client.games.multiverse.colours import COLOURS
from playhall_client.games.multiverse.narration import DEFEATED, form_of
from playhall_client.kit import (
    CENTRE,
    Colour,
    Lens,
    RecentEvent,
    Rect,
    Ui,
    draw_floating_text,
    fade_in_out,
    separate_rects,
    theme,
)
from playhall_client.look import gettext, joined, percent, pgettext

_ABOVE = glm.vec3(0, 1.2, 0)
_PULLED_IN = 80
"""A name that would be this far above or below its area is drawn at the edge."""
_RISE = 20
"""An event's label starts this far under its orb's centre, and drifts up onto the orb."""
_MOST_PARTS = 2
_BANNER_SECONDS = 1.3


def draw_names(
    ui: Ui,
    lens: Lens,
    focus: Rect,
    orbs: Mapping[str, glm.vec3],
    world: World,
    speaker: str | None,
) -> dict[str, Rect]:
    """Draw each fighter's name, with that of `speaker` highlighted, and return where they are."""
    paint = ui.paint
    positions = {name: lens.project(at + _ABOVE) for name, at in orbs.items()}
    wanted = {
        name: Rect.around(position, paint.width(name, theme.SMALL_STRONG) + 20, 22).moved(0, -10)
        for name, position in positions.items()
        if focus.inset(0, -_PULLED_IN).contains(position)
    }
    placed = separate_rects(wanted, focus)
    for name, rect in placed.items():
        colour, emphasis = COLOURS[name], ui.ease(f"speaker:{name}", name == speaker, 9)
        with paint.faded(1 if world.characters[name].alive else 0.45):
            paint.fill(rect, SPACE.faded(0.82).mixed(colour.darker(0.5), emphasis), 8)
            paint.outline(rect, colour, 8, 1.5)
            paint.text(rect, name, theme.SMALL_STRONG, align=CENTRE)
        if emphasis:
            corner = (rect.right + 11, rect.y)
            paint.icon(corner, "message-circle-more", 19, colour.lighter(0.4).faded(emphasis))
    return placed


def draw_event_labels(
    ui: Ui,
    lens: Lens,
    focus: Rect,
    orbs: Mapping[str, glm.vec3],
    world: World,
    moments: Sequence[RecentEvent[Event]],
) -> None:
    """Draw what has just happened at each orb, in one label that has the newest part first."""
    labels: dict[str, tuple[list[str], Colour, float]] = {}
    for recent in reversed(moments):
        for name, (text, colour) in _event_labels(recent.event, world).items():
            labels.setdefault(name, ([], colour, recent.age))[0].append(text)
    for name, (parts, colour, age) in labels.items():
        if name in orbs and focus.contains(position := lens.project(orbs[name])):
            start = (position[0], position[1] + _RISE)
            draw_floating_text(ui, start, joined(" · ", parts[:_MOST_PARTS]), colour, age)


def draw_finale_banner(ui: Ui, focus: Rect, moments: Sequence[RecentEvent[Event]]) -> bool:
    """Announce the finale if it has just begun, and return whether it has."""
    ages = [recent.age for recent in moments if recent.event["type"] == "finale"]
    if ages:
        with ui.paint.faded(fade_in_out(ages[0], _BANNER_SECONDS, 0.2)):
            ui.paint.fill(banner := focus.centred(h=64), SPACE.faded(0.85))
            ui.paint.text(banner, gettext("THE FINALE"), theme.DISPLAY, theme.RED, CENTRE)
    return bool(ages)


def _event_labels(event: Event, world: World) -> dict[str, tuple[str, Colour]]:
    match event:
        case {"type": "battle", "who": winner, "other": loser, "defeated": defeated}:
            lost = (
                (DEFEATED, theme.RED) if defeated else (pgettext("fighter", "Loses"), theme.MUTED)
            )
            return {winner: (gettext("Wins!"), theme.ACCENT), loser: lost}
        case {"type": "transform", "who": name} if name in world.characters:
            return {name: (gettext("{form}!", form=form_of(world.characters[name])), theme.GOLD)}
        case {"type": "join", "who": name}:
            return {name: (gettext("Joins!"), theme.ACCENT)}
        case {"type": "sway", "who": name, "percent": sway}:
            change = percent(sway / 100, signed=True)
            if sway > 0:
                return {name: (gettext("Anger {level}", level=change), theme.RED)}
            return {name: (gettext("Fear {level}", level=change), theme.LAVENDER)}
        case {"type": "ally", "who": name, "other": friend}:
            return {name: (gettext("Helps {name}", name=friend), theme.ACCENT)}
        case {"type": "spare", "other": name}:
            return {name: (gettext("Spared"), theme.ACCENT)}
        case {"type": "feud" | "bond" as kind, "who": one, "other": other}:
            feud, bond = (gettext("Feud"), theme.RED), (gettext("Bond"), theme.ACCENT)
            label = feud if kind == "feud" else bond
            return {one: label, other: label}
    return {}
