-- +goose Up
-- The newest version of a source is its policy; version 0 is the default and has no row.
CREATE TABLE policies (
    source     TEXT NOT NULL,
    version    INTEGER NOT NULL,
    policy     TEXT NOT NULL,
    author     TEXT NOT NULL,
    note       TEXT NOT NULL,
    changed_at INTEGER NOT NULL,
    PRIMARY KEY (source, version)
) STRICT, WITHOUT ROWID;

-- Who dropped a player or planted a bug.
CREATE TABLE actions (
    id      INTEGER PRIMARY KEY,
    source  TEXT NOT NULL,
    at      INTEGER NOT NULL,
    author  TEXT NOT NULL,
    player  TEXT NOT NULL,
    "match" TEXT NOT NULL,
    what    TEXT NOT NULL
) STRICT;
CREATE INDEX actions_by_source ON actions (source, id);
