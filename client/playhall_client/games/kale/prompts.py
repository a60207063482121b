"""The text of the help box, which says what to do next or what the match is waiting for."""

from collections.abc import Mapping
from typing import NamedTuple

from playhall.games.kale.model import State, TacticalState
from playhall.games.kale.moves import can_get_a_shot, can_move, in_reach
from playhall.games.kale.pitch import WINNING_GOALS
from playhall_client.games.kale.keys import key_names
from playhall_client.kit import Table


class Prompt(NamedTuple):
    what: str
    how: str
    yours: bool = False
    """Whether the player at this window has to act."""


def prompt(table: Table, state: State, showing: str | None, phrases: Mapping[str, str]) -> Prompt:
    """Return the prompt. `showing` is the type of the event being animated, if there is one."""
    info = table.info
    if showing == "goal":
        return Prompt(
            phrases["goal"], phrases["first_to" if WINNING_GOALS in state.score else "scored_how"]
        )
    if showing:
        return Prompt(phrases["shot_away"], phrases["shot_away_how"])
    if table.replaying:
        return Prompt(phrases["over" if state.over else "watching"], phrases["first_to"])
    if state.over:
        return Prompt(phrases["over"], phrases["await_next" if info.repeat else "over_how"])
    if info.paused:
        how = "resume" if table.may_resume else "await_players" if info.pauses else "await_resume"
        return Prompt(phrases["paused"], phrases[how], table.may_resume)
    if any(info.seats[seat].level for seat in table.mine):
        return Prompt(phrases["stood_in"], phrases["stood_in_how"], yours=True)
    if state.seat in table.mine:
        return _your_move(state, phrases, key_names(table, state.seat, phrases))
    if table.slow and table.mine:
        return Prompt(phrases["theirs"], phrases["slow_how"])
    if table.missing(state.seat):
        return Prompt(phrases["absent"].format(club=state.clubs[state.seat]), phrases["absent_how"])
    return Prompt(phrases["theirs" if table.mine else "watching"], phrases["first_to"])


def _your_move(state: State, phrases: Mapping[str, str], keys: Mapping[str, str]) -> Prompt:
    what = how = "walk" if can_move(state) else "stuck"
    if in_reach(state):
        what, how = f"aim_{state.seat}", "aim"
    if isinstance(state, TacticalState):
        how = f"tactical_{'aim' if in_reach(state) else 'walk'}"
        if not can_get_a_shot(state):
            what = "block"
        elif in_reach(state) and state.kick_off:
            what = "kick_off"
    return Prompt(phrases[what], phrases[f"{how}_how"].format_map(keys), yours=True)
