"""The PostgreSQL schema. Migration n upgrades format n - 1 to n. Never change a released one.

It has the same tables as SQLite, plus three that hold only live state: `nodes`, `people` and
`orders`. A change to anything that nodes cache sends a notification on its table's channel.
"""

import time

from playhall.errors import ErrorCode
from playhall_server.store.base import Database, StoreError, too_new
from playhall_server.store.upgrade import convert_matches, count_ratings
from playhall_server.store.upgrade_players import convert_players

LEASE_LOST_SQLSTATE = "PH001"
"""The SQLSTATE that `require_lease` raises when the caller does not hold the lease."""

MIGRATIONS = (
    f"""
    DO $$ BEGIN  -- IF NOT EXISTS would need the right to make one, even where there is one.
        IF to_regnamespace('playhall') IS NULL THEN CREATE SCHEMA playhall; END IF;
    END $$;
    CREATE TABLE format (number integer NOT NULL);
    INSERT INTO format VALUES (0);

    CREATE TABLE nodes (
        id integer PRIMARY KEY, run text NOT NULL UNIQUE, session integer NOT NULL,
        address text NOT NULL, draining boolean NOT NULL, expires timestamptz NOT NULL,
        terms jsonb NOT NULL, games jsonb NOT NULL
    );
    CREATE UNLOGGED TABLE people (
        node integer REFERENCES nodes ON DELETE CASCADE, folded text, player text NOT NULL,
        name text NOT NULL, bot boolean NOT NULL, PRIMARY KEY (folded, node)
    );
    CREATE UNLOGGED TABLE orders (
        id bigserial PRIMARY KEY, run text NOT NULL, given timestamptz NOT NULL DEFAULT now(),
        request bytea NOT NULL, taken boolean NOT NULL DEFAULT false, answer bytea
    );

    CREATE TABLE rooms (
        code text PRIMARY KEY, summary bytea NOT NULL, record bytea NOT NULL, match text,
        rowid bigserial, node integer REFERENCES nodes ON DELETE SET NULL, attendance bytea
    );
    CREATE INDEX rooms_by_match ON rooms (match);
    CREATE TABLE damaged (code text NOT NULL, summary bytea, record bytea, match text);
    CREATE TABLE matches (
        id text PRIMARY KEY, room text NOT NULL, header bytea NOT NULL, state bytea NOT NULL,
        result bytea, ended double precision, audience text, unattended boolean NOT NULL
    ) WITH (fillfactor = 50);
    CREATE INDEX matches_by_end ON matches (ended);
    CREATE INDEX matches_unattended ON matches (ended) WHERE unattended;
    CREATE INDEX matches_unfinished ON matches (room) WHERE ended IS NULL;
    CREATE TABLE steps (
        match text REFERENCES matches ON DELETE CASCADE,
        number bigint, entry bytea NOT NULL, PRIMARY KEY (match, number)
    );
    CREATE TABLE poses (
        match text REFERENCES matches ON DELETE CASCADE,
        tick bigint, stills bytea NOT NULL, PRIMARY KEY (match, tick)
    );
    CREATE TABLE notes (name text PRIMARY KEY, value bytea);
    CREATE TABLE ratings (
        game text, player text, name text NOT NULL, kind text NOT NULL,
        mean double precision NOT NULL, doubt double precision NOT NULL,
        played integer NOT NULL, won integer NOT NULL, PRIMARY KEY (game, player)
    );
    CREATE INDEX ratings_by_mean ON ratings (game, mean);
    CREATE TABLE rating_changes (
        match text REFERENCES matches ON DELETE CASCADE, seat integer,
        before integer NOT NULL, after integer NOT NULL, PRIMARY KEY (match, seat)
    );
    CREATE TABLE bans (
        subject text PRIMARY KEY, name text NOT NULL, reason text NOT NULL, until double precision
    );

    -- The lock keeps the node's row, and so its rooms, from being taken until the commit.
    CREATE FUNCTION require_lease(codes text[] DEFAULT '{{}}') RETURNS integer AS $$
    DECLARE me integer;
    BEGIN
        SELECT id INTO me FROM nodes WHERE session = pg_backend_pid()
            AND 'playhall ' || run = current_setting('application_name') FOR SHARE;
        IF me IS NULL
            OR EXISTS (SELECT FROM rooms WHERE code = ANY (codes) AND node IS DISTINCT FROM me)
        THEN RAISE 'the lease is lost' USING ERRCODE = '{LEASE_LOST_SQLSTATE}'; END IF;
        RETURN me;
    END $$ LANGUAGE plpgsql;

    CREATE FUNCTION tell_room() RETURNS trigger AS $$ BEGIN
        PERFORM pg_notify('rooms', coalesce(NEW.code, OLD.code)); RETURN NULL;
    END $$ LANGUAGE plpgsql;
    CREATE FUNCTION tell_person() RETURNS trigger AS $$ BEGIN
        PERFORM pg_notify('people', coalesce(NEW.folded, OLD.folded)); RETURN NULL;
    END $$ LANGUAGE plpgsql;
    CREATE FUNCTION tell_table() RETURNS trigger AS $$ BEGIN
        PERFORM pg_notify(TG_TABLE_NAME, ''); RETURN NULL;
    END $$ LANGUAGE plpgsql;
    CREATE TRIGGER came_or_went AFTER INSERT OR DELETE ON rooms
        FOR EACH ROW EXECUTE FUNCTION tell_room();
    CREATE TRIGGER changed AFTER UPDATE ON rooms FOR EACH ROW
        WHEN ((OLD.summary, OLD.node, OLD.attendance)
            IS DISTINCT FROM (NEW.summary, NEW.node, NEW.attendance))
        EXECUTE FUNCTION tell_room();
    CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE ON people
        FOR EACH ROW EXECUTE FUNCTION tell_person();
    CREATE TRIGGER changed AFTER INSERT OR DELETE OR UPDATE OF draining ON nodes
        FOR EACH ROW EXECUTE FUNCTION tell_table();
    CREATE TRIGGER changed AFTER INSERT OR DELETE ON bans
        FOR EACH ROW EXECUTE FUNCTION tell_table();
    CREATE TRIGGER changed AFTER INSERT OR UPDATE ON notes
        FOR EACH ROW EXECUTE FUNCTION tell_table();
    CREATE TRIGGER given AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION tell_table()
    """,
    # `migrate` moves the contents of the two old tables to the new ones, and then drops them.
    """
    DELETE FROM nodes;
    -- A node of format 1 that wakes up later cannot take a lease, as it gives no value for this.
    ALTER TABLE nodes ADD COLUMN format integer NOT NULL;
    ALTER TABLE rooms ADD COLUMN rest_since double precision;
    ALTER TABLE matches ADD COLUMN size bigint, SET (fillfactor = 90);
    ALTER TABLE matches ADD COLUMN tournament text;
    ALTER TABLE matches ADD COLUMN game text NOT NULL DEFAULT '',
        ADD COLUMN counted boolean NOT NULL DEFAULT false;
    CREATE INDEX matches_by_tournament ON matches (tournament) WHERE tournament IS NOT NULL;
    DROP INDEX matches_unattended;
    CREATE INDEX matches_unattended ON matches (ended) WHERE unattended AND tournament IS NULL;
    CREATE INDEX matches_public ON matches (ended)
        WHERE ended IS NOT NULL AND audience IS NULL AND (tournament IS NULL OR NOT unattended);
    CREATE INDEX matches_uncompacted ON matches (ended) WHERE ended IS NOT NULL AND size IS NULL;

    ALTER TABLE steps RENAME TO old_steps;
    ALTER INDEX steps_pkey RENAME TO old_steps_pkey;
    ALTER TABLE poses RENAME TO old_poses;
    ALTER INDEX poses_pkey RENAME TO old_poses_pkey;
    CREATE TABLE steps (
        match text REFERENCES matches ON DELETE CASCADE,
        number bigint, entry bytea NOT NULL, PRIMARY KEY (match, number)
    );
    CREATE TABLE poses (
        match text REFERENCES matches ON DELETE CASCADE,
        tick bigint, stills bytea NOT NULL, PRIMARY KEY (match, tick)
    );
    -- With no foreign key, play never locks this table, so it can be rewritten at any time.
    CREATE TABLE records (match text PRIMARY KEY, record bytea NOT NULL);
    ALTER TABLE records ALTER COLUMN record SET STORAGE EXTERNAL;
    CREATE TABLE match_players (
        player text, ended double precision NOT NULL,
        match text REFERENCES matches ON DELETE CASCADE, seated boolean NOT NULL,
        seat integer, PRIMARY KEY (match, player)
    );
    CREATE INDEX matches_by_player ON match_players (player, ended);
    CREATE TABLE rating_bands (
        game text, band bigint, players bigint NOT NULL, PRIMARY KEY (game, band)
    );
    ALTER TABLE bans ADD COLUMN kind text NOT NULL DEFAULT 'ban',
        ADD COLUMN since float8 NOT NULL DEFAULT 0,
        DROP CONSTRAINT bans_pkey, ADD PRIMARY KEY (subject, kind);
    CREATE INDEX matches_of_game ON matches (game, ended)
        WHERE ended IS NOT NULL AND audience IS NULL AND (tournament IS NULL OR NOT unattended);
    DROP INDEX ratings_by_mean;
    CREATE INDEX ratings_ranked ON ratings (game, mean) WHERE (played >= 10 OR kind = 'bot');
    CREATE INDEX ratings_provisional ON ratings (game, mean)
        WHERE NOT (played >= 10 OR kind = 'bot');
    CREATE INDEX ratings_by_player ON ratings (player);
    CREATE TABLE rating_history (
        player text NOT NULL, game text NOT NULL, played integer NOT NULL,
        points integer NOT NULL, PRIMARY KEY (player, game, played)
    );
    CREATE TABLE meetings (
        player text NOT NULL, opponent text NOT NULL, game text NOT NULL,
        won integer NOT NULL, drawn integer NOT NULL, lost integer NOT NULL,
        day_start float8 NOT NULL, day_count integer NOT NULL,
        PRIMARY KEY (player, opponent, game)
    );
    CREATE TABLE trophies (
        player text NOT NULL, tournament text NOT NULL, title text NOT NULL,
        place integer NOT NULL, entrants integer NOT NULL, ended float8 NOT NULL,
        private boolean NOT NULL, PRIMARY KEY (player, tournament)
    );

    CREATE TABLE players (
        player text PRIMARY KEY, name text NOT NULL, name_key text NOT NULL,
        owned text, owned_key text UNIQUE, first_seen float8 NOT NULL,
        last_seen float8 NOT NULL, played boolean NOT NULL
    );
    CREATE INDEX players_by_name ON players (name_key, last_seen);
    CREATE INDEX players_unplayed ON players (last_seen) WHERE NOT played;
    CREATE TABLE addresses (
        player text NOT NULL, address text NOT NULL, seen float8 NOT NULL,
        PRIMARY KEY (player, address)
    );
    CREATE INDEX addresses_by_age ON addresses (seen);
    CREATE TABLE logins (login text PRIMARY KEY, player text NOT NULL, seen float8 NOT NULL);
    CREATE INDEX logins_by_player ON logins (player);
    CREATE TABLE transfer_codes (
        code text PRIMARY KEY, player text NOT NULL, name text NOT NULL,
        expires float8 NOT NULL
    );
    CREATE TABLE wrong_codes (address text NOT NULL, seen float8 NOT NULL);
    CREATE TABLE reports (
        id text PRIMARY KEY, seen float8 NOT NULL, reporter text NOT NULL,
        reporter_name text NOT NULL, address text NOT NULL, player text NOT NULL,
        name text NOT NULL, reason text NOT NULL, room text, line text, context text NOT NULL
    );
    CREATE INDEX reports_by_age ON reports (seen)
    """,
)
FORMAT = len(MIGRATIONS)

