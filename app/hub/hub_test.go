package hub

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

// rig is one source of a hub on a real data folder.
type rig struct {
	*Source
	t   *testing.T
	dir string
	hub *Hub
}

func newRig(t *testing.T, name string) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{t: t, dir: t.TempDir()}
	data, err := folder.Open(t.Context(), r.dir)
	require.NoError(t, err)
	r.start(data, name)
	t.Cleanup(func() {
		assert.NoError(t, r.hub.Close())
		assert.NoError(t, data.Close())
	})
	return r
}

func (r *rig) start(data *folder.Folder, name string) {
	r.hub = New(data)
	r.hub.Resume(r.t.Context())
	var err error
	r.Source, err = r.hub.EnsureSource(r.t.Context(), name)
	require.NoError(r.t, err)
}

func (r *rig) restart() {
	require.NoError(r.t, r.hub.Close())
	r.start(r.data, r.Name)
}

func (r *rig) receive(player, script string) {
	require.NoError(r.t, r.Receive(r.t.Context(), watchtest.Events(r.t, player, script)))
}

// observe takes a script as the tap's, or the simulation's.
func (r *rig) observe(player, script string) {
	for _, event := range watchtest.Events(r.t, player, script) {
		if r.Name != Sim {
			event.By = reconnect.ByTap
		}
		r.Observe(event)
	}
}

func (r *rig) sql(statement string) {
	require.NoError(r.t, r.data.Store.Exec(r.t.Context(), statement))
}

func (r *rig) reports() (reports []reconnect.Report) {
	require.NoError(r.t, r.Flush(r.t.Context()))
	ids, err := store.All(r.data.Store.Reader(r.t.Context()), store.Column[string], "SELECT id FROM reports ORDER BY at, player")
	require.NoError(r.t, err)
	for _, id := range ids {
		report, err := r.data.Inbox.Report(r.t.Context(), id)
		require.NoError(r.t, err)
		reports = append(reports, report)
	}
	return reports
}

func (r *rig) verdicts() string { return watchtest.Verdicts(r.reports()) }

func (r *rig) counts() watch.Counts {
	require.NoError(r.t, r.Flush(r.t.Context()))
	return r.Select(watch.Query{}).Counts
}

func TestADropUnderWayAtAStopIsStoredAsUnknownAndItsPlayerStartsAfresh(t *testing.T) {
	for _, name := range []string{Sim, "tapped"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, name)
			r.observe("ana", watchtest.HalfOpen)
			r.observe("ben", watchtest.Joined)
			require.Empty(t, r.reports())

			r.restart()
			assert.Equal(t, "unknown:", r.verdicts())
			assert.Zero(t, r.counts())

			r.observe("ana", "70 joined s9")
			r.observe("ben", "70 joined s9")
			assert.Equal(t, "unknown:", r.verdicts())
			assert.Equal(t, watch.Counts{Connected: 2}, r.counts())
		})
	}
}

func TestAServersDropGoesOnAcrossAStop(t *testing.T) {
	r := newRig(t, "eu")
	r.receive("ana", watchtest.Cut)
	r.restart()
	assert.Equal(t, watch.Counts{Away: 1}, r.counts())
	r.receive("ana", watchtest.Resume)
	assert.Equal(t, "resumed:", r.verdicts())
}

func TestWhatAnotherProcessAppendsIsCut(t *testing.T) {
	r := newRig(t, "eu")
	go r.hub.Run(t.Context())
	require.NoError(t, r.Flush(t.Context()))
	batch, err := journal.NewBatch(watchtest.Events(t, "ana", watchtest.Joined))
	require.NoError(t, err)
	require.NoError(t, r.data.Journal.Append(t.Context(), "eu", batch))
	assert.Eventually(t, func() bool { return r.Select(watch.Query{}).Total == 1 }, time.Minute, 10*time.Millisecond)
}

const (
	refuseBatches = "CREATE TRIGGER refuse BEFORE INSERT ON batches BEGIN SELECT RAISE(FAIL, 'no room'); END"
	takeBatches   = "DROP TRIGGER refuse"
)

