"""Checks a store, as `playhall admin check` does. A server may be using it meanwhile."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from msgpack import unpackb

from playhall_server.admin.messages import Checked
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.match.recorder import StoredState, read_header
from playhall_server.room.storage import RoomRecord, Summary
from playhall_server.store import Queries, StoreDamaged
from playhall_server.store.base import Database
from playhall_server.store.recording import UNREADABLE
from playhall_server.store.sqlite import migrations
from playhall_server.store.sqlite.connection import Connection
from playhall_server.store.sqlite.folder import require_store
from playhall_server.tournament.storage import TournamentRecord


def check(data: Path | DatabaseUrl) -> Checked:
    """Run the database's own checks, and then read every room and match."""
    if isinstance(data, Path):
        with closing(Connection(require_store(data))) as file:
            return _check(file, migrations.format_of(file))
    from playhall_server.store.postgres import connection  # This needs the `postgres` extra.

    with closing(connection.Connection(data, create=False)) as database:
        return _check(database, database.format)


def _check(database: Database, store_format: int) -> Checked:
    faults, rooms, matches = database.faults(), [], []
    try:
        rooms = database.rows("SELECT code, summary, record FROM rooms")
        matches = [match for (match,) in database.rows("SELECT id FROM matches")]
        faults += _room_faults(rooms)
        if store_format == migrations.FORMAT:  # Older matches can only be read by upgrading them.
            faults += _match_faults(Queries(database), matches)
    except StoreDamaged as error:
        faults.append(str(error))
    return {
        "format": store_format,
        "rooms": len(rooms),
        "matches": len(matches),
        "store_mb": round(database.size().on_disk / 1e6, 1),
        "faults": faults,
    }


def _room_faults(rooms: list[tuple[str, bytes, bytes]]) -> Iterator[str]:
    for code, summary, record in rooms:
        try:
            (TournamentRecord if Summary.read(summary).tournament else RoomRecord).read(record)
        except UNREADABLE:
            yield f"Room {code} cannot be read."


def _match_faults(queries: Queries, matches: list[str]) -> Iterator[str]:
    for match in matches:
        try:
            _read_match(queries, match)
        except (StoreDamaged, *UNREADABLE):
            yield f"Match {match} cannot be read."


def _read_match(queries: Queries, match: str) -> None:
    found, latest = queries.recording(match), queries.match(match, 1)
    if found and latest:  # A running server may have deleted it.
        row, recording = found
        read_header(row)
        StoredState.read(latest)
        recording.poses()
        if sum(bool(unpackb(step)) for step in recording.steps()) != recording.step_count:
            raise ValueError("some steps are missing")
