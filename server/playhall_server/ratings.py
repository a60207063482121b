"""What a match does to its players' ratings, by openskill's Plackett-Luce model.

A store calls `rerate` in the transaction that stores the match's end, so it happens exactly once.
"""

from collections.abc import Container, Mapping, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from playhall.protocol.ladder import MOST_LEAD, PROVISIONAL_CEILING, PROVISIONAL_MATCHES

POINTS = 40
"""The points for each unit of openskill's mean, so that a newcomer's 25 is shown as 1,000."""
NEWCOMER = 25.0, 25 / 3
"""The mean and the sigma of a player who has not played yet."""
BOT_RATINGS = {"easy": 19.0, "normal": 25.0, "hard": 34.0}
"""The means at which the server's bots start. They are roughly as far apart as their play."""
BOT_SIGMA = 2.0
REPEAT_SECONDS = 86400.0
"""Within this time, the nth rated match of two people counts for 1/n."""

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

    @property
    def provisional(self) -> bool:
        return self.kind != "bot" and self.played < PROVISIONAL_MATCHES

    @property
    def ceiling(self) -> float:
        """The highest mean to which beating this player can lift anyone."""
        return PROVISIONAL_CEILING / POINTS if self.provisional else self.mean + MOST_LEAD / POINTS


class CountedResult(NamedTuple):
    """How a match ended, for its players' records and, if it is `rated`, for their ratings."""

    match: str
    game: str
    participants: list[Participant]
    """Who sat in each seat. One bot may have several."""
    ahead: list[int]
    """The seats that did not lose: the winner, or those who drew. There may be none."""
    ranks: Sequence[int] = ()
    """Each seat's place, which orders those who are not ahead. Without it, they tie."""
    absent: Sequence[int] = ()
    """The seats for which the match does not count, because their players never took part."""
    rated: bool = True

    @classmethod
    def of(
        cls,
        match: str,
        game: str,
        participants: list[Participant],
        ranks: Sequence[int],
        lost: Container[int],
        absent: Sequence[int] = (),
    ) -> "CountedResult":
        """Build a result. The seats in `lost` have lost, whatever a stand-in went on to do."""
        stayed = [n for n in range(len(participants)) if n not in lost and n not in absent]
        best = min((ranks[seat] for seat in stayed), default=0)
        ahead = [seat for seat in stayed if ranks[seat] == best]
        return cls(match, game, participants, ahead, list(ranks), list(absent))

    def places(self) -> dict[str, int]:
        """Return the place of each player who counts, with 0 for those who are ahead.

        A bot in several seats has the best of its places. But where it won as a person's partner,
        and also lost, it counts as their opponent.
        """
        ranks, places = self.ranks or [1] * len(self.participants), dict[str, int]()
        for seat, each in enumerate(self.participants):
            if seat not in self.absent:
                place = 0 if seat in self.ahead else ranks[seat]
                places[each.player] = min(place, places.get(each.player, place))
        bots = [each.player if each.kind == "bot" else None for each in self.participants]
        if any(bots[seat] is None for seat in self.ahead):
            for seat in sorted(range(len(bots)), key=lambda seat: ranks[seat]):
                if (bot := bots[seat]) and seat not in self.ahead and not places[bot]:
                    places[bot] = ranks[seat]
        return places


def rerate(
    result: CountedResult,
    known: Mapping[str, Rating],
    repeats: Mapping[tuple[str, str], int] | None = None,
) -> list[tuple[Rating, Rating]]:
    """Return each seat's rating before and after, or nothing if fewer than two players count.

    `known` has the present ratings by player, and lacks those of newcomers. `repeats` has how many
    rated matches each pair has already played that day.
    """
    from openskill.models import PlackettLuce  # This is not needed until a match ends.

    if len(places := result.places()) < 2:
        return []
    model, participants, met = PlackettLuce(), result.participants, repeats or {}
    before = {each.player: known.get(each.player) or Rating.first(each) for each in participants}

    def rated(participant: Participant) -> Rating:
        """Rate against those in other places, so that two losers do not count as a draw."""
        player, old = participant.player, before[participant.player]
        if player not in places:
            return old
        others = [other for other in places if other != player]
        # If nobody is ahead, each has lost to all the others.
        place = places if result.ahead else {each: int(each == player) for each in places}
        opposed = [other for other in others if place[other] != place[player]]
        field = [player, *(opposed or others)]
        teams = [[model.rating(before[each].mean, before[each].sigma)] for each in field]
        (new,), *_ = model.rate(teams, ranks=[float(place[each]) for each in field])
        weight = fmean(
            1 / (1 + max(met.get((player, other), 0), met.get((other, player), 0)))
            for other in field[1:]
        )
        ceiling = max(old.mean, *(before[other].ceiling for other in field[1:]))
        mean = min(old.mean + weight * (new.mu - old.mean), ceiling)
        sigma = old.sigma + weight * (new.sigma - old.sigma)
        won = not place[player] and bool(opposed)
        return Rating(*participant, mean, sigma, old.played + 1, old.won + won)

    return [(before[each.player], rated(each)) for each in participants]
