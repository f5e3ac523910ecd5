package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// together is how close two drops must be to count as one event.
const together = 2 * time.Second

// stay is one player's part in one match, as the match counts it.
type stay struct {
	Match   string
	Joined  time.Time // their earliest join; zero if none was seen
	Arrived time.Time // their earliest event
	Left    time.Time // zero while they have a slot
	Drops   []time.Time
}

// match keeps the times that let a capture say how many players were there, and
// how many dropped with it.
type match struct {
	players                            map[*track]bool
	founded                            time.Time // the earliest join of the players since forgotten
	joins, arrivals, departures, drops instants
}

// started is the earliest join, or zero if none was seen.
func (m *match) started() time.Time {
	return earlier(m.founded, m.joins.first())
}

// stamps are what a capture learns from the rest of its match. A size of zero
// means that all three are unknown.
type stamps struct {
	Size, Together int
	MatchTime      reconnect.Millis
}

func (s stamps) fill(report *reconnect.Report) {
	if s.Size > 0 {
		report.MatchSize, report.DroppedTogether, report.MatchTime = s.Size, s.Together, new(s.MatchTime)
	}
}

// stamp needs a join to have been seen: a source first heard in mid-match knows
// only the players who dropped, and would take them for all of it.
func (m *match) stamp(drop *memo) stamps {
	if m == nil || m.started().IsZero() || drop.Began.Before(m.started()) {
		return stamps{}
	}
	s := stamps{MatchTime: reconnect.Between(m.started(), drop.Began)}
	if drop.Counts {
		s.Together = max(m.drops.busiest(drop.Began, together), 1)
	}
	s.Size = max(m.arrivals.upTo(drop.Began)-m.departures.before(drop.Began), s.Together, 1)
	return s
}

// seat tells the matches of a player's part in them.
func (w *Watcher) seat(t *track, stays []stay) {
	if slices.EqualFunc(t.Stays, stays, stay.equal) {
		return
	}
	old := t.Stays
	t.Stays = slices.Clone(stays)
	w.enter(t)
	for _, s := range old {
		m := w.matches[s.Match]
		m.joins.remove(s.Joined)
		m.arrivals.remove(s.Arrived)
		m.departures.remove(s.Left)
		m.drops.remove(s.Drops...)
		w.changed[s.Match] = true
		if !slices.ContainsFunc(stays, func(other stay) bool { return other.Match == s.Match }) {
			if s.Joined.Before(t.Floor) {
				m.founded = earlier(m.founded, s.Joined)
			}
			if delete(m.players, t); len(m.players) == 0 {
				delete(w.matches, s.Match)
			}
		}
	}
}

func (w *Watcher) enter(t *track) {
	for _, s := range t.Stays {
		m := w.matches[s.Match]
		if m == nil {
			m = &match{players: map[*track]bool{}}
			w.matches[s.Match] = m
		}
		m.players[t] = true
		m.joins.add(s.Joined)
		m.arrivals.add(s.Arrived)
		m.departures.add(s.Left)
		m.drops.add(s.Drops...)
		w.changed[s.Match] = true
	}
}

// appendStays works out a player's part in each named match.
func (t *track) appendStays(stays []stay, readings []reading) []stay {
	for _, r := range readings {
		if r.match == "" || r.Holder == nil {
			continue
		}
		s := stay{Match: r.match, Arrived: r.Entries[0].At, Left: slotEnd(r.Holder).Time()}
		for _, session := range r.Sessions {
			if session.Opened.Is(reconnect.Joined) {
				s.Joined = earlier(s.Joined, session.Opened.At)
			}
		}
		trimmed := func(old stay) bool { return old.Match == r.match && old.Arrived.Before(t.Floor) }
		if i := slices.IndexFunc(t.Stays, trimmed); i >= 0 {
			s.Joined, s.Arrived = earlier(s.Joined, t.Stays[i].Joined), earlier(s.Arrived, t.Stays[i].Arrived)
		}
		for _, e := range r.episodes {
			// Spaced out so that no window counts one player twice.
			apart := len(s.Drops) == 0 || e.first().At.Sub(s.Drops[len(s.Drops)-1]) > 2*together
			if apart && e.lostLink() && e.fault() == "" {
				s.Drops = append(s.Drops, e.first().At)
			}
		}
		stays = append(stays, s)
	}
	return stays
}

// restamp revises the captures of the matches that changed. One that is old
// enough for its neighbours to have been trimmed keeps the stamps it has.
func (w *Watcher) restamp() {
	for id := range w.changed {
		m := w.matches[id]
		if m == nil {
			continue
		}
		for t := range m.players {
			for _, drop := range t.Memos {
				if drop.Match != id || w.now.Sub(drop.born) > w.keep/2 {
					continue
				}
				if stamps := m.stamp(drop); stamps != drop.Stamps {
					drop.Stamps = stamps
					w.touch(t)
				}
			}
		}
	}
	clear(w.changed)
}

func (s stay) equal(other stay) bool {
	return s.Match == other.Match && s.Joined.Equal(other.Joined) && s.Arrived.Equal(other.Arrived) &&
		s.Left.Equal(other.Left) && slices.EqualFunc(s.Drops, other.Drops, time.Time.Equal)
}
