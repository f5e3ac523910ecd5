-- +goose Up
-- A row says that deleted data may still be in the files.
CREATE TABLE pending_scrubs (
    id INTEGER PRIMARY KEY AUTOINCREMENT
) STRICT;

-- Segments are now in a format of their own, not gob. The next sweep stores them again.
DELETE FROM segments;
