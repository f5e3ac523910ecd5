package inbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"hash/crc32"
)

// segmentKeys is how many report keys a stored segment covers.
const segmentKeys = 4096

// segmentOf gives the first and last keys of the segment that a key is in.
func segmentOf(key int64) (first, last int64) {
	first = key - key%segmentKeys
	return first, first + segmentKeys - 1
}

// sealSegments stores each segment that no new report can join, so that the
// index loads from it and need not read its rows, but for any that did not fit. A
// revision unseals it.
func (in *Inbox) sealSegments(ctx context.Context) error {
	// It steps from segment to segment, over the reports and over any gaps between them.
	unsealed, err := collect(ctx, in.readers, column[int64], `
		WITH RECURSIVE used(first) AS (
			SELECT (SELECT min(key) FROM reports) / ?1 * ?1
			UNION ALL SELECT (SELECT min(key) FROM reports WHERE key >= first + ?1) / ?1 * ?1 FROM used WHERE first NOT NULL)
		SELECT first FROM used WHERE first + ?1 <= (SELECT max(key) FROM reports) AND first NOT IN (SELECT first FROM segments)`, segmentKeys)
	for _, first := range unsealed {
		if err := in.transact(ctx, func(t *transaction) error { return t.seal(first) }); err != nil {
			return err
		}
	}
	return err
}

func (t *transaction) seal(key int64) error {
	first, last := segmentOf(key)
	s, err := arrivalsBetween(context.Background(), t, first, last)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(s); err != nil {
		return err
	}
	return t.exec("REPLACE INTO segments VALUES (?, ?, ?)", first, crc32.ChecksumIEEE(encoded.Bytes()), encoded.Bytes())
}

func (t *transaction) unseal(key int64) error {
	first, _ := segmentOf(key)
	return t.exec("DELETE FROM segments WHERE first = ?", first)
}

// sealedSegment gives nil unless the segment is stored and intact. Its rows then say the same.
func sealedSegment(ctx context.Context, db querier, first int64) (*segment, error) {
	type sealed struct {
		checksum uint32
		encoded  []byte
	}
	found, err := collect(ctx, db, func(s *sealed) []any { return []any{&s.checksum, &s.encoded} },
		"SELECT checksum, columns FROM segments WHERE first = ?", first)
	var s segment
	if len(found) == 0 || crc32.ChecksumIEEE(found[0].encoded) != found[0].checksum || gob.NewDecoder(bytes.NewReader(found[0].encoded)).Decode(&s) != nil {
		return nil, err
	}
	return &s, nil
}
