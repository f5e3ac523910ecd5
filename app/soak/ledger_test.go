//go:build soak

package soak

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
)

// A drop this recent may still be waiting for its outcome, and so for its report.
const unsettled = 2 * time.Minute

// ledger lists the drops that the match server announced, apart from the watcher.
type ledger struct {
	mu    sync.Mutex
	drops []drop
}

type drop struct {
	player, session string
	at              int64 // Unix milliseconds
}

func dropOf(player string, event reconnect.Event) drop {
	return drop{player, event.Session, event.At.UnixMilli()}
}

func (l *ledger) observe(events []reconnect.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, event := range events {
		if event.Step == reconnect.Dropped {
			l.drops = append(l.drops, dropOf(event.Player, event))
		}
	}
}

func (l *ledger) size() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.drops)
}

func (l *ledger) checkReportedOnce(t *testing.T, in *inbox.Inbox, stopped time.Time) {
	t.Helper()
	reported := map[drop]int{}
	outcomes := map[reconnect.Outcome]int{}
	require.NoError(t, in.Each(t.Context(), search.Query{}, func(report reconnect.Report) error {
		outcomes[report.Outcome]++
		for _, event := range report.Timeline {
			if event.Step == reconnect.Dropped {
				reported[dropOf(report.Player, event)]++
			}
		}
		for _, finding := range report.Findings {
			if finding.Class == reconnect.ClassBug && (finding.Name != reconnect.FoundNoRecovery || !joinedAfresh(report)) {
				t.Errorf("no bug was planted, yet report %s finds %s: %s", report.ID, finding.Name, finding.Summary)
			}
		}
		return nil
	}))

	settled := 0
	for _, d := range l.drops {
		due := stopped.Sub(time.UnixMilli(d.at)) > unsettled
		if due {
			settled++
		}
		if count := reported[d]; count > 1 || (due && count == 0) {
			t.Errorf("the drop %+v is in %d reports", d, count)
		}
		delete(reported, d)
	}
	t.Logf("%d drops, %d of them settled; reports by outcome: %v", len(l.drops), settled, outcomes)
	assert.Positive(t, settled, "the run was too short to settle a drop")
	assert.Empty(t, reported, "drops that never happened")
}

// joinedAfresh reports whether the player came back with no token. On a starved
// machine bots do, when the answer to their join comes too late.
func joinedAfresh(report reconnect.Report) bool {
	for _, join := range slices.Backward(report.Timeline) {
		if join.Step == reconnect.Joined {
			return !slices.ContainsFunc(report.Timeline, func(e reconnect.Event) bool {
				return e.Step == reconnect.Attempted && e.Session == join.Session
			})
		}
	}
	return false
}
