package ingest_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func asCSV(tb testing.TB, reports ...reconnect.Report) string {
	tb.Helper()
	var file strings.Builder
	require.NoError(tb, ingest.WriteCSV(&file, func(yield func(reconnect.Report, error) bool) {
		for _, report := range reports {
			if !yield(report, nil) {
				return
			}
		}
	}))
	return file.String()
}

// summaryOnly is a stored capture whose timeline has expired.
func summaryOnly() reconnect.Report {
	return reconnect.Report{
		ID: "r1", Kind: reconnect.Capture, Source: "eu", Player: "ana", Policy: reconnect.Terms{Grace: 30_000},
		Summary: reconnect.Summary{At: ten, Outcome: reconnect.OutcomeResumed, Gap: new(reconnect.Millis(0)), SlotHeld: new(true)},
	}
}

func TestStoredReportsReadBackUnchanged(t *testing.T) {
	expired := summaryOnly()
	expired.Findings = []reconnect.Finding{{Name: reconnect.FoundStaleRestore, Class: reconnect.ClassBug, Summary: "Stale."}}
	whole := parse(t, sample(t))
	assert.Equal(t, []reconnect.Report{expired, whole}, readClean(t, asJSON(t, expired)+"\n"+asJSON(t, whole)))
}

func TestCSVKeepsFormulasAsTextAndImportsBack(t *testing.T) {
	for _, typed := range []string{`=HYPERLINK("x")`, `="x"`, "+1 lag", "-ping", "@ana", "\t=1+1", "'=1+1", "'tis", "null", "a,\"b\"\nc"} {
		report := summaryOnly()
		report.Player, report.Message = typed, typed
		report.Attributes = reconnect.Attributes{"note": typed, "=Name": "x", "outcome": "won", "offset": -1.234, "paid": true}
		file := asCSV(t, report)

		table, err := csv.NewReader(strings.NewReader(file)).ReadAll()
		require.NoError(t, err)
		for _, cell := range append(table[0], table[1]...) {
			if cell != "-1.234" {
				assert.NotRegexp(t, `^[=+\-@\t\r]`, cell)
			}
		}
		assert.Equal(t, []reconnect.Report{report}, readClean(t, file))
	}
}

func TestCSVBoundsItsColumnsAndLosesNoAttribute(t *testing.T) {
	var reports []reconnect.Report
	for i := range 250 {
		report := summaryOnly()
		report.Attributes = reconnect.Attributes{fmt.Sprint("a", i): "x"}
		reports = append(reports, report)
	}
	file := asCSV(t, reports...)
	assert.NotContains(t, file, ",a249")
	assert.Equal(t, reports, readClean(t, file))
}

func TestCSVHoldsNoTerminalEscapes(t *testing.T) {
	report := summaryOnly()
	report.Message, report.Attributes = "\x1b[2J", reconnect.Attributes{"\x1b[2J": "\u009b2J\r"}
	assert.NotRegexp(t, "[\x1b\u009b\r]", asCSV(t, report))
}
