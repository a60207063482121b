"""The sidebar's tip, which says what to do next or what the match is waiting for."""

from playhall.games.atwar.model import State
from playhall_client.games.atwar.orders.clicks import Orders
from playhall_client.games.atwar.orders.shortcuts import choices, click_phase
from playhall_client.kit import Table
from playhall_client.look import gettext

_STUCK = {
    "attack": gettext("Nothing can attack. Click Move, or End Turn."),
    "move": gettext("Nothing can move. Press End Turn."),
}
_UNSELECTED = {
    "attack": gettext("Click a territory to attack from, or click Move."),
    "move": gettext("Click a territory to move from, or End Turn."),
}
_STEP = {
    "reinforce": gettext("Click your territories to place troops, or hold one down."),
    "attack": gettext("Click an outlined enemy to roll."),
    "move": gettext("Click an outlined friend. Shift moves 3."),
}
_SHORTCUT = {
    "reinforce": gettext("Click a territory to place {chosen} there."),
    "attack": gettext("Click an enemy to roll until it falls, keeping at least {floor}."),
    "move": gettext("Click any outlined friend to march {chosen} there."),
}


def next_tip(table: Table, state: State, orders: Orders) -> str:
    if state.over:
        return gettext("The world is decided.")
    if table.info.paused:
        if table.may_resume:
            return gettext("Paused. Press P to resume.")
        if table.info.pauses:
            return gettext("Paused, until a player resumes.")
        return gettext("Paused, until the room’s owner resumes.")
    if state.seat not in table.mine:
        return _waiting(table, state)
    phase = click_phase(state)
    if orders.assault:
        return gettext("Rolling. Click anywhere on the map to stop.")
    if orders.conquest:
        return gettext("Follow up to bring in more armies, or attack on.")
    if not choices(state):
        return _STUCK[phase]
    if phase != "reinforce" and not orders.source:
        return _UNSELECTED[phase]
    if orders.size == "all":
        return _SHORTCUT[phase].format(chosen=orders.chosen, floor=orders.floor)
    return _STEP[phase]


def _waiting(table: Table, state: State) -> str:
    if table.mine and not set(table.mine) & set(state.contenders()):
        return gettext("You are out. Watch on, or press Esc.")
    name = table.cast.name(state.seat)
    if not table.replaying:
        if table.missing(state.seat):
            return gettext("Waiting for {name} to come back.", name=name)
        if not table.mine:
            return gettext("You are watching. {name} is playing.", name=name)
        if table.slow:
            return gettext("It is {name}’s move. You can leave, and come back later.", name=name)
    return gettext("{name} is playing.", name=name)
