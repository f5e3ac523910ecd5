-- +goose Up
CREATE TABLE sources (
    name       TEXT PRIMARY KEY,
    created_at INTEGER NOT NULL, -- Unix milliseconds, as is every stored time
    settings   TEXT NOT NULL     -- JSON
) STRICT, WITHOUT ROWID;
