package api_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/transfer"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/logs"
	"github.com/rejoin-console/rejoin/backend/logs/logstest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func importFile(c *consoletest.Console, source, name string, lines ...string) transfer.Result {
	c.TB.Helper()
	return consoletest.Call[transfer.Result](c.Client, "POST /sources/"+source+"/import?name="+name, strings.Join(lines, "\n"))
}

func countReports(c *consoletest.Console, source string) int {
	return consoletest.Call[consoletest.List[any]](c.Client, "GET /reports?q=source:"+source, nil).Total
}

func rowsOf(count int, row func(n int) string) (rows []string) {
	for n := range count {
		rows = append(rows, row(n))
	}
	return rows
}

func TestAFileThatComesAgain(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	random := rand.New(rand.NewPCG(1, 2))
	outcome := func() string { return []string{"resumed", "resumed", "resumed", "refused"}[random.IntN(4)] }
	for source, row := range map[string]func(n int) string{
		"named":  func(n int) string { return fmt.Sprintf(",%d,p%d,resumed,ios", 1798884000+n/2*60, n/2) },
		"ids":    func(n int) string { return fmt.Sprintf("d%d,,,resumed,ios", n) },
		"timed":  func(n int) string { return fmt.Sprintf(",%d,,resumed,ios", 1798884000+n) },
		"varied": func(n int) string { return fmt.Sprintf(",,,resumed,model %d", n) },
		"alike":  func(int) string { return ",2027-01-02,," + outcome() + ",ios" },
	} {
		const header = "id,at,player,outcome,platform"
		rows := rowsOf(600, row)
		first := importFile(c, source, "a.csv", slices.Concat([]string{header}, rows[:40], []string{",,,won,"}, rows[40:])...)
		require.Equal(t, []int{600, 1}, []int{first.Added, first.Rejected}, source)

		withoutBadRow := importFile(c, source, "b.csv", slices.Concat([]string{header}, rows)...)
		assert.Equal(t, inbox.ImportCounts{Duplicates: 600}, withoutBadRow.ImportCounts, source)
		renamed := importFile(c, source, "a.csv", slices.Concat([]string{"id,at,player,outcome,device"}, rows)...)
		assert.Equal(t, inbox.ImportCounts{Replaced: 600}, renamed.ImportCounts, source)
		assert.Equal(t, 600, countReports(c, source), source)
	}

	for _, row := range []func(int) string{
		func(int) string { return "2027-01-02," + outcome() }, func(int) string { return "2027-01-03,resumed" },
	} {
		assert.Equal(t, 500, importFile(c, "dates", "eu.csv", append([]string{"date,outcome"}, rowsOf(500, row)...)...).Added)
		assert.Equal(t, 501, importFile(c, "dates", "us.csv", append([]string{"date,outcome"}, rowsOf(501, row)...)...).Added)
	}

	importFile(c, "numbered", "eu.csv", "id,at,player,outcome", "1,2027-01-02 10:00,ana,resumed", "1,2027-01-02 10:00,ana,resumed")
	for range 2 {
		importFile(c, "numbered", "us.csv", "id,at,player,outcome", "1,2027-01-02 11:00,bo,resumed")
		assert.Equal(t, 2, countReports(c, "numbered"))
	}
}

func TestACorrectionReplacesItsReportAndCanBeUndone(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	const header = "at,player,outcome,message,source"
	first := importFile(c, "eu", "a.csv", header, "2027-01-02 10:00,ana,refused,sword,ads")
	before := c.Reports("source:eu sword attr.source:ads")
	require.Len(t, before, 1)

	second := importFile(c, "eu", "a.csv", header, "2027-01-02 10:00,ana,resumed,shield,ads", "2027-01-02 10:01,bo,resumed,,")
	assert.Equal(t, inbox.ImportCounts{Added: 1, Replaced: 1}, second.ImportCounts)
	assert.Equal(t, before[0].ID, c.Await("outcome:resumed shield").ID)
	assert.Empty(t, c.Reports("sword"))
	assert.Equal(t, 2, consoletest.Call[consoletest.List[any]](c.Client, "GET /imports", nil).Total)

	assert.Equal(t, http.StatusConflict, c.Do(fmt.Sprint("DELETE /imports/", first.Import), nil).Status)
	consoletest.Call[any](c.Client, fmt.Sprint("DELETE /imports/", second.Import), nil)
	assert.Equal(t, before, c.Reports("source:eu"))
	assert.Len(t, c.Reports("sword"), 1)
	consoletest.Call[any](c.Client, fmt.Sprint("DELETE /imports/", first.Import), nil)
	assert.Empty(t, c.Reports("source:eu"))
	assert.Equal(t, http.StatusNotFound, c.Do(fmt.Sprint("DELETE /imports/", first.Import), nil).Status)
}

