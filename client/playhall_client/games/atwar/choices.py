"""Sums up the actions of one decision, for a review to put into words and to draw."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from playhall.game import Data


class Choice(NamedTuple):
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
