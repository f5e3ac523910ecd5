package watch

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const (
	syncWait = 5 * time.Second // for synced, before an accepted resume is stored without it
	eventLag = 5 * time.Second // allowed for an event to arrive after its deadline
)

// memo is what is remembered of a capture between folds.
type memo struct {
	Match  string
	Began  time.Time
	Counts bool // among those who dropped together: a lost link that nobody injected
	Stamps stamps
	Digest uint64 // of the report as last diagnosed
	Ripe   bool   // it has an outcome, or was given up on, and so has been handed out
	Link   CaptureLink

	born time.Time // by the Watcher's clock
}

// capture brings a player's captures into line with their episodes.
func (w *Watcher) capture(t *track, readings []reading, clock *clock) {
	var memos []*memo
	for _, r := range readings {
		for _, e := range r.episodes {
			id := captureID(w.options.Source, t.Player, r.match, e)
			if findMemo(memos, id) != nil {
				continue // two accounts of one session at one instant
			}
			m := w.memoFor(t, id, r.match, e)
			memos = append(memos, m)
			w.revise(m, w.report(t, r, e, m), e, clock)
		}
	}
	for _, m := range t.Memos {
		if m.Ripe && !slices.Contains(memos, m) && !m.Began.Before(t.Floor) {
			delete(w.revised, m.Link.ID)
			w.retracted[m.Link.ID] = true
		}
	}
	t.Memos = memos
}

func findMemo(memos []*memo, id string) *memo {
	if i := slices.IndexFunc(memos, func(m *memo) bool { return m.Link.ID == id }); i >= 0 {
		return memos[i]
	}
	return nil
}

func (w *Watcher) memoFor(t *track, id, match string, e *episode) *memo {
	m := findMemo(t.Memos, id)
	if m == nil {
		m = &memo{Match: match, Link: CaptureLink{ID: id}}
	}
	m.Link.Fault = e.fault()
	if began, counts := e.first().At, e.lostLink() && m.Link.Fault == ""; !began.Equal(m.Began) || counts != m.Counts {
		m.Began, m.Counts, m.born = began, counts, w.now
		m.Stamps = w.matches[match].stamp(m)
	}
	return m
}

// captureID names a drop by the session that dropped, which is the part of it
// least likely to change as evidence comes in. It depends on the events alone.
func captureID(source, player, match string, e *episode) string {
	anchor := e.first()
	if !e.aside && e.origin != nil && e.origin.Opened != nil {
		anchor = e.origin.Opened
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%q%q%t%d", source, player, match, anchor.Owner.ID, anchor == e.first(), anchor.At.UnixNano()))
	binary.BigEndian.PutUint32(sum[:], uint32(anchor.At.Unix())) // keeps new IDs together in an index
	return hex.EncodeToString(sum[:12])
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

// revise queues a capture if it is ripe and differs from what was handed out.
func (w *Watcher) revise(m *memo, report reconnect.Report, e *episode, clock *clock) {
	digest := w.digest(&report, m.Stamps)
	if m.Ripe && digest == m.Digest {
		return
	}
	report = diagnose.Diagnose(report)
	if !m.Ripe && !w.ripe(report, e, clock) {
		return
	}
	m.Ripe, m.Digest, report.Timeline = true, digest, slices.Clone(report.Timeline)
	delete(w.retracted, report.ID)
	w.revised[report.ID] = revision{report, m}
}

func (w *Watcher) ripe(report reconnect.Report, e *episode, clock *clock) bool {
	last := e.last()
	switch report.Outcome {
	case reconnect.OutcomeUnknown:
		return clock.reached(last.At.Add(patience(report.Policy)))
	case reconnect.OutcomeResumed:
		synced := slices.ContainsFunc(e.entries, func(entry *timeline.Entry) bool { return entry.Is(reconnect.Synced) })
		return synced || !w.syncs || clock.reached(last.At.Add(syncWait))
	default:
		return true
	}
}

// patience is how long a drop may pass in silence before its next event is overdue.
func patience(terms reconnect.Terms) time.Duration {
	terms = terms.Or(reconnect.DefaultPolicy().Terms)
	return (terms.HeartbeatTimeout + terms.Grace).Duration() + eventLag
}

// digest covers the evidence in a report. The policy is left out, because a
// change to it is for later drops.
func (w *Watcher) digest(report *reconnect.Report, stamps stamps) uint64 {
	w.buffer = packed.AppendAttributes(fmt.Append(w.buffer[:0], report.Outcome, stamps.Size, stamps.Together, int64(stamps.MatchTime)), report.Attributes)
	for i := range report.Timeline {
		w.buffer = packed.Append(w.buffer, &report.Timeline[i])
	}
	return xxhash.Sum64(w.buffer)
}
