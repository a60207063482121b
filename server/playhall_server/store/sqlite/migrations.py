"""The SQLite schema. Migration n upgrades format n - 1 to n. Never change a released one."""

from contextlib import closing
from pathlib import Path

from playhall.errors import ErrorCode
from playhall.i18n import gettext
from playhall_server.store.base import StoreError, too_new
from playhall_server.store.sqlite.connection import Connection
from playhall_server.store.upgrade import convert_matches, count_ratings
from playhall_server.store.upgrade_players import convert_players

MIGRATIONS = (
    """
    CREATE TABLE rooms (
        code TEXT PRIMARY KEY, summary BLOB NOT NULL, record BLOB NOT NULL, match TEXT
    );
    CREATE INDEX rooms_by_match ON rooms (match);
    CREATE TABLE damaged (code TEXT NOT NULL, summary BLOB, record BLOB, match TEXT);
    CREATE TABLE matches (
        id TEXT PRIMARY KEY, room TEXT NOT NULL, header BLOB NOT NULL, state BLOB NOT NULL,
        result BLOB, ended REAL, audience TEXT, unattended INTEGER NOT NULL
    );
    CREATE INDEX matches_by_end ON matches (ended);
    CREATE INDEX matches_unattended ON matches (ended) WHERE unattended;
    CREATE INDEX matches_unfinished ON matches (room) WHERE ended IS NULL;
    CREATE TABLE steps (
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        number INTEGER NOT NULL, entry BLOB NOT NULL, PRIMARY KEY (match, number)
    );
    CREATE TABLE poses (
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        tick INTEGER NOT NULL, stills BLOB NOT NULL, PRIMARY KEY (match, tick)
    );
    CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB);
    CREATE TABLE ratings (
        game TEXT NOT NULL, player TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
        mean REAL NOT NULL, doubt REAL NOT NULL, played INTEGER NOT NULL, won INTEGER NOT NULL,
        PRIMARY KEY (game, player)
    );
    CREATE INDEX ratings_by_mean ON ratings (game, mean);
    CREATE TABLE rating_changes (
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE, seat INTEGER NOT NULL,
        before INTEGER NOT NULL, after INTEGER NOT NULL, PRIMARY KEY (match, seat)
    );
    CREATE TABLE bans (
        subject TEXT PRIMARY KEY, name TEXT NOT NULL, reason TEXT NOT NULL, until REAL
    );
    """,
    # This one runs only on an empty file, which `write_upgraded` then fills from the old one.
    """
    ALTER TABLE rooms ADD COLUMN rest_since REAL;
    ALTER TABLE matches ADD COLUMN size INTEGER;
    ALTER TABLE matches ADD COLUMN tournament TEXT;
    ALTER TABLE matches ADD COLUMN game TEXT NOT NULL DEFAULT '';
    ALTER TABLE matches ADD COLUMN counted INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX matches_by_tournament ON matches (tournament) WHERE tournament IS NOT NULL;
    DROP INDEX matches_unattended;
    CREATE INDEX matches_unattended ON matches (ended) WHERE unattended AND tournament IS NULL;
    CREATE INDEX matches_public ON matches (ended)
        WHERE ended IS NOT NULL AND audience IS NULL AND (tournament IS NULL OR NOT unattended);
    CREATE INDEX matches_uncompacted ON matches (ended) WHERE ended IS NOT NULL AND size IS NULL;
    CREATE TABLE records (match TEXT PRIMARY KEY, record BLOB NOT NULL);
    CREATE TABLE match_players (
        player TEXT NOT NULL, ended REAL NOT NULL,
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE, seated INTEGER NOT NULL,
        seat INTEGER, PRIMARY KEY (match, player)
    ) WITHOUT ROWID;
    CREATE INDEX matches_by_player ON match_players (player, ended);
    CREATE TABLE rating_bands (
        game TEXT NOT NULL, band INTEGER NOT NULL, players INTEGER NOT NULL,
        PRIMARY KEY (game, band)
    ) WITHOUT ROWID;
    DROP TABLE bans;
    CREATE TABLE bans (
        subject TEXT NOT NULL, name TEXT NOT NULL, reason TEXT NOT NULL, until REAL,
        kind TEXT NOT NULL, since REAL NOT NULL, PRIMARY KEY (subject, kind)
    );
    CREATE INDEX matches_of_game ON matches (game, ended)
        WHERE ended IS NOT NULL AND audience IS NULL AND (tournament IS NULL OR NOT unattended);
    DROP INDEX ratings_by_mean;
    CREATE INDEX ratings_ranked ON ratings (game, mean) WHERE (played >= 10 OR kind = 'bot');
    CREATE INDEX ratings_provisional ON ratings (game, mean)
        WHERE NOT (played >= 10 OR kind = 'bot');
    CREATE INDEX ratings_by_player ON ratings (player);
    CREATE TABLE rating_history (
        player TEXT NOT NULL, game TEXT NOT NULL, played INTEGER NOT NULL,
        points INTEGER NOT NULL, PRIMARY KEY (player, game, played)
    ) WITHOUT ROWID;
    CREATE TABLE meetings (
        player TEXT NOT NULL, opponent TEXT NOT NULL, game TEXT NOT NULL,
        won INTEGER NOT NULL, drawn INTEGER NOT NULL, lost INTEGER NOT NULL,
        day_start REAL NOT NULL, day_count INTEGER NOT NULL,
        PRIMARY KEY (player, opponent, game)
    ) WITHOUT ROWID;
    CREATE TABLE trophies (
        player TEXT NOT NULL, tournament TEXT NOT NULL, title TEXT NOT NULL,
        place INTEGER NOT NULL, entrants INTEGER NOT NULL, ended REAL NOT NULL,
        private INTEGER NOT NULL, PRIMARY KEY (player, tournament)
    ) WITHOUT ROWID;

    CREATE TABLE players (
        player TEXT PRIMARY KEY, name TEXT NOT NULL, name_key TEXT NOT NULL,
        owned TEXT, owned_key TEXT UNIQUE, first_seen REAL NOT NULL,
        last_seen REAL NOT NULL, played INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE INDEX players_by_name ON players (name_key, last_seen);
    CREATE INDEX players_unplayed ON players (last_seen) WHERE NOT played;
    CREATE TABLE addresses (
        player TEXT NOT NULL, address TEXT NOT NULL, seen REAL NOT NULL,
        PRIMARY KEY (player, address)
    ) WITHOUT ROWID;
    CREATE INDEX addresses_by_age ON addresses (seen);
    CREATE TABLE logins (login TEXT PRIMARY KEY, player TEXT NOT NULL, seen REAL NOT NULL);
    CREATE INDEX logins_by_player ON logins (player);
    CREATE TABLE transfer_codes (
        code TEXT PRIMARY KEY, player TEXT NOT NULL, name TEXT NOT NULL,
        expires REAL NOT NULL
    );
    CREATE TABLE wrong_codes (address TEXT NOT NULL, seen REAL NOT NULL);
    CREATE TABLE reports (
        id TEXT PRIMARY KEY, seen REAL NOT NULL, reporter TEXT NOT NULL,
        reporter_name TEXT NOT NULL, address TEXT NOT NULL, player TEXT NOT NULL,
        name TEXT NOT NULL, reason TEXT NOT NULL, room TEXT, line TEXT, context TEXT NOT NULL
    );
    CREATE INDEX reports_by_age ON reports (seen);
    """,
)
FORMAT = len(MIGRATIONS)

