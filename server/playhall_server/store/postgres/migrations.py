"""The PostgreSQL schema. Migration n upgrades format n - 1 to n. Never change a released one.

It has the same tables as SQLite, plus three that hold only live state: `nodes`, `people` and
`orders`. A change to anything that nodes cache sends a notification on its table's channel.
"""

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
)
