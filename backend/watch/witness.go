package watch

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// reconcile rewrites what a tap or a client saw into the server's names for
// sessions and matches, so that both accounts of a drop read as one.
func reconcile(events []*record) []*record {
	withdrawReturns(events)
	outsider := outsiders(events)
	if outsider == nil {
		return events
	}
	names, reasons := pairSessions(events, outsider), serversReasons(events)
	var current string // the newest admitted session
	var ended bool
	kept := events[:0]
	for _, e := range events {
		if outsider(e) && !rename(e, names, current, ended) {
			continue
		}
		if e.By == reconnect.ByTap && e.Step == reconnect.Closed {
			e.Reason = cmp.Or(reasons[e.Session], e.Reason) // on the wire, a takeover can look like a kick
		}
		if admits(e.Step) || current == "" {
			current, ended = e.Session, false
		}
		ended = ended || (e.Session == current && (e.Step == reconnect.Held || e.Step == reconnect.Closed))
		kept = append(kept, e)
	}
	return kept
}

// serversReasons gives why each session was closed, where the server said.
func serversReasons(events []*record) map[string]reconnect.Reason {
	reasons := map[string]reconnect.Reason{}
	for _, e := range events {
		if e.Step == reconnect.Closed && e.Reason != "" && timeline.FromServer(&e.Event) {
			reasons[e.Session] = e.Reason
		}
	}
	return reasons
}

// withdrawReturns makes an attempt of a return that the server refused in the same
// breath. Some servers log a player as in before their last check.
func withdrawReturns(events []*record) {
	for i := 1; i < len(events); i++ {
		in, next := events[i-1], events[i]
		if in.Step == reconnect.Returned && next.Step == reconnect.Refused && in.Session != "" && in.Session == next.Session &&
			next.At.Sub(in.At) <= timeline.Echo {
			in.Step = reconnect.Attempted
		}
	}
}

// outsiders tells the events whose session IDs are not the server's. It is nil
// if there are none, or if the server has named no session.
func outsiders(events []*record) func(*record) bool {
	if !slices.ContainsFunc(events, func(e *record) bool { return !timeline.FromServer(&e.Event) }) {
		return nil
	}
	servers := map[string]bool{}
	for _, e := range events {
		if timeline.FromServer(&e.Event) && e.Session != "" {
			servers[e.Session] = true
		}
	}
	outsider := func(e *record) bool {
		return e.By == reconnect.ByTap || (e.By == reconnect.ByClient && e.Session != "" && !servers[e.Session])
	}
	if len(servers) > 0 && slices.ContainsFunc(events, outsider) {
		return outsider
	}
	return nil
}

// pairSessions finds the server's name for each outside session whose handshake
// the server saw too. An answered session that it did not see keeps its own name.
func pairSessions(events []*record, outsider func(*record) bool) map[string]string {
	names, taken := map[string]string{}, map[int]bool{}
	refuses := func(step reconnect.Step) bool { return step == reconnect.Refused }
	attempts := func(step reconnect.Step) bool { return step == reconnect.Attempted }
	for _, alike := range []func(reconnect.Step) bool{admits, refuses, attempts} {
		for i, e := range events {
			if !alike(e.Step) || !outsider(e) || names[e.Session] != "" {
				continue
			}
			twin := nearest(events, i, func(j int) bool { return !taken[j] && alike(events[j].Step) && timeline.FromServer(&events[j].Event) })
			if twin >= 0 {
				names[e.Session], taken[twin] = events[twin].Session, true
			} else if !mayBeNewAddress(e.Step) {
				names[e.Session] = e.Session
			}
		}
	}
	return names
}

// nearest finds the event closest in time to events[i] that fits and can be an
// echo of it, or gives -1.
func nearest(events []*record, i int, fits func(int) bool) int {
	best, distance := -1, timeline.Echo
	from, _ := slices.BinarySearchFunc(events, events[i].At.Add(-distance), func(e *record, at time.Time) int { return e.At.Compare(at) })
	for j := from; j < len(events) && events[j].At.Sub(events[i].At) <= distance; j++ {
		if apart := events[j].At.Sub(events[i].At).Abs(); apart <= distance && fits(j) {
			best, distance = j, apart
		}
	}
	return best
}

// rename gives an outside event the server's names, and reports whether to keep it.
func rename(e *record, names map[string]string, current string, ended bool) bool {
	own := e.Session
	name, paired := names[own]
	switch {
	case current != "" && aboutThePlayer(e.Step):
		e.Session, e.Match = "", "" // a client may keep one name for itself across sessions
		return true
	case !paired && (current == "" || (ended && mayBeNewAddress(e.Step))):
		name = own
	case !paired && mayBeNewAddress(e.Step):
		return false // a new address, on a session that the server carried on with
	case !paired || (e.Step == reconnect.Dropped && current != ""):
		name = current // one UDP address can outlast many sessions
	}
	names[own] = name
	e.Session, e.Match, e.Active = name, "", nil
	return true
}

func admits(step reconnect.Step) bool {
	return step == reconnect.Joined || step == reconnect.Accepted || step == reconnect.Returned
}

func mayBeNewAddress(step reconnect.Step) bool {
	return step == reconnect.Joined || step == reconnect.Returned
}

func aboutThePlayer(step reconnect.Step) bool {
	switch step {
	case reconnect.Playing, reconnect.Stalled, reconnect.Failed, reconnect.Suspended, reconnect.Woke, reconnect.GaveUp:
		return true
	default:
		return false
	}
}
