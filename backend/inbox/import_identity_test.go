package inbox_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestFilesThatNumberTheirRowsKeepThemAll(t *testing.T) {
	for name, shape := range map[string]struct{ players, datesOnly bool }{
		"dates": {false, true}, "dates and players": {true, true}, "times": {false, false}, "times and players": {true, false},
	} {
		f := newFixture(t)
		importFile := func(region string, gap reconnect.Millis) inbox.ImportCounts {
			rows := make([]reconnect.Report, 3)
			for i := range rows {
				row := &rows[i]
				row.Kind, row.Outcome, row.At, row.Gap = reconnect.Capture, reconnect.OutcomeResumed, noon(), &gap
				row.Attributes = reconnect.Attributes{"id": strconv.Itoa(i + 1)}
				if shape.players {
					row.Player = region + strconv.Itoa(i)
				}
				if !shape.datesOnly {
					row.At = row.At.Add(time.Duration(10*len(region)+i) * time.Second)
				}
			}
			imp := f.BeginImport("eu")
			imp.Name, imp.DatesOnly = region+".csv", shape.datesOnly
			_, err := imp.Add(t.Context(), rows)
			require.NoError(t, err)
			require.NoError(t, imp.Close(t.Context()))
			return imp.ImportCounts
		}
		assert.Equal(t, inbox.ImportCounts{Added: 3}, importFile("paris", 100), name)
		assert.Equal(t, inbox.ImportCounts{Added: 3}, importFile("oslo", 200), name)
		assert.Equal(t, inbox.ImportCounts{Duplicates: 3}, importFile("oslo", 200), name)
		assert.Equal(t, inbox.ImportCounts{Replaced: 3}, importFile("oslo", 300), name)
		assert.Equal(t, inbox.ImportCounts{Duplicates: 3}, importFile("paris", 100), name)
	}
}
