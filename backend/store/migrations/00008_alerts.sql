-- +goose Up
CREATE TABLE alerts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    source    TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    rule      TEXT NOT NULL,
    issue     TEXT REFERENCES issues ON DELETE CASCADE, -- so erasing a player erases quotes of them
    text      TEXT NOT NULL,
    raised_at INTEGER NOT NULL,
    seen_at   INTEGER NOT NULL, -- when its condition last held
    dismissed INTEGER NOT NULL DEFAULT 0,
    delivery  TEXT NOT NULL,
    failure   TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE webhook (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    url      TEXT NOT NULL,
    format   TEXT NOT NULL,
    sources  TEXT NOT NULL -- JSON
) STRICT;

-- A version that reverts by itself.
CREATE TABLE trials (
    source  TEXT PRIMARY KEY,
    version INTEGER NOT NULL,
    ends_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
