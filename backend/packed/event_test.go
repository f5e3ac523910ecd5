package packed_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestEveryFieldIsKept(t *testing.T) {
	at := time.Date(1969, time.July, 20, 20, 17, 0, 1, time.UTC)
	event := reconnect.Event{
		At: at, Step: reconnect.Restored, Match: "m", Session: "s", Reason: "r", Active: []string{"s", ""},
		Token: reconnect.Token{Fingerprint: "f", IssuedAt: at, ExpiresAt: at.AddDate(8000, 0, 0)},
		Tick:  new(int64(0)), State: []byte(strings.Repeat("1", 70_000)), LiveState: []byte("2"),
		What: "w", Patch: []byte("[]"), Harmful: true, By: reconnect.ByTap, Inferred: true, Fault: "cut",
		FaultIDs: []string{"f1", "f2"}, Slot: "a", Node: "n", Grace: reconnect.Forever, Seq: new(int64(0)), Count: new(int64(7)),
		Attributes: reconnect.Attributes{"empty": "", "ping": -1.5, "yes": true, "no": false},
	}
	for field, value := range reflect.ValueOf(event).Fields() {
		assert.Equal(t, field.Name == "Player", value.IsZero(), "%s needs a place in a packed event, and in this test", field.Name)
	}
	assert.Equal(t, event, packed.Pack(&event).Unpack())

	events := []reconnect.Event{{Step: reconnect.Joined, Player: "ana"}, event}
	list, err := packed.List(events)
	require.NoError(t, err)
	assert.Equal(t, events, packed.UnpackList(list))
}

func TestAnUnknownStepIsRefused(t *testing.T) {
	_, err := packed.List([]reconnect.Event{{Step: "hopped"}})
	assert.ErrorIs(t, err, reconnect.ErrInvalid)
}

func TestEveryStepIsKept(t *testing.T) {
	for _, step := range reconnect.Steps {
		list, err := packed.List([]reconnect.Event{{Step: step}})
		require.NoError(t, err, "give the step a number in steps")
		assert.Equal(t, step, packed.UnpackList(list)[0].Step)
	}
}
