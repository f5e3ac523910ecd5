package api_test

import (
	"bytes"
	"cmp"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const benchSenders = 256

// fieldReport is the nth of an endless run of 2 KB reports, from 200,000
// players. A third have a wrong restore, and a tenth a message.
func fieldReport(n int) []byte {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	message := ""
	if n%10 == 0 {
		message = fmt.Sprint(pick("lost", "missing", "no"), " ", pick("sword", "gold", "shield", "rank"), pick("", " again", " after a tunnel"))
	}
	state := func(gold int) string {
		return fmt.Sprintf(`{"x":%d,"y":%d,"health":80,"gold":%d,"inventory":["sword","shield","potion","rope","lantern"],`+
			`"quests":{"dragon":"started","harbour":"done","mine":"locked"},"cooldowns":{"dash":0,"heal":1200},"team":"blue"}`, n%977, n%613, gold)
	}
	at, back := 1_790_000_000_000+int64(n)*2000, random.Int64N(30_000)+1000
	return fmt.Appendf(nil, `{"client_id":"%d","source":"eu","player":"p-%d","match":"m-%d","message":%q,
		"attributes":{"platform":%q,"connection":%q,"build":"1.%d","ping_ms":%d},"policy":{"grace_ms":30000,"token_lifetime_ms":300000},
		"timeline":[{"at":%d,"step":"joined","session":"s1","token":{"value":"a%[1]d","issued_at":%[9]d}},
		{"at":%d,"step":"dropped","session":"s1","tick":1200,"state":%s},
		{"at":%d,"step":"held","session":"s1","reason":"connection_lost","tick":1220,"state":%[11]s},
		{"at":%[13]d,"step":"attempted","session":"s2","token":{"value":"a%[1]d"}},
		{"at":%[13]d,"step":"accepted","session":"s2","active":["s2"],"token":{"value":"b%[1]d"}},
		{"at":%[13]d,"step":"restored","session":"s2","tick":1440,"state":%[11]s,"live_state":%[14]s},
		{"at":%[13]d,"step":"synced","session":"s2"}],"changes_complete":true,"match_size":8,"match_time_ms":%[15]d,
		"ignore_paths":["/cooldowns","/position/velocity","/animation"]}`,
		n, random.IntN(200_000), n/8, message, pick("android", "ios", "pc"), pick("wifi", "cellular"), n/100_000, 20+random.IntN(400),
		at-60_000, at, state(3), at+500, at+back, state(3+random.IntN(3)/2), random.IntN(600_000))
}

// inParallel calls work with each number from one up to another.
func inParallel(workers, from, to int, work func(n int) error) error {
	var next atomic.Int64
	var group errgroup.Group
	for range workers {
		group.Go(func() (err error) {
			for n := from + int(next.Add(1)) - 1; n < to && err == nil; n = from + int(next.Add(1)) - 1 {
				err = work(n)
			}
			return err
		})
	}
	return group.Wait()
}

// BenchmarkInbox measures a console that holds a million reports, unless
// REJOIN_BENCH_REPORTS gives another number. REJOIN_BENCH_DATA names a folder
// that keeps them for the next run.
func BenchmarkInbox(b *testing.B) {
	size, err := strconv.Atoi(cmp.Or(os.Getenv("REJOIN_BENCH_REPORTS"), "1000000"))
	require.NoError(b, err)
	data := cmp.Or(os.Getenv("REJOIN_BENCH_DATA"), b.TempDir())
	stored := fillInbox(b, data, size)

	b.Run("load index", func(b *testing.B) {
		for b.Loop() {
			in, err := inbox.Open(b.Context(), data)
			require.NoError(b, err)
			require.NoError(b, in.Warm(b.Context()))
			require.NoError(b, in.Close())
		}
	})

	c := consoletest.Start(b, func(options *console.Options) { options.Data = data })
	require.NoError(b, c.Inbox.Warm(b.Context()))
	for _, route := range []string{"issues", "reports", "search/facets"} {
		for _, q := range []string{"", "source:eu platform:ios gap:10s..15s -ping_ms:<100", "sword", "player:p-1*"} {
			b.Run(route+" "+q, func(b *testing.B) {
				client := consoletest.Client{TB: b, Base: c.URL, Key: c.Key}
				for b.Loop() {
					require.Equal(b, http.StatusOK, client.Do("GET /"+route+"?q="+url.QueryEscape(q), nil).Status)
				}
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.Sys-memory.HeapReleased)/1e6, "go-MB")
			})
		}
	}

	b.Run("ingest", func(b *testing.B) {
		const round = 20 * benchSenders
		bare, post := openBareTable(b, size), poster(c)
		var bareTime, ourTime time.Duration
		for b.Loop() {
			bodies := make([][]byte, round)
			for i := range bodies {
				bodies[i] = fieldReport(stored + i)
			}
			start := time.Now()
			require.NoError(b, insertBare(bare, stored, bodies))
			bareTime, start = bareTime+time.Since(start), time.Now()
			require.NoError(b, inParallel(benchSenders, 0, round, func(n int) error { return post(bodies[n]) }))
			ourTime, stored = ourTime+time.Since(start), stored+round
		}
		b.ReportMetric(float64(b.N*round)/ourTime.Seconds(), "reports/s")
		b.ReportMetric(float64(b.N*round)/bareTime.Seconds(), "bare/s")
		b.ReportMetric(bareTime.Seconds()/ourTime.Seconds(), "of-bare")
	})
}

