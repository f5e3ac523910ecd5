-- Times of events are Unix microseconds. Times of arrival, named *_at, are Unix milliseconds.
CREATE TABLE journals (
    source      TEXT PRIMARY KEY,
    bytes       INTEGER NOT NULL DEFAULT 0, -- of its pages
    syncs_since INTEGER                     -- Unix milliseconds; NULL until it has sent a synced
) STRICT, WITHOUT ROWID;

-- One minute of one player's events.
CREATE TABLE pages (
    key       INTEGER PRIMARY KEY,
    source    TEXT NOT NULL,
    player    TEXT NOT NULL,
    minute    INTEGER NOT NULL,
    stored_at INTEGER NOT NULL,
    body      BLOB NOT NULL -- a CRC-32, then Snappy of a line of JSON and a packed list
) STRICT;
CREATE UNIQUE INDEX pages_by_player ON pages (source, player, minute);
CREATE INDEX pages_by_age ON pages (source, stored_at, player);

-- Stays and drops repeat the marks of the pages, so that they can be found by time and match.
CREATE TABLE stays (
    source   TEXT NOT NULL,
    until    INTEGER NOT NULL,
    since    INTEGER NOT NULL,
    player   TEXT NOT NULL,
    match    TEXT NOT NULL,
    joined   INTEGER NOT NULL,
    node     TEXT NOT NULL,
    hostless INTEGER NOT NULL,
    PRIMARY KEY (source, until, since, player, match, joined, node, hostless)
) STRICT, WITHOUT ROWID;
CREATE INDEX joins_by_match ON stays (source, match, since) WHERE joined;

CREATE TABLE drops (
    source     TEXT NOT NULL,
    at         INTEGER NOT NULL,
    id         TEXT NOT NULL, -- of its capture
    player     TEXT NOT NULL,
    match      TEXT NOT NULL,
    node       TEXT NOT NULL,
    lost_link  INTEGER NOT NULL,
    age_ms     INTEGER NOT NULL,
    gap_ms     INTEGER NOT NULL,
    digest     INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    due_at     INTEGER,                    -- when to store its capture; NULL once that is up to date
    stamps     TEXT NOT NULL DEFAULT '{}', -- JSON
    link       TEXT,                       -- JSON, for the live view; NULL until its capture is stored
    PRIMARY KEY (source, at, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX drops_due ON drops (source, due_at) WHERE due_at IS NOT NULL;

-- The times whose drops must be stamped again.
CREATE TABLE stale_spans (
    source TEXT NOT NULL,
    since  INTEGER NOT NULL,
    until  INTEGER NOT NULL
) STRICT;

CREATE TABLE age_limits (
    source TEXT NOT NULL,
    day    INTEGER NOT NULL,
    limits TEXT NOT NULL DEFAULT '[]', -- JSON
    stale  INTEGER NOT NULL DEFAULT 1, -- a lost link has changed since they were found
    PRIMARY KEY (source, day)
) STRICT, WITHOUT ROWID;

-- What could not be read, as it was found.
CREATE TABLE set_aside (
    source    TEXT NOT NULL,
    player    TEXT NOT NULL, -- empty if it may hold anyone's events
    stored_at INTEGER NOT NULL,
    cause     TEXT NOT NULL,
    body      BLOB NOT NULL
) STRICT;
