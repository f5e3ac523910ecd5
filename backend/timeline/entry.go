package timeline

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Entry is an event in its place in a History. A nil Entry is a step that was
// not seen, and its methods allow for that.
type Entry struct {
	*reconnect.Event
	Index int
	Owner *Session
}

// Time is when the step happened, or zero if that is unknown.
func (e *Entry) Time() time.Time {
	if e == nil {
		return time.Time{}
	}
	return e.At
}

// Is reports whether the entry is of a step.
func (e *Entry) Is(step reconnect.Step) bool {
	return e != nil && e.Step == step
}

// Why is the entry's reason, if it has one.
func (e *Entry) Why() reconnect.Reason {
	if e == nil {
		return ""
	}
	return e.Reason
}

// Before reports whether both steps were seen, and in this order.
func (e *Entry) Before(other *Entry) bool {
	return e != nil && other != nil && e.Index < other.Index
}

// Witness is who saw the step.
func (e *Entry) Witness() reconnect.Witness {
	if e.FromServer() {
		return reconnect.ByServer
	}
	return e.By
}

// FromServer reports whether the entry is the server's own account.
func (e *Entry) FromServer() bool {
	return FromServer(e.Event)
}

// FromServer reports whether an event is the server's own account, as one that
// names no witness is taken to be.
func FromServer(event *reconnect.Event) bool {
	return event.By != reconnect.ByClient && event.By != reconnect.ByTap
}

// Earliest is the first of the steps that were seen.
func Earliest(entries ...*Entry) *Entry {
	var first *Entry
	for _, entry := range entries {
		if first == nil || entry.Before(first) {
			first = entry
		}
	}
	return first
}

// Between is the time from one step to another, if both times are known.
func Between(from, to *Entry) (time.Duration, bool) {
	if from.Time().IsZero() || to.Time().IsZero() {
		return 0, false
	}
	return to.At.Sub(from.At), true
}

// Over reports whether one step is known to follow another by more than a limit.
func Over(from, to *Entry, limit time.Duration) bool {
	elapsed, known := Between(from, to)
	return known && elapsed > limit
}
