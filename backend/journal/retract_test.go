package journal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

func TestRetractingPutsALongHistoryBackInSmallBatches(t *testing.T) {
	r := newRig(t)
	events := watchtest.Events(t, "ana", watchtest.Marathon(20, 50))
	kept, unwanted := events[:len(events)-3], events[len(events)-3:]
	r.append(kept...)
	r.cut()
	sums, err := r.Journal.NewAmong(t.Context(), "eu", unwanted)
	require.NoError(t, err)
	r.append(unwanted...)
	r.cut()

	r.limits.RoundBytes = 200
	removed, err := r.cutter().Retract(t.Context(), journal.Retraction{Since: unwanted[0].At, Until: unwanted[2].At, Sums: sums})
	require.NoError(t, err)
	assert.Equal(t, 3, removed)
	assert.Greater(t, r.count("batches"), 5)

	r.finish()
	r.requireReportsOf(t, kept)
}