LEASE_SECONDS = 8.0
NO_IDLE_TIMEOUT = "SET LOCAL idle_in_transaction_session_timeout = 0"
_LEASES = """SELECT address, EXISTS (
        SELECT FROM pg_stat_activity WHERE application_name = 'playhall ' || run
    ) FROM nodes WHERE expires > clock_timestamp()"""


def format_of(database: Database, name: object) -> int:
    """Return a store's format, or 0 if there is none. Raises `StoreError` if it is too new."""
    query = "SELECT FROM pg_tables WHERE schemaname = 'playhall' AND tablename = 'format'"
    found: int = database.rows("SELECT number FROM format")[0][0] if database.rows(query) else 0
    if found > FORMAT:
        raise too_new(name, found, FORMAT)
    return found


def migrate(database: Database, name: object) -> None:
    """Set up or upgrade a store, within the caller's exclusive transaction."""
    if (found := format_of(database, name)) == FORMAT:
        return
    database.rows(NO_IDLE_TIMEOUT)
    if found:
        _require_no_leases(database, name)
    try:
        database.rows(";".join(MIGRATIONS[found:]))
        convert_matches(database, matches="matches", steps="old_steps", poses="old_poses")
        count_ratings(database)
        convert_players(database)
        database.rows(f"DROP TABLE old_steps, old_poses; UPDATE format SET number = {FORMAT}")
    except StoreError as error:
        if not found:
            raise
        why = f"{error} It has not been upgraded to store format {FORMAT}, nor changed."
        raise StoreError(error.code, why) from None


def _require_no_leases(database: Database, name: object) -> None:
    """Refuse while an older node runs. The lease of one that was killed is waited out."""
    give_up_at = time.perf_counter() + LEASE_SECONDS + 1
    while leases := dict(database.rows(_LEASES)):
        if any(leases.values()) or time.perf_counter() > give_up_at:
            raise StoreError(
                ErrorCode.STORE_IN_USE,
                f"{name} must be upgraded to store format {FORMAT}, but an older Playhall is using "
                f"it at {', '.join(sorted(leases))}. Nothing has been changed. Stop every node, "
                "and then start this one.",
            )
        time.sleep(0.1)
