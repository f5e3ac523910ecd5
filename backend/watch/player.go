package watch

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const (
	maxSessionsShown = 12
	maxStepsShown    = 48

	// ViewMinutes is how many of a player's last minutes View needs. With what
	// the first of them carries, they fill the live view's five.
	ViewMinutes = 4

	// healedAfter is how long a silence may go unremarked by either end before
	// it is taken to have healed.
	healedAfter = 20 * time.Second
)

// View is the live view of a player, from their last pages in order. Time is the
// sender's, so that one who is late or skewed times nothing out: it is that of
// the newest event, plus the silence since that arrived.
func (s Source) View(pages []Page, silence time.Duration) reconnect.Player {
	whole := pages[0]
	whole.Minute, whole.Events = pages[len(pages)-1].Minute, nil
	for _, page := range pages {
		whole.Events = append(whole.Events, page.Events...)
	}
	// Play may be reported many times a second, and the view shows none of it.
	newest := whole.Events[len(whole.Events)-1]
	whole.Events = slices.DeleteFunc(slices.CompactFunc(whole.Events, bothPlaying), func(e packed.Event) bool { return e == newest })
	whole.Events = append(whole.Events, newest)

	v := s.Read(whole).viewer(silence)
	p := v.summary()
	p.Sessions, p.Steps = []reconnect.Session{}, []reconnect.Mark{}
	for _, session := range v.Sessions {
		if session.Admitted() {
			p.Sessions = append(p.Sessions, v.session(session))
		}
	}
	for _, entry := range v.Entries {
		if !entry.Is(reconnect.Playing) {
			p.Steps = append(p.Steps, reconnect.Mark{At: entry.At, Step: entry.Step, Session: entry.Session, Reason: entry.Reason, Fault: entry.Fault})
		}
	}
	p.Sessions = p.Sessions[max(len(p.Sessions)-maxSessionsShown, 0):]
	p.Steps = p.Steps[max(len(p.Steps)-maxStepsShown, 0):]
	return p
}

func bothPlaying(a, b packed.Event) bool {
	return a.Step() == reconnect.Playing && b.Step() == reconnect.Playing
}

// viewer looks at the match that a player entered last, at one moment.
type viewer struct {
	*match
	source     Source
	player     string
	attributes reconnect.Attributes
	now        time.Time
	next       time.Time // the nearest deadline that was asked about and is still to come
}

func (r *Reading) viewer(silence time.Duration) *viewer {
	entered := func(m *match) time.Time {
		if m.Holder == nil {
			return time.Time{}
		}
		return m.Holder.First.At
	}
	m := slices.MaxFunc(r.matches, func(a, b *match) int { return entered(a).Compare(entered(b)) })
	return &viewer{
		match: m, source: r.source, player: r.page.Player,
		attributes: m.attributes(m.newest(), m.newest()), now: r.page.Newest().Add(silence),
	}
}

func (v *viewer) reached(deadline time.Time) bool {
	if !deadline.After(v.now) {
		return true
	}
	if v.next.IsZero() || deadline.Before(v.next) {
		v.next = deadline
	}
	return false
}

// summary is the live view without the sessions and steps.
func (v *viewer) summary() reconnect.Player {
	p := reconnect.Player{ID: v.player, Match: v.id, Status: reconnect.Gone, Attributes: v.attributes}
	if v.Holder == nil {
		return p
	}
	p.Status = v.status(v.Holder)
	if held := v.Holder.Held(); held != nil && p.Status == reconnect.Away {
		p.GraceEndsAt, p.HeldForever = v.graceEnd(held), v.terms(held).Grace == reconnect.Forever
	}
	for _, s := range v.Sessions {
		if !p.Duplicate && s.Next != nil && v.counted(s) && v.Holder.Ended == nil && v.Holder.Released == nil {
			p.Duplicate, p.DuplicateSince = true, s.Next.Opened.At
		}
	}
	return p
}

func (v *viewer) status(s *timeline.Session) reconnect.Status {
	noticed := cmp.Or(s.Ended, s.Detected)
	switch {
	case s.Released != nil || leavesNoSlot(s.Ended):
		return reconnect.Gone
	case noticed != nil && v.reached(noticed.At.Add(longestWait(v.terms(noticed)))):
		return reconnect.Gone // the release was never reported
	case noticed != nil || v.silent(s):
		return reconnect.Away
	default:
		return reconnect.Connected
	}
}

