package inbox_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

func TestAddedReportIsDiagnosedAndKeptWhole(t *testing.T) {
	f := newFixture(t)
	sent := lateDrop("ana", noon())
	sent.Kind, sent.Message = "", "Lost my sword"
	sent.Findings = []reconnect.Finding{{Name: reconnect.FoundTokenBurned}}
	sent.Attributes = reconnect.Attributes{"ping_ms": 40.0}
	sent.Timeline[1].Attributes = reconnect.Attributes{"ping_ms": 900.0, "load": 0.8}

	stored := f.report(f.add(sent))
	assert.Equal(t, []string{"ana"}, f.players("load:>0.5 ping_ms:40 -ping_ms:900"))
	assert.NotEqual(t, sent.ID, stored.ID)
	assert.Equal(t, reconnect.Filed, stored.Kind)
	assert.Equal(t, sent.Message, stored.Message)
	assert.Equal(t, sent.Timeline, stored.Timeline)
	require.Len(t, stored.Findings, 1)
	assert.Equal(t, reconnect.FoundGraceExpired, stored.Findings[0].Name)

	_, err := f.Report(t.Context(), "missing")
	assert.ErrorIs(t, err, reconnect.ErrNotFound)
}

func TestOnlyAnExactResendIsStoredOnce(t *testing.T) {
	f := newFixture(t)
	report := complaint("ana", "I lost my stuff")
	first := f.add(report)
	assert.NotEqual(t, first, f.add(report), "nothing marks these as one report")

	report.ClientID = "7f3c"
	id := f.add(report)
	assert.Equal(t, id, f.add(report))

	other, elsewhere := report, report
	other.Message, elsewhere.Source = "Overwritten", "us"
	assert.NotEqual(t, id, f.add(other))
	assert.NotEqual(t, id, f.add(elsewhere))
	assert.Equal(t, "I lost my stuff", f.report(id).Message)
	assert.Len(t, f.all(), 5)
}

func TestIssuesFollowTheRevisionsOfACapture(t *testing.T) {
	f := newFixture(t)
	f.capture(lateDrop("ana", noon()), lateDrop("ben", noon()))
	f.capture(lateDrop("ana", noon()))
	assert.Equal(t, 2, f.onlyIssue().Count)

	f.capture(cleanDrop("ana", noon()))
	assert.Equal(t, 1, f.onlyIssue().Count)
	assert.Len(t, f.report(cleanDrop("ana", noon()).ID).Timeline, 6)

	require.NoError(t, f.Capture(t.Context(), nil, []string{lateDrop("ben", noon()).ID}))
	assert.Empty(t, f.issues(""))
	assert.Equal(t, []string{"ana"}, f.players(""))
	usage, err := f.Usage(t.Context(), "eu")
	require.NoError(t, err)
	assert.Equal(t, 1, usage.Captures)
}

func TestSourceIgnoresPathsInCapturesAndFiledReports(t *testing.T) {
	f := newFixture(t)
	f.configure(func(s *settings.SourceSettings) { s.IgnorePaths = []string{"/x"} })
	moved := wrongRestore("ana", noon(), `{"x":1}`, `{"x":2}`)
	moved.Findings = []reconnect.Finding{{Name: reconnect.FoundStateMismatch}}
	f.capture(moved)
	f.add(asFiled(moved))
	f.add(wrongRestore("ben", noon(), `{"y":1}`, `{"y":2}`))
	assert.Equal(t, []string{"ben"}, f.players("has:finding"))
}

func TestImportCountsLikeRowsAndIgnoresARepeat(t *testing.T) {
	f := newFixture(t)
	row := reconnect.Report{ID: "1", Kind: reconnect.Capture, Summary: reconnect.Summary{At: noon(), Outcome: reconnect.OutcomeResumed}}
	other := row
	other.Player = "ana"

	assert.Equal(t, 3, f.importRows("eu", row, other, row))
	assert.Equal(t, 0, f.importRows("eu", row, other, row))
	assert.Equal(t, 1, f.importRows("eu", other, row, row, row), "a longer file adds only what is new")
	assert.Equal(t, 1, f.importRows("us", row))
}

func TestExportImportsBackUnchanged(t *testing.T) {
	from, to := newFixture(t), newFixture(t)
	from.capture(lateDrop("expired", noon()))
	require.NoError(t, from.Sweep(t.Context(), time.Now().Add(100*day)))
	from.capture(cleanDrop("ana", noon()))
	from.add(complaint("ben", "Help"))
	from.add(complaint("ben", "Help"))
	exported := from.all()
	require.Empty(t, exported[0].Timeline)

	assert.Equal(t, 0, from.importRows("", exported...))
	assert.Equal(t, 4, to.importRows("eu", exported...))
	assert.Equal(t, exported, to.all())

	assert.Equal(t, 4, to.importRows("us", exported...))
	assert.Equal(t, []string{"expired"}, to.players("source:us finding:grace_expired"))
}

