package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const (
	// fewSteps is how many like steps in a row are carried from each end of the row.
	fewSteps = 3
	// longestTimer bounds how long a finished drop waits for a timer that it may have left running.
	longestTimer = time.Hour
)

// Carry is what a page hands on to the player's next one.
type Carry struct {
	Events  []packed.Event // the last few minutes, and every drop that may still go on
	Context []packed.Event // a few older steps of the sessions in those; they open no drop
}

// Equal reports whether a page reads the same after either carry.
func (c Carry) Equal(other Carry) bool {
	return slices.Equal(c.Events, other.Events) && slices.Equal(c.Context, other.Context)
}

// Carry gives what the next page starts with.
func (r *Reading) Carry() Carry {
	var carry Carry
	for _, m := range r.matches {
		sessions := r.carriedSessions(m)
		for _, e := range m.episodes {
			for _, entry := range slices.Concat(e.support, e.entries) {
				m.records[entry.Index].telling = m.isOpen(e) || m.records[entry.Index].telling
			}
		}
		var older, recent []*record
		for i, record := range m.records {
			switch {
			case !sessions[m.Entries[i].Owner]:
			case record.At.Before(m.cutoff):
				older = append(older, record)
			default:
				recent = append(recent, record)
			}
		}
		carry.Context = append(carry.Context, m.context(older)...)
		carry.Events = append(carry.Events, thin(recent)...)
	}
	slices.SortStableFunc(carry.Events, inOrder)
	return carry
}

func (r *Reading) end() time.Time { return (r.page.Minute + 1).Start() }

// cutoff is the latest time that leaves the last few minutes and every open
// drop after it, and splits no other drop.
func (r *Reading) cutoff(m *match) time.Time {
	cutoff := r.end().Add(-timeline.Linger)
	for moved := true; moved; {
		moved = false
		for _, e := range slices.Backward(m.episodes) {
			if e.first().At.Before(cutoff) && (!e.last().At.Before(cutoff) || r.mayGoOn(m, e)) {
				cutoff, moved = e.first().At, true
			}
		}
	}
	return cutoff
}

// mayGoOn reports whether an event after this page could still belong to a drop.
func (r *Reading) mayGoOn(m *match, e *episode) bool {
	quiet := r.end().Sub(e.last().At)
	if holder := m.Holder; !e.aside && holder == e.last().Owner && holder.Loss() != nil && holder.SlotEnd() == nil {
		return quiet < LongestSilence // as far as is known, the slot is still held
	}
	terms := e.report.Policy
	if terms.Grace == reconnect.Forever {
		terms.Grace = 0 // it starts no timer
	}
	timers := min(longestWait(terms), longestTimer)
	if e.finished(r.syncs) {
		return quiet < timers
	}
	return quiet < timers+lateReturn
}

func (m *match) isOpen(e *episode) bool { return !e.first().At.Before(m.cutoff) }

// carriedSessions are those that the next page can be about. A session whose
// drop is settled is never one of them, or that drop would be cut a second time.
func (r *Reading) carriedSessions(m *match) map[*timeline.Session]bool {
	carried := map[*timeline.Session]bool{}
	for i := range m.Entries {
		if entry := &m.Entries[i]; !entry.At.Before(m.cutoff) {
			carried[entry.Owner] = true
			if entry == entry.Owner.Arrival() {
				carried[entry.Owner.Previous] = true
			}
		}
	}
	if holder := m.Holder; holder != nil && r.end().Sub(m.newest().At) < LongestSilence {
		end := holder.SlotEnd()
		carried[holder] = carried[holder] || end == nil || r.end().Sub(end.At) < lateReturn
	}
	for _, e := range m.episodes {
		if m.isOpen(e) {
			carried[e.origin] = true
		}
	}
	for _, e := range m.episodes {
		if !m.isOpen(e) && !e.aside {
			delete(carried, e.origin)
			for _, entry := range e.entries {
				if entry == entry.Owner.Loss() {
					delete(carried, entry.Owner)
				}
			}
		}
	}
	return carried
}

// rowKey says which steps are alike.
type rowKey struct {
	step    reconnect.Step
	by      reconnect.Witness
	session string
}

func keyOf(r *record) rowKey { return rowKey{r.Step, r.By, r.Session} }

// context keeps each session's first step and its last few of each kind, without
// what they said of an earlier drop. The first also takes the player's attributes.
func (m *match) context(older []*record) (context []packed.Event) {
	left := map[rowKey]int{}
	for _, record := range older {
		left[keyOf(record)]++
	}
	begun := map[string]bool{}
	for _, record := range older {
		left[keyOf(record)]--
		if !record.telling && begun[record.Session] && left[keyOf(record)] >= fewSteps {
			continue
		}
		begun[record.Session] = true
		event := record.sent.Unpack()
		event.Active, event.Attributes = nil, nil
		if event.Step != reconnect.Playing && event.Step != reconnect.Dropped {
			event.Fault, event.State, event.LiveState, event.Patch = "", nil, nil, nil
		}
		if len(context) == 0 {
			last := &m.Entries[slices.Index(m.records, older[len(older)-1])]
			event.Attributes = m.attributes(last, last)
		}
		context = append(context, packed.Pack(&event))
	}
	return context
}

// thin leaves out the middle of each long row of ordinary play. A drop is judged
// by the last tokens, and by the play just before and just after its steps.
func thin(records []*record) (kept []packed.Event) {
	ordinary := func(r *record) bool {
		return (r.Step == reconnect.Playing || r.Step == reconnect.TokenIssued) && len(r.Attributes) == 0
	}
	for len(records) > 0 {
		length := slices.IndexFunc(records, func(r *record) bool { return !ordinary(r) })
		if length < 0 {
			length = len(records)
		}
		row := records[:max(length, 1)]
		total, seen := map[rowKey]int{}, map[rowKey]int{}
		for _, record := range row {
			total[keyOf(record)]++
		}
		for _, record := range row {
			key := keyOf(record)
			seen[key]++
			if first := seen[key] <= fewSteps && record.Step == reconnect.Playing; first || record.telling || seen[key] > total[key]-fewSteps {
				kept = append(kept, record.sent)
			}
		}
		records = records[len(row):]
	}
	return kept
}
