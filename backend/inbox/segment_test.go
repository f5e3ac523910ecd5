package inbox_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/store"
)

// skipKeys makes the next report's key as much higher as if so many had come and gone.
func (f fixture) skipKeys(count int) {
	f.tb.Helper()
	f.exec("UPDATE sqlite_sequence SET seq = seq + ? WHERE name = 'reports'", count)
}

func (f fixture) seal() (sealed int) {
	f.tb.Helper()
	require.NoError(f.tb, f.Sweep(f.tb.Context(), noon()))
	return len(f.column("SELECT first FROM segments"))
}

// reopened is the folder as another process finds it.
func (f fixture) reopened() fixture { return openIn(f.tb, f.dir) }

// searches is what several kinds of search say.
func (f fixture) searches() []any {
	f.tb.Helper()
	facets, err := f.Facets(f.tb.Context(), search.Query{})
	require.NoError(f.tb, err)
	return []any{facets, f.issues(""), f.players(""), f.players("platform:ios gap:30s.."), f.players("player:player-1*")}
}

// spreadOverSegments stores a drop or two in each of four segments, with a wide gap among them.
func (f fixture) spreadOverSegments() {
	for i, skip := range []int{0, segmentKeys, 0, 1000 * segmentKeys, segmentKeys, 0} {
		drop := lateDrop(fmt.Sprint("player-", i), noon().Add(time.Duration(i)*time.Second))
		f.capture(withAttributes(drop, reconnect.Attributes{"platform": []string{"ios", "pc"}[i%2], "ping": float64(i)}))
		f.add(asFiled(drop))
		f.skipKeys(skip)
	}
}

func TestAnIndexLoadedFromSegmentsEqualsOneThatFollowedTheRows(t *testing.T) {
	f := newFixture(t)
	f.spreadOverSegments()
	fromRows := f.searches()
	require.Equal(t, 6, f.onlyIssue().Count)
	require.Equal(t, 3, f.seal(), "the newest is still open")
	assert.Equal(t, fromRows, f.reopened().searches())

	f.capture(cleanDrop("player-1", noon().Add(time.Second)))
	require.NoError(t, f.Capture(t.Context(), nil, []string{lateDrop("player-2", noon().Add(2*time.Second)).ID}))
	revised := f.searches()
	require.NotEqual(t, fromRows, revised)
	assert.Equal(t, revised, f.reopened().searches())
	require.Equal(t, 3, f.seal())
	assert.Equal(t, revised, f.reopened().searches())
}

func TestADamagedSegmentIsReadFromItsRows(t *testing.T) {
	f := newFixture(t)
	f.spreadOverSegments()
	f.seal()
	f.exec("UPDATE reports SET player = 'only in the row' WHERE key = 1")
	require.Empty(t, f.reopened().players(`player:"only in the row"`), "an intact segment is what is read")

	f.exec("UPDATE segments SET columns = substr(columns, 2)")
	assert.Len(t, f.reopened().players(`player:"only in the row"`), 1)
}

func TestErasingAPlayerReachesTheSegments(t *testing.T) {
	f := newFixture(t)
	f.spreadOverSegments()
	f.seal()
	f.erase("", "player-2")
	database, err := os.ReadFile(filepath.Join(f.dir, store.DatabaseFile))
	require.NoError(t, err)
	assert.Contains(t, string(database), "player-3")
	assert.NotContains(t, string(database), "player-2")
}

func TestReportsWithHugeAttributesAreAllFound(t *testing.T) {
	f := newFixture(t)
	var drops []reconnect.Report
	for i := range 6 {
		drops = append(drops, withAttributes(cleanDrop(fmt.Sprint(i), noon()), reconnect.Attributes{"log": strings.Repeat(fmt.Sprint(i), 1<<20)}))
	}
	f.capture(drops...)
	f.skipKeys(segmentKeys)
	f.add(complaint("last", "hello"))
	require.Equal(t, 1, f.seal())
	other := f.reopened()
	require.Len(t, other.players("has:log"), 6)

	for i := range drops {
		drops[i].Attributes["revised"] = true
	}
	f.capture(drops...)
	assert.Len(t, other.players("revised:true"), 6)
}
