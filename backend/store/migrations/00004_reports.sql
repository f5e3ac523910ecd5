-- +goose Up
CREATE TABLE reports (
    key       INTEGER PRIMARY KEY AUTOINCREMENT, -- order of arrival; never reused
    at        INTEGER NOT NULL,
    player    TEXT NOT NULL,
    capture   INTEGER,          -- of a filed report, the capture of the same drop
    figures   BLOB NOT NULL,    -- figures and terms are what the search index loads
    terms     TEXT NOT NULL,
    id        TEXT NOT NULL UNIQUE,
    source    TEXT NOT NULL,
    kind      TEXT NOT NULL,
    match     TEXT NOT NULL,
    session   TEXT NOT NULL,    -- the one that dropped
    timed     INTEGER NOT NULL, -- 0 if the sender gave no time, so that "at" is its arrival
    crash     INTEGER NOT NULL,
    stored_at INTEGER NOT NULL,
    tier      INTEGER NOT NULL, -- the order in which retention takes captures
    size      INTEGER NOT NULL, -- bytes counted against the quota
    message   TEXT NOT NULL,
    summary   TEXT NOT NULL     -- the report as JSON, without its timeline
) STRICT;
CREATE INDEX reports_by_player ON reports (player, kind, at) WHERE player != '';
CREATE INDEX reports_by_match ON reports (match, crash, at) WHERE match != '';
CREATE INDEX reports_by_age ON reports (source, tier, stored_at) WHERE kind = 'capture';

CREATE TABLE timelines (
    report INTEGER PRIMARY KEY,
    events BLOB NOT NULL -- zstd of a packed list
) STRICT;

CREATE VIRTUAL TABLE messages USING fts5 (message, content = '', columnsize = 0, tokenize = 'unicode61 remove_diacritics 2');
INSERT INTO messages (messages, rank) VALUES ('secure-delete', 1);

CREATE TABLE usage (
    source  TEXT NOT NULL,
    kind    TEXT NOT NULL,
    reports INTEGER NOT NULL,
    bytes   INTEGER NOT NULL,
    PRIMARY KEY (source, kind)
) STRICT, WITHOUT ROWID;

-- The reports that were revised or removed, from which each process's index catches up.
CREATE TABLE revisions (
    seq    INTEGER PRIMARY KEY AUTOINCREMENT,
    report INTEGER NOT NULL
) STRICT;

-- How often a running import has met each row.
CREATE TABLE import_rows (
    run  INTEGER NOT NULL, -- when the import began, in Unix nanoseconds
    id   TEXT NOT NULL,
    seen INTEGER NOT NULL,
    PRIMARY KEY (run, id)
) STRICT, WITHOUT ROWID;
