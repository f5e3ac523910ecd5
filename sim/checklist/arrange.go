package checklist

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// arrange mends what the lag of printed lines and a tap's blindness do to one player's events.
func arrange(events []reconnect.Event) []reconnect.Event {
	events = slices.Clone(events)
	backdateServer(events)
	backdatePlay(events)
	backdateDetection(events)
	backdateReplacement(events)
	return findRefusals(events)
}

// longestLag is how late a printed line may be. A machine that is slower has stalled.
const longestLag = longestStall

// backdatePlay moves a playing that arrived after a link was lost to just before, where
// it would otherwise pass for a recovery. Its line was late or, once the server has
// let the session go, its client was reading what had queued up while it was frozen.
func backdatePlay(events []reconnect.Event) {
	seen := said(events).by(reconnect.ByTap)
	for _, lost := range said(events).steps(reconnect.Dropped, reconnect.Suspended, reconnect.Held) {
		until := lost.At.Add(longestLag)
		if lost.Step == reconnect.Held {
			earlier := seen.where(func(e *reconnect.Event) bool { return e.At.Before(lost.At) })
			if lost.By != reconnect.ByTap || earlier.where(answers).last(reconnect.Steps...).Session != lost.Session {
				continue
			}
			until = lost.At.Add(fault.LongestFor)
		}
		for _, next := range seen.steps(reconnect.Attempted, reconnect.Joined) {
			if !next.At.Before(lost.At) && next.At.Before(until) {
				until = next.At
			}
		}
		for i := range events {
			if e := &events[i]; e.Step == reconnect.Playing && !e.At.Before(lost.At) && e.At.Before(until) {
				e.At = lost.At.Add(-time.Microsecond)
			}
		}
	}
}

// backdateDetection moves a client's detected that arrived just after its next attempt
// to just before, unless the tap saw that attempt's link end. It would pass for a second drop.
func backdateDetection(events []reconnect.Event) {
	seen := said(events).by(reconnect.ByTap)
	for _, attempt := range seen.steps(reconnect.Attempted) {
		until := attempt.At.Add(longestLag)
		ended := seen.where(func(e *reconnect.Event) bool {
			return e.Session == attempt.Session && e.At.Before(until.Add(longestLag))
		}).has(reconnect.Dropped, reconnect.Held, reconnect.Closed, reconnect.Refused)
		for i := 0; i < len(events) && !ended; i++ {
			e := &events[i]
			if e.Step == reconnect.Detected && e.By == reconnect.ByClient && !e.At.Before(attempt.At) && e.At.Before(until) {
				e.At = attempt.At.Add(-time.Microsecond)
			}
		}
	}
}

// backdateReplacement dates a tap's guess that a UDP session was replaced by the first
// attempt after which the client played. A tap waits for steady traffic, so it misses
// a return that the next fault cuts short.
func backdateReplacement(events []reconnect.Event) {
	for i := range events {
		end := &events[i]
		if end.By != reconnect.ByTap || end.Step != reconnect.Closed || end.Reason != reconnect.Replaced || !end.Inferred {
			continue
		}
		before := said(events).where(func(e *reconnect.Event) bool { return e.At.Before(end.At) })
		slices.SortStableFunc(before, func(a, b reconnect.Event) int { return a.At.Compare(b.At) })
		lost := before.where(func(e *reconnect.Event) bool { return e.Session == end.Session }).last(reconnect.Dropped)
		attempts := before.since(lost.At).by(reconnect.ByTap).steps(reconnect.Attempted)
		if lost.At.IsZero() || attempts == nil {
			continue
		}
		if played := before.since(attempts[0].At).steps(reconnect.Playing); played != nil {
			end.At = attempts.before(played[0].At.Add(1)).last(reconnect.Attempted).At
		}
	}
}

func answers(e *reconnect.Event) bool {
	return said{*e}.has(reconnect.Joined, reconnect.Accepted, reconnect.Returned, reconnect.Refused)
}

// backdateServer restores cause and effect. A printed line can arrive after the tap
// has seen the answer that it tells of, though the server decided before it answered.
func backdateServer(events []reconnect.Event) {
	var untold time.Time // of the tap's last answer, until the server has told of it
	told := false        // the server has told of an answer that the tap has yet to see
	for i := range events {
		switch e := &events[i]; {
		case !answers(e):
		case e.By == reconnect.ByTap && told:
			told = false
		case e.By == reconnect.ByTap:
			untold = e.At
		case e.By == reconnect.ByServer && e.At.Sub(untold) < longestLag:
			moveBefore(events[:i+1], untold)
			untold = time.Time{}
		case e.By == reconnect.ByServer:
			told = true
		}
	}
}

// moveBefore puts the server's events before a time, and keeps their order.
func moveBefore(events []reconnect.Event, limit time.Time) {
	for i := len(events) - 1; i >= 0; i-- {
		if e := &events[i]; e.By == reconnect.ByServer {
			if e.At.Before(limit) {
				return
			}
			limit = limit.Add(-time.Microsecond)
			e.At = limit
		}
	}
}

// findRefusals reads what a tap cannot: on a protocol that it does not know, it takes
// any answer for a return. A session was refused if the client says so, or if it
// ended at once, with no fault, before a client that prints playing had played.
func findRefusals(events []reconnect.Event) []reconnect.Event {
	const atOnce = 750 * time.Millisecond
	all := said(events)
	for i := 0; i < len(events); i++ {
		answer := events[i]
		if answer.Step != reconnect.Returned || answer.By != reconnect.ByTap {
			continue
		}
		own := func(e *reconnect.Event) bool { return e.By == reconnect.ByTap && e.Session == answer.Session }
		during := said(events[i+1:])
		isNext := func(e reconnect.Event) bool { return e.By == reconnect.ByTap && answers(&e) }
		if next := slices.IndexFunc(during, isNext); next >= 0 {
			during = during[:next]
		}
		end := during.where(own).last(reconnect.Dropped, reconnect.Held, reconnect.Closed)
		struck := during.where(func(e *reconnect.Event) bool { return own(e) && e.Fault != "" }) != nil
		brief := !end.At.IsZero() && end.At.Sub(answer.At) < atOnce && !struck && all[:i].has(reconnect.Playing)
		serversWord := all.by(reconnect.ByServer).since(answer.At.Add(-pollInterval)).before(answer.At)
		admitted := during.has(reconnect.Playing) || serversWord.has(reconnect.Accepted, reconnect.Joined)
		if admitted || !brief && !during.by(reconnect.ByClient).has(reconnect.Refused) {
			continue
		}
		events[i].Step, events[i].Inferred, events[i].Reason = reconnect.Refused, true, whyRefused(all[:i])
		rest := slices.DeleteFunc(events[i+1:], func(e reconnect.Event) bool { return own(&e) })
		events = events[:i+1+len(rest)]
		all = events
	}
	return events
}

// whyRefused is already_connected if the server still had the player's last session open.
func whyRefused(before said) reconnect.Reason {
	seen := before.by(reconnect.ByTap)
	last := seen.last(reconnect.Joined, reconnect.Accepted, reconnect.Returned)
	ends := seen.where(func(e *reconnect.Event) bool { return e.Session == last.Session })
	if ends.has(reconnect.Held, reconnect.Closed, reconnect.Released) || before.by(reconnect.ByServer) != nil {
		return "unknown"
	}
	return reconnect.AlreadyConnected
}
