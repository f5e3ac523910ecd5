-- +goose Up
CREATE TABLE issues (
    id           TEXT PRIMARY KEY,
    source       TEXT NOT NULL,
    finding      TEXT NOT NULL, -- empty if its reports have only a message
    class        TEXT NOT NULL,
    cause        TEXT NOT NULL,
    reports      INTEGER NOT NULL,
    opened_at    INTEGER NOT NULL, -- when it first appeared, or last regressed
    status       TEXT NOT NULL DEFAULT 'open',
    regressed    INTEGER NOT NULL DEFAULT 0,
    resolved_in  TEXT NOT NULL DEFAULT '',
    known_builds INTEGER NOT NULL DEFAULT 0 -- the last key in builds when it was resolved
) STRICT, WITHOUT ROWID;
CREATE INDEX issues_by_opening ON issues (opened_at);

CREATE TABLE issue_notes (
    key    INTEGER PRIMARY KEY,
    issue  TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    at     INTEGER NOT NULL,
    author TEXT NOT NULL,
    action TEXT NOT NULL,
    build  TEXT NOT NULL,
    text   TEXT NOT NULL
) STRICT;
CREATE INDEX issue_notes_by_issue ON issue_notes (issue);

CREATE TABLE builds (
    key    INTEGER PRIMARY KEY, -- order of first sight
    source TEXT NOT NULL,
    name   TEXT NOT NULL,
    UNIQUE (source, name)
) STRICT;
