package load_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// fieldReport is the nth of an endless run of 2 KB reports, from 200,000
// players. Each has a trace ID of its own, a third of the resumes a wrong
// restore, and a tenth a message. Gaps are log-normal, and longer on cellular.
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
	connection, medianGap := "wifi", 4000.0
	if random.IntN(3) == 0 {
		connection, medianGap = "cellular", 10_000
	}
	at, gap := 1_790_000_000_000+int64(n)*2000, 600+int64(medianGap*math.Exp(random.NormFloat64()))
	ending := fmt.Sprintf(`{"at":%d,"step":"accepted","session":"s2","active":["s2"],"token":{"value":"second-%d"}},
		{"at":%[1]d,"step":"restored","session":"s2","tick":1440,"state":%[3]s,"live_state":%s},
		{"at":%[1]d,"step":"synced","session":"s2"}`, at+gap, n, state(3), state(3+random.IntN(3)/2))
	if gap > 30_500 {
		ending = fmt.Sprintf(`{"at":%d,"step":"refused","session":"s2","reason":"grace_expired"}`, at+gap)
	}
	return fmt.Appendf(nil, `{"client_id":"%d","source":"eu","player":"p-%d","match":"m-%d","message":%q,
		"attributes":{"platform":%q,"connection":%q,"build":"1.%d","ping_ms":%d,"trace_id":"%016x%016x"},
		"policy":{"grace_ms":30000,"token_lifetime_ms":300000},
		"timeline":[{"at":%d,"step":"joined","session":"s1","token":{"value":"first-%[1]d","issued_at":%[11]d}},
		{"at":%d,"step":"dropped","session":"s1","tick":1200,"state":%s},
		{"at":%d,"step":"held","session":"s1","reason":"connection_lost","tick":1220,"state":%[13]s},
		{"at":%[15]d,"step":"attempted","session":"s2","token":{"value":"first-%[1]d"}},
		%[16]s],"changes_complete":true,"match_size":8,"match_time_ms":%d,
		"ignore_paths":["/cooldowns","/position/velocity","/animation"]}`,
		n, random.IntN(200_000), n/8, message,
		pick("android", "ios", "pc"), connection, n/100_000, 20+random.IntN(400), random.Uint64(), random.Uint64(),
		at-60_000, at, state(3), at+500, at+gap, ending, random.IntN(600_000))
}

// fullFolder gives a data folder with at least a million reports, and how many
// it has. REJOIN_BENCH_REPORTS gives another size, and REJOIN_BENCH_DATA a
// folder that keeps them for the next run.
func fullFolder(b *testing.B) (data string, stored int) {
	b.Helper()
	const batch = 500
	size, err := strconv.Atoi(cmp.Or(os.Getenv("REJOIN_BENCH_REPORTS"), "1000000"))
	require.NoError(b, err)
	data = cmp.Or(os.Getenv("REJOIN_BENCH_DATA"), b.TempDir())
	opened, err := folder.Open(b.Context(), data)
	require.NoError(b, err)
	defer opened.Close()
	count := func() int {
		usage, err := opened.Inbox.Usage(b.Context(), "eu")
		require.NoError(b, err)
		return usage.Captures + usage.Filed
	}

	file := opened.Inbox.BeginImport("eu")
	first := count()
	require.NoError(b, inParallel(runtime.GOMAXPROCS(0)+1, (size-first+batch-1)/batch, func(n int) (err error) {
		reports := make([]reconnect.Report, batch)
		for i := range reports {
			if reports[i], err = ingest.Report(fieldReport(first + n*batch + i)); err != nil {
				return err
			}
			if reports[i].Message == "" {
				reports[i].Kind = reconnect.Capture
			}
		}
		_, err = file.Add(b.Context(), reports)
		return err
	}))
	require.NoError(b, file.Close(b.Context()))
	require.GreaterOrEqual(b, count(), size, "the folder is from a run that was interrupted: remove it")
	return data, count()
}

// inParallel calls work with each number below a limit.
func inParallel(workers, limit int, work func(n int) error) error {
	var next atomic.Int64
	var group errgroup.Group
	for range workers {
		group.Go(func() (err error) {
			for n := int(next.Add(1)) - 1; n < limit && err == nil; n = int(next.Add(1)) - 1 {
				err = work(n)
			}
			return err
		})
	}
	return group.Wait()
}

// BenchmarkFill only fills the folder, for the benchmarks that are not in Go.
func BenchmarkFill(b *testing.B) {
	_, stored := fullFolder(b)
	b.ReportMetric(float64(stored), "reports")
}