func TestFiledReportMeetsItsCaptureInEitherOrder(t *testing.T) {
	f := newFixture(t)
	first, second := lateDrop("ana", noon()), lateDrop("ana", noon().Add(3*time.Minute))
	f.capture(first)
	early := f.add(asFiled(lateDrop("ana", noon().Add(3*time.Minute+40*time.Second)))) // its clock is 40 s fast
	f.capture(second)
	late := f.add(asFiled(first))

	assert.Equal(t, map[string]string{early: "same_drop"}, f.links(second.ID))
	assert.Equal(t, map[string]string{first.ID: "same_drop"}, f.links(late))
	assert.Equal(t, 2, f.onlyIssue().Count)
	assert.Equal(t, 1, f.onlyIssue().Players)

	elsewhere := asFiled(first)
	elsewhere.Match = "m-2"
	assert.Empty(t, f.links(f.add(elsewhere)))
	assert.Equal(t, 3, f.onlyIssue().Count)

	require.NoError(t, f.Capture(t.Context(), nil, []string{first.ID, second.ID}))
	assert.Empty(t, f.links(late))
	assert.Equal(t, 3, f.onlyIssue().Count)
}

func TestComplaintMeetsThePlayersLatestDrop(t *testing.T) {
	f := newFixture(t)
	latest := cleanDrop("ana", time.Now().Add(-time.Minute))
	f.capture(cleanDrop("ana", time.Now().Add(-2*time.Minute)), latest, cleanDrop("ben", time.Now()))
	assert.Equal(t, map[string]string{latest.ID: "same_drop"}, f.links(f.add(complaint("ana", "What happened?"))))
}

func TestCrashLinksToTheDropsOfItsMatch(t *testing.T) {
	f := newFixture(t)
	ana, ben := cleanDrop("ana", noon()), cleanDrop("ben", noon())
	ben.Match = "m-2"
	f.capture(ana, ben)
	crash := f.add(reconnect.Report{
		Source: "eu", Match: "m-1", Message: "nil pointer", Attributes: reconnect.Attributes{"crash": true}, Summary: reconnect.Summary{At: noon()},
	})
	assert.Equal(t, map[string]string{ana.ID: "dropped_by_crash"}, f.links(crash))
	assert.Equal(t, map[string]string{crash: "crash"}, f.links(ana.ID))
}

func TestReportsLinkAcrossTheEndOfAPeriod(t *testing.T) {
	const periodBits = 22 // of the index of players, in the schema
	f, boundary := newFixture(t), time.UnixMilli(noon().UnixMilli()>>periodBits<<periodBits)
	before, after := cleanDrop("ana", boundary.Add(-time.Second)), cleanDrop("ben", boundary.Add(time.Second))
	f.capture(before)
	filedAfter, filedBefore := f.add(asFiled(cleanDrop("ana", boundary))), f.add(asFiled(cleanDrop("ben", boundary.Add(-time.Millisecond))))
	f.capture(after)
	assert.Equal(t, map[string]string{before.ID: "same_drop"}, f.links(filedAfter))
	assert.Equal(t, map[string]string{filedBefore: "same_drop"}, f.links(after.ID))

	f.capture(cleanDrop("ana", noon().AddDate(-1, 0, 0)))
	erased := f.erase("eu", "ana")
	assert.Equal(t, 3, erased)
	suggestions, err := f.Complete(t.Context(), "player:", noon())
	require.NoError(t, err)
	assert.Equal(t, []index.Suggestion{{Query: "player:ben ", Label: "ben"}}, suggestions)
}

func TestCapturesOfAFailedTransactionLeaveNothingAndCanBeStoredAgain(t *testing.T) {
	f := newFixture(t)
	drop := withAttributes(lateDrop("ana", noon()), reconnect.Attributes{"build": "1.4"})
	captures, err := f.Prepare(t.Context(), []reconnect.Report{drop}, nil)
	require.NoError(t, err)
	require.ErrorIs(t, f.data.Store.Write(t.Context(), func(tx *store.Tx) error {
		return cmp.Or(captures.Store(tx), reconnect.ErrConflict)
	}), reconnect.ErrConflict)
	require.Empty(t, f.all())

	require.NoError(t, f.data.Store.Write(t.Context(), captures.Store))
	usage, err := f.Usage(t.Context(), "eu")
	require.NoError(t, err)
	assert.Equal(t, []int{1, 1}, []int{usage.Captures, f.onlyIssue().Count})
	assert.Equal(t, []string{"1.4"}, f.column("SELECT name FROM builds"))
}
