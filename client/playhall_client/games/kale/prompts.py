"""What the help box says: the next thing to do, or what is being waited for."""

from collections.abc import Mapping
from typing import NamedTuple

from playhall.games.kale.model import State
from playhall.games.kale.pitch import WINNING_GOALS
from playhall.games.kale.rules import can_move, in_reach
from playhall_client.kit import Table

_KEY_NAMES = (
    {"walk": "WASD", "turn": "Q, E", "shoot": "{space}", "give_way": "X"},
    {"walk": "{arrows}", "turn": "{comma_stop}", "shoot": "Enter", "give_way": "Backspace"},
)
_ALONE = _KEY_NAMES[0] | {"walk": "WASD / {arrows}"}


class Prompt(NamedTuple):
    what: str
    how: str
    yours: bool = False
    """Whether it asks something of this window."""


def prompt(table: Table, state: State, showing: str | None, say: Mapping[str, str]) -> Prompt:
    """`showing` is the type of the event that is being played out, if one is."""
    info = table.info
    if showing == "goal":
        return Prompt(
            say["goal"], say["first_to" if WINNING_GOALS in state.score else "scored_how"]
        )
    if showing:
        return Prompt(say["shot_away"], say["shot_away_how"])
    if table.replaying:
        return Prompt(say["over" if state.over else "watching"], say["first_to"])
    if state.over:
        return Prompt(say["over"], say["await_next" if info.repeat else "over_how"])
    if info.paused:
        at_stake = info.quick or bool(info.match and info.match.rated)
        may_resume = table.owned or (at_stake and bool(table.mine))
        return Prompt(say["paused"], say["resume" if may_resume else "await_resume"], may_resume)
    if any(info.seats[seat].level for seat in table.mine):
        return Prompt(say["stood_in"], say["stood_in_how"], yours=True)
    if state.seat in table.mine:
        return _your_move(state, say, shared=len(table.mine) > 1)
    mover = info.seats[state.seat]
    if mover.player and mover.connection is None and not mover.level:
        return Prompt(say["absent"].format(club=state.clubs[state.seat]), say["absent_how"])
    return Prompt(say["theirs" if table.mine else "watching"], say["first_to"])


def _your_move(state: State, say: Mapping[str, str], *, shared: bool) -> Prompt:
    names = _KEY_NAMES[state.seat] if shared else _ALONE
    keys = {job: name.format_map(say) for job, name in names.items()}
    if in_reach(state):
        return Prompt(say[f"aim_{state.seat}"], say["aim_how"].format_map(keys), yours=True)
    step = "walk" if can_move(state) else "stuck"
    return Prompt(say[step], say[f"{step}_how"].format_map(keys), yours=True)
