"""The SQLite schema. Migration n upgrades format n - 1 to n. Never change a released one."""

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
)
