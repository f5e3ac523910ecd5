package timelinetest

import (
	"encoding/json"
	"flag"
	"testing"

	"pgregory.net/rapid"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Jumble generates timelines that no real server would send: any steps, for a
// few sessions, in any order.
func Jumble() *rapid.Generator[[]reconnect.Event] {
	states := []json.RawMessage{nil, nil, []byte(`{"score":1}`), []byte(`{"score":[2]}`), []byte(`[null]`), []byte(`7`)}
	patches := []json.RawMessage{
		nil, []byte(`[{"op":"replace","path":"/score","value":2}]`), []byte(`[{"op":"remove","path":"/0/x"}]`),
		[]byte(`[{"op":"test","path":"","value":null}]`), []byte(`[{"op":"add","path":"","value":null}]`),
	}
	reasons := []reconnect.Reason{
		"", reconnect.Timeout, reconnect.Replaced, reconnect.Left, reconnect.Kicked, reconnect.GraceExpired,
		reconnect.BadSignature, reconnect.TokenUsed, reconnect.TokenExpired, reconnect.AlreadyConnected,
	}
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) reconnect.Event {
		return reconnect.Event{
			At:      At(oneOf(t, 0, 0.1, 1, 2, 5, 12, 40, 200, 1000)),
			Step:    oneOf(t, reconnect.Steps...),
			Session: oneOf(t, "s1", "s2", "s3", ""),
			Reason:  oneOf(t, reasons...),
			Token:   reconnect.Token{Fingerprint: oneOf(t, "", "a", "b")},
			Active:  oneOf(t, nil, nil, nil, []string{"s2"}, []string{"s1", "s2"}),
			By:      oneOf(t, "", "", reconnect.ByClient, reconnect.ByTap),
			Slot:    oneOf(t, "", "", "a", "b"),
			Node:    oneOf(t, "", "", "n1", "n2"),
			Seq:     oneOf(t, nil, new(int64(1)), new(int64(4))),
			Count:   oneOf(t, nil, new(int64(1)), new(int64(3))),
			State:   oneOf(t, states...),
			Patch:   oneOf(t, patches...),
		}
	}), 0, 24)
}

func oneOf[T any](t *rapid.T, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, "")
}

// Seeded runs a package's tests with the same random cases every time, unless
// -rapid.seed asks for others.
func Seeded(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