func TestErasingAPlayerErasesWhatAnImportReplaced(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	importFile(c, "eu", "a.csv", "id,player,outcome", "d1,zorblax,resumed")
	importFile(c, "eu", "a.csv", "id,player,outcome", "d1,bo,resumed")
	consoletest.Call[any](c.Client, "POST /erasures", `{"player": "zorblax"}`)
	assert.Zero(t, tracesOf(t, c, "zorblax"))
}

func TestOverlappingCopiesOfALog(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	var log strings.Builder
	truth, err := logstest.Unreal{Seed: 3, Sessions: 100, Every: time.Minute}.Write(&log)
	require.NoError(t, err)
	lines := strings.Split(log.String(), "\n")
	drops := func(source string) (all []string) {
		for _, report := range c.Reports("source:" + source) {
			all = append(all, fmt.Sprint(report.Player, report.At, report.Outcome, report.Gap, report.Findings))
		}
		return all
	}

	whole := importFile(c, "whole", "server.log", lines...)
	assert.Equal(t, "unreal", whole.Format)
	require.Equal(t, truth.Timeouts, countReports(c, "whole"))
	assert.Zero(t, tracesOf(t, c, "s3cret"))
	assert.Equal(t, inbox.ImportCounts{Duplicates: whole.Added}, importFile(c, "whole", "copy.log", lines...).ImportCounts)

	late := importFile(c, "parts", "late.log", lines[200:]...)
	lateDrops := drops("parts")
	early := importFile(c, "parts", "early.log", lines[:350]...)
	assert.Equal(t, whole.Added, late.Added+early.Added)
	assert.Equal(t, drops("whole"), drops("parts"))

	consoletest.Call[any](c.Client, fmt.Sprint("DELETE /imports/", early.Import), nil)
	assert.Equal(t, lateDrops, drops("parts"))
	consoletest.Call[any](c.Client, fmt.Sprint("DELETE /imports/", late.Import), nil)
	assert.Empty(t, drops("parts"))
	assert.Equal(t, whole.Added, importFile(c, "parts", "server.log", lines...).Added)
}

func TestAFormWithAFormatAndRolledFiles(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(t, form.WriteField("format", `{name: mine, rules: [
		{match: '(?P<player>\w+) is #(?P<session>\d+)', step: joined}, {match: '#(?P<session>\d+) lost', step: closed, reason: timeout}]}`))
	for i, line := range []string{"23:59:00 ana is #1", "00:01:00 #1 lost"} {
		file, err := form.CreateFormFile("file", fmt.Sprintf("2027-01-0%d.log", i+1))
		require.NoError(t, err)
		fmt.Fprintln(file, line)
	}
	require.NoError(t, form.Close())

	preview := consoletest.Call[logs.Preview](c.Client, "POST /imports/preview", body.Bytes(), "Content-Type", form.FormDataContentType())
	assert.Equal(t, "mine", preview.Format)
	require.Len(t, preview.Events, 1)
	assert.Equal(t, reconnect.Returned, preview.Events[0].Step)
	assert.Empty(t, c.Reports(""))

	consoletest.Call[any](c.Client, "POST /sources/eu/import?zone=%2B01:00", body.Bytes(), "Content-Type", form.FormDataContentType())
	assert.Equal(t, time.Date(2027, time.January, 1, 23, 1, 0, 0, time.UTC), c.Await("player:ana cause:timeout").At)

	assert.Contains(t, c.Do("POST /sources/eu/import", "what is this\n").Body, "The built-in formats are")
	assert.Contains(t, c.Do("POST /sources/eu/import?format=../go.mod", "x").Body, "is not a built-in format")
}

func TestUnrelatedErrorsOpenAsIgnored(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	importFile(c, "eu", "sentry.jsonl",
		`{"event_id": "1", "level": "error", "message": "Texture not found"}`, `{"event_id": "2", "level": "error", "message": "Rejoin failed"}`)
	open := consoletest.Call[consoletest.List[inbox.Issue]](c.Client, "GET /issues?q=is:open", nil).Items
	require.Len(t, open, 1)
	assert.Equal(t, "Rejoin failed", open[0].Title)
	assert.Len(t, c.Reports("unrelated:true is:ignored"), 1)
}
