package diagnose

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// drop is a report with its timeline read into the parts that rules ask about.
type drop struct {
	reconnect.Report
	*timeline.History

	old      *timeline.Session   // the session that dropped; blank if it was not seen
	returns  []*timeline.Session // the player's own attempts and new joins, in order
	foreign  []*timeline.Session // other clients' attempts
	last     *timeline.Session   // the return that decides the outcome; blank if there is none
	restores []restore
}

func readDrop(report reconnect.Report) *drop {
	report.Timeline = inOrder(report.Timeline)
	d := &drop{
		Report:  report,
		History: timeline.Read(report.Timeline, timeline.Handshake),
		old:     &timeline.Session{},
		last:    &timeline.Session{},
	}
	for i, s := range d.Sessions {
		switch {
		case i == 0 && d.droppedFirst(s):
			d.old = s
		case s.Foreign || (s.Refused != nil && report.Outcome == reconnect.OutcomeNoDrop):
			d.foreign = append(d.foreign, s)
		case s.Resume() || (s.Opened != nil && !d.over(s.Opened)):
			d.returns = append(d.returns, s)
			d.last = s
		}
	}
	d.restores = d.readRestores()
	return d
}

// inOrder sorts events by time. The sender's order settles ties, and stands if
// any event has no time.
func inOrder(events []reconnect.Event) []reconnect.Event {
	byTime := func(a, b reconnect.Event) int { return a.At.Compare(b.At) }
	untimed := func(event reconnect.Event) bool { return event.At.IsZero() }
	if slices.IsSortedFunc(events, byTime) || slices.ContainsFunc(events, untimed) {
		return events
	}
	return slices.SortedStableFunc(slices.Values(events), byTime)
}

// droppedFirst reports whether the oldest session is the one that dropped, and
// not already a return from a drop that the timeline leaves out.
func (d *drop) droppedFirst(s *timeline.Session) bool {
	if s.Attempted != nil || s.Refused != nil {
		return false
	}
	return !s.Resume() || s.Loss() != nil || s.Released != nil || len(d.Sessions) > 1
}

// over reports whether the drop had run its course, so that a join is a fresh
// start and not a return: after a refusal, or an end that nobody could resume.
func (d *drop) over(join *timeline.Entry) bool {
	finished := func(end *timeline.Entry) bool { return final(end.Why()) && !timeline.Over(join, end, timeline.Slack) }
	holder := d.holder()
	return d.last.Refused != nil || d.last.Synced != nil || finished(holder.Ended) || finished(holder.Released)
}

// final reports whether a reason leaves nothing to come back to.
func final(reason reconnect.Reason) bool {
	return reason.GoodCause() && reason != reconnect.Replaced
}

// holder is the last session to hold the slot that was dropped from.
func (d *drop) holder() *timeline.Session {
	for _, s := range slices.Backward(d.returns) {
		if s.Opened != nil && !s.Opened.Is(reconnect.Joined) {
			return s
		}
	}
	return d.old
}

// began is the first sign of the drop. It is nil for a takeover, where the old
// session was in good standing until the player was back.
func (d *drop) began() *timeline.Entry {
	loss := d.old.Loss()
	if loss.Why() == reconnect.Replaced || d.firstReturn().Before(loss) {
		return nil
	}
	return loss
}

func (d *drop) firstReturn() *timeline.Entry {
	if len(d.returns) == 0 {
		return nil
	}
	return d.returns[0].Arrival()
}

// deadline is when the grace period that a session's end began runs out, or zero.
func (d *drop) deadline(s *timeline.Session) time.Time {
	held := s.Held().Time()
	if held.IsZero() || d.Policy.Grace == 0 {
		return time.Time{}
	}
	return held.Add(d.Policy.Grace.Duration())
}

// lateBy is how long after the grace period the player came back, negative if
// within it. With no hold on record it counts from the summary's figures.
func (d *drop) lateBy() *reconnect.Millis {
	if late := since(d.deadline(d.holder()), d.last.Arrival().Time()); late != nil {
		return late
	}
	if d.Gap == nil || d.Policy.Grace == 0 {
		return nil
	}
	return new(*d.Gap - orZero(d.Noticed) - d.Policy.Grace)
}

// refusal finds the player's own first refusal for a reason. A report that is
// only a summary has the refusal without a session.
func (d *drop) refusal(reason reconnect.Reason) (*timeline.Session, bool) {
	for _, s := range d.returns {
		if s.Refused.Why() == reason {
			return s, true
		}
	}
	return &timeline.Session{}, d.Outcome == reconnect.OutcomeRefused && d.Reason == reason
}

// blamed finds the first step whose reason fits, or failing that a summary that does.
func (d *drop) blamed(fits func(reconnect.Reason) bool) (*timeline.Entry, bool) {
	for i := range d.Entries {
		if entry := &d.Entries[i]; fits(entry.Reason) && !slices.Contains(d.foreign, entry.Owner) {
			return entry, true
		}
	}
	return nil, d.Outcome != reconnect.OutcomeNoDrop && (fits(d.Reason) || fits(d.Cause))
}

// since is the time from one instant to another, or nil if either is unknown.
func since(from, to time.Time) *reconnect.Millis {
	if from.IsZero() || to.IsZero() {
		return nil
	}
	return new(reconnect.Between(from, to))
}

// elapsed is the time from one step to another, or nil if either is unknown.
func elapsed(from, to *timeline.Entry) *reconnect.Millis {
	return since(from.Time(), to.Time())
}

func orZero(figure *reconnect.Millis) reconnect.Millis {
	if figure == nil {
		return 0
	}
	return *figure
}

// positive is the figure if it is above zero, else nil.
func positive(figure *reconnect.Millis) *reconnect.Millis {
	if orZero(figure) <= 0 {
		return nil
	}
	return figure
}
