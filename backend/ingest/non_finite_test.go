package ingest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/ingest"
)

func TestANumberThatIsNotFiniteCostsOnlyItself(t *testing.T) {
	for _, number := range []string{"NaN", "Infinity", "-Infinity", "nan", "-nan", "inf", "-inf", "-nan(ind)", "-∞"} {
		event := `{"at": "2027-01-02T10:00:00Z", "step": "dropped", "player": "ana", "tick": ` + number + `,
			"attributes": {"ping_ms":` + number + `},
			"state": {"name": "\":NaN,inf", "at": [` + number + `,` + number + `, 2], "speed":` + number + `}}`
		const want = `{"name": "\":NaN,inf", "at": [null, null, 2], "speed": null}`

		report, err := ingest.Report([]byte(`{"timeline": [` + event + `]}`))
		require.NoError(t, err, number)
		assert.JSONEq(t, want, string(report.Timeline[0].State), number)

		events, rejects, err := ingest.Events([]byte(event), ten)
		require.NoError(t, err, number)
		require.Empty(t, rejects, number)
		assert.JSONEq(t, want, string(events[0].State), number)
	}
}

func TestOtherBareWordsAreStillRefused(t *testing.T) {
	_, err := ingest.Report([]byte(`{"message": "lost", "player": Nancy}`))
	assert.ErrorContains(t, err, "not valid JSON")
}
