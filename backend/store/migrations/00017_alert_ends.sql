-- +goose Up
ALTER TABLE alerts ADD COLUMN present TEXT NOT NULL DEFAULT ''; -- how it stood when last seen
ALTER TABLE alerts ADD COLUMN usual REAL NOT NULL DEFAULT 0; -- the success rate that it fell from
ALTER TABLE alerts ADD COLUMN ended_at INTEGER;

-- An earlier alert has no figures to follow. A condition that still holds raises a new one.
UPDATE alerts SET ended_at = seen_at WHERE issue IS NULL;
