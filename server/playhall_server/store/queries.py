"""Everything that is read from a store, in SQL that both databases understand."""

import math
from collections import deque

from playhall_server.store.base import Ban, Database, MatchRow, StoredMatch
from playhall_server.store.recording import (
    KEYFRAME_STEPS,
    Record,
    Recording,
    RowRecording,
    read_entries,
)

FORMAT_1_MATCH = "room, header, state, result, ended, audience, unattended"
MATCH = f"{FORMAT_1_MATCH}, tournament, game"


class Queries:
    """The queries of one connection, which are called one at a time from any thread.

    They block, and raise `StoreError`. Those that decompress a recording raise one of
    `recording.UNREADABLE` if it is damaged.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self._rows = database.rows

    def summaries(self) -> dict[str, bytes]:
        """Return every room's summary by its code, the most recently changed first."""
        return dict(self._rows("SELECT code, summary FROM rooms ORDER BY rowid DESC"))

    def rest_starts(self) -> dict[str, float]:
        """Return the hall's uptime when each unloaded room began to rest, where that is known."""
        return dict(self._rows("SELECT code, rest_since FROM rooms WHERE rest_since IS NOT NULL"))

    def get_value(self, name: str) -> bytes | None:
        """Return the value that is stored under a key, such as the lobby's chat."""
        rows = self._rows("SELECT value FROM notes WHERE name = ?", name)
        return rows[0][0] if rows else None

    def bans(self) -> list[Ban]:
        query = "SELECT subject, name, reason, until, kind, since FROM bans"
        return [Ban(*row) for row in self._rows(query)]

    # Matches.

    def match_row(self, match: str) -> MatchRow | None:
        if "\0" in match:  # PostgreSQL rejects a query with this character.
            return None
        rows = self._rows(f"SELECT {MATCH} FROM matches WHERE id = ?", match)
        return MatchRow(*rows[0]) if rows else None

    def match(self, match: str, last_steps: int) -> StoredMatch | None:
        """Return what is needed to go on with a match, which includes its last few steps."""
        with self.database.snapshot():
            if not (row := self.match_row(match)):
                return None
            record, last = self._record(row, match), self.extent(match)[0]
            first = max(last + 1 - last_steps, 0)
            entries = self._entries(match, first - first % KEYFRAME_STEPS)
        if record:
            steps = list(deque(record.steps(), last_steps))
            return StoredMatch(row._replace(state=record.state()), steps, b"")
        latest = deque(read_entries(entries), last_steps)
        return StoredMatch(row, [entry.step for entry in latest], latest[-1].progress)

    def recording(self, match: str) -> tuple[MatchRow, Recording] | None:
        with self.database.snapshot():
            if not (row := self.match_row(match)):
                return None
            query = "SELECT stills FROM poses WHERE match = ? ORDER BY tick"
            return row, self._record(row, match) or RowRecording(
                self._entries(match, 0), [poses for (poses,) in self._rows(query, match)], row.state
            )

    def extent(self, match: str) -> tuple[int, int]:
        """Return the last step and the last pose's tick of a running match, or 0 for none."""
        query = """SELECT (SELECT max(number) FROM steps WHERE match = ?),
            (SELECT max(tick) FROM poses WHERE match = ?)"""
        ((step, tick),) = self._rows(query, match, match)
        return step or 0, tick or 0

    def finished(
        self,
        viewer: str,
        most: int,
        player: str | None = None,
        game: str | None = None,
        before: tuple[float, str] = (math.inf, ""),
    ) -> list[MatchRow]:
        """Return finished matches that the viewer may see, the latest first.

        They are those that a `player` sat in and those of a `game`, if these are given, and they
        come after the match with this end and id. A tournament's matches with no people are left
        out, since there can be hundreds at once.
        """
        older = "{0}.ended <= ? AND ({0}.ended < ? OR id < ?)" + (" AND game = ?" if game else "")
        values = [before[0], *before, *([game] if game else []), most]
        of_player = f"""SELECT id FROM match_players AS own JOIN matches ON id = own.match
            WHERE own.player = ? AND {{}} AND {older.format("own")}
            ORDER BY own.ended DESC, id DESC LIMIT ?"""
        if player:
            visible = """own.seated AND (audience IS NULL OR EXISTS (
                SELECT 1 FROM match_players AS v WHERE v.match = id AND v.player = ?))"""
            ids, values = of_player.format(visible), [player, viewer, *values]
        else:
            ids = f"""SELECT * FROM (SELECT id FROM matches WHERE ended IS NOT NULL
                AND audience IS NULL AND (tournament IS NULL OR NOT unattended)
                AND {older.format("matches")} ORDER BY ended DESC, id DESC LIMIT ?) AS public
            UNION SELECT * FROM ({of_player.format("1 = 1")}) AS private"""
            values = [*values, viewer, *values]
        query = (
            f"SELECT {MATCH} FROM matches WHERE id IN ({ids}) ORDER BY ended DESC, id DESC LIMIT ?"
        )
        return [MatchRow(*row) for row in self._rows(query, *values, most)]

    def last_ended(self) -> float | None:
        ended: float | None = self._rows("SELECT max(ended) FROM matches")[0][0]
        return ended

    def uncompacted(self, most: int) -> list[str]:
        """Return some finished matches that have not been made into a record yet."""
        query = """SELECT id FROM matches WHERE ended IS NOT NULL AND size IS NULL
            ORDER BY ended LIMIT ?"""
        return [match for (match,) in self._rows(query, most)]

    def _record(self, row: MatchRow, match: str) -> Record | None:
        query = "SELECT record FROM records WHERE match = ?"
        rows = self._rows(query, match) if row.ended is not None else []
        return Record(rows[0][0]) if rows else None

    def _entries(self, match: str, first: int) -> list[bytes]:
        query = "SELECT entry FROM steps WHERE match = ? AND number >= ? ORDER BY number"
        return [entry for (entry,) in self._rows(query, match, first)]

    def seats(self, match: str) -> dict[int, str]:
        """Return the players of a finished match, each by their first seat."""
        query = "SELECT seat, player FROM match_players WHERE match = ? AND seat IS NOT NULL"
        return dict(self._rows(query, match))

    def played_in(self, match: str, player: str) -> bool:
        query = "SELECT seated FROM match_players WHERE match = ? AND player = ?"
        return any(seated for (seated,) in self._rows(query, match, player))

    def rating_changes(self, match: str) -> list[tuple[int, int]]:
        """Return each seat's points before and after a match."""
        query = "SELECT before, after FROM rating_changes WHERE match = ? ORDER BY seat"
        return self._rows(query, match)
