package ingest_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// requireStable checks that a report which was let in can be exported and comes back the same.
func requireStable(t *testing.T, report reconnect.Report) {
	t.Helper()
	back := readClean(t, asJSON(t, report))
	require.Len(t, back, 1)
	require.JSONEq(t, asJSON(t, report), asJSON(t, back[0]))
}

func FuzzReport(f *testing.F) {
	f.Add([]byte(sample(f)))
	f.Add([]byte(`{"Outcome": "resumed", "at": "Jan 2, 2027 3:04 PM +01", "gapMs": "1 200,5", "attributes": {"a": {"b": [1]}, "token": 7}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		report, err := ingest.Report(body)
		if err != nil {
			require.ErrorIs(t, err, reconnect.ErrInvalid)
			return
		}
		requireStable(t, report)
	})
}

func FuzzEvents(f *testing.F) {
	f.Add([]byte("[" + joined + ",7," + joined + "]"))
	f.Add([]byte(joined + "\n{\"step\n" + `{"step": "held", "player": 1, "token": "hunter22", "state": ["hunter22"]}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		events, _, err := ingest.Events(body, ten)
		require.NoError(t, err)
		if len(events) > 0 {
			again, rejects, _ := ingest.Events([]byte(asJSON(t, events)), ten)
			require.Empty(t, rejects)
			require.Len(t, again, len(events))
		}
	})
}

func FuzzRows(f *testing.F) {
	f.Add([]byte("Title\n\nat;Outcome;gap_ms;note\r\n14/01/2027 10:00;resumed;1.200,5;\"a\"\"\nb\"\r\n46389,5;\"refused"))
	f.Add([]byte(`[{"event_id": "1", "tags": [["match", 7]], "exception": [{"type": "E"}]}, {"message": "hi"}]`))
	f.Fuzz(func(t *testing.T, file []byte) {
		for row, err := range ingest.Rows(bytes.NewReader(file), ingest.Locale{}) {
			switch {
			case err != nil:
				require.ErrorIs(t, err, reconnect.ErrInvalid)
			case row.Err != nil:
				require.Positive(t, row.Line)
			case row.Report.ID == "": // only a stored report has both an id and findings
				requireStable(t, row.Report)
			}
		}
	})
}

func FuzzEnvelope(f *testing.F) {
	f.Add([]byte(feedbackEnvelope))
	f.Fuzz(func(t *testing.T, body []byte) {
		envelope, err := ingest.OpenEnvelope(body)
		if err != nil {
			require.ErrorIs(t, err, reconnect.ErrInvalid)
		} else if report, err := envelope.Report(); err == nil {
			requireStable(t, report)
		}
	})
}
