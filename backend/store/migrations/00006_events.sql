-- +goose Up
-- A source's last checkpoint and the batches after it rebuild its watcher.
CREATE TABLE checkpoints (
    source TEXT PRIMARY KEY,
    state  BLOB NOT NULL -- zstd of a saved watcher
) STRICT;

CREATE TABLE batches (
    seq        INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so a checkpoint can say which it covers
    source     TEXT NOT NULL,
    arrived_at INTEGER NOT NULL,
    events     BLOB NOT NULL -- zstd of a packed list
) STRICT;
CREATE INDEX batches_by_source ON batches (source);

CREATE TABLE intakes (
    source  TEXT NOT NULL,
    way     TEXT NOT NULL,
    count   INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    seen    INTEGER NOT NULL, -- bits for the kinds of evidence
    PRIMARY KEY (source, way)
) STRICT, WITHOUT ROWID;
