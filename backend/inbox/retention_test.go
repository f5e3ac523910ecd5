package inbox_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

// afterSweep lists each report's player, with a + if it still has its timeline.
func (f fixture) afterSweep(later time.Duration) string {
	f.tb.Helper()
	require.NoError(f.tb, f.Sweep(f.tb.Context(), time.Now().Add(later)))
	var kept []string
	for _, report := range f.all() {
		kept = append(kept, report.Player+strings.Repeat("+", min(len(report.Timeline), 1)))
	}
	return strings.Join(kept, " ")
}

// weighing pads a timeline with about so many bytes that do not compress.
func weighing(bytes int, report reconnect.Report) reconnect.Report {
	noise := make([]byte, bytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	report.Timeline[0].Patch, _ = json.Marshal(noise)
	return report
}

func TestRetentionTakesCleanTimelinesFirstAndNoFiledReport(t *testing.T) {
	f := newFixture(t)
	longAgo := noon().AddDate(-5, 0, 0)
	f.capture(cleanDrop("clean", longAgo), lateDrop("late", longAgo), cleanDrop("reported", longAgo))
	f.add(asFiled(cleanDrop("reported", longAgo)))

	assert.Equal(t, "clean+ late+ reported+ reported+", f.afterSweep(6*day))
	assert.Equal(t, "clean late+ reported+ reported+", f.afterSweep(8*day))
	assert.Equal(t, "clean late reported reported+", f.afterSweep(91*day))
	assert.Equal(t, []string{"late"}, f.players("finding:grace_expired gap:33s"))
	assert.Equal(t, "reported+", f.afterSweep(401*day))

	usage, err := f.Usage(t.Context(), "eu")
	require.NoError(t, err)
	assert.Equal(t, inbox.Usage{Filed: 1, FiledBytes: usage.FiledBytes}, usage)
}

func TestQuotasTakeNoMoreThanTheyMustFromTheirOwnSource(t *testing.T) {
	f := newFixture(t)
	f.configure(func(s *settings.SourceSettings) { s.CaptureQuota = 1 })
	other := cleanDrop("other", noon())
	other.Source = "us"
	f.capture(other, weighing(300_000, lateDrop("late", noon())), weighing(300_000, cleanDrop("old", noon())), weighing(300_000, cleanDrop("new", noon())))
	assert.Equal(t, "other+ late+ old new+", f.afterSweep(0))

	f.configure(func(s *settings.SourceSettings) { s.MaxCaptures = 1 })
	assert.Equal(t, "other+ late+", f.afterSweep(0))
}

func TestFullQuotaRefusesFiledReportsAloud(t *testing.T) {
	f := newFixture(t)
	f.configure(func(s *settings.SourceSettings) { s.FiledQuota = 1 })
	first := weighing(600_000, asFiled(cleanDrop("ana", noon())))
	first.ClientID = "1"
	id := f.add(first)

	second := first
	second.ClientID = "2"
	_, err := f.Add(t.Context(), second)
	require.ErrorIs(t, err, reconnect.ErrNoRoom)
	require.ErrorContains(t, err, "raise its filed_quota_mb")
	assert.Equal(t, id, f.add(first), "a resend takes no room")
	f.capture(cleanDrop("ben", noon()))
	assert.Equal(t, []string{"ben", "ana"}, f.players(""))
}

func TestErasedPlayerLeavesNoByteOnDisk(t *testing.T) {
	dir := t.TempDir()
	f := openIn(t, dir)
	const player, word = "zorblax", "quuxified"
	elsewhere := complaint(player, "my sword was "+word)
	elsewhere.Source = "us"
	f.add(elsewhere)
	f.capture(lateDrop(player, noon()), lateDrop("ben", noon()))
	f.add(complaint("ben", "my sword too"))
	require.NoError(t, f.Triage(t.Context(), f.issues(word)[0].ID, "mia", inbox.Triage{Note: "Asked " + player}))
	require.NoError(t, f.data.Activity.RecordAction(t.Context(), "eu", activity.Action{Player: player, What: "cut"}))

	for _, source := range []string{"eu", ""} {
		erased := f.erase(source, player)
		assert.Equal(t, 1, erased)
	}
	assert.Equal(t, []string{"ben"}, f.players("sword"))
	assert.Equal(t, 1, f.issues("has:finding")[0].Count)
	for _, name := range []string{store.DatabaseFile, store.DatabaseFile + "-wal"} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		for _, trace := range []string{player, word[2:]} {
			assert.Zero(t, strings.Count(string(content), trace), "%s in %s", trace, name)
		}
	}
}

func TestBackupOfABusyInboxOpensWhole(t *testing.T) {
	f := newFixture(t)
	f.add(lateDrop("ana", noon()))
	path := filepath.Join(t.TempDir(), store.DatabaseFile)
	backedUp := make(chan error, 1)
	go func() { backedUp <- store.Backup(t.Context(), f.dir, path) }()
	for i := 0; i < 20 && len(backedUp) == 0; i++ {
		f.add(lateDrop(fmt.Sprint(i), noon()))
	}
	require.NoError(t, <-backedUp)
	require.ErrorContains(t, store.Backup(t.Context(), f.dir, path), "already exists")

	restored := openIn(t, filepath.Dir(path))
	reports := restored.all()
	assert.Equal(t, f.all()[:len(reports)], reports)
	assert.Equal(t, len(reports), restored.onlyIssue().Count)
}

func TestAFullSourceRefusesNoReportOfAnotherThatArrivesWithIt(t *testing.T) {
	f := newFixture(t)
	f.configure(func(s *settings.SourceSettings) { s.FiledQuota = 1 })
	var senders sync.WaitGroup
	for i := range 40 {
		senders.Go(func() {
			report := asFiled(cleanDrop("ana", noon()))
			if i%2 == 0 {
				_, err := f.Add(t.Context(), weighing(1<<20, report))
				assert.ErrorIs(t, err, reconnect.ErrNoRoom)
				return
			}
			report.Source = "us"
			_, err := f.Add(t.Context(), report)
			assert.NoError(t, err)
		})
	}
	senders.Wait()
	assert.Len(t, f.players("source:us"), 20)
	assert.Empty(t, f.players("source:eu"))
}
