"""A game's leaderboard, with the server's bots on it from the start."""

from collections.abc import Sequence

from playhall.protocol.messages import Rung
from playhall_server.ratings import Participant, Rating
from playhall_server.store import Queries

LENGTH = 50


def leaderboard(store: Queries, game: str, levels: Sequence[str], asker: str) -> list[Rung]:
    """Return the best players, plus the bots and the asker wherever they rank."""
    ratings = store.ratings(game, LENGTH, [*levels, asker])
    found = {rating.player for rating in ratings}
    unplayed = [Rating.first(Participant.bot(level)) for level in levels if level not in found]
    means = sorted((rating.mean for rating in ratings), reverse=True)

    def rank(mean: float) -> int:
        if len(means) < LENGTH or mean >= means[LENGTH - 1]:  # Everyone above is in the list.
            above = sum(other > mean for other in means)
        else:
            above = store.ratings_above(game, mean)
        return 1 + above + sum(bot.mean > mean for bot in unplayed)

    return [
        Rung(
            rank=rank(rating.mean),
            player=rating.player,
            name=rating.name,
            kind=rating.kind,
            rating=rating.points,
            played=rating.played,
            won=rating.won,
        )
        for rating in sorted(ratings + unplayed, key=lambda each: -each.mean)
    ]
