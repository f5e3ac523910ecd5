package hub

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/activity"
)

func TestAFaultThatWasRunningWhenTheConsoleWasKilledIsCutShort(t *testing.T) {
	r, ctx := newRig(t, Sim), t.Context()
	for _, id := range []string{"finished", "running"} {
		require.NoError(t, r.data.Activity.RecordAction(ctx, Sim, activity.Action{FaultID: id, Lasts: true}, "ana"))
	}
	require.NoError(t, r.data.Activity.NoteFinished(ctx, map[string][]string{"ana": {"finished"}}))

	r.halt()
	r.start(r.data, Sim)
	for id, cancelledBy := range map[string]string{"finished": "", "running": "a stop of Rejoin"} {
		result, err := r.FaultResult(ctx, id, "")
		require.NoError(t, err)
		assert.Equal(t, cancelledBy, result.CancelledBy, id)
	}
}
