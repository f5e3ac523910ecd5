package load_test

import (
	"cmp"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/store"
)

const senders = 256

// BenchmarkIngest files reports over HTTP, in rounds that take turns with bare
// inserts of the same bodies.
func BenchmarkIngest(b *testing.B) {
	const round = 40 * senders
	data, stored := fullFolder(b)
	s, bare := serve(b, copyOf(b, data)), openBareTable(b, data, stored)
	require.Equal(b, stored, s.total("/reports?q=source:eu"))
	post, before := poster(s.keyed("--role", "admin"), "/reports", senders), s.cpu()

	var bareTime, ourTime time.Duration
	for b.Loop() {
		bodies := make([][]byte, round)
		for i := range bodies {
			bodies[i] = fieldReport(stored + i)
		}
		start := time.Now()
		require.NoError(b, insertBare(bare, stored, bodies))
		bareTime, start = bareTime+time.Since(start), time.Now()
		require.NoError(b, inParallel(senders, round, func(n int) error { return post(bodies[n]) }))
		ourTime, stored = ourTime+time.Since(start), stored+round
	}
	b.ReportMetric(float64((s.cpu()-before).Microseconds())/float64(b.N*round), "cpu-µs/report")
	require.Equal(b, stored, s.total("/reports?q=source:eu"))
	b.ReportMetric(float64(b.N*round)/ourTime.Seconds(), "reports/s")
	b.ReportMetric(float64(b.N*round)/bareTime.Seconds(), "bare/s")
	b.ReportMetric(bareTime.Seconds()/ourTime.Seconds(), "of-bare")
	b.ReportMetric(s.peakMB(), "peak-MB")
}

// copyOf lets a benchmark add to a folder's reports and leave it at its size.
func copyOf(b *testing.B, data string) string {
	b.Helper()
	folder := b.TempDir()
	from, err := os.Open(filepath.Join(data, store.DatabaseFile))
	require.NoError(b, err)
	defer from.Close()
	to, err := os.Create(filepath.Join(folder, store.DatabaseFile))
	require.NoError(b, err)
	_, err = io.Copy(to, from)
	require.NoError(b, errors.Join(err, to.Sync(), to.Close()))
	return folder
}

// openBareTable is the floor: as many bodies, as durable, with the four indexes
// that a plain inbox would need, and no HTTP, parsing, diagnosis or grouping.
func openBareTable(b *testing.B, data string, size int) *sql.DB {
	b.Helper()
	db, err := sql.Open("sqlite", filepath.Join(data, "bare.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=cache_size(-32000)")
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, db.Close()) })
	_, err = db.Exec(`CREATE TABLE IF NOT EXISTS reports (id TEXT UNIQUE, at INTEGER, player TEXT, match TEXT, body BLOB);
		CREATE INDEX IF NOT EXISTS by_time ON reports (at);
		CREATE INDEX IF NOT EXISTS by_player ON reports (player);
		CREATE INDEX IF NOT EXISTS by_match ON reports (match);
		DELETE FROM reports WHERE at >= ?1;
		WITH RECURSIVE n(i) AS (SELECT coalesce(max(at) + 1, 0) FROM reports UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
		INSERT INTO reports SELECT printf('%024d', i), i, 'p-' || (i * 7919 % 200000), 'm-' || (i / 8), ?2 FROM n WHERE i < ?1`, size, fieldReport(0))
	require.NoError(b, err)
	return db
}

func insertBare(db *sql.DB, first int, bodies [][]byte) error {
	for start := 0; start < len(bodies); start += senders {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		insert, err := tx.Prepare("INSERT INTO reports VALUES (printf('%024d', ?1), ?1, 'p-' || (?1 * 7919 % 200000), 'm-' || (?1 / 8), ?2)")
		for i := start; i < start+senders && err == nil; i++ {
			_, err = insert.Exec(first+i, bodies[i])
		}
		if err := cmp.Or(err, tx.Commit()); err != nil {
			return err
		}
	}
	return nil
}
