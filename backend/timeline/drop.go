package timeline

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Drop is a report with its timeline read as the story of one drop.
type Drop struct {
	reconnect.Report
	*History

	Old     *Session   // the session that dropped; blank if it was not seen
	Returns []*Session // the player's own attempts and new joins, in order
	Foreign []*Session // other clients' attempts
	Last    *Session   // the return that decides the outcome; blank if there is none

	Loop       []*Session // the first run of takeovers that makes a loop
	Unfinished []*Session // resumes that prove that the restore does not finish
}

// blank stands for a session that was not seen. Nothing changes it.
var blank Session

// ReadDrop puts a report's timeline in order, reads it, and derives the report's summary.
func ReadDrop(report reconnect.Report) *Drop {
	report.Timeline = inOrder(report.Timeline)
	d := &Drop{Report: report, History: Read(report.Timeline, Handshake)}
	d.Old, d.Last = &blank, &blank
	for i, s := range d.Sessions {
		switch {
		case i == 0 && d.droppedFirst(s):
			d.Old = s
		case s.Foreign || (s.Refused != nil && report.Outcome == reconnect.OutcomeNoDrop):
			d.Foreign = append(d.Foreign, s)
		case s.Resume() || (s.Opened != nil && !d.over(s)):
			d.Returns = append(d.Returns, s)
			d.Last = s
		}
	}
	for _, s := range slices.Backward(d.Sessions) {
		if held := s.Held(); held != nil && held.Grace > 0 {
			d.Policy.Grace = held.Grace
		}
	}
	if loops := d.TakeoverLoops(); loops != nil {
		d.Loop = loops[0]
	}
	d.Unfinished = d.unfinished()
	d.summarize()
	return d
}

// inOrder sorts events by time. The sender's order settles ties, and stands if
// any event has no time.
func inOrder(events []reconnect.Event) []reconnect.Event {
	sorted := true
	for i := range events {
		if events[i].At.IsZero() {
			return events
		}
		sorted = sorted && (i == 0 || !events[i].At.Before(events[i-1].At))
	}
	if sorted {
		return events
	}
	return slices.SortedStableFunc(slices.Values(events), func(a, b reconnect.Event) int { return a.At.Compare(b.At) })
}

// droppedFirst reports whether the oldest session is the one that dropped, and
// not already a return from a drop that the timeline leaves out.
func (d *Drop) droppedFirst(s *Session) bool {
	if s.Attempted != nil || s.Refused != nil {
		return false
	}
	return !s.Resume() || s.Loss() != nil || s.Released != nil || len(d.Sessions) > 1 || d.Outcome == reconnect.OutcomeNoDrop
}

// over reports whether the drop had run its course, so that a new slot is a fresh
// start and not a return: after a refusal, or an end that nobody could resume.
func (d *Drop) over(s *Session) bool {
	finished := func(end *Entry) bool { return end.Why().Final() && !Over(s.Opened, end, Slack) }
	holder := d.LastHolder()
	resumed := d.Last.Synced != nil && s.Opened.Is(reconnect.Joined)
	return d.Last.Refused != nil || resumed || finished(holder.Ended) || finished(holder.Released)
}

// LastHolder is the last session to hold the slot that was dropped from.
func (d *Drop) LastHolder() *Session {
	for _, s := range slices.Backward(d.Returns) {
		if s.Opened != nil && s.Entrance() != Fresh {
			return s
		}
	}
	return d.Old
}

// From is the session whose slot a return came for. It is blank if that was not seen.
func (d *Drop) From(s *Session) *Session {
	if s.Previous != nil && (s.Previous == d.Old || s.Previous.Entrance() != Fresh) {
		return s.Previous
	}
	if s == d.Old || d.Old.First == nil {
		return &blank
	}
	return d.Old
}

// Began is the first sign of the drop. It is nil for a takeover, where the old
// session was in good standing until the player was back.
func (d *Drop) Began() *Entry {
	loss := d.Old.Loss()
	if loss.Why() == reconnect.Replaced || d.FirstReturn().Before(loss) {
		return nil
	}
	return loss
}

// FirstReturn is the first sign that the player was back.
func (d *Drop) FirstReturn() *Entry {
	if len(d.Returns) == 0 {
		return nil
	}
	return d.Returns[0].Arrival()
}

// ReturnAfter is the player's first arrival after a step.
func (d *Drop) ReturnAfter(step *Entry) *Entry {
	first := sort.Search(len(d.Returns), func(i int) bool { return step.Before(d.Returns[i].Arrival()) })
	if first == len(d.Returns) {
		return nil
	}
	return d.Returns[first].Arrival()
}

// Refusal finds the player's own first refusal for a reason. A report that is
// only a summary has the refusal without a session.
func (d *Drop) Refusal(reason reconnect.Reason) (*Session, bool) {
	for _, s := range d.Returns {
		if s.Refused.Why() == reason {
			return s, true
		}
	}
	if d.Outcome == reconnect.OutcomeRefused && d.Reason == reason {
		return &blank, true
	}
	return nil, false
}

// Blamed finds the first step whose reason fits, or failing that a summary that does.
func (d *Drop) Blamed(fits func(reconnect.Reason) bool) (*Entry, bool) {
	for i := range d.Entries {
		if entry := &d.Entries[i]; entry.Reason != "" && fits(entry.Reason) && !slices.Contains(d.Foreign, entry.Owner) {
			return entry, true
		}
	}
	return nil, d.Outcome != reconnect.OutcomeNoDrop && (fits(d.Reason) || fits(d.Cause))
}

// Excused reports whether a step had a good cause, or may have had one that its sender does not report.
func (d *Drop) Excused(step *Entry) bool {
	return step.Reason.GoodCause() || !d.HasReasons
}

// ChangesWhileAway lists the changes from the drop until the player had their state back.
func (d *Drop) ChangesWhileAway() (changes []*Entry) {
	began, back := d.Began(), cmp.Or(d.Last.Restored, d.Last.Opened)
	for i := range d.Entries {
		if entry := &d.Entries[i]; entry.Is(reconnect.Changed) && !entry.Before(began) && !back.Before(entry) {
			changes = append(changes, entry)
		}
	}
	return changes
}

// Token is the one that a return presented, else the last that the old session got.
func (d *Drop) Token(s *Session) reconnect.Token {
	token := d.Describe(s.Presented())
	if token.IssuedAt.IsZero() && token.ExpiresAt.IsZero() {
		last := Granted(d.LastGrant(d.Old, d.At))
		if token.Fingerprint == "" || last.Fingerprint == "" {
			return last
		}
	}
	return token
}

// TokenExpiry is when the token that a return relied on ran out, or zero.
func (d *Drop) TokenExpiry(s *Session) time.Time {
	token := d.Token(s)
	if token.ExpiresAt.IsZero() && !token.IssuedAt.IsZero() && d.Policy.TokenLifetime > 0 {
		return token.IssuedAt.Add(d.Policy.TokenLifetime.Duration())
	}
	return token.ExpiresAt
}
