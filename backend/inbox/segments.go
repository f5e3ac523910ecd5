package inbox

import (
	"context"
	"database/sql"
	"hash/crc32"

	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/store"
)

// segmentKeys is how many report keys a stored segment covers.
const segmentKeys = 4096

// segmentOf gives the first and last keys of the segment that a key is in.
func segmentOf(key int64) (first, last int64) {
	first = key - key%segmentKeys
	return first, first + segmentKeys - 1
}

// sealSegments stores each segment that no new report can join, so that the
// index loads from it and need not read its rows. A revision unseals it.
func (in *Inbox) sealSegments(ctx context.Context) error {
	// It steps from segment to segment, over the reports and over any gaps between them.
	unsealed, err := store.All(in.db.Reader(ctx), store.Column[int64], `
		WITH RECURSIVE used(first) AS (
			SELECT (SELECT min(key) FROM reports) / ?1 * ?1
			UNION ALL SELECT (SELECT min(key) FROM reports WHERE key >= first + ?1) / ?1 * ?1 FROM used WHERE first NOT NULL)
		SELECT first FROM used WHERE first + ?1 <= (SELECT max(key) FROM reports)
		AND first NOT IN (SELECT first FROM segments)`, segmentKeys)
	for _, first := range unsealed {
		if err := in.write(ctx, func(e *edit) error { return e.seal(first) }); err != nil {
			return err
		}
	}
	return err
}

func (e *edit) seal(key int64) error {
	first, last := segmentOf(key)
	s, err := arrivalsBetween(e.Tx, first, last)
	if err != nil {
		return err
	}
	encoded := s.Encode()
	return e.Exec("REPLACE INTO segments VALUES (?, ?, ?)", first, crc32.ChecksumIEEE(encoded), encoded)
}

func (e *edit) unseal(key int64) error {
	first, _ := segmentOf(key)
	return e.Exec("DELETE FROM segments WHERE first = ?", first)
}

// arrivalsAfter gives the next reports after a key, of which there must be one. A
// stored segment that is damaged, or in another format, is read from its rows.
func arrivalsAfter(db store.Querier, key int64) (*index.Segment, error) {
	next, _, err := store.One(db, store.Column[int64], "SELECT min(key) FROM reports WHERE key > ?", key)
	if err != nil {
		return nil, err
	}
	first, last := segmentOf(next)
	if key == 0 || key < first {
		var checksum uint32
		fields := func(encoded *[]byte) []any { return []any{&checksum, encoded} }
		encoded, _, err := store.One(db, fields, "SELECT checksum, columns FROM segments WHERE first = ?", first)
		if err != nil {
			return nil, err
		}
		if crc32.ChecksumIEEE(encoded) == checksum {
			if sealed, ok := index.DecodeSegment(encoded); ok {
				return sealed, nil
			}
		}
	}
	return arrivalsBetween(db, next, last)
}

// arrivalsBetween reads the reports with keys from first to last.
func arrivalsBetween(db store.Querier, first, last int64) (*index.Segment, error) {
	return readSegment(db, `
		SELECT key, at, coalesce(capture, 0), figures, player, terms
		FROM reports WHERE key BETWEEN ? AND ? ORDER BY key`, first, last)
}

// revisionsBetween reads the present state of the reports that some revisions name.
func revisionsBetween(db store.Querier, first, last int64) (*index.Segment, error) {
	return readSegment(db, `
		SELECT report, coalesce(at, 0), coalesce(capture, 0), figures, coalesce(player, ''), coalesce(terms, '')
		FROM revisions LEFT JOIN reports ON key = report WHERE seq BETWEEN ? AND ? ORDER BY seq`, first, last)
}

func readSegment(db store.Querier, query string, first, last int64) (*index.Segment, error) {
	var (
		segment          index.Segment
		key, at, capture any // database/sql would convert to an int64 by way of text
		figures          sql.RawBytes
		player, terms    string
	)
	return &segment, store.Each(db, []any{&key, &at, &capture, &figures, &player, &terms}, func() error {
		segment.Add(index.Stored{
			Key: key.(int64), At: at.(int64), Capture: capture.(int64), Figures: figures, Player: player, Terms: terms,
		})
		return nil
	}, query, first, last)
}
