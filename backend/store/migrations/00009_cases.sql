-- +goose Up
CREATE TABLE cases (
    id       TEXT PRIMARY KEY,
    yaml     TEXT NOT NULL,
    author   TEXT NOT NULL,
    saved_at INTEGER NOT NULL
) STRICT;

-- Built-in cases have results too, so this has no foreign key.
CREATE TABLE case_results (
    case_id  TEXT PRIMARY KEY,
    failures TEXT NOT NULL, -- a JSON array; empty for a pass
    ran_at   INTEGER NOT NULL
) STRICT;
