-- +goose Up
-- In parts, since SQLite holds several copies of a value while it writes it.
CREATE TABLE checkpoint_parts (
    source TEXT NOT NULL,
    part   INTEGER NOT NULL,
    state  BLOB NOT NULL, -- joined in order, zstd of a saved watcher
    PRIMARY KEY (source, part)
) STRICT;
INSERT INTO checkpoint_parts SELECT source, 0, state FROM checkpoints;
DROP TABLE checkpoints;