func TestATapsEventsWaitForTheDisk(t *testing.T) {
	r := newRig(t, "tapped")
	r.sql(refuseBatches)
	r.observe("ana", watchtest.Cut+watchtest.Resume)
	r.observe("erased", watchtest.Cut+watchtest.Resume)
	require.ErrorContains(t, r.Flush(t.Context()), "no room")
	waiting, lost := r.Backlog()
	assert.Positive(t, waiting)
	assert.Zero(t, lost)
	found, err := r.hub.FindPlayer(t.Context(), "", "erased")
	require.NoError(t, err)
	_, err = r.hub.Erase(t.Context(), found)
	require.NoError(t, err)

	r.sql(takeBatches)
	assert.Equal(t, "resumed:", r.verdicts())
	waiting, _ = r.Backlog()
	assert.Zero(t, waiting)
}

func TestPastItsLimitWhatCannotWaitIsCountedAndTold(t *testing.T) {
	r := newRig(t, "tapped")
	r.sql(refuseBatches)
	r.Observe(reconnect.Event{Step: reconnect.Changed, Player: "ana", State: make([]byte, maxObserved)})
	_, lost := r.Backlog()
	assert.Equal(t, 1, lost)

	r.sql(takeBatches)
	require.NoError(t, r.Flush(t.Context()))
	aside, err := r.data.Journal.SetAside(t.Context(), "tapped")
	require.NoError(t, err)
	assert.Contains(t, aside.Cause, "1 events were let go")
}

func TestASenderIsAskedToWaitWhileTooMuchIsUncut(t *testing.T) {
	r := newRig(t, "eu")
	require.NoError(t, r.room.Acquire(t.Context(), maxUncut))
	impatient, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, r.Receive(impatient, watchtest.Events(t, "ana", watchtest.Joined)), reconnect.ErrBusy)
	assert.Zero(t, r.counts())

	r.uncut.Add(maxUncut) // as if those bytes were batches, which the next round finishes
	r.wake()
	r.receive("ana", watchtest.Joined)
	assert.Equal(t, watch.Counts{Connected: 1}, r.counts())
}

func TestATokenCopiedIntoAnotherBatchIsNotStored(t *testing.T) {
	const secret = "Zm9v/YmFy+c2VjcmV0=="
	const token = `{"at": 1798884000, "step": "joined", "player": "ana", "session": "s1", "token": {"value": "` + secret + `"}}`
	const copied = `{"at": 1798884010, "step": "held", "player": "ana", "session": "s1", "state": {"url": "wss://game?t=` + secret + `&v=2"}}
		{"at": 1798884012, "step": "accepted", "player": "ana", "session": "s2"}`
	for name, batches := range map[string][]string{
		"later": {token, copied}, "earlier": {copied, token}, "after a restart": {token, "restart", copied},
		"resent": {token + copied, copied, "restart", copied},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "eu")
			for _, batch := range batches {
				if batch == "restart" {
					r.restart()
					continue
				}
				events, rejects, err := ingest.Events([]byte(batch), time.Now())
				require.NoError(t, err)
				require.Zero(t, rejects.Rejected)
				require.NoError(t, r.Receive(t.Context(), events))
				require.NoError(t, r.Flush(t.Context()))
			}
			timeline := r.reports()[0].Timeline
			require.Len(t, timeline, 3)
			assert.JSONEq(t, `{"url": "wss://game?t=token:`+reconnect.Fingerprint(secret)+`&v=2"}`, string(timeline[1].State))
			assert.Equal(t, name == "earlier", r.filesHold(secret), "only a copy that came first ever reaches the disk")
			_, err := r.data.Store.Scrub(t.Context())
			require.NoError(t, err)
			assert.False(t, r.filesHold(secret))
		})
	}
}

func (r *rig) filesHold(text string) bool {
	return slices.ContainsFunc([]string{"", "-wal"}, func(suffix string) bool {
		contents, err := os.ReadFile(filepath.Join(r.dir, store.DatabaseFile+suffix))
		require.NoError(r.t, err)
		return strings.Contains(string(contents), text)
	})
}
