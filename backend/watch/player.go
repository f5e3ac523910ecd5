package watch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const (
	maxSessionsShown = 12
	maxStepsShown    = 48

	// healedAfter is how long a silence may go unremarked by either end before
	// it is taken to have healed.
	healedAfter = 20 * time.Second
)

// latest is the reading of the match that the player entered last.
func latest(readings []reading) reading {
	entered := func(r reading) time.Time {
		if r.Holder == nil {
			return time.Time{}
		}
		return r.Holder.First.At
	}
	return slices.MaxFunc(readings, func(a, b reading) int { return entered(a).Compare(entered(b)) })
}

// glance is the live view of a player without their sessions and steps.
func (w *Watcher) glance(t *track, r reading, clock *clock) reconnect.Player {
	last := &r.Entries[len(r.Entries)-1]
	p := reconnect.Player{ID: t.Player, Match: r.match, Status: reconnect.Gone, Attributes: r.attributes(last, last)}
	if r.Holder == nil {
		return p
	}
	p.Status = w.status(r.Holder, p.Attributes, clock)
	if held := r.Holder.Held(); held != nil && p.Status == reconnect.Away {
		p.GraceEndsAt = w.graceEnd(held, p.Attributes)
	}
	for _, s := range r.Sessions {
		if s.Next != nil && counted(s, clock) && r.Holder.Ended == nil && r.Holder.Released == nil {
			p.Duplicate, p.DuplicateSince = true, earlier(p.DuplicateSince, s.Next.Opened.At)
		}
	}
	return p
}

func (w *Watcher) status(s *timeline.Session, attributes reconnect.Attributes, clock *clock) reconnect.Status {
	noticed := cmp.Or(s.Ended, s.Detected)
	switch {
	case s.Released != nil || final(s.Ended):
		return reconnect.Gone
	case noticed != nil && clock.reached(noticed.At.Add(patience(w.terms(noticed.At, attributes)))):
		return reconnect.Gone // the release was never reported
	case noticed != nil || silent(s, clock):
		return reconnect.Away
	default:
		return reconnect.Connected
	}
}

// final reports whether a session's end leaves no slot behind. A tap sees only
// that a socket closed, and cannot tell.
func final(end *timeline.Entry) bool {
	return end.Is(reconnect.Closed) && (end.FromServer() || end.Reason.GoodCause())
}

func silent(s *timeline.Session, clock *clock) bool {
	return s.Dropped != nil && !clock.reached(s.Dropped.At.Add(healedAfter))
}

// counted reports whether the server still counts a session. A superseded one
// whose end never comes was lost with its sender, and is no ghost.
func counted(s *timeline.Session, clock *clock) bool {
	if s.Ended != nil || s.Released != nil || s.Unlisted != nil {
		return false
	}
	return s.Next == nil || (s.Next.ID != s.ID && !clock.reached(s.Next.Opened.At.Add(timeline.Linger)))
}

func (w *Watcher) graceEnd(held *timeline.Entry, attributes reconnect.Attributes) time.Time {
	if grace := w.terms(held.At, attributes).Grace; grace > 0 {
		return held.At.Add(grace.Duration())
	}
	return time.Time{}
}

// view is the whole live view of a player.
func (w *Watcher) view(t *track) reconnect.Player {
	clock := w.clockOf(t)
	r := latest(w.read(t, clock))
	p := w.glance(t, r, clock)
	p.Sessions, p.Steps = []reconnect.Session{}, []reconnect.Mark{}
	for _, s := range r.Sessions {
		if s.Admitted() {
			p.Sessions = append(p.Sessions, w.sessionView(r, s, p.Attributes, clock))
		}
	}
	p.Sessions = p.Sessions[max(len(p.Sessions)-maxSessionsShown, 0):]
	for _, entry := range r.Entries[max(len(r.Entries)-maxStepsShown, 0):] {
		p.Steps = append(p.Steps, reconnect.Mark{At: entry.At, Step: entry.Step, Session: entry.Session, Reason: entry.Reason, Fault: entry.Fault})
	}
	return p
}

func (w *Watcher) sessionView(r reading, s *timeline.Session, attributes reconnect.Attributes, clock *clock) reconnect.Session {
	end := cmp.Or(s.Ended, s.Released, s.Unlisted)
	view := reconnect.Session{
		ID: s.ID, OpenedAt: cmp.Or(s.Opened, s.First).At, EndedAt: end.Time(), Reason: end.Why(),
		Token: timeline.Granted(r.LastGrant(s, time.Time{})),
	}
	dead := s.Detected != nil || s.Next != nil || silent(s, clock)
	if dead || lost(s) {
		view.DroppedAt = cmp.Or(s.Dropped, s.Detected).Time()
	}
	if held := s.Held(); held != nil {
		view.HeldUntil = w.graceEnd(held, attributes)
	}
	switch open := counted(s, clock); {
	case open && s.Next != nil:
		view.Ghost, view.Overlap = true, reconnect.Between(s.Next.Opened.At, clock.now)
	case open:
		view.Ghost = dead && w.status(s, attributes, clock) != reconnect.Gone
	case end == nil:
		view.EndedAt = s.Next.Opened.At
	case s.Next != nil && (s.Listed != nil || s.Outlived()):
		view.Overlap = max(reconnect.Between(s.Next.Opened.At, end.At), 0)
	}
	return view
}

// appendSearchText writes what a query's words are looked for in.
func appendSearchText(text []byte, p reconnect.Player) []byte {
	add := func(word string) { text = append(append(text, strings.ToLower(word)...), ' ') }
	add(p.ID)
	add(p.Match)
	for _, name := range p.Attributes.SortedNames(make([]string, 0, 16)) {
		add(p.Attributes.Text(name))
	}
	return text
}
