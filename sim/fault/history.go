package fault

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	// dropWithin is how long after a fault the drop that it caused may still show.
	dropWithin = 2 * time.Second
	// returnWithin is how long after an outage a client that is still retrying is expected back.
	returnWithin = 15 * time.Second
	keptEnded    = 32 // faults in a History, besides those that run
)

// History is the faults with an ID that one player has lately been given. It writes each
// ID on a step of the drop that the fault caused or fell into, which so takes it to
// that drop's report. The zero History is empty.
type History struct{ faults []injected }

type injected struct {
	id          string
	kind        Kind
	from, until time.Time
	outage      bool // it stops traffic, and does not only slow it
	unwritten   bool // its ID goes on the next step of a drop
	conditional bool // its ID goes on a drop only if one begins while it runs
}

// Progress is how far a fault has got with one player. It is zero once nothing more will come of it.
type Progress struct {
	// EndsAt is set while the fault runs.
	EndsAt time.Time
	// MayDrop says that it is too early to call the fault harmless.
	MayDrop bool
	// MayReturn says that it is too early to say that the player never came back.
	MayReturn bool
}

// Add notes a fault that is about to start. With dropped, it is sure to be part of a
// drop: it ends a connection, or the player is away already.
func (h *History) Add(now time.Time, f Fault, dropped bool) {
	if f.ID == "" {
		return
	}
	if len(h.faults) >= keptEnded {
		if i := slices.IndexFunc(h.faults, func(old injected) bool { return old.until.Before(now) }); i >= 0 {
			h.faults = slices.Delete(h.faults, i, i+1)
		}
	}
	added := injected{id: f.ID, kind: f.Kind, from: now, until: now, unwritten: dropped, conditional: !dropped}
	for _, part := range f.Parts(false) {
		if part.Kind.Lasts() {
			added.until = later(added.until, now.Add(part.For+part.Delay+part.Jitter))
		}
		added.outage = added.outage || !part.Kind.slows()
	}
	h.faults = append(h.faults, added)
}

// Mark writes on one of the player's events the IDs of the faults behind it.
func (h *History) Mark(event *reconnect.Event) {
	for i := range h.faults {
		if f := &h.faults[i]; f.unwritten && isStepOfDrop(event.Step) || f.conditional && h.caused(f, event) {
			event.FaultIDs, f.unwritten = append(event.FaultIDs, f.id), false
		}
	}
}

func isStepOfDrop(step reconnect.Step) bool {
	switch step {
	case reconnect.Dropped, reconnect.Detected, reconnect.Held, reconnect.Released, reconnect.GaveUp,
		reconnect.Attempted, reconnect.Accepted, reconnect.Refused, reconnect.Returned, reconnect.Joined:
		return true
	default:
		return false
	}
}

// caused reports whether an event begins a drop that is f's doing.
func (h *History) caused(f *injected, event *reconnect.Event) bool {
	if event.Fault != "" { // a drop in a silence is dated from its start, and named after the first fault in it
		return event.Step == reconnect.Dropped && !event.At.After(f.until) && (f.outage || event.Fault == string(f.kind))
	}
	// A tap cannot see why an end gave up on a slow network, so it names no fault.
	covers := func(f injected) bool { return !event.At.Before(f.from) && event.At.Before(f.until.Add(dropWithin)) }
	return (event.Step == reconnect.Dropped || event.Step == reconnect.Held) && covers(*f) &&
		!slices.ContainsFunc(h.faults, func(other injected) bool { return other.outage && covers(other) })
}

// Progress says how far the fault with an ID has got.
func (h *History) Progress(now time.Time, id string) (progress Progress) {
	f := h.find(id)
	if f == nil {
		return progress
	}
	if f.until.After(now) {
		progress.EndsAt = f.until
	}
	progress.MayDrop = f.unwritten || now.Before(f.until.Add(dropWithin))
	progress.MayReturn = slices.ContainsFunc(h.faults, func(other injected) bool {
		overlaps := !other.from.After(f.until) && !f.from.After(other.until)
		return overlaps && other.outage && other.kind.Lasts() && now.Before(other.until.Add(returnWithin))
	})
	return progress
}

// Running gives the kind of the fault with an ID, or "" unless it runs.
func (h *History) Running(now time.Time, id string) Kind {
	if f := h.find(id); f != nil && f.until.After(now) {
		return f.kind
	}
	return ""
}

// Latest gives the ID of the last fault.
func (h *History) Latest() string {
	if len(h.faults) == 0 {
		return ""
	}
	return h.faults[len(h.faults)-1].id
}

// Heal notes that the player's network faults have been ended early, and lists their IDs.
func (h *History) Heal(now time.Time) []string { return h.end(now, false) }

// Recover notes that the server is up early from a crash, and lists the IDs of what had it down.
func (h *History) Recover(now time.Time) []string { return h.end(now, true) }

func (h *History) end(now time.Time, crashes bool) (ids []string) {
	for i := range h.faults {
		if f := &h.faults[i]; f.until.After(now) && (f.kind == Crash) == crashes {
			f.until, ids = now, append(ids, f.id)
		}
	}
	return ids
}

// Settled reports whether every fault has been over for long enough to be forgotten.
func (h *History) Settled(now time.Time) bool {
	return !slices.ContainsFunc(h.faults, func(f injected) bool { return now.Before(f.until.Add(returnWithin)) })
}

func (h *History) find(id string) *injected {
	if i := slices.IndexFunc(h.faults, func(f injected) bool { return f.id == id }); i >= 0 {
		return &h.faults[i]
	}
	return nil
}