// leavesNoSlot reports whether a session's end is also its slot's. A tap sees
// only that a socket closed, and cannot tell.
func leavesNoSlot(end *timeline.Entry) bool {
	return end.Is(reconnect.Closed) && (end.FromServer() || end.Reason.GoodCause())
}

// silent reports whether a drop that neither end has noticed still lasts. Where a
// tap is the only witness, it lasts until the tap reports a return.
func (v *viewer) silent(s *timeline.Session) bool {
	if s.Dropped == nil {
		return false
	}
	onlyTapped := s.Dropped.By == reconnect.ByTap && !cmp.Or(s.Opened, s.First).FromServer()
	return onlyTapped || !v.reached(s.Dropped.At.Add(healedAfter))
}

// counted reports whether the server still counts a session. A superseded one
// whose end never comes was lost with its sender, and is no ghost.
func (v *viewer) counted(s *timeline.Session) bool {
	if s.Ended != nil || s.Released != nil || s.Unlisted != nil {
		return false
	}
	return s.Next == nil ||
		(s.Next.ID != s.ID && !lapsed(v.History, s, s.Next) && !v.reached(s.Next.Opened.At.Add(timeline.Linger)))
}

func (v *viewer) terms(at *timeline.Entry) reconnect.Terms {
	return reconnect.Terms{Grace: at.Grace}.Or(v.source.terms(at.At, v.attributes))
}

func (v *viewer) graceEnd(held *timeline.Entry) time.Time {
	if grace := v.terms(held).Grace; grace > 0 && grace != reconnect.Forever {
		return held.At.Add(grace.Duration())
	}
	return time.Time{}
}

func (v *viewer) session(s *timeline.Session) reconnect.Session {
	end := cmp.Or(s.Ended, s.Released, s.Unlisted)
	view := reconnect.Session{
		ID: s.ID, OpenedAt: cmp.Or(s.Opened, s.First).At, EndedAt: end.Time(), Reason: end.Why(),
		Token: timeline.Granted(v.LastGrant(s, time.Time{})),
	}
	dead := s.Detected != nil || s.Next != nil || v.silent(s)
	if dead || s.Lost() {
		view.DroppedAt = cmp.Or(s.Dropped, s.Detected).Time()
	}
	if held := s.Held(); held != nil {
		view.HeldUntil = v.graceEnd(held)
	}
	switch open := v.counted(s); {
	case open && s.Next != nil:
		view.Ghost, view.Overlap = true, reconnect.Between(s.Next.Opened.At, v.now)
	case open:
		view.Ghost = dead && v.status(s) != reconnect.Gone
	case end == nil:
		view.EndedAt = s.Next.Opened.At
	case s.Duplicated():
		view.Overlap = max(reconnect.Between(s.Next.Opened.At, end.At), 0)
	}
	view.Spans = v.spans(s, view)
	return view
}

// spans cuts a session's life into the stretches that its bar shows.
func (v *viewer) spans(s *timeline.Session, view reconnect.Session) []reconnect.Span {
	spans := []reconnect.Span{}
	add := func(kind string, from, to time.Time) {
		if !from.IsZero() && (to.IsZero() || from.Before(to)) {
			spans = append(spans, reconnect.Span{Kind: kind, From: from, To: to})
		}
	}
	duplicated := view.EndedAt
	if view.Overlap > 0 {
		duplicated = s.Next.Opened.At
	}
	dropped := view.DroppedAt
	if dropped.IsZero() || !duplicated.IsZero() && duplicated.Before(dropped) {
		dropped = duplicated
	}
	add("connected", view.OpenedAt, dropped)
	add("ghost", dropped, duplicated)
	add("duplicate", duplicated, view.EndedAt)
	if held := s.Held(); held != nil {
		end := s.HoldEnd(v.terms(held))
		if end.IsZero() && s.Next != nil {
			end = s.Next.Opened.At
		}
		add("grace", held.At, end)
	}
	return spans
}
