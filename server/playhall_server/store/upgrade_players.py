"""Works out names, seats and records from a store of format 1, which did not keep them.

A match's header has its names by seat, and in no order the ids of those who shared in its dice.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgpack

from playhall.ranks import ranks_from_winner
from playhall.text import skeleton
from playhall_server.names import can_be_owned
from playhall_server.ratings import CountedResult, Participant
from playhall_server.store.base import Database
from playhall_server.store.recording import UNREADABLE
from playhall_server.store.results import add_meetings


class OldMatch(NamedTuple):
    id: str
    game: str
    names: list[str]
    levels: list[str | None]
    players: list[str]
    ranks: list[int] | None
    """The places, if it is finished."""
    started: float

    @property
    def people(self) -> dict[str, int]:
        """The seats that people had, by name."""
        return {self.names[seat]: seat for seat, level in enumerate(self.levels) if not level}


def convert_players(database: Database) -> None:
    """Fill the new tables and columns, within the caller's transaction."""
    database.rows(
        "UPDATE matches SET counted = ? WHERE id IN (SELECT match FROM rating_changes)", True
    )
    on_ladder = Counter[tuple[str, str]]()
    for player, name, played in database.rows(
        "SELECT player, name, played FROM ratings WHERE kind <> 'bot'"
    ):
        on_ladder[player, name] += played
    usual, first_seen = _usual_names(database, on_ladder), dict[str, float]()
    in_matches = Counter[tuple[str, str]]()
    for match in _matches(database):
        database.rows("UPDATE matches SET game = ? WHERE id = ?", match.game, match.id)
        seats = _seats(match, usual)
        for player, seat in seats.items():
            in_matches[player, match.names[seat]] += 1
            first_seen[player] = min(match.started, first_seen.get(player, match.started))
            statement = "UPDATE match_players SET seat = ? WHERE match = ? AND player = ?"
            database.rows(statement, seat, match.id, player)
        if match.ranks and len(seats) == len(match.people):
            add_meetings(database, _result(match, match.ranks, seats))
    _give_names(database, on_ladder | in_matches, first_seen)


def _matches(database: Database) -> Iterator[OldMatch]:
    for (match,) in database.rows("SELECT id FROM matches"):
        ((blob, ending),) = database.rows("SELECT header, result FROM matches WHERE id = ?", match)
        try:
            header = msgpack.unpackb(blob)
            names, levels = header["names"], header["levels"]
            players = list(dict.fromkeys(share["player"] for share in header["seal"]["shares"]))
            ranks = ending and ranks_from_winner(msgpack.unpackb(ending)["winner"], len(levels))
            if len(names) >= len(levels):
                yield OldMatch(
                    match, header["game"], names, levels, players, ranks, header["started"]
                )
        except UNREADABLE:
            continue


def _usual_names(database: Database, on_ladder: Counter[tuple[str, str]]) -> dict[str, set[str]]:
    """Return the names that each player is known to have had."""
    names, always = defaultdict[str, set[str]](set), dict[str, set[str]]()
    for player, name in on_ladder:
        names[player].add(name)
    for match in _matches(database):
        for player in match.players:
            always[player] = always.get(player, set(match.people)) & match.people.keys()
            if len(match.people) == 1:
                names[player].update(match.people)
    for player, common in always.items():
        names[player].update(common if len(common) == 1 else ())
    return names


def _seats(match: OldMatch, usual: dict[str, set[str]]) -> dict[str, int]:
    """Return the seat of each player, where their known names or elimination show it."""
    free, seats = match.people, {}
    for player in match.players:
        if len(own := usual[player] & free.keys()) == 1:
            seats[player] = free.pop(own.pop())
    rest = [player for player in match.players if player not in seats]
    if len(rest) == 1 and free and (len(free) == 1 or len(match.players) == 1):
        seats[rest[0]] = min(free.values())  # In hot-seat play, the first seat has their name.
    return seats


def _result(match: OldMatch, ranks: list[int], seats: dict[str, int]) -> CountedResult:
    people = {seat: Participant(player, "", "person") for player, seat in seats.items()}
    participants = [
        people.get(seat) or Participant.bot(level or "") for seat, level in enumerate(match.levels)
    ]
    return CountedResult.of(match.id, match.game, participants, ranks, ())


def _give_names(
    database: Database, matches: Counter[tuple[str, str]], first_seen: dict[str, float]
) -> None:
    """Give each name to whoever has most matches under it, unless they have more under another."""
    now, taken, owned, used = time.time(), set[str](), dict[str, str](), dict[str, str]()
    for (player, name), _ in sorted(matches.items(), key=lambda each: (-each[1], each[0])):
        used.setdefault(player, name)
        if player not in owned and skeleton(name) not in taken and can_be_owned(name):
            owned[player] = name
            taken.add(skeleton(name))
    database.many(
        "INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (
                player, name, skeleton(name), own := owned.get(player), own and skeleton(own),
                min(first_seen.get(player, now), now), now, True,
            )
            for player, name in used.items()
        ],
    )  # fmt: skip
