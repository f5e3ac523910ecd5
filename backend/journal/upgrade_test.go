package journal_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

// upgraded opens the sample folder of release 1.0 after a change to it. The
// sample has half of cy's drop in its checkpoint, and half in a later batch.
func upgraded(t *testing.T, change string) *rig {
	t.Helper()
	zipped, err := os.Open("../inbox/testdata/releases/1.0.0.db.gz")
	require.NoError(t, err)
	defer zipped.Close()
	stream, err := gzip.NewReader(zipped)
	require.NoError(t, err)
	database, err := io.ReadAll(stream)
	require.NoError(t, err)
	dir := t.TempDir()
	path := filepath.Join(dir, store.DatabaseFile)
	require.NoError(t, os.WriteFile(path, database, 0o600))

	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), change)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	r := newRigIn(t, dir)
	r.finish()
	return r
}

func (r *rig) capturesOf(player string) int {
	return r.number("SELECT count(*) FROM reports WHERE player = ?", player)
}

func TestADropUnderWayInRelease1IsFinishedOnce(t *testing.T) {
	r := upgraded(t, "SELECT 1")
	r.restart()
	r.finish()
	assert.Equal(t, 1, r.capturesOf("cy"))
	assert.Zero(t, r.setAside())
}

func TestADamagedCheckpointOfRelease1IsSetAside(t *testing.T) {
	r := upgraded(t, "UPDATE checkpoints SET state = substr(state, 1, 30)")
	assert.Equal(t, 1, r.setAside().Parts)
	assert.Equal(t, 1, r.capturesOf("cy"), "from the batch alone")

	r.deliver("dee", drop)
	assert.Equal(t, 1, r.capturesOf("dee"))
	erased, err := r.Erase(t.Context(), "", "dee")
	require.NoError(t, err)
	assert.Equal(t, 1, erased.Reports)
}

// track and stay are as release 1.0 saved them.
type (
	track struct {
		Player string
		Log    []packed.Event
		Stays  []stay
	}
	stay struct {
		Match  string
		Joined time.Time
	}
)

// setCheckpoint gives the statement that makes one track the sample's checkpoint.
func setCheckpoint(t *testing.T, only track) string {
	t.Helper()
	var state bytes.Buffer
	encoder := gob.NewEncoder(&state)
	require.NoError(t, encoder.Encode(struct{ Tracks int }{1}))
	require.NoError(t, encoder.Encode(only))
	return fmt.Sprintf("UPDATE checkpoints SET state = x'%x';", zstd.EncodeTo(nil, state.Bytes()))
}

func TestAJoinThatOnlyRelease1RemembersTimesItsMatchAndNamesNobody(t *testing.T) {
	r := upgraded(t, setCheckpoint(t, track{Player: "ana", Stays: []stay{{"m1", timelinetest.At(0)}}}))
	assert.Zero(t, r.number("SELECT count(*) FROM stays WHERE player = 'ana'"), "erasing would not find them")

	r.deliver("zed", "60 held s1; 62 accepted s2; 62 synced s2")
	reports := r.reports()
	zed := reports[slices.IndexFunc(reports, func(report reconnect.Report) bool { return report.Player == "zed" })]
	assert.Equal(t, new(reconnect.Millis(60_000)), zed.MatchTime)
}

func TestADropThatRelease1NamedOtherwiseIsNotStoredTwice(t *testing.T) {
	zed := track{Player: "zed"}
	for _, event := range watchtest.Events(t, "zed", "0 joined s1; 30 refused x already_connected") {
		zed.Log = append(zed.Log, packed.Pack(&event))
	}
	r := upgraded(t, setCheckpoint(t, zed)+fmt.Sprintf(`UPDATE reports SET player = 'zed', match = 'm1', at = %d
		WHERE key = (SELECT min(key) FROM reports WHERE source = 'eu' AND kind = 'capture')`, timelinetest.At(30).UnixMilli()))
	assert.Equal(t, 1, r.capturesOf("zed"))
	assert.Equal(t, 1, r.number("SELECT count(*) FROM reports JOIN drops USING (id) WHERE drops.player = 'zed'"))
}
