"""The tip under the pitch, which says what to do next or what the match is waiting for."""

from collections.abc import Mapping
from typing import NamedTuple

from playhall.games.kale.model import State, TacticalState
from playhall.games.kale.moves import can_get_a_shot, can_move, in_reach
from playhall.games.kale.pitch import WINNING_GOALS
from playhall_client.games.kale.input.keys import key_names
from playhall_client.games.kale.narration import FULL_TIME, GOAL
from playhall_client.games.kale.waiting import NEXT_MATCH
from playhall_client.kit import Table
from playhall_client.look import gettext, pgettext

PAUSED = gettext("Paused")

_FIRST_TO = gettext("The first team to 5 goals wins.")
_WATCHING = pgettext("kale", "You are watching")
_THEIRS = gettext("Your opponent’s turn")


class Tip(NamedTuple):
    """A headline that says `what` is to happen, and a line under it that says `how`."""

    what: str
    how: str
    yours: bool = False
    """Whether the player at this window has to act."""


def next_tip(table: Table, state: State, showing: str | None) -> Tip:
    """Return the tip. `showing` is the type of the event being animated, if there is one."""
    info = table.info
    if showing == "goal":
        kick_off = gettext("The side that conceded kicks off.")
        return Tip(GOAL, _FIRST_TO if WINNING_GOALS in state.score else kick_off)
    if showing:
        return Tip(gettext("The shot is away!"), gettext("The turn passes when the ball stops."))
    if table.replaying:
        return Tip(FULL_TIME if state.over else _WATCHING, _FIRST_TO)
    if state.over:
        to_result = gettext("Result, in the top bar, leads to the next match.")
        return Tip(FULL_TIME, NEXT_MATCH if info.repeat else to_result)
    if info.paused:
        return Tip(PAUSED, _who_resumes(table), table.may_resume)
    if any(info.seats[seat].level for seat in table.mine):
        return Tip(
            gettext("The computer has your seat"), gettext("Take over, in the top bar."), yours=True
        )
    if state.seat in table.mine:
        keys = key_names(table, state.seat)
        return Tip(_next_step(state), _how_to_play(state, keys), yours=True)
    if table.slow and table.mine:
        return Tip(_THEIRS, gettext("You can leave, and come back later."))
    if table.missing(state.seat):
        return Tip(
            gettext("Waiting for {club}’s player", club=state.clubs[state.seat]),
            gettext("Their link is down. If they stay away, the computer plays for them."),
        )
    return Tip(_THEIRS if table.mine else _WATCHING, _FIRST_TO)


def _who_resumes(table: Table) -> str:
    if table.may_resume:
        return gettext("Press P to go on.")
    if table.info.pauses:
        return gettext("Waiting for a player to resume.")
    return gettext("Waiting for the room’s owner to resume.")


def _next_step(state: State) -> str:
    if isinstance(state, TacticalState):
        if not can_get_a_shot(state):
            return gettext("The ball is too far: block the shot")
        if in_reach(state) and state.kick_off:
            return gettext("Kick off: place the ball well")
    if in_reach(state):
        if state.seat:
            return gettext("Aim at the left goal and shoot!")
        return gettext("Aim at the right goal and shoot!")
    if can_move(state):
        return gettext("Walk into the ring round the ball")
    return gettext("No moves are left: pass")


def _how_to_play(state: State, keys: Mapping[str, str]) -> str:
    tactical = isinstance(state, TacticalState)
    if tactical and in_reach(state):
        how = gettext("{turn} or a click: aim · {power}: power · {keeper}: keeper · {shoot}: shoot")
    elif tactical:
        how = gettext(
            "{to_ball}: to the ball · {walk} or a click: walk · {keeper}: keeper · {pass_turn}: "
            "pass"
        )
    elif in_reach(state):
        how = gettext("{turn} or a click: aim · {shoot}: shoot · Or drag and let go")
    elif can_move(state):
        how = gettext("{to_ball}: to the ball · {walk}: walk · {pass_turn}: pass · Or click a spot")
    else:
        how = gettext("{pass_turn}, or the PASS button")
    return how.format(**keys)
