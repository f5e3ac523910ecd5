-- +goose Up
CREATE TABLE taps (
    source   TEXT PRIMARY KEY REFERENCES sources (name) ON DELETE CASCADE,
    settings TEXT NOT NULL -- JSON
) STRICT, WITHOUT ROWID;

CREATE TABLE devices (
    source  TEXT NOT NULL REFERENCES sources (name) ON DELETE CASCADE,
    address TEXT NOT NULL, -- an IP address, as the source's tap sees it
    name    TEXT NOT NULL,
    PRIMARY KEY (source, address)
) STRICT, WITHOUT ROWID;
