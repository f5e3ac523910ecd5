-- +goose Up
-- One file of reports, or the files of one log, that changed something.
CREATE TABLE imports (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    source     TEXT NOT NULL, -- empty if each row named its own
    name       TEXT NOT NULL,
    format     TEXT NOT NULL,
    holds      TEXT NOT NULL, -- reports or events
    author     TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    finished   INTEGER NOT NULL DEFAULT 0,
    added      INTEGER NOT NULL DEFAULT 0,
    replaced   INTEGER NOT NULL DEFAULT 0,
    duplicates INTEGER NOT NULL DEFAULT 0,
    rejected   INTEGER NOT NULL DEFAULT 0,
    since      INTEGER,                    -- the times in it, in Unix milliseconds; NULL if it has none
    until      INTEGER,
    lineage    TEXT NOT NULL DEFAULT '',   -- shared by the versions of one file whose rows have no identity
    head       BLOB NOT NULL DEFAULT x''   -- four bytes of a hash for each of such a file's first rows
) STRICT;

-- What one transaction of an import added: the reports with a run of keys, or events.
CREATE TABLE import_parts (
    import    INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    first_key INTEGER,
    last_key  INTEGER,
    events    BLOB -- eight bytes of a hash for each
) STRICT;
CREATE INDEX import_parts_by_import ON import_parts (import);

-- The reports that an import replaced, as they were.
CREATE TABLE replaced_reports (
    report  INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    import  INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    player  TEXT NOT NULL,
    timed   INTEGER NOT NULL,
    summary TEXT NOT NULL,
    message TEXT NOT NULL,
    events  BLOB,
    PRIMARY KEY (report, import)
) STRICT;
CREATE INDEX replaced_reports_by_import ON replaced_reports (import);
