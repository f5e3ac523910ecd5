-- +goose Up
-- Within periods of about an hour, so that new reports share pages whoever they are from.
DROP INDEX reports_by_player;
CREATE INDEX reports_by_player ON reports (at >> 22, player, kind, at) WHERE player != '';
