"""What a match does to its players' ratings, by openskill's Plackett-Luce model.

A store calls `rerate` in the transaction that stores the match's end, so it happens exactly once.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

POINTS = 40
"""To each unit of openskill's mean, so that a newcomer's 25 is shown as 1,000."""
NEWCOMER = 25.0, 25 / 3
YARDSTICKS = {"easy": 19.0, "normal": 25.0, "hard": 34.0}
"""Where the server's bots start: about 70% and 80% apart, as they play."""
YARDSTICK_DOUBT = 2.0

Kind = Literal["person", "program", "bot"]
"""A `program` is someone's own bot, and a `bot` the server's."""


class Entrant(NamedTuple):
    player: str
    """For the server's bots, the level."""
    name: str
    kind: Kind

    @classmethod
    def bot(cls, level: str) -> "Entrant":
        return cls(level, f"{level.title()} bot", "bot")


class Rating(NamedTuple):
    player: str
    name: str
    kind: Kind
    mean: float
    doubt: float
    played: int = 0
    won: int = 0

    @classmethod
    def first(cls, entrant: Entrant) -> "Rating":
        known = entrant.kind == "bot" and entrant.player in YARDSTICKS
        return cls(
            *entrant, *((YARDSTICKS[entrant.player], YARDSTICK_DOUBT) if known else NEWCOMER)
        )

    @property
    def points(self) -> int:
        return round(POINTS * self.mean)


class Decision(NamedTuple):
    """How a rated match ended."""

    match: str
    game: str
    entrants: list[Entrant]
    """By seat. A bot may have several."""
    ahead: list[int]
    """The seats that did not lose: the winner, or those who drew. There may be none."""

    @classmethod
    def of(
        cls, match: str, game: str, entrants: list[Entrant], winner: int | None, left: Sequence[int]
    ) -> "Decision":
        """Whoever `left` loses, whatever their stand-in went on to do."""
        stayed = [seat for seat in range(len(entrants)) if seat not in left]
        return cls(match, game, entrants, [winner] if winner in stayed else stayed)


def rerate(decision: Decision, known: Mapping[str, Rating]) -> list[tuple[Rating, Rating]]:
    """Each seat's rating before and after. `known` is by player, and may lack newcomers."""
    from openskill.models import PlackettLuce  # Late: it is first needed when a match ends.

    model, seats = PlackettLuce(), range(len(decision.entrants))
    before = [known.get(each.player) or Rating.first(each) for each in decision.entrants]

    def rated(seat: int) -> Any:
        # Where nobody is ahead, each has lost to the others.
        ahead = decision.ahead or [other for other in seats if other != seat]
        teams = [[model.rating(each.mean, each.doubt)] for each in before]
        return model.rate(teams, ranks=[float(n not in ahead) for n in seats])[seat][0]

    after = {each.player: each for each in before}
    for seat, (player, name, kind) in enumerate(decision.entrants):
        new, old, so_far = rated(seat), before[seat], after[player]
        mean = so_far.mean + new.mu - old.mean
        won = so_far.won + (decision.ahead == [seat])
        after[player] = Rating(player, name, kind, mean, new.sigma, old.played + 1, won)
    return [(each, after[each.player]) for each in before]
