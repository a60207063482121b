"""The sidebar's tip, which says what to do next or what the match is waiting for."""

from playhall.games.atwar.model import State
from playhall_client.games.atwar.orders import choices
from playhall_client.kit import Table

_STUCK = {
    "reinforce": "No troops are left to place. Press Next Phase.",
    "attack": "Nothing can attack. Press Next Phase.",
    "move": "Nothing can move. Press End Turn.",
}
_UNSELECTED = {
    "reinforce": "Click your territories to place troops.",
    "attack": "Click a territory to attack from, or Next Phase.",
    "move": "Click a territory to move from, or End Turn.",
}
_SELECTED = {
    "attack": "Click an outlined enemy to roll.",
    "move": "Click an outlined friend. Shift moves 3.",
}


def tip(table: Table, state: State, source: str | None) -> str:
    if state.over:
        return "The world is decided."
    if table.info.paused:
        if table.paces or table.replaying:
            return "Paused. Press P to resume."
        return "Paused, until the room’s owner resumes."
    if state.seat not in table.mine:
        return _waiting(table, state)
    if not choices(state):
        return _STUCK[state.phase]
    return (source and _SELECTED.get(state.phase)) or _UNSELECTED[state.phase]


def _waiting(table: Table, state: State) -> str:
    if table.mine and not set(table.mine) & set(state.contenders()):
        return "You are out. Watch on, or press Esc."
    name = table.cast.name(state.seat)
    if table.replaying:
        return f"{name} is playing."
    seat = table.info.seats[state.seat]
    if seat.connection is None and not seat.level:
        return f"Waiting for {name} to come back."
    return f"{name} is playing." if table.mine else f"You are watching. {name} is playing."
