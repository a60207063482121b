"""A game's leaderboard, with the server's bots on it from the start."""

from collections.abc import Sequence

from playhall.protocol.messages import Rung
from playhall_server.ratings import Participant, Rating
from playhall_server.store import results
from playhall_server.store.base import Database

LENGTH = 50


def leaderboard(database: Database, game: str, levels: Sequence[str], asker: str) -> list[Rung]:
    """Return the best players, plus the bots and the asker wherever they stand.

    Provisional players come last, and fill what room the ranked ones leave.
    """
    best = results.best_ratings(database, game, LENGTH, ranked=True)
    others = results.best_ratings(database, game, LENGTH - len(best), ranked=False)
    unplayed = unplayed_bots(database, game, levels)
    everyone = {*best, *others, *unplayed, *results.ratings(database, game, [*levels, asker])}

    def rank(rating: Rating) -> int:
        if rating not in best:
            return rank_of(database, game, rating, unplayed)
        return 1 + sum(other.mean > rating.mean for other in (*best, *unplayed))

    return [
        Rung(
            rank=rank(rating),
            player=rating.player,
            name=rating.name,
            kind=rating.kind,
            rating=rating.points,
            played=rating.played,
            won=rating.won,
            provisional=rating.provisional,
        )
        for rating in sorted(everyone, key=lambda each: (each.provisional, -each.mean, each.name))
    ]


def unplayed_bots(database: Database, game: str, levels: Sequence[str]) -> list[Rating]:
    found = {rating.player for rating in results.ratings(database, game, levels)}
    return [Rating.first(Participant.bot(level)) for level in levels if level not in found]


def rank_of(database: Database, game: str, rating: Rating, unplayed: Sequence[Rating]) -> int:
    """Return a rating's place from 1, or 0 if it is provisional."""
    if rating.provisional:
        return 0
    bots_above = sum(bot.mean > rating.mean for bot in unplayed)
    return 1 + results.ranked_above(database, game, rating.mean) + bots_above
