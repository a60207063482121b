"""What a match does to its players' ratings, by openskill's Plackett-Luce model.

A store calls `rerate` in the transaction that stores the match's end, so it happens exactly once.
"""

from collections.abc import Container, Mapping, Sequence
from typing import Literal, NamedTuple

POINTS = 40
"""The points for each unit of openskill's mean, so that a newcomer's 25 is shown as 1,000."""
NEWCOMER = 25.0, 25 / 3
"""The mean and the sigma of a player who has not played yet."""
BOT_RATINGS = {"easy": 19.0, "normal": 25.0, "hard": 34.0}
"""The means at which the server's bots start. They are roughly as far apart as their play."""
BOT_SIGMA = 2.0

Kind = Literal["person", "program", "bot"]
"""A `program` is someone's own bot, and a `bot` the server's."""


class Participant(NamedTuple):
    player: str
    """The player's id, or the level of one of the server's bots."""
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
    sigma: float
    played: int = 0
    won: int = 0

    @classmethod
    def first(cls, participant: Participant) -> "Rating":
        known = participant.kind == "bot" and participant.player in BOT_RATINGS
        return cls(
            *participant, *((BOT_RATINGS[participant.player], BOT_SIGMA) if known else NEWCOMER)
        )

    @property
    def points(self) -> int:
        return round(POINTS * self.mean)


class RatedResult(NamedTuple):
    """How a rated match ended."""

    match: str
    game: str
    participants: list[Participant]
    """Who sat in each seat. One bot may have several."""
    ahead: list[int]
    """The seats that did not lose: the winner, or those who drew. There may be none."""
    ranks: Sequence[int] = ()
    """Each seat's place, which orders those who are not ahead. Without it, they tie."""

    @classmethod
    def of(
        cls,
        match: str,
        game: str,
        participants: list[Participant],
        ranks: Sequence[int],
        lost: Container[int],
    ) -> "RatedResult":
        """Build a result. The seats in `lost` have lost, whatever a stand-in went on to do."""
        stayed = [seat for seat in range(len(participants)) if seat not in lost]
        best = min((ranks[seat] for seat in stayed), default=0)
        return cls(match, game, participants, [s for s in stayed if ranks[s] == best], list(ranks))


def rerate(result: RatedResult, known: Mapping[str, Rating]) -> list[tuple[Rating, Rating]]:
    """Return each seat's rating before and after, or nothing if there was no opponent.

    `known` has the present ratings by player, and lacks those of newcomers.
    """
    from openskill.models import PlackettLuce  # This is not needed until a match ends.

    if len({each.player for each in result.participants}) < 2:
        return []
    model, participants = PlackettLuce(), result.participants
    before = {each.player: known.get(each.player) or Rating.first(each) for each in participants}
    ranks, places = result.ranks or [1] * len(participants), dict[str, int]()
    for seat, each in enumerate(participants):  # A bot in several seats has the best of its places.
        place = 0 if seat in result.ahead else ranks[seat]
        places[each.player] = min(place, places.get(each.player, place))

    def rated(participant: Participant) -> Rating:
        """Rate against those in other places, so that two losers do not count as a draw."""
        player, old = participant.player, before[participant.player]
        others = [other for other in before if other != player]
        # If nobody is ahead, each has lost to all the others.
        place = places if result.ahead else {each: int(each == player) for each in before}
        opposed = [other for other in others if place[other] != place[player]]
        field = [player, *(opposed or others)]
        teams = [[model.rating(before[each].mean, before[each].sigma)] for each in field]
        (new,), *_ = model.rate(teams, ranks=[float(place[each]) for each in field])
        won = not place[player] and bool(opposed)
        return Rating(*participant, new.mu, new.sigma, old.played + 1, old.won + won)

    return [(before[each.player], rated(each)) for each in participants]
