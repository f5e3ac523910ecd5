package watch

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const (
	// lateReturn is how long after the slot has gone a return still belongs to its drop.
	lateReturn = 10 * time.Minute
	// lapse is the silence after which a fresh join is no return to a session.
	lapse = time.Hour
)

// episode is one drop: the stretch of a history that becomes one capture.
type episode struct {
	origin  *timeline.Session // the session that dropped; nil if it was never seen
	aside   bool              // an attempt that left the origin alone
	foreign bool              // and that was another client's, or an assertion that failed outside any drop
	entries []*timeline.Entry // in order, and never empty
	support []*timeline.Entry // steps of ordinary play that the report needs too, in order
	report  reconnect.Report  // without its timeline
}

func (e *episode) first() *timeline.Entry { return e.entries[0] }
func (e *episode) last() *timeline.Entry  { return e.entries[len(e.entries)-1] }

// anchor is the step that names the drop: the opening of the session that dropped, if that was seen.
func (e *episode) anchor() *timeline.Entry {
	if !e.aside && e.origin != nil && e.origin.Opened != nil {
		return e.origin.Opened
	}
	return e.first()
}

func (e *episode) fault() string {
	for _, entry := range e.entries {
		if entry.Fault != "" {
			return entry.Fault
		}
	}
	return ""
}

// lostLink reports whether the episode began with a connection failing, rather
// than with something that the server or another client chose to do.
func (e *episode) lostLink() bool {
	first := e.first()
	return !e.aside && e.origin != nil && first.Owner == e.origin && (!first.Reason.GoodCause() || first.Reason.ServerFailure())
}

// finished reports whether nothing more is expected of a drop: the player is
// back, and every session that they left behind has ended.
func (e *episode) finished(sendsSynced bool) bool {
	var back *timeline.Session
	for _, entry := range e.entries {
		switch s := entry.Owner; {
		case entry == s.Opened && s.Previous != nil && s.Previous.Ended == nil && s.Previous.Unlisted == nil:
			return false
		case entry == s.Opened:
			back = s
		case s == back && entry == s.Loss():
			back = nil
		}
	}
	return back != nil && !back.Troubled(sendsSynced) || e.foreign
}