// fillInbox brings a folder up to size and says how many reports it holds.
func fillInbox(b *testing.B, data string, size int) int {
	b.Helper()
	const batch = 500
	in, err := inbox.Open(b.Context(), data)
	require.NoError(b, err)
	defer in.Close()
	usage, err := in.Usage(b.Context(), "eu")
	require.NoError(b, err)
	had := usage.Captures + usage.Filed

	file := in.BeginImport("eu")
	require.NoError(b, inParallel(runtime.GOMAXPROCS(0)+1, had/batch, size/batch, func(n int) (err error) {
		reports := make([]reconnect.Report, batch)
		for i := range reports {
			if reports[i], err = ingest.Report(fieldReport(n*batch + i)); err != nil {
				return err
			}
			if reports[i].Message == "" {
				reports[i].Kind = reconnect.Capture
			}
		}
		_, err = file.Add(b.Context(), reports)
		return err
	}))
	return max(had, size)
}

func poster(c *consoletest.Console) func(body []byte) error {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: benchSenders}}
	return func(body []byte) error {
		request, err := http.NewRequest(http.MethodPost, c.URL+"/api/v1/reports", bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Authorization", "Bearer "+c.Key)
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s: %s", response.Status, answer)
		}
		return err
	}
}

// openBareTable is the floor: as many bodies, as durable, with the four indexes
// that a plain inbox would need, and no HTTP, parsing, diagnosis or grouping.
func openBareTable(b *testing.B, size int) *sql.DB {
	b.Helper()
	db, err := sql.Open("sqlite", filepath.Join(b.TempDir(), "bare.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=cache_size(-32000)")
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, db.Close()) })
	_, err = db.Exec(`CREATE TABLE reports (id TEXT UNIQUE, at INTEGER, player TEXT, match TEXT, body BLOB);
		CREATE INDEX by_time ON reports (at); CREATE INDEX by_player ON reports (player); CREATE INDEX by_match ON reports (match);
		WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT ?)
		INSERT INTO reports SELECT printf('%024d', i), i, 'p-' || (i * 7919 % 200000), 'm-' || (i / 8), ? FROM n`, size, fieldReport(0))
	require.NoError(b, err)
	return db
}

func insertBare(db *sql.DB, first int, bodies [][]byte) error {
	for start := 0; start < len(bodies); start += benchSenders {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		insert, err := tx.Prepare("INSERT INTO reports VALUES (printf('%024d', ?1), ?1, 'p-' || (?1 * 7919 % 200000), 'm-' || (?1 / 8), ?2)")
		for i := start; i < start+benchSenders && err == nil; i++ {
			_, err = insert.Exec(first+i, bodies[i])
		}
		if err := cmp.Or(err, tx.Commit()); err != nil {
			return err
		}
	}
	return nil
}
