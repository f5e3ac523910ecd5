-- +goose Up
-- A copy of what the search index needs of a range of reports. Any row may be deleted.
CREATE TABLE segments (
    first    INTEGER PRIMARY KEY, -- the lowest key of the range
    checksum INTEGER NOT NULL,    -- CRC-32 of columns
    columns  BLOB NOT NULL        -- gob
) STRICT;
