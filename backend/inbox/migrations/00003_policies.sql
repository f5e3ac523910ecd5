
-- A version that reverts by itself.
CREATE TABLE trials (
    source  TEXT PRIMARY KEY,
    version INTEGER NOT NULL,
    ends_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
