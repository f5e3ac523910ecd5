-- +goose Up
-- The reports that an earlier release diagnosed. Opening the folder diagnoses them again, and empties this.
CREATE TABLE outdated_reports (report INTEGER PRIMARY KEY);
INSERT INTO outdated_reports SELECT report FROM timelines;
