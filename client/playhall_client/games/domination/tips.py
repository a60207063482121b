"""The tip under the board, which says what to do next or what the match is waiting for."""

from playhall.games.domination.model import State, square_name
from playhall_client.games.domination.board import Highlights
from playhall_client.kit import Table
from playhall_client.look import gettext


def next_tip(table: Table, state: State, highlights: Highlights) -> tuple[str, str]:
    """Return a headline, and a line to go under it."""
    if state.over:
        return gettext("The match is over"), gettext("This is how it ended.")
    if table.info.paused:
        return gettext("Paused"), _who_resumes(table)
    if state.seat not in table.mine:
        return _waiting(table, state.seat)
    if not state.actions_left:
        return gettext("That was the last action"), gettext("New armies are on their way.")
    if highlights.source is None:
        return gettext("Choose a square with 2 armies or more"), gettext(
            "Click it, or use the arrow keys and Space."
        )
    marching = state.squares[highlights.source].armies - 1
    source = square_name(highlights.source, state.width)
    if aim := highlights.aim:
        target, empty = square_name(aim[1], state.width), state.squares[aim[1]].owner is None
        return (
            gettext(
                "Send {armies} from {source} to {target}",
                armies=marching,
                source=source,
                target=target,
            ),
            gettext("It is empty, so there is no battle.")
            if empty
            else gettext("They join your armies there."),
        )
    in_reach = any(state.squares[n].owner == 1 - state.seat for n in highlights.choices)
    return (
        gettext("Send {armies} from {source} to a lit square", armies=marching, source=source),
        gettext("Point at an enemy to see the odds.")
        if in_reach
        else gettext("Each square that you hold earns an army a turn."),
    )


def _who_resumes(table: Table) -> str:
    if table.may_resume:
        return gettext("Press P to resume.")
    if table.info.pauses:
        return gettext("Either player can resume.")
    return gettext("The room’s owner can resume.")


def _waiting(table: Table, mover: int) -> tuple[str, str]:
    name = table.cast.name(mover)
    if table.missing(mover):
        return gettext("Waiting for {name}", name=name), gettext(
            "They are away, and their seat is kept."
        )
    if table.slow and table.mine:
        return gettext("It is {name}’s move", name=name), gettext(
            "You can leave, and come back later."
        )
    return (
        gettext("{name} is playing", name=name),
        gettext("Your turn is next.")
        if table.mine
        else gettext("You are watching. The red line is the front."),
    )
