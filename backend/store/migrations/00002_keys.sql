-- +goose Up
CREATE TABLE keys (
    name       TEXT PRIMARY KEY COLLATE NOCASE,
    hash       BLOB NOT NULL UNIQUE, -- SHA-256 of the secret, which is never stored
    role       TEXT NOT NULL,
    source     TEXT NOT NULL,        -- empty unless the role is bound to one source
    created_at INTEGER NOT NULL,
    expires_at INTEGER               -- NULL never expires
) STRICT;
