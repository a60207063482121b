"""What a match does to its players' ratings, by openskill's Plackett-Luce model.

A store calls `rerate` in the transaction that stores the match's end, so it happens exactly once.
"""

from collections.abc import Container, Mapping
from typing import Literal, NamedTuple

POINTS = 40
"""To each unit of openskill's mean, so that a newcomer's 25 is shown as 1,000."""
NEWCOMER = 25.0, 25 / 3
BOT_RATINGS = {"easy": 19.0, "normal": 25.0, "hard": 34.0}
"""Where the server's bots start: roughly as far apart as they play."""
YARDSTICK_DOUBT = 2.0

Kind = Literal["person", "program", "bot"]
"""A `program` is someone's own bot, and a `bot` the server's."""


class Participant(NamedTuple):
    player: str
    """For the server's bots, the level."""
    name: str
    kind: Kind

    @classmethod
    def bot(cls, level: str) -> "Participant":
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
    def first(cls, entrant: Participant) -> "Rating":
        known = entrant.kind == "bot" and entrant.player in BOT_RATINGS
        return cls(
            *entrant, *((BOT_RATINGS[entrant.player], YARDSTICK_DOUBT) if known else NEWCOMER)
        )

    @property
    def points(self) -> int:
        return round(POINTS * self.mean)


class RatedResult(NamedTuple):
    """How a rated match ended."""

    match: str
    game: str
    entrants: list[Participant]
    """By seat. A bot may have several."""
    ahead: list[int]
    """The seats that did not lose: the winner, or those who drew. There may be none."""

    @classmethod
    def of(
        cls,
        match: str,
        game: str,
        entrants: list[Participant],
        winner: int | None,
        lost: Container[int],
    ) -> "RatedResult":
        """Those who left or went out have `lost`, whatever a stand-in went on to do."""
        stayed = [seat for seat in range(len(entrants)) if seat not in lost]
        return cls(match, game, entrants, [winner] if winner in stayed else stayed)


def rerate(decision: RatedResult, known: Mapping[str, Rating]) -> list[tuple[Rating, Rating]]:
    """Each seat's rating before and after. `known` is by player, and may lack newcomers."""
    from openskill.models import PlackettLuce  # Late: it is first needed when a match ends.

    model, entrants = PlackettLuce(), decision.entrants
    before = {each.player: known.get(each.player) or Rating.first(each) for each in entrants}
    winners = [entrants[seat].player for seat in decision.ahead]

    def rated(entrant: Participant) -> Rating:
        """Against the other side alone: to lose beside a stronger player is no draw with them."""
        player, old = entrant.player, before[entrant.player]
        others = [other for other in before if other != player]
        ahead = winners or others  # Where nobody is, each has lost to the rest.
        opposed = [other for other in others if (other in ahead) != (player in ahead)]
        field = [player, *(opposed or others)]
        teams = [[model.rating(before[each].mean, before[each].doubt)] for each in field]
        (new,), *_ = model.rate(teams, ranks=[float(each not in ahead) for each in field])
        won = player in ahead and bool(opposed)
        return Rating(*entrant, new.mu, new.sigma, old.played + 1, old.won + won)

    return [(before[each.player], rated(each)) for each in entrants]
