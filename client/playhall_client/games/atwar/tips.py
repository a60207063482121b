"""The sidebar's tip, which says what to do next or what the match is waiting for."""

from playhall.games.atwar.model import State
from playhall_client.games.atwar.orders.clicks import Orders
from playhall_client.games.atwar.orders.shortcuts import choices, click_phase
from playhall_client.kit import Table

_STUCK = {
    "attack": "Nothing can attack. Click Move, or End Turn.",
    "move": "Nothing can move. Press End Turn.",
}
_UNSELECTED = {
    "attack": "Click a territory to attack from, or click Move.",
    "move": "Click a territory to move from, or End Turn.",
}
_STEP = {
    "reinforce": "Click your territories to place troops, or hold one down.",
    "attack": "Click an outlined enemy to roll.",
    "move": "Click an outlined friend. Shift moves 3.",
}
_SHORTCUT = {
    "reinforce": "Click a territory to place {chosen} there.",
    "attack": "Click an enemy to roll until it falls, keeping at least {floor}.",
    "move": "Click any outlined friend to march {chosen} there.",
}


def tip(table: Table, state: State, orders: Orders) -> str:
    if state.over:
        return "The world is decided."
    if table.info.paused:
        if table.may_resume:
            return "Paused. Press P to resume."
        return f"Paused, until {'a player' if table.info.pauses else 'the room’s owner'} resumes."
    if state.seat not in table.mine:
        return _waiting(table, state)
    phase = click_phase(state)
    if orders.assault:
        return "Rolling. Click anywhere on the map to stop."
    if orders.conquest:
        return "Follow up to bring in more armies, or attack on."
    if not choices(state):
        return _STUCK[phase]
    if phase != "reinforce" and not orders.source:
        return _UNSELECTED[phase]
    if orders.size == "all":
        return _SHORTCUT[phase].format(chosen=orders.chosen, floor=orders.floor)
    return _STEP[phase]


def _waiting(table: Table, state: State) -> str:
    if table.mine and not set(table.mine) & set(state.contenders()):
        return "You are out. Watch on, or press Esc."
    name = table.cast.name(state.seat)
    if table.replaying:
        return f"{name} is playing."
    if table.missing(state.seat):
        return f"Waiting for {name} to come back."
    if table.slow and table.mine:
        return f"It is {name}’s move. You can leave, and come back later."
    return f"{name} is playing." if table.mine else f"You are watching. {name} is playing."
