package watch

import (
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// goneShown is how long a player who is gone stays in the live view.
const goneShown = 10 * time.Minute

// Presence is what a Roster needs to list, search and count one player, now and
// for as long as they stay silent.
type Presence struct {
	player, match string
	since         Instant // the first known event in the match
	words         string  // lower case, for text search
	address       string  // of their device
	heard         time.Time
	first         phase
	later         []phase
}

// phase is how a player stands once they have been silent for some time.
type phase struct {
	after     time.Duration
	status    reconnect.Status
	duplicate bool
}

// Presence describes a player by their last page, whose newest event arrived at a time.
func (r *Reading) Presence(heard time.Time) *Presence {
	v := r.viewer(0)
	words := []string{v.player, v.id}
	for _, name := range v.attributes.SortedNames(nil) {
		words = append(words, v.attributes.Text(name))
	}
	p := &Presence{since: InstantOf(v.Entries[0].At), heard: heard}
	joinUp([]*string{&p.player, &p.match, &p.words, &p.address},
		v.player, v.id, strings.ToLower(strings.Join(words, " ")), v.attributes.Text("address"))

	now := func() phase {
		summary := v.summary()
		return phase{v.now.Sub(r.page.Newest()), summary.Status, summary.Duplicate}
	}
	for p.first = now(); !v.next.IsZero(); {
		v.now, v.next = v.next, time.Time{}
		p.later = append(p.later, now())
	}
	return p
}

// joinUp copies texts, which may be slices of a whole page, into one allocation.
// A roster is most of what the garbage collector has to walk.
func joinUp(fields []*string, texts ...string) {
	all := strings.Join(texts, " ")
	for i, text := range texts {
		*fields[i], all = all[:len(text)], all[min(len(text)+1, len(all)):]
	}
}

// OnlyTapped reports whether all that is known of the player is what a tap saw.
func (r *Reading) OnlyTapped() bool {
	for _, m := range r.matches {
		if slices.ContainsFunc(m.records, func(e *record) bool { return e.By != reconnect.ByTap }) {
			return false
		}
	}
	return true
}

func (p *Presence) at(now time.Time) phase {
	current := p.first
	for _, later := range p.later {
		if now.Sub(p.heard) >= later.after {
			current = later
		}
	}
	return current
}

func (p *Presence) expired(now time.Time) bool {
	current, silence := p.at(now), now.Sub(p.heard)
	return silence > LongestSilence || (current.status == reconnect.Gone && silence-current.after > goneShown)
}
