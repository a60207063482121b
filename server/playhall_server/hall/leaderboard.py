"""A game's leaderboard, with the server's bots on it from the start."""

from collections.abc import Sequence

from playhall.protocol.messages import Rung
from playhall_server.ratings import Participant, Rating
from playhall_server.store import Store

LENGTH = 50


def leaderboard(store: Store, game: str, levels: Sequence[str], asker: str) -> list[Rung]:
    """Return the best players, plus the bots and the asker wherever they rank."""
    ratings = store.ratings(game, LENGTH, [*levels, asker])
    found = {rating.player for rating in ratings}
    unplayed = [Rating.first(Participant.bot(level)) for level in levels if level not in found]
    return [
        Rung(
            rank=1
            + store.ratings_above(game, rating.mean)
            + sum(u.mean > rating.mean for u in unplayed),
            player=rating.player,
            name=rating.name,
            kind=rating.kind,
            rating=rating.points,
            played=rating.played,
            won=rating.won,
        )
        for rating in sorted(ratings + unplayed, key=lambda each: -each.mean)
    ]
