"""The guided turn, which works out from the board what a new player should do next."""

from typing import NamedTuple

from playhall.games.atwar.combat import conquest_chance
from playhall.games.atwar.model import State
from playhall.games.atwar.world import NEIGHBOURS
from playhall_client.games.atwar.names import NAMES
from playhall_client.games.atwar.orders.clicks import Orders
from playhall_client.games.atwar.orders.shortcuts import (
    click_phase,
    may_roll,
    paths,
    spare_armies,
)
from playhall_client.look import gettext, ngettext, percent

FIGHTS = 2
"""The guide moves on after this many fights."""


class GuideStep(NamedTuple):
    text: str
    widget: str
    """The name of the control to highlight. A territory's is `tile:` and its code."""


def next_guide_step(orders: Orders) -> GuideStep:
    state, phase = orders.state, click_phase(orders.state)
    if phase == "reinforce":
        return _reinforce(orders, state)
    return _attack(orders, state) if phase == "attack" else _move(orders, state)


def _reinforce(orders: Orders, state: State) -> GuideStep:
    code, _ = _fights(state)[0]
    if orders.size == "all":
        text = gettext(
            "Click {territory} to place your troops there. It has a weak enemy beside it."
        )
        return _at(code, text)
    if state.actions:
        text = gettext(
            "Holding a territory places more. Or choose All, and one click does the whole job."
        )
        return GuideStep(text, "size:all")
    text = ngettext(
        "You have {count} troop to place. Click {territory} to put one there.",
        "You have {count} troops to place. Click {territory} to put one there.",
        state.troops,
        territory=NAMES[code],
    )
    return GuideStep(text, f"tile:{code}")


def _at(code: str, text: str) -> GuideStep:
    """Return a step that highlights a territory, whose name fills the text's `{territory}`."""
    return GuideStep(text.format(territory=NAMES[code]), f"tile:{code}")


def _attack(orders: Orders, state: State) -> GuideStep:
    if orders.assault:
        text = gettext("The highest dice meet, and the defender wins ties. You can stop.")
        return GuideStep(text, "stop")
    if orders.conquest:
        text = gettext("{territory} is yours! Follow up, to bring more armies into it.")
        return GuideStep(text.format(territory=NAMES[orders.conquest[1]]), "follow_up")
    fights = [
        fight
        for fight in _fights(state)
        if _margin(state, fight) > 0
        and may_roll(state, *fight, orders.floor)
        and (len(state.fights) < FIGHTS or fight == state.fights[-1])
    ]
    if not fights and state.fights:
        return GuideStep(
            gettext("That is enough fighting. Now click Move, to regroup."), "phase:move"
        )
    if not fights:
        return GuideStep(gettext("No attack looks good. Now click Move, to regroup."), "phase:move")
    source, target = next((fight for fight in fights if fight[0] == orders.source), fights[0])
    if source != orders.source:
        return _at(source, gettext("Click {territory} to attack from it."))
    chance = conquest_chance(state.tiles[source].armies, state.tiles[target].armies)
    text = (
        gettext("Click {territory} to roll until it falls. Your chance of taking it is {chance}.")
        if orders.size == "all"
        else gettext("Click {territory} to roll the dice. Your chance of taking it is {chance}.")
    )
    return GuideStep(
        text.format(territory=NAMES[target], chance=percent(chance, 1)), f"tile:{target}"
    )


def _move(orders: Orders, state: State) -> GuideStep:
    marches = [] if orders.moved else _marches(state)
    if not marches:
        text = gettext("Press End Turn. Whole continents bring more troops next time.")
        return GuideStep(text, "end_turn")
    source, target = next((each for each in marches if each[0] == orders.source), marches[0])
    if orders.source and orders.source != source:
        return _at(orders.source, gettext("Click {territory} to let it go."))
    if orders.size != "all":
        return GuideStep(gettext("Choose March, which crosses any of your own land."), "size:all")
    if not orders.source:
        return _at(source, gettext("{territory} has armies to spare. Click it."))
    return _at(target, gettext("Click {territory} to march them to where enemies are."))


def _fights(state: State) -> list[tuple[str, str]]:
    """Return each of the mover's territories with each enemy beside it, the best margin first."""
    fights = [(code, other) for code in state.owned(state.seat) for other in _enemies(state, code)]
    return sorted(fights, key=lambda fight: -_margin(state, fight))


def _margin(state: State, fight: tuple[str, str]) -> int:
    return state.tiles[fight[0]].armies - state.tiles[fight[1]].armies


def _marches(state: State) -> list[tuple[str, str]]:
    """Return the marches toward a greater threat, with the safest source first."""
    threat = {
        code: sum(state.tiles[other].armies for other in _enemies(state, code))
        for code in state.owned(state.seat)
    }
    marches = [
        (source, target)
        for source in threat
        for target in paths(state, source)
        if spare_armies(state, source) and threat[target] > threat[source]
    ]
    return sorted(marches, key=lambda march: (threat[march[0]], -threat[march[1]]))


def _enemies(state: State, code: str) -> list[str]:
    return [other for other in NEIGHBOURS[code] if state.tiles[other].owner != state.seat]
