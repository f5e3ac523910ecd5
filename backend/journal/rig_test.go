package journal_test

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

func TestMain(m *testing.M) { timelinetest.Seeded(m) }

// rig is one source in a real data folder, with a clock that the test moves.
type rig struct {
	*folder.Folder
	tb     testing.TB
	dir    string
	source watch.Source
	limits journal.Limits
	now    time.Time
}

func newRig(tb testing.TB) *rig {
	tb.Helper()
	return newRigIn(tb, tb.TempDir())
}

func newRigIn(tb testing.TB, dir string) *rig {
	tb.Helper()
	r := &rig{tb: tb, dir: dir, limits: journal.DefaultLimits, now: time.Now()}
	r.restart()
	tb.Cleanup(func() { require.NoError(tb, r.Close()) })
	r.use("eu")
	return r
}

func (r *rig) use(source string) {
	_, err := r.Settings.EnsureSource(r.tb.Context(), source)
	require.NoError(r.tb, err)
	r.source = watch.Source{Name: source, Terms: watch.Always(reconnect.DefaultPolicy().Terms)}
}

func (r *rig) restart() {
	if r.Folder != nil {
		require.NoError(r.tb, r.Close())
	}
	var err error
	r.Folder, err = folder.Open(r.tb.Context(), r.dir)
	require.NoError(r.tb, err)
}

func (r *rig) append(events ...reconnect.Event) {
	batch, err := journal.NewBatch(events)
	require.NoError(r.tb, err)
	require.NoError(r.tb, r.Journal.Append(r.tb.Context(), r.source.Name, batch))
}

// cutter is new each time, so that nothing can live on in its memory.
func (r *rig) cutter() *journal.Cutter {
	cutter := r.Journal.Cutter(r.source)
	cutter.Limits = r.limits
	return cutter
}

func (r *rig) cut() journal.Round {
	round, err := r.cutter().Cut(r.tb.Context(), r.now)
	require.NoError(r.tb, err)
	return round
}

func (r *rig) deliver(player, script string) journal.Round {
	r.append(watchtest.Events(r.tb, player, script)...)
	return r.cut()
}

func (r *rig) finish() { require.NoError(r.tb, r.cutter().Finish(r.tb.Context())) }

// reports are the source's captures as the inbox gives them, oldest first.
func (r *rig) reports() []reconnect.Report {
	ids, err := store.All(r.Store.Reader(r.tb.Context()), store.Column[string], "SELECT id FROM reports WHERE source = ?", r.source.Name)
	require.NoError(r.tb, err)
	reports := make([]reconnect.Report, len(ids))
	for i, id := range ids {
		reports[i], err = r.Inbox.Report(r.tb.Context(), id)
		require.NoError(r.tb, err)
	}
	slices.SortFunc(reports, func(a, b reconnect.Report) int {
		return cmp.Or(a.At.Compare(b.At), strings.Compare(a.Player, b.Player), strings.Compare(a.ID, b.ID))
	})
	return reports
}

func (r *rig) verdicts() string { return watchtest.Verdicts(r.reports()) }

func (r *rig) number(query string, args ...any) int {
	number, _, err := store.One(r.Store.Reader(r.tb.Context()), store.Column[int], query, args...)
	require.NoError(r.tb, err)
	return number
}

func (r *rig) count(table string) int {
	return r.number("SELECT count(*) FROM "+table+" WHERE source = ?", r.source.Name)
}

// requireReportsOf holds the inbox to the pure function, run once over everything.
func (r *rig) requireReportsOf(t require.TestingT, events []reconnect.Event) {
	asJSON := func(reports []reconnect.Report) (lines []string) {
		for _, report := range reports {
			line, err := json.Marshal(report)
			require.NoError(t, err)
			lines = append(lines, string(line))
		}
		return lines
	}
	require.Equal(t, asJSON(r.source.Reports(events)), asJSON(r.reports()))
}

func shifted(events []reconnect.Event, by time.Duration) []reconnect.Event {
	for i := range events {
		events[i].At = events[i].At.Add(by)
	}
	return events
}
