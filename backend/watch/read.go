package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// bareHandshake is how soon a second drop continues the first where the source
// reports no synced, and so cannot say that the first was over.
const bareHandshake = time.Second

// Source is what is known of the origin of some events.
type Source struct {
	Name            string
	ChangesComplete bool // it reports every change made while a player is away

	// Terms gives those that applied to a player at a time. Nil means that none were stated.
	Terms func(at time.Time, player reconnect.Attributes) reconnect.Terms

	// NearbyTerms gives any others that the server may have been using then. It may be nil.
	NearbyTerms func(at time.Time, player reconnect.Attributes) []reconnect.Terms

	// SyncsSince is from when the source reports synced, or zero if it never has. NoteSynced sets it.
	SyncsSince time.Time
}

// Always gives every player the same terms at all times.
func Always(terms reconnect.Terms) func(time.Time, reconnect.Attributes) reconnect.Terms {
	return func(time.Time, reconnect.Attributes) reconnect.Terms { return terms }
}

// NoteSynced records that the source sent a synced of some time. Older drops stay as they were, since
// the game may have begun to report it only then. A tap's does not count: it speaks for a few players only.
func (s *Source) NoteSynced(at time.Time) {
	if !s.SyncsAt(at) {
		s.SyncsSince = syncsSince(at)
	}
}

// SyncsAt reports whether a synced of some time would tell nothing new of the source.
func (s *Source) SyncsAt(at time.Time) bool {
	return !s.SyncsSince.IsZero() && !syncsSince(at).Before(s.SyncsSince)
}

// syncsSince is rounded, so that a backlog sent newest first seldom moves it.
func syncsSince(synced time.Time) time.Time { return synced.Add(-lateReturn).Truncate(time.Hour) }

func (s Source) terms(at time.Time, player reconnect.Attributes) reconnect.Terms {
	if s.Terms == nil {
		return reconnect.Terms{}
	}
	return s.Terms(at, player)
}

// Reading is what one page says.
type Reading struct {
	source       Source
	page         Page
	syncs        bool // the source reports synced
	awaitsSynced bool // the source does, or a tap watches this player
	matches      []*match
}

// match is the part of a reading that is in one match.
type match struct {
	*timeline.History
	id       string
	records  []*record // one for each entry
	episodes []*episode
	cutoff   time.Time // from when its events are carried to the next page
}

// record is an event as it is read, beside the form in which it was sent.
type record struct {
	reconnect.Event
	sent    packed.Event
	telling bool // a drop that may still go on needs it
	context bool // carried only to say who held the slot
}

// Read cuts a page into drops.
func (s Source) Read(page Page) *Reading {
	r := &Reading{source: s, page: page}
	r.syncs = !s.SyncsSince.IsZero() && !page.Minute.Start().Before(s.SyncsSince)
	records := unpack(page)
	handshake := bareHandshake
	r.awaitsSynced = r.syncs || slices.ContainsFunc(records, func(r *record) bool { return r.By == reconnect.ByTap })
	if r.awaitsSynced {
		handshake = timeline.Handshake
	}
	settleTies(records)
	for _, inMatch := range byMatch(reconcile(records)) {
		history := timeline.ReadEach(len(inMatch), func(i int) *reconnect.Event { return &inMatch[i].Event }, handshake)
		m := &match{History: history, id: inMatch[0].Match, records: inMatch}
		m.episodes = cut(m.History, r.syncs, m.isContext)
		for _, e := range m.episodes {
			e.support = m.support(e)
			e.report = r.report(m, e)
		}
		m.cutoff = r.cutoff(m)
		r.matches = append(r.matches, m)
	}
	return r
}

func unpack(page Page) []*record {
	count := len(page.Carried.Context) + len(page.Carried.Events) + len(page.Events)
	storage, records := make([]record, count), make([]*record, 0, count)
	for list, events := range [...][]packed.Event{page.Carried.Context, page.Carried.Events, page.Events} {
		for _, event := range events {
			r := &storage[len(records)]
			r.sent, r.context = event, list == 0
			event.UnpackInto(&r.Event)
			records = append(records, r)
		}
	}
	slices.SortStableFunc(records, func(a, b *record) int { return inOrder(a.sent, b.sent) })
	return records
}

func (m *match) isContext(entry *timeline.Entry) bool { return m.records[entry.Index].context }

func (m *match) newest() *timeline.Entry { return &m.Entries[len(m.Entries)-1] }
