package inbox_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func noon() time.Time { return time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC) }

// cleanDrop is a capture of a player who was back after 4 s with nothing wrong.
func cleanDrop(player string, at time.Time) reconnect.Report {
	state := json.RawMessage(`{"items":{"sword-7":{"uses":3}},"score":3}`)
	return reconnect.Report{
		ID: fmt.Sprintf("capture-%s-%d", player, at.Unix()), Kind: reconnect.Capture, Source: "eu", Player: player, Match: "m-1",
		Policy: reconnect.Terms{Grace: 30_000},
		Timeline: []reconnect.Event{
			{At: at, Step: reconnect.Dropped, Session: "s1", State: state},
			{At: at.Add(time.Second), Step: reconnect.Held, Session: "s1", Reason: reconnect.ConnectionLost, State: state},
			{At: at.Add(4 * time.Second), Step: reconnect.Attempted, Session: "s2"},
			{At: at.Add(4 * time.Second), Step: reconnect.Accepted, Session: "s2"},
			{At: at.Add(4 * time.Second), Step: reconnect.Restored, Session: "s2", State: state, LiveState: state},
			{At: at.Add(5 * time.Second), Step: reconnect.Synced, Session: "s2"},
		},
	}
}

// lateDrop is a capture of a player who was refused 2 s past the grace period.
func lateDrop(player string, at time.Time) reconnect.Report {
	report := cleanDrop(player, at)
	report.Timeline = append(report.Timeline[:2],
		reconnect.Event{At: at.Add(33 * time.Second), Step: reconnect.Attempted, Session: "s2"},
		reconnect.Event{At: at.Add(33 * time.Second), Step: reconnect.Refused, Session: "s2", Reason: reconnect.GraceExpired})
	return report
}

// wrongRestore is a capture in which the player was sent another state than the world's.
func wrongRestore(player string, at time.Time, restored, live string) reconnect.Report {
	report := cleanDrop(player, at)
	report.Timeline[4].State, report.Timeline[4].LiveState = json.RawMessage(restored), json.RawMessage(live)
	return report
}

func complaint(player, message string) reconnect.Report {
	return reconnect.Report{Source: "eu", Player: player, Message: message}
}

func asFiled(report reconnect.Report) reconnect.Report {
	report.Kind = reconnect.Filed
	return report
}

func withAttributes(report reconnect.Report, attributes reconnect.Attributes) reconnect.Report {
	report.Attributes = attributes
	return report
}

// fixture is an inbox whose calls must succeed.
type fixture struct {
	*inbox.Inbox
	data *folder.Folder
	dir  string
	tb   testing.TB
}

const (
	day         = 24 * time.Hour
	segmentKeys = 4096
)

func openIn(tb testing.TB, dir string) fixture {
	tb.Helper()
	data, err := folder.Open(tb.Context(), dir)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, data.Close()) })
	return fixture{data.Inbox, data, dir, tb}
}

func (f fixture) exec(query string, args ...any) {
	f.tb.Helper()
	require.NoError(f.tb, f.data.Store.Exec(f.tb.Context(), query, args...))
}

// erase counts the reports that it erased.
func (f fixture) erase(source, player string) int {
	f.tb.Helper()
	erased, err := f.data.Erase(f.tb.Context(), source, player)
	require.NoError(f.tb, err)
	require.False(f.tb, erased.Pending)
	return erased.Reports
}

func newFixture(tb testing.TB) fixture {
	tb.Helper()
	return openIn(tb, tb.TempDir())
}

func (f fixture) add(report reconnect.Report) string {
	f.tb.Helper()
	id, err := f.Add(f.tb.Context(), report)
	require.NoError(f.tb, err)
	return id
}

func (f fixture) capture(captures ...reconnect.Report) {
	f.tb.Helper()
	require.NoError(f.tb, f.Capture(f.tb.Context(), captures, nil))
}

func (f fixture) configure(edit func(*settings.SourceSettings)) {
	f.tb.Helper()
	_, err := f.data.Settings.EnsureSource(f.tb.Context(), "eu")
	require.NoError(f.tb, err)
	_, err = f.data.Settings.UpdateSource(f.tb.Context(), "eu", edit)
	require.NoError(f.tb, err)
}

func (f fixture) report(id string) reconnect.Report {
	f.tb.Helper()
	report, err := f.Report(f.tb.Context(), id)
	require.NoError(f.tb, err)
	return report
}

func (f fixture) query(text string) search.Query {
	f.tb.Helper()
	q, err := search.Parse(text, noon())
	require.NoError(f.tb, err)
	return q
}

// players lists the player of each matching report, newest first.
func (f fixture) players(text string) []string {
	f.tb.Helper()
	page, err := f.Search(f.tb.Context(), f.query(text), "", 1000)
	require.NoError(f.tb, err)
	var players []string
	for _, report := range page.Items {
		players = append(players, report.Player)
	}
	return players
}

func (f fixture) all() []reconnect.Report {
	f.tb.Helper()
	var reports []reconnect.Report
	require.NoError(f.tb, f.Each(f.tb.Context(), search.Query{}, func(report reconnect.Report) error {
		reports = append(reports, report)
		return nil
	}))
	return reports
}

func (f fixture) issues(text string) []inbox.Issue {
	f.tb.Helper()
	page, err := f.Issues(f.tb.Context(), inbox.IssueListing{Query: f.query(text), Limit: 50, Now: noon()})
	require.NoError(f.tb, err)
	return page.Items
}

func (f fixture) onlyIssue() inbox.Issue {
	f.tb.Helper()
	issues := f.issues("")
	require.Len(f.tb, issues, 1)
	return issues[0]
}

// links maps the ID of each linked report to its relation.
func (f fixture) links(id string) map[string]string {
	f.tb.Helper()
	links, err := f.Links(f.tb.Context(), id)
	require.NoError(f.tb, err)
	relations := map[string]string{}
	for _, link := range links {
		relations[link.ID] = link.Relation
	}
	return relations
}

func (f fixture) importRows(source string, rows ...reconnect.Report) (added int) {
	f.tb.Helper()
	file := f.BeginImport(source)
	file.Name = "drops.csv"
	for batch := range slices.Chunk(rows, 3) { // small, so that like rows meet across batches
		n, err := file.Add(f.tb.Context(), batch)
		require.NoError(f.tb, err)
		added += n
	}
	require.NoError(f.tb, file.Close(f.tb.Context()))
	return added
}
