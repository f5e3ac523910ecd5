-- +goose Up
-- It is 1 until the fault is known to have ended, so that the next start can tell what a killed console cut short.
ALTER TABLE fault_players ADD COLUMN running INTEGER NOT NULL DEFAULT 0;
CREATE INDEX fault_players_running ON fault_players (action) WHERE running;
