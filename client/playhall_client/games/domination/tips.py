"""The tip under the board, which says what to do next or what the match is waiting for."""

from playhall.games.domination.model import State, square_name
from playhall_client.games.domination.board import Highlights
from playhall_client.kit import Table


def tip_for(table: Table, state: State, highlights: Highlights) -> tuple[str, str]:
    """Return a headline, and a line to go under it."""
    if state.over:
        return "The match is over", "This is how it ended."
    if table.info.paused:
        return "Paused", "Press P to resume." if table.may_resume else _who_resumes(table)
    if state.seat not in table.mine:
        return _waiting(table, state.seat)
    if not state.actions_left:
        return "That was the last action", "New armies are on their way."
    if highlights.source is None:
        return "Choose a square with 2 armies or more", "Click it, or use the arrow keys and Space."
    marching = state.squares[highlights.source].armies - 1
    source = square_name(highlights.source, state.width)
    if highlights.hovered is not None and highlights.hovered in highlights.choices:
        target = square_name(highlights.hovered, state.width)
        empty = state.squares[highlights.hovered].owner is None
        return (
            f"Send {marching} from {source} to {target}",
            "It is empty, so there is no battle." if empty else "They join your armies there.",
        )
    in_reach = any(state.squares[n].owner == 1 - state.seat for n in highlights.choices)
    return (
        f"Send {marching} from {source} to a lit square",
        "Point at an enemy to see the odds."
        if in_reach
        else "Each square that you hold earns an army a turn.",
    )


def _who_resumes(table: Table) -> str:
    return "Either player can resume." if table.info.pauses else "The room’s owner can resume."


def _waiting(table: Table, mover: int) -> tuple[str, str]:
    name = table.cast.name(mover)
    if table.missing(mover):
        return f"Waiting for {name}", "They are away, and their seat is kept."
    if table.slow and table.mine:
        return f"It is {name}’s move", "You can leave, and come back later."
    return (
        f"{name} is playing",
        "Your turn is next." if table.mine else "You are watching. The red line is the front.",
    )
