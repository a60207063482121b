"""Fills the tables that store format 2 adds, from what a store of format 1 holds."""

import logging
from collections import Counter

import msgpack

from playhall_server.store.base import Database, MatchPlayer, MatchRow
from playhall_server.store.queries import FORMAT_1_MATCH
from playhall_server.store.recording import UNREADABLE, EntryWriter, pack_record, read_pose_rows
from playhall_server.store.results import ADD_TO_BAND, RANKED, band_of
from playhall_server.store.store import ADD_PLAYER, SET_SIZE

log = logging.getLogger(__name__)

_REPORT_EVERY = 5000


def convert_matches(database: Database, *, matches: str, steps: str, poses: str) -> None:
    """Fill the new tables from the old ones that are named, within the caller's transaction.

    The new table `matches` must have a row for each match already.
    """
    ids = database.rows(f"SELECT id FROM {matches} ORDER BY ended")
    for done, (match,) in enumerate(ids):
        if not done % _REPORT_EVERY:
            log.info("Upgrading the store to format 2: %d of %d matches", done, len(ids))
        query = f"SELECT {FORMAT_1_MATCH} FROM {matches} WHERE id = ?"
        row = MatchRow(*database.rows(query, match)[0])
        query = f"SELECT number, entry FROM {steps} WHERE match = ? ORDER BY number"
        old_steps = dict(database.rows(query, match))
        query = f"SELECT tick, stills FROM {poses} WHERE match = ? ORDER BY tick"
        old_poses = dict(database.rows(query, match))
        if row.ended is not None:
            database.many(ADD_PLAYER, _players(match, row, row.ended))
        if record := _record(row, old_steps, old_poses):
            database.rows("INSERT INTO records VALUES (?, ?)", match, record)
            database.rows(SET_SIZE, b"", len(record), match)
        else:
            database.rows("UPDATE matches SET state = ? WHERE id = ?", row.state, match)
            database.many("INSERT INTO steps VALUES (?, ?, ?)", _entries(match, old_steps))
            pose_rows = [(match, *each) for each in old_poses.items()]
            database.many("INSERT INTO poses VALUES (?, ?, ?)", pose_rows)


def count_ratings(database: Database) -> None:
    """Fill the empty table `rating_bands` from the ratings, within the caller's transaction."""
    ratings = database.rows(f"SELECT game, mean FROM ratings WHERE {RANKED}")
    counts = Counter((game, band_of(mean)) for game, mean in ratings)
    database.many(ADD_TO_BAND, [(*band, players) for band, players in counts.items()])


def _record(row: MatchRow, steps: dict[int, bytes], poses: dict[int, bytes]) -> bytes | None:
    """Return a finished match's record. A running or damaged match keeps its rows instead."""
    if row.ended is None or not steps:
        return None
    try:
        return pack_record(steps.values(), read_pose_rows(poses.values()), row.state)
    except UNREADABLE:
        return None


def _entries(match: str, steps: dict[int, bytes]) -> list[tuple[str, int, bytes]]:
    writer, entries = EntryWriter(), []
    for number, step in steps.items():
        entries.append((match, number, writer.compress(number, step, b"")))
        writer.advance()
    return entries


def _players(match: str, row: MatchRow, ended: float) -> list[MatchPlayer]:
    """Format 1 does not say who played, but a player's share of the dice's seed has their id."""
    try:
        seated = [share["player"] for share in msgpack.unpackb(row.header)["seal"]["shares"]]
    except UNREADABLE:
        seated = []
    rows = MatchPlayer.all_of(match, ended, seated, row.audience)
    return [each._replace(seat=None) for each in rows]  # `convert_players` finds the seats.
