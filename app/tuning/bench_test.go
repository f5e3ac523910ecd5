package tuning_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// synthetic is a drop of the last month. Its gap is log-normal, and longer on cellular.
func synthetic(random *rand.Rand) reconnect.Report {
	connection, median := "wifi", 4000.0
	if random.IntN(3) == 0 {
		connection, median = "cellular", 12_000
	}
	at := time.Now().Add(-time.Duration(random.Int64N(int64(30 * 24 * time.Hour))))
	report := drops(1, at, connection, reconnect.Millis(median*math.Exp(random.NormFloat64())), 30*second)[0]
	report.Player = "p-" + strconv.Itoa(random.IntN(100_000))
	report.Attributes["platform"] = []string{"android", "ios", "pc"}[random.IntN(3)]
	report.Attributes["ping_ms"] = float64(20 + random.IntN(400))
	report.TokenAge, report.MatchTime = new(reconnect.Millis(random.IntN(60_000))), new(reconnect.Millis(random.IntN(600_000)))
	if random.IntN(10) == 0 {
		report.Outcome, report.Reason, report.Gap = reconnect.OutcomeNeverReturned, "", nil
	}
	return report
}

// BenchmarkTune times the requests of the Tune screen over HTTP, on a million
// drops unless REJOIN_BENCH_REPORTS gives another number.
func BenchmarkTune(b *testing.B) {
	size, err := strconv.Atoi(cmp.Or(os.Getenv("REJOIN_BENCH_REPORTS"), "1000000"))
	require.NoError(b, err)
	c, random := consoletest.Start(b), rand.New(rand.NewPCG(1, 1))
	for stored := 0; stored < size; stored += 1000 {
		batch := make([]reconnect.Report, min(1000, size-stored))
		for i := range batch {
			batch[i] = synthetic(random)
			batch[i].ClientID = strconv.Itoa(stored + i)
		}
		store(b, c, "eu", batch)
	}
	for _, grace := range []string{"40000", "45000", "50000"} {
		consoletest.Call[any](c.Client, "PATCH /sources/eu/policy", `{"grace_ms": `+grace+`}`)
	}
	require.NoError(b, c.Inbox.Warm(b.Context()))

	for _, request := range [][2]string{
		{"what-if", "tuning?grace_ms=60000"},
		{"what-if filtered", "tuning?grace_ms=60000&q=connection:cellular+ping_ms:100..&split=ping_ms"},
		{"trends", "trends"},
		{"trends filtered", "trends?q=connection:cellular+ping_ms:100.."},
	} {
		b.Run(request[0], func(b *testing.B) {
			client := consoletest.Client{TB: b, Base: c.URL, Key: c.Key}
			for b.Loop() {
				require.Equal(b, 200, client.Do("GET /sources/eu/"+request[1], nil).Status)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapInuse)/1e6, "heap-MB")
		})
	}
}
