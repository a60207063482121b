"""The default store: `hall.sqlite` in the data folder, which one server uses at a time."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from playhall_server.ratings import Decision, Rating, rerate
from playhall_server.store.base import Ban, Batch, MatchRow, Recorded, RoomRow, Store, StoreError
from playhall_server.store.migrations import MIGRATIONS

FILE_NAME = "hall.sqlite"
LOCK_NAME = "hall.lock"
PRUNED_AT_ONCE = 10

_MATCH = "room, header, state, result, ended, audience, unattended"
_RATING = "player, name, kind, mean, doubt, played, won"
_UNNAMED = """id NOT IN (SELECT match FROM rooms WHERE rooms.match = matches.id)
    AND id NOT IN (SELECT match FROM damaged WHERE match IS NOT NULL)"""


class SqliteStore(Store):
    def __init__(self, folder: Path | None) -> None:
        """With no folder it is in memory. Raises `StoreError`, and then has changed nothing."""
        self.instant = folder is None
        self._name = folder / FILE_NAME if folder else ":memory:"
        self._connections: list[sqlite3.Connection] = []
        try:
            with self._explained():
                if folder:
                    self._lock(folder)
                self._db = self._connect(self._name)
                self._migrate()
        except StoreError:
            self.close()
            raise

    def write(self, batch: Batch) -> None:
        with self._transaction() as db:
            db.executemany(
                f"""INSERT INTO matches (id, {_MATCH}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET state = excluded.state,
                audience = excluded.audience""",
                [(match, *row) for match, row in batch.matches.items()],
            )
            for match, each in batch.matches.items():
                if each.result:  # To set these at every step would rewrite their indexes.
                    ending = "UPDATE matches SET result = ?, ended = ? WHERE id = ?"
                    db.execute(ending, [each.result, each.ended, match])
            for statement, rows in (
                ("INSERT OR REPLACE INTO steps VALUES (?, ?, ?)", batch.steps),
                ("INSERT OR REPLACE INTO poses VALUES (?, ?, ?)", batch.poses),
                ("INSERT OR REPLACE INTO notes VALUES (?, ?)", batch.notes.items()),
            ):
                if rows:
                    db.executemany(statement, rows)
            for decision in batch.decisions:
                self._rate(decision)
            for code, row in batch.rooms.items():
                db.execute("DELETE FROM rooms WHERE code = ?", [code])
                if row:
                    db.execute("INSERT INTO rooms VALUES (?, ?, ?, ?)", [code, *row])
                db.execute(
                    f"DELETE FROM matches WHERE room = ? AND ended IS NULL AND {_UNNAMED}", [code]
                )

    def summaries(self) -> dict[str, bytes]:
        return dict(self._rows("SELECT code, summary FROM rooms ORDER BY rowid DESC"))

    def room(self, code: str) -> RoomRow | None:
        rows = self._rows("SELECT summary, record, match FROM rooms WHERE code = ?", code)
        return RoomRow(*rows[0]) if rows else None

    def match(self, match: str, last_steps: int | None = None) -> Recorded | None:
        if not (rows := self._rows(f"SELECT {_MATCH} FROM matches WHERE id = ?", match)):
            return None
        query = "SELECT entry FROM steps WHERE match = ? ORDER BY number DESC LIMIT ?"
        steps = self._rows(query, match, -1 if last_steps is None else last_steps)
        query = "SELECT stills FROM poses WHERE match = ? ORDER BY tick"
        poses = self._rows(query, match) if last_steps is None else []
        return Recorded(
            MatchRow(*rows[0]), [row[0] for row in steps[::-1]], [row[0] for row in poses]
        )

    def finished(self, player: str, most: int) -> list[MatchRow]:
        query = f"""SELECT {_MATCH} FROM matches
            WHERE ended IS NOT NULL AND (audience IS NULL OR instr(audience, ?))
            ORDER BY ended DESC LIMIT ?"""
        return [MatchRow(*row) for row in self._rows(query, player, most)]

    def ratings(self, game: str, best: int, players: Sequence[str]) -> list[Rating]:
        query = f"""SELECT * FROM (
                SELECT {_RATING} FROM ratings WHERE game = ? ORDER BY mean DESC LIMIT ?)
            UNION SELECT {_RATING} FROM ratings
                WHERE game = ? AND player IN ({", ".join("?" * len(players))})"""
        return [Rating(*row) for row in self._rows(query, game, best, game, *players)]

    def ratings_above(self, game: str, mean: float) -> int:
        query = "SELECT count(*) FROM ratings WHERE game = ? AND mean > ?"
        return int(self._rows(query, game, mean)[0][0])

    def rating_changes(self, match: str) -> list[tuple[int, int]]:
        query = "SELECT before, after FROM rating_changes WHERE match = ? ORDER BY seat"
        return self._rows(query, match)

    def note(self, name: str) -> bytes | None:
        rows = self._rows("SELECT value FROM notes WHERE name = ?", name)
        return rows[0][0] if rows else None

    def bans(self) -> list[Ban]:
        return [Ban(*row) for row in self._rows("SELECT subject, name, reason, until FROM bans")]

    def change_bans(self, add: Sequence[Ban], remove: Sequence[str]) -> None:
        with self._transaction() as db:
            db.executemany("DELETE FROM bans WHERE subject = ?", [[each] for each in remove])
            db.executemany("INSERT OR REPLACE INTO bans VALUES (?, ?, ?, ?)", add)

    def set_aside(self, code: str) -> None:
        with self._transaction() as db:
            db.execute("INSERT INTO damaged SELECT * FROM rooms WHERE code = ?", [code])
            db.execute("DELETE FROM rooms WHERE code = ?", [code])

    def prune(self, ended_before: float) -> int:
        query = f"""SELECT id FROM matches WHERE {_UNNAMED} AND id IN (
            SELECT id FROM matches WHERE ended < ? UNION SELECT * FROM (
                SELECT id FROM matches WHERE unattended AND ended IS NOT NULL
                ORDER BY ended DESC LIMIT -1 OFFSET ?)) LIMIT ?"""
        stale = self._rows(query, ended_before, self.UNATTENDED_KEPT, PRUNED_AT_ONCE)
        with self._transaction() as db:
            db.executemany("DELETE FROM matches WHERE id = ?", stale)
        return len(stale)

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()

    def _rate(self, decision: Decision) -> None:
        match, game, entrants, _ = decision
        if self.rating_changes(match) or not self._rows(
            "SELECT 1 FROM matches WHERE id = ?", match
        ):
            return
        known = self.ratings(game, 0, [entrant.player for entrant in entrants])
        for seat, (old, new) in enumerate(rerate(decision, {each.player: each for each in known})):
            self._db.execute(
                "INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [game, *new]
            )
            self._db.execute(
                "INSERT INTO rating_changes VALUES (?, ?, ?, ?)",
                [match, seat, old.points, new.points],
            )

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        if isinstance(path, Path) and not path.exists():  # It holds the secrets of running matches.
            os.close(os.open(path, os.O_CREAT, 0o600))
        self._connections.append(
            sqlite3.connect(path, 0, isolation_level=None, check_same_thread=False)
        )
        return self._connections[-1]

    def _lock(self, folder: Path) -> None:
        """SQLite's own lock works on every system, and ends with the process however that does."""
        folder.mkdir(0o700, parents=True, exist_ok=True)
        try:
            lock = self._connect(folder / LOCK_NAME)
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StoreError(
                "store_in_use",
                f"Another server is using {folder}. Stop it, or choose another folder with --data.",
            ) from None

    def _migrate(self) -> None:
        ((found,),) = self._db.execute("PRAGMA user_version")
        if found > len(MIGRATIONS):
            raise StoreError(
                "too_new",
                f"{self._name} is in store format {found}, and this Playhall reads up to "
                f"{len(MIGRATIONS)}. It has not been touched. Update Playhall to open it.",
            )
        self._db.executescript(
            """PRAGMA busy_timeout = 2000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
            PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON"""
        )
        for number, script in enumerate(MIGRATIONS[found:], found + 1):
            self._db.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield self._db
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            reason = str(getattr(error, "strerror", None) or error)
            raise StoreError("storage", f"Cannot use {self._name}: {reason}.") from error


def in_use(folder: Path) -> bool:
    """Whether a server has the folder."""
    try:
        with closing(sqlite3.connect(folder / LOCK_NAME, 0)) as lock:
            lock.execute("PRAGMA user_version")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def copy_store(folder: Path, target: Path) -> None:
    """As it stands at one moment. A server that is using it does not have to wait."""
    if not (path := folder / FILE_NAME).exists():
        raise StoreError("no_store", f"There is no store in {folder}. Give its folder with --data.")
    (target / FILE_NAME).touch(0o600)
    try:
        with (
            closing(sqlite3.connect(path)) as source,
            closing(sqlite3.connect(target / FILE_NAME)) as copy,
        ):
            source.backup(copy)
    except sqlite3.Error as error:
        raise StoreError("storage", f"Cannot copy {path}: {error}.") from None
