"""What a store derives from results: ratings and their history, head-to-heads and trophies.

A function that writes must be called in a transaction that excludes the other nodes.
"""

import logging
import math
import time
from collections.abc import Iterable, Sequence

from playhall.protocol.ladder import PROVISIONAL_MATCHES
from playhall.protocol.people import Tally, Trophy
from playhall_server.ratings import REPEAT_SECONDS, CountedResult, Rating, rerate
from playhall_server.store.base import Database, TrophyRow

log = logging.getLogger(__name__)

ANYONE = ""
"""The opponent in the row of `meetings` that counts all of a player's matches of a game."""
HISTORY_KEPT = 100
TROPHIES_KEPT = 50
RANKED = f"(played >= {PROVISIONAL_MATCHES} OR kind = 'bot')"
"""The SQL condition that a rating is not provisional. Two indexes repeat it."""
ADD_TO_BAND = """INSERT INTO rating_bands VALUES (?, ?, ?)
    ON CONFLICT (game, band) DO UPDATE SET players = rating_bands.players + excluded.players"""
_RATING = "player, name, kind, mean, doubt, played, won"
_BANDS_PER_MEAN = 8
"""This is a power of two, so that the bounds of a band are exact."""


def band_of(mean: float) -> int:
    """Return a rating's band. Ranked players are counted by band, so a rank is quick to find."""
    return math.floor(mean * _BANDS_PER_MEAN)


def ratings(database: Database, game: str, players: Sequence[str]) -> list[Rating]:
    query = f"""SELECT {_RATING} FROM ratings
        WHERE game = ? AND player IN ({", ".join("?" * len(players)) or "NULL"})"""
    return [Rating(*row) for row in database.rows(query, game, *players)]


def ratings_of(database: Database, player: str) -> dict[str, Rating]:
    rows = database.rows(f"SELECT game, {_RATING} FROM ratings WHERE player = ?", player)
    return {game: Rating(*rest) for game, *rest in rows}


def best_ratings(database: Database, game: str, most: int, *, ranked: bool) -> list[Rating]:
    """Return the highest of the ranked ratings, or else of the provisional ones."""
    query = f"""SELECT {_RATING} FROM ratings WHERE game = ? AND {"" if ranked else "NOT"} {RANKED}
        ORDER BY mean DESC LIMIT ?"""
    return [Rating(*row) for row in database.rows(query, game, most)]


def ranked_above(database: Database, game: str, mean: float) -> int:
    query = f"""SELECT count(*) + (
            SELECT coalesce(sum(players), 0) FROM rating_bands WHERE game = ? AND band > ?)
        FROM ratings WHERE game = ? AND {RANKED} AND mean > ? AND mean < ?"""
    band = band_of(mean)
    return int(database.rows(query, game, band, game, mean, (band + 1) / _BANDS_PER_MEAN)[0][0])


def rating_history(database: Database, player: str, game: str) -> list[int]:
    query = "SELECT points FROM rating_history WHERE player = ? AND game = ? ORDER BY played"
    return [points for (points,) in database.rows(query, player, game)]


def tallies(
    database: Database, player: str, opponents: Sequence[str]
) -> list[tuple[str, str, Tally]]:
    """Return a player's results against each of these opponents, after the opponent and game."""
    query = f"""SELECT opponent, game, won, drawn, lost FROM meetings
        WHERE player = ? AND opponent IN ({", ".join("?" * len(opponents))}) ORDER BY game"""
    return [(row[0], row[1], Tally(*row[2:])) for row in database.rows(query, player, *opponents)]


def trophies(database: Database, player: str, *, private_too: bool) -> list[Trophy]:
    query = """SELECT title, place, entrants, ended FROM trophies
        WHERE player = ? AND (? OR NOT private) ORDER BY ended DESC"""
    return [
        Trophy(title=title, place=place, entrants=entrants, ended=ended)
        for title, place, entrants, ended in database.rows(query, player, private_too)
    ]


def count_result(database: Database, result: CountedResult) -> None:
    """Add a result to its players' records and, if it is rated, to their ratings, at most once."""
    if database.rows("SELECT 1 FROM matches WHERE id = ? AND NOT counted", result.match):
        database.rows("UPDATE matches SET counted = ? WHERE id = ?", True, result.match)
        add_meetings(database, result)
        if result.rated:
            _rate(database, result)


