"""The part of a store that SQLite and PostgreSQL can do with the same SQL."""

import logging
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from playhall_server.ratings import RatedResult, Rating, rerate
from playhall_server.store.base import Ban, MatchRow, RoomRow, Store, StoredMatch

log = logging.getLogger(__name__)

PRUNED_AT_ONCE = 10
MATCH = "room, header, state, result, ended, audience, unattended"
UNNAMED = """NOT EXISTS (SELECT 1 FROM rooms WHERE rooms.match = matches.id)
    AND NOT EXISTS (SELECT 1 FROM damaged WHERE damaged.match = matches.id)"""
"""The SQL condition that no room, not even a damaged one, refers to a match."""
SET_VALUE = (
    "INSERT INTO notes VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
)

_RATING = "player, name, kind, mean, doubt, played, won"
_ALL = 1 << 62


class SqlStore(Store):
    @abstractmethod
    def _rows(self, query: str, *values: object) -> list[Any]:
        """Run a statement, in which each `?` stands for a value."""

    @abstractmethod
    def _transaction(self) -> AbstractContextManager[None]:
        """Open a transaction. No two of them run at once, even in different processes."""

    def summaries(self) -> dict[str, bytes]:
        return dict(self._rows("SELECT code, summary FROM rooms ORDER BY rowid DESC"))

    def room(self, code: str) -> RoomRow | None:
        rows = self._rows("SELECT summary, record, match FROM rooms WHERE code = ?", code)
        return RoomRow(*rows[0]) if rows else None

    def match(self, match: str, last_steps: int | None = None) -> StoredMatch | None:
        if "\0" in match:  # PostgreSQL rejects a query with this character.
            return None
        if not (rows := self._rows(f"SELECT {MATCH} FROM matches WHERE id = ?", match)):
            return None
        query = "SELECT entry FROM steps WHERE match = ? ORDER BY number DESC LIMIT ?"
        steps = self._rows(query, match, _ALL if last_steps is None else last_steps)
        query = "SELECT stills FROM poses WHERE match = ? ORDER BY tick"
        poses = self._rows(query, match) if last_steps is None else []
        return StoredMatch(
            MatchRow(*rows[0]), [row[0] for row in steps[::-1]], [row[0] for row in poses]
        )

    def finished(self, player: str, most: int) -> list[MatchRow]:
        query = f"""SELECT {MATCH} FROM matches
            WHERE ended IS NOT NULL AND (audience IS NULL OR audience LIKE ?)
            ORDER BY ended DESC LIMIT ?"""
        return [MatchRow(*row) for row in self._rows(query, f"%{player}%", most)]

    def ratings(self, game: str, best: int, players: Sequence[str]) -> list[Rating]:
        query = f"""SELECT * FROM (
                SELECT {_RATING} FROM ratings WHERE game = ? ORDER BY mean DESC LIMIT ?) AS best
            UNION SELECT {_RATING} FROM ratings
                WHERE game = ? AND player IN ({", ".join("?" * len(players)) or "NULL"})"""
        return [Rating(*row) for row in self._rows(query, game, best, game, *players)]

    def ratings_above(self, game: str, mean: float) -> int:
        query = "SELECT count(*) FROM ratings WHERE game = ? AND mean > ?"
        return int(self._rows(query, game, mean)[0][0])

    def rating_changes(self, match: str) -> list[tuple[int, int]]:
        query = "SELECT before, after FROM rating_changes WHERE match = ? ORDER BY seat"
        return self._rows(query, match)

    def get_value(self, name: str) -> bytes | None:
        rows = self._rows("SELECT value FROM notes WHERE name = ?", name)
        return rows[0][0] if rows else None

    def bans(self) -> list[Ban]:
        return [Ban(*row) for row in self._rows("SELECT subject, name, reason, until FROM bans")]

    def change_bans(self, add: Sequence[Ban], remove: Sequence[str]) -> None:
        with self._transaction():
            for subject in (*remove, *(ban.subject for ban in add)):
                self._rows("DELETE FROM bans WHERE subject = ?", subject)
            for ban in add:
                self._rows("INSERT INTO bans VALUES (?, ?, ?, ?)", *ban)

    def quarantine(self, code: str) -> None:
        keep = "INSERT INTO damaged SELECT code, summary, record, match FROM rooms WHERE code = ?"
        with self._transaction():
            self._rows(keep, code)
            self._rows("DELETE FROM rooms WHERE code = ?", code)

    def prune(self, ended_before: float) -> int:
        query = f"""SELECT id FROM matches WHERE {UNNAMED} AND id IN (
            SELECT id FROM matches WHERE ended < ? UNION SELECT * FROM (
                SELECT id FROM matches WHERE unattended AND ended IS NOT NULL
                ORDER BY ended DESC LIMIT ? OFFSET ?) AS surplus) LIMIT ?"""
        stale = self._rows(query, ended_before, _ALL, self.UNATTENDED_KEPT, PRUNED_AT_ONCE)
        with self._transaction():
            for (match,) in stale:
                self._rows("DELETE FROM matches WHERE id = ?", match)
        return len(stale)

    def _rate(self, result: RatedResult) -> None:
        """Apply a result to the ratings, at most once. The caller has opened `_transaction`."""
        match, game, participants, _ = result
        if self.rating_changes(match) or not self._rows(
            "SELECT 1 FROM matches WHERE id = ?", match
        ):
            return
        known = self.ratings(game, 0, [participant.player for participant in participants])
        try:
            changes = rerate(result, {each.player: each for each in known})
        except Exception:  # The rest of the batch must be stored all the same.
            log.exception("Match %s cannot be rated, and is left unrated", match)
            return
        for seat, (old, new) in enumerate(changes):
            self._rows("DELETE FROM ratings WHERE game = ? AND player = ?", game, new.player)
            self._rows("INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", game, *new)
            self._rows(
                "INSERT INTO rating_changes VALUES (?, ?, ?, ?)",
                match, seat, old.points, new.points,
            )  # fmt: skip
