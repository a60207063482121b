"""Reads a player's profile and the lists of past matches from the store."""

import logging
import math
import re
from collections.abc import Mapping, Sequence

from msgpack import unpackb

from playhall.errors import ErrorCode, Refused, quote
from playhall.i18n import gettext
from playhall.protocol.messages import PastMatch, Person, RatingChange
from playhall.protocol.people import Profile, Standing, Tally
from playhall_server.hall.people.leaderboard import rank_of, unplayed_bots
from playhall_server.match.recorder import read_header
from playhall_server.ratings import Participant, Rating
from playhall_server.store import MatchRow, Queries, players, results
from playhall_server.store.base import Database

log = logging.getLogger(__name__)

HISTORY_LENGTH = 50
ID_PATTERN = re.compile("[0-9a-f]{24}")


def find_player(database: Database, who: str, online: Person | None) -> str:
    """Return the id for an id or a name, or raise `Refused`."""
    if ID_PATTERN.fullmatch(who):
        return who
    if found := online or next(iter(players.named(database, who)), None):
        return found.player
    raise _no_player(who)


def profile(
    database: Database,
    who: str,
    online: Person | None,
    viewer: str,
    levels: Mapping[str, Sequence[str]],
) -> Profile:
    """Return the profile of a player or a bot as the viewer sees it, or raise `Refused`.

    `online` is the person if they are connected, and `levels` has each game's bots.
    """
    all_levels = sorted({level for each in levels.values() for level in each})
    bot = Participant.bot(who) if who in all_levels else None
    player = who if bot else find_player(database, who, online)
    known, ratings = players.known(database, player), results.ratings_of(database, player)
    if not (named := bot or online or known or next(iter(ratings.values()), None)):
        raise _no_player(who)
    if bot:
        ratings = {g: ratings.get(g) or Rating.first(bot) for g in levels if who in levels[g]}
    program = online.bot if online else any(each.kind == "program" for each in ratings.values())
    tallies = results.tallies(database, player, [results.ANYONE, *all_levels])
    against_bots: dict[str, dict[str, Tally]] = {}
    for opponent, game, tally in (each for each in tallies if each[0] != results.ANYONE):
        against_bots.setdefault(game, {})[opponent] = tally
    yours = sum((tally for *_, tally in results.tallies(database, viewer, [player])), Tally())
    return Profile(
        player=player,
        name=named.name,
        kind="bot" if bot else "program" if program else "person",
        online=bool(online and not bot),
        since=known.since if known else None,
        ratings={
            game: _standing(database, game, ratings[game], levels[game])
            for game in levels
            if game in ratings
        },
        record={game: tally for opponent, game, tally in tallies if opponent == results.ANYONE},
        head_to_head=Tally(yours.lost, yours.drawn, yours.won),
        against_bots=against_bots,
        trophies=results.trophies(database, player, private_too=player == viewer),
    )


def _standing(database: Database, game: str, rating: Rating, levels: Sequence[str]) -> Standing:
    return Standing(
        rating=rating.points,
        provisional=rating.provisional,
        rank=rank_of(database, game, rating, unplayed_bots(database, game, levels)),
        played=rating.played,
        won=rating.won,
        history=results.rating_history(database, rating.player, game) or [rating.points],
    )


def past_matches(
    queries: Queries,
    viewer: str,
    player: str | None = None,
    game: str | None = None,
    before: MatchRow | None = None,
) -> list[PastMatch]:
    """Return a page of the finished matches that the viewer may see."""
    found, start = (
        [],
        (before.ended or math.inf, read_header(before).id) if before else (math.inf, ""),
    )
    for row in queries.finished(viewer, HISTORY_LENGTH, player, game, start):
        try:
            header, result = read_header(row), unpackb(row.result or b"")
        except (ValueError, TypeError):
            log.warning("A match of room %s is damaged, and is left out of the list", row.room)
            continue
        seats = {} if row.unattended else queries.seats(header.id)
        changes = queries.rating_changes(header.id) if header.rated else []
        found.append(
            PastMatch(
                match=header.id,
                game=header.game,
                names=header.names,
                result=result,
                ended=row.ended or 0,
                players=[level or seats.get(seat) for seat, level in enumerate(header.levels)],
                changes=[RatingChange(before=old, after=new) for old, new in changes],
                continues_at=header.continues_at,
            )
        )
    return found


def _no_player(who: str) -> Refused:
    return Refused(
        ErrorCode.NO_PLAYER, gettext("This hall knows no player {name}.", name=quote(who))
    )
