-- +goose Up
-- These are empty unless the action injected a fault.
ALTER TABLE actions ADD COLUMN fault_id TEXT NOT NULL DEFAULT '';
ALTER TABLE actions ADD COLUMN fault TEXT NOT NULL DEFAULT '';
ALTER TABLE actions ADD COLUMN recipe TEXT NOT NULL DEFAULT '';
CREATE INDEX actions_by_fault ON actions (fault_id);

-- Whom each fault reached.
CREATE TABLE fault_players (
    action       INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
    player       TEXT NOT NULL,
    cancelled_by TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (action, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX fault_players_by_player ON fault_players (player);

-- The drops whose events carry a fault's ID. A row may come before its action, and outlives its report.
CREATE TABLE fault_drops (
    fault_id TEXT NOT NULL,
    report   TEXT NOT NULL,
    source   TEXT NOT NULL,
    player   TEXT NOT NULL,
    stored   INTEGER NOT NULL, -- 0 while the report waits for the drop's outcome
    PRIMARY KEY (fault_id, report)
) STRICT, WITHOUT ROWID;
CREATE INDEX fault_drops_by_report ON fault_drops (report);
