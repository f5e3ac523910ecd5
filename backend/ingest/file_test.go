package ingest_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// read gives a file's reports, and the cause of each bad row by line.
func read(tb testing.TB, file string, locale ingest.Locale) (reports []reconnect.Report, bad map[int]string) {
	tb.Helper()
	bad = map[int]string{}
	for row, err := range ingest.Rows(strings.NewReader(file), locale) {
		require.NoError(tb, err)
		if row.Err != nil {
			bad[row.Line] = row.Err.Error()
		} else {
			reports = append(reports, row.Report)
		}
	}
	return reports, bad
}

func readClean(tb testing.TB, file string) []reconnect.Report {
	tb.Helper()
	reports, bad := read(tb, file, ingest.Locale{})
	require.Empty(tb, bad, file)
	return reports
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "at,player,outcome,gap_ms,grace_ms,build,loss\n" +
		"2027-01-02T10:00:00Z,José,resumed,12000,30000,1.10,0.5\n" +
		"2027-01-14T15:30:00Z,007,never_returned,,30000,,\n"
	policy := reconnect.Terms{Grace: 30_000}
	want := []reconnect.Report{{
		Kind: reconnect.Capture, Player: "José", Policy: policy, Attributes: reconnect.Attributes{"build": "1.10", "loss": 0.5},
		Summary: reconnect.Summary{At: ten, Outcome: reconnect.OutcomeResumed, Gap: new(reconnect.Millis(12_000))},
	}, {
		Kind: reconnect.Capture, Player: "007", Policy: policy,
		Summary: reconnect.Summary{At: time.Date(2027, 1, 14, 15, 30, 0, 0, time.UTC), Outcome: reconnect.OutcomeNeverReturned},
	}}
	change := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	dates := func(first, second string) string {
		return change("2027-01-02T10:00:00Z", first, "2027-01-14T15:30:00Z", second)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(change(",", "\t"))
	require.NoError(t, err)
	header, _, _ := strings.Cut(clean, "\n")

	for name, file := range map[string]string{
		"clean":            clean,
		"Excel on Windows": "\uFEFF" + change("\n", "\r\n"),
		"Excel on a Mac":   change("\n", "\r"),
		"Unicode text":     utf16,
		"German":           "sep=;\n" + change(",", ";", "0.5", "0,5", "12000", "12.000,00", "30000", "30.000"),
		"title":            "Reconnects, January\n\n# exported today\n" + clean,
		"empty rows":       change("\n", ",,\n\n,,,\n"),
		"pasted together":  change("0.5\n", "0.5\n"+header+"\n"),
		"typed names":      change("at,player,outcome,gap_ms", "Timestamp, User ID, OUTCOME, Gap (ms)", "never_returned", "Never Returned"),
		"typed values":     change("12000", `"12,000"`, "30000", "30 s", "returned,,", "returned,N/A,", "007", `="007"`),
		"row numbers":      "," + change("\n2", "\n1,2"),
		"month first":      dates("1/2/2027 10:00 AM", "1/14/2027 3:30 PM"),
		"day first":        dates("02/01/2027 10:00", "14/01/2027 15:30"),
		"date column":      change("at,", "Date,"),
		"date and time":    change("at,", "Date,Time,", "2027-01-02T10:00:00Z", "1/2/2027,10:00", "2027-01-14T15:30:00Z", "1/14/2027,3:30 PM"),
		"compact dates":    dates("202701021000", "20270114153000"),
		"JavaScript dates": dates("Sat Jan 02 2027 11:00:00 GMT+0100 (Central European Standard Time)", "Thu Jan 14 2027 15:30:00 GMT"),
		"thousands points": change(",", ";", "0.5", "0,5", "12000", "12.000", "30000", "30.000"),
		"filter above":     "Outcome,All\n" + clean,
		"typed words":      change("resumed", "ｒｅｓｕｍｅｄ", "never_returned", "Never returned."),
		"serial dates":     dates("46389.416666667", "46401.645833333"),
	} {
		assert.Equal(t, want, readClean(t, file), name)
	}
}

func TestAmbiguousValuesNeedAnOption(t *testing.T) {
	const file = "at;outcome;gap_ms\n01/02/2027;resumed;5\n2027-02-01;resumed;1.234\n"
	_, bad := read(t, file, ingest.Locale{})
	assert.Contains(t, bad[2], "--date-order")
	assert.Contains(t, bad[3], `"1.234" could be 1.234 or 1234`)

	reports, bad := read(t, file, ingest.Locale{DateOrder: ingest.DayFirst, Decimal: ingest.DecimalComma})
	require.Empty(t, bad)
	assert.Equal(t, reports[1].At, reports[0].At)
	assert.EqualValues(t, 1234, *reports[1].Gap)
}

func TestHalfARowProvesNothing(t *testing.T) {
	const head, cut = "outcome,gap_ms\n", "resumed,1.2"
	blank := strings.Repeat("\n", 64<<10-len(head)-len(cut))
	_, bad := read(t, strings.ReplaceAll(head+blank+cut+"34\n", ",", ";"), ingest.Locale{})
	require.Len(t, bad, 1)
	assert.Contains(t, bad[len(blank)+2], "--decimal")
}

func TestABadCSVRowCostsOnlyItself(t *testing.T) {
	for row, cause := range map[string]string{
		"won,,":                 `outcome: "won" is not one of`,
		"resumed,a, b,c,d":      "5 cells under a header of 4",
		`resumed,"never closed`: "a quoted cell is not closed",
		"resumed,Jos\xe9,":      "message: not UTF-8",
		"resumed,,1.79888E+12":  "a spreadsheet has rounded",
		"resumed,,,7.65612E+16": "player: \"7.65612E+16\" is a long number",
		"resumed," + strings.Repeat("x", ingest.MaxReportBytes): "larger than the limit of 1.0 MiB",
	} {
		reports, bad := read(t, "outcome,message,at,player\nresumed,\"two\nlines\",\n"+row+"\nresumed,6\" screen,\n", ingest.Locale{})
		require.Len(t, bad, 1, cause)
		assert.Contains(t, bad[4], cause)
		require.Len(t, reports, 2, cause)
		assert.Equal(t, []string{"two\nlines", `6" screen`}, []string{reports[0].Message, reports[1].Message})
	}
}

func TestJSONFiles(t *testing.T) {
	indented := sample(t)
	report := parse(t, indented)
	line := asJSON(t, report) + "\n"
	for _, file := range []string{indented + indented, "[" + indented + "," + indented + "]", line + line} {
		assert.Equal(t, []reconnect.Report{report, report}, readClean(t, file))
	}

	reports, bad := read(t, line[:50]+"\n"+`{"outcome": "resumed", "kind": "capture", "id": 7}`+"\n{}\n", ingest.Locale{})
	assert.Equal(t, []reconnect.Report{{
		Kind: reconnect.Capture, Attributes: reconnect.Attributes{"id": "7"},
		Summary: reconnect.Summary{Outcome: reconnect.OutcomeResumed},
	}}, reports)
	assert.Contains(t, bad[1], "not valid JSON")
	assert.Contains(t, bad[3], "a report needs")

	reports, bad = read(t, "// exported today\n"+indented+"\n{\"message\": \"Jos\xe9\"}", ingest.Locale{})
	assert.Equal(t, []reconnect.Report{report}, reports)
	assert.Contains(t, bad[strings.Count(indented, "\n")+3], "not UTF-8")
}

func TestRowsSayHowFarTheyAre(t *testing.T) {
	var offsets []int64
	for row, err := range ingest.Rows(strings.NewReader("outcome\nresumed\nrefused\n"), ingest.Locale{}) {
		require.NoError(t, err)
		offsets = append(offsets, row.Offset)
	}
	assert.Equal(t, []int64{16, 24}, offsets)
}

func TestFilesThatCannotBeRead(t *testing.T) {
	broken := func(head string) io.Reader {
		return io.MultiReader(strings.NewReader(head), iotest.ErrReader(errors.New("disk failed")))
	}
	for _, test := range []struct {
		file  io.Reader
		cause string
	}{
		{strings.NewReader("PK\x03\x04\x00\x00"), "neither JSON nor CSV"},
		{strings.NewReader("name,score\nana,3\n"), `an "outcome", a "message" or a "step"`},
		{strings.NewReader("outcome,Gap ms,gap_ms\n"), `two columns are named "gap_ms"`},
		{strings.NewReader(`[{"message": "hi"},`), "before the ] that closes its list"},
		{broken("outcome\n" + strings.Repeat("resumed\n", 10_000)), "disk failed"},
		{broken(strings.Repeat(" ", 100) + `{"message": "` + strings.Repeat("x", 70_000)), "disk failed"},
	} {
		var last error
		for _, err := range ingest.Rows(test.file, ingest.Locale{}) {
			last = err
		}
		assert.ErrorContains(t, last, test.cause)
	}
}

func BenchmarkCSV(b *testing.B) {
	const size = 20_000
	file := "at,player,outcome,gap_ms,platform,ping_ms\n" + strings.Repeat("2027-01-02 10:00:00,ana,resumed,12000,android,180\n", size)
	for b.Loop() {
		readClean(b, file)
	}
	b.ReportMetric(float64(b.N*size)/b.Elapsed().Seconds(), "rows/s")
}
