"""A decision's actions as a review presents them: their net effect, and a few words for them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from playhall.game import Data
from playhall_client.games.atwar.names import NAMES, places
from playhall_client.look import Cast, gettext, ngettext


class Choice(NamedTuple):
    """The net effect of a decision's actions."""

    placed: Mapping[str, int]
    """The troops that each territory gets, the most first."""
    moved: Mapping[str, int]
    """The armies that each territory gains or loses by all the moves, where that is not zero."""
    hops: Sequence[tuple[str, str]]
    """Each border that armies cross, from source to target."""
    attacks: Sequence[tuple[str, str]]
    """Each territory that is attacked, in order, after the source of its first roll."""
    ends_turn: bool

    @classmethod
    def of(cls, actions: Sequence[Data]) -> Self:
        placed, moved, hops = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
        sources: dict[str, str] = {}
        for action in actions:
            match action:
                case {"type": "reinforce", "territory": code}:
                    placed[code] += 1
                case {"type": "attack", "source": source, "target": target}:
                    sources.setdefault(target, source)
                case {"type": "move", "source": source, "target": target}:
                    armies = action.get("armies", 1)
                    moved.update({source: -armies, target: armies})
                    hops.update({(source, target): armies, (target, source): -armies})
        return cls(
            dict(placed.most_common()),
            {code: change for code, change in moved.most_common() if change},
            list(+hops),
            [(source, target) for target, source in sources.items()],
            any(action["type"] == "end_turn" for action in actions),
        )


def describe(actions: Sequence[Data], view: Data, cast: Cast) -> str:
    """Put a placement, a fight, the end of a turn, or a plan of several into a few words.

    A plan is a list of steps, each of which is a whole instruction.
    """
    choice, steps = Choice.of(actions), list[str]()
    if placed := sum(choice.placed.values()):
        where = places(list(choice.placed))
        steps.append(gettext("place {troops} on {places}", troops=placed, places=where))
    if view["troops"] > placed and any(action["type"] != "reinforce" for action in actions):
        lost = view["troops"] - placed
        steps.append(ngettext("forfeit {count} troop", "forfeit {count} troops", lost))
    if choice.attacks:
        steps.append(_describe_attacks(choice))
    elif gains := [code for code, change in choice.moved.items() if change > 0]:
        steps.append(gettext("move armies to {places}", places=places(gains)))
    if choice.ends_turn:
        steps.append(gettext("end the turn"))
    plan, *later = steps or [gettext("go to the next phase")]
    for step in later:
        plan = gettext("{steps}, then {step}", steps=plan, step=step)
    return plan.capitalize()


def _describe_attacks(choice: Choice) -> str:
    (source, target), *later = choice.attacks
    name = NAMES[target]
    if len(later) > 1:
        return gettext("attack {territory}, then {others} more", territory=name, others=len(later))
    if later:
        return gettext("attack {territory}, then {other}", territory=name, other=NAMES[later[0][1]])
    if choice.placed:
        return gettext("attack {territory}", territory=name)
    return gettext("attack {territory} from {source}", territory=name, source=NAMES[source])