_FILE_LAYOUT = "PRAGMA page_size = 1024; PRAGMA auto_vacuum = INCREMENTAL"
"""A commit writes a whole page of the index for each step, so pages are small."""
_COPY_FROM_FORMAT_1 = """
    INSERT INTO rooms SELECT *, NULL FROM old.rooms ORDER BY rowid;
    INSERT INTO matches SELECT id, room, header, x'', result, ended, audience, unattended,
        NULL, NULL, '', 0 FROM old.matches;
    INSERT INTO damaged SELECT * FROM old.damaged;
    INSERT INTO notes SELECT * FROM old.notes;
    INSERT INTO ratings SELECT * FROM old.ratings;
    INSERT INTO rating_changes SELECT * FROM old.rating_changes;
    INSERT INTO bans SELECT *, 'ban', 0 FROM old.bans"""


def format_of(database: Connection) -> int:
    """Return a store's format, or 0 for a new file. Raises `StoreError` if it is too new."""
    found: int = database.pragma("user_version")
    if found > FORMAT:
        raise too_new(database.path, found, FORMAT)
    return found


def create_if_new(database: Connection, number: int = FORMAT) -> None:
    """Set up the tables of this format, if the database has none."""
    if not format_of(database):
        schema = "".join(MIGRATIONS[:number])
        database.script(f"{_FILE_LAYOUT}; BEGIN; {schema} PRAGMA user_version = {number}; COMMIT")


def upgrade_in_place(path: Path) -> None:
    """Replace a store of format 1 with one of today's. The caller holds the folder's lock.

    The new file is written beside the old one and renamed at the end, so a crash at any moment
    leaves one whole store.
    """
    draft = path.with_suffix(".upgrade")
    with closing(Connection(path)) as old:
        if format_of(old) != 1:
            return
        try:
            with old.translating_errors():
                draft.unlink(missing_ok=True)
                write_upgraded(path, draft)
                # This fails if the file is open elsewhere. Its journal must not outlive it.
                old.rows("PRAGMA journal_mode = DELETE")
                old.close()
                draft.replace(path)
        except StoreError as error:
            draft.unlink(missing_ok=True)
            raise StoreError(
                ErrorCode.STORAGE,
                gettext(
                    "{path} cannot be upgraded to store format {format}: {cause}. It has not been "
                    "changed. The upgrade needs an undamaged store that no other program has "
                    "open, and up to {megabytes} MB of free disk.",
                    path=path,
                    format=FORMAT,
                    cause=error.cause,
                    megabytes=path.stat().st_size // 2000000 + 2,
                ),
            ) from None


def write_upgraded(source: Path, target: Path) -> None:
    """Write a new store with everything that a store of format 1 holds."""
    with closing(Connection(target)) as new:
        new.script("PRAGMA journal_mode = OFF; PRAGMA fullfsync = ON")
        create_if_new(new)
        new.rows("ATTACH ? AS old", str(source))
        new.script(f"BEGIN; {_COPY_FROM_FORMAT_1}")
        convert_matches(new, matches="old.matches", steps="old.steps", poses="old.poses")
        count_ratings(new)
        convert_players(new)
        new.rows("COMMIT")