def add_meetings(database: Database, result: CountedResult) -> None:
    """Count a result for each person in it: as a whole, and against each opponent."""
    places = result.places()
    people = {each.player for each in result.participants if each.kind != "bot"} & places.keys()
    for player in sorted(people) if len(places) > 1 else ():
        others = {other: place for other, place in places.items() if other != player}
        for opponent, place in (others | {ANYONE: min(others.values())}).items():
            won, drawn = places[player] < place, places[player] == place == 0
            if opponent == ANYONE:
                won = places[player] == 0 < max(others.values())  # Partners win together.
                drawn = drawn and not won
            elif places[player] == place:
                drawn = True
            database.rows(
                """INSERT INTO meetings VALUES (?, ?, ?, ?, ?, ?, 0, 0)
                ON CONFLICT (player, opponent, game) DO UPDATE SET
                    won = meetings.won + excluded.won, drawn = meetings.drawn + excluded.drawn,
                    lost = meetings.lost + excluded.lost""",
                player, opponent, result.game, int(won), int(drawn), int(not (won or drawn)),
            )  # fmt: skip


def _rate(database: Database, result: CountedResult) -> None:
    match, game = result.match, result.game
    known = ratings(database, game, [each.player for each in result.participants])
    repeats = _count_repeats(database, result)
    try:
        changes = rerate(result, {each.player: each for each in known}, repeats)
    except Exception:  # The rest of the batch must be stored all the same.
        log.exception("Match %s cannot be rated, and is left unrated", match)
        return
    rows = [(match, seat, old.points, new.points) for seat, (old, new) in enumerate(changes)]
    database.many("INSERT INTO rating_changes VALUES (?, ?, ?, ?)", rows)
    for old, new in dict.fromkeys(changes):
        if new != old:
            _replace_rating(database, game, new)
            _add_to_history(database, game, old, new)


def _count_repeats(database: Database, result: CountedResult) -> dict[tuple[str, str], int]:
    """Count this match for each pair of people, and return how many they had that day before it."""
    counted, now, earlier = result.places(), time.time(), {}
    people = [p.player for p in result.participants if p.kind != "bot" and p.player in counted]
    where = "WHERE player = ? AND opponent = ? AND game = ?"
    for pair in ((one, other) for one in people for other in people if one != other):
        ((start, count),) = database.rows(
            f"SELECT day_start, day_count FROM meetings {where}", *pair, result.game
        )
        start, earlier[pair] = (start, count) if now < start + REPEAT_SECONDS else (now, 0)
        statement = f"UPDATE meetings SET day_start = ?, day_count = ? {where}"
        database.rows(statement, start, earlier[pair] + 1, *pair, result.game)
    return earlier


def _replace_rating(database: Database, game: str, rating: Rating) -> None:
    _delete_rating(database, game, rating.player)
    database.rows("INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", game, *rating)
    if not rating.provisional:
        database.rows(ADD_TO_BAND, game, band_of(rating.mean), 1)


def _delete_rating(database: Database, game: str, player: str) -> None:
    for old in ratings(database, game, [player]):
        if not old.provisional:
            database.rows(ADD_TO_BAND, game, band_of(old.mean), -1)
        database.rows("DELETE FROM ratings WHERE game = ? AND player = ?", game, player)


def _add_to_history(database: Database, game: str, old: Rating, new: Rating) -> None:
    database.many(
        "INSERT INTO rating_history VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [(each.player, game, each.played, each.points) for each in (old, new)],
    )
    statement = "DELETE FROM rating_history WHERE player = ? AND game = ? AND played < ?"
    database.rows(statement, new.player, game, new.played - HISTORY_KEPT)


def remove_from_ladder(database: Database, player: str) -> list[str]:
    """Delete a player's ratings, and return their games. Nobody else's rating changes."""
    games = sorted(ratings_of(database, player))
    for game in games:
        _delete_rating(database, game, player)
    database.rows("DELETE FROM rating_history WHERE player = ?", player)
    return games


def add_trophies(database: Database, rows: Iterable[TrophyRow]) -> None:
    for row in rows:
        database.rows(
            "INSERT INTO trophies VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", *row
        )
        database.rows(
            """DELETE FROM trophies WHERE player = ? AND tournament NOT IN (
                SELECT tournament FROM trophies WHERE player = ? ORDER BY ended DESC LIMIT ?)""",
            row.player, row.player, TROPHIES_KEPT,
        )  # fmt: skip
