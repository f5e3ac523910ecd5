package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const (
	sweepEvery = time.Second

	// A finished drop's events are kept for one to two times keep, to recognise
	// repeats and take late evidence. It shrinks while memory is short.
	longestKeep  = 5 * time.Minute
	shortestKeep = 2 * time.Second

	longestSilence = 12 * time.Hour // before a player who never left is forgotten

	// Past the budget keep shrinks. Past the limit the longest silent are forgotten.
	weightBudget = 104 << 20
	weightLimit  = 160 << 20
)

// sweep wakes the tracks whose time has come, and keeps memory within bounds.
func (w *Watcher) sweep() {
	w.swept = w.now
	switch {
	case w.weight > w.budget:
		w.keep = max(min(w.keep, w.longestUntidied())/2, shortestKeep)
	case w.weight < w.budget/4*3:
		w.keep = min(w.keep+w.keep/4, longestKeep)
	}
	for _, t := range w.roster.sorted() {
		// An opening and two tokens can wait for the fold that the next event brings.
		atRest := len(t.Log) <= 3 && len(t.Memos) == 0 && t.status == reconnect.Connected
		switch {
		case t.dirty:
		case w.now.Sub(t.heard) > longestSilence:
			w.forget(t)
		case !t.wake.IsZero() && !w.now.Before(t.wake), !atRest && w.now.Sub(t.tidied) >= w.keep:
			w.touch(t)
		}
	}
}

// longestUntidied is the longest time since any log was trimmed. A source that fills
// the budget in seconds cannot wait for keep to halve its way down to that.
func (w *Watcher) longestUntidied() time.Duration {
	oldest := w.now
	for _, t := range w.roster.sorted() {
		oldest = earlier(oldest, t.tidied)
	}
	return w.now.Sub(oldest)
}

// shed forgets players until the rest fit: first those who are gone, then the
// longest silent.
func (w *Watcher) shed() {
	w.refresh()
	tracks := slices.Clone(w.roster.sorted())
	slices.SortStableFunc(tracks, func(a, b *track) int { return a.heard.Compare(b.heard) })
	for _, gone := range []bool{true, false} {
		for _, t := range tracks {
			if w.weight > w.limit/8*7 && (t.status == reconnect.Gone) == gone {
				w.forget(t)
			}
		}
	}
}

func (w *Watcher) forget(t *track) {
	w.seat(t, nil)
	w.weight -= t.weight
	t.Log = nil
	delete(w.tracks, t.Player)
	w.roster.stale = true
}

// trim lets go of the events that arrived before the last trim, except those
// of drops that may yet be revised and those that the next drop will need.
func (w *Watcher) trim(t *track, readings []reading, clock *clock) {
	cutoff := w.cutoff(t, readings, clock)
	t.tidied, t.mark = w.now, clock.now
	old, _ := slices.BinarySearch(t.Log, packed.Start(cutoff))
	if old == 0 {
		return
	}
	t.Floor = later(t.Floor, t.Log[old-1].At().Add(time.Nanosecond))
	w.excerpt = w.excerpt[:0]
	for _, r := range readings {
		w.excerpt = r.appendStanding(w.excerpt, cutoff)
	}
	log := append(make([]packed.Event, 0, len(t.Log)-old+len(w.excerpt)), t.Log[old:]...)
	for i := range w.excerpt {
		log = append(log, w.repack(&w.excerpt[i], t.Log[:old]))
	}
	slices.SortStableFunc(log, func(a, b packed.Event) int { return a.At().Compare(b.At()) })
	if len(log) > 0 {
		// The clock runs from the newest event, which may just have gone.
		t.heard = t.heard.Add(log[len(log)-1].At().Sub(t.newest()))
	}
	t.Log = log
	t.Memos = slices.DeleteFunc(t.Memos, func(m *memo) bool { return m.Began.Before(cutoff) })
}

// repack packs an event, unless one of some records is just that already.
func (w *Watcher) repack(event *reconnect.Event, records []packed.Event) packed.Event {
	w.buffer = packed.Append(w.buffer[:0], event)
	for _, r := range records {
		if string(r) == string(w.buffer) {
			return r
		}
	}
	return packed.Event(w.buffer)
}

// cutoff is the latest time, up to the last trim, that splits no episode and
// loses none that is still open.
func (w *Watcher) cutoff(t *track, readings []reading, clock *clock) time.Time {
	var episodes []*episode
	for _, r := range readings {
		episodes = append(episodes, r.episodes...)
	}
	slices.SortFunc(episodes, func(a, b *episode) int { return b.first().At.Compare(a.first().At) })
	cutoff := t.mark
	for _, e := range episodes {
		open := !e.finished() && clock.now.Sub(e.last().At) < lateReturn+patience(w.terms(e.first().At, nil))
		if open || !e.last().At.Before(cutoff) {
			cutoff = earlier(cutoff, e.first().At)
		}
	}
	return cutoff
}

// finished reports whether nothing more is expected of a drop: the player is
// back, and every session that they left behind has ended.
func (e *episode) finished() bool {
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
	return back != nil || e.foreign
}

// appendStanding adds the least that says who held the slot at a time: the session's
// opening, with the player's attributes, and its latest token.
func (r reading) appendStanding(events []reconnect.Event, at time.Time) []reconnect.Event {
	var holder *timeline.Session
	for _, s := range r.Sessions {
		if s.Opened != nil && s.Opened.At.Before(at) {
			holder = s
		}
	}
	end, _ := slices.BinarySearchFunc(r.Entries, at, func(entry timeline.Entry, at time.Time) int { return entry.At.Compare(at) })
	if holder == nil || timeline.Earliest(holder.Ended, holder.Released).Before(&timeline.Entry{Index: end}) {
		return events
	}
	last, opened := &r.Entries[end-1], bare(holder.Opened)
	opened.Match, opened.Attributes = r.match, r.attributes(last, last)
	events = append(events, opened)
	if grant := r.LastGrant(holder, last.At); grant != nil && grant != holder.Opened {
		events = append(events, bare(grant))
		events[len(events)-1].Match = r.match
	}
	return events
}
