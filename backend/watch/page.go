// Package watch cuts a player's events into one capture for each drop, and
// describes the player for the live view. It is pure: the same events give the
// same captures, however they arrived.
//
// A player's events are read a minute at a time. Each minute is a Page, and
// starts with what the minute before handed on: the drops that may still go on,
// and the few older steps that the next drop will need. A late event therefore
// changes its own page, and later ones only for as long as that carry differs.
package watch

import (
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// LongestSilence is how long a player is remembered with no event.
const LongestSilence = 12 * time.Hour

// Minute numbers the minutes since 1970.
type Minute int64

// MinuteOf is the minute in which a time falls.
func MinuteOf(at time.Time) Minute {
	return Minute(at.Truncate(time.Minute).Unix() / 60)
}

// Start is the minute's first instant.
func (m Minute) Start() time.Time { return time.Unix(int64(m)*60, 0).UTC() }

// CarriesTo reports whether a player's page hands anything on to their next one.
func (m Minute) CarriesTo(next Minute) bool {
	return next-m <= Minute(LongestSilence/time.Minute)
}

// Page is one minute of one player's events, with all that is needed to read them.
type Page struct {
	Player  string
	Minute  Minute
	Carried Carry
	Events  []packed.Event // in order, and never empty
}

// Add puts events in their places, and leaves out those that the page has.
func (p *Page) Add(events ...packed.Event) {
	all := slices.Concat(p.Events, events)
	slices.SortStableFunc(all, inOrder)
	changes := map[packed.Event]bool{}
	p.Events = slices.DeleteFunc(slices.Compact(all), func(event packed.Event) bool {
		if event.Step() != reconnect.Changed {
			return false
		}
		repeated := changes[event]
		changes[event] = true
		return repeated
	})
}

// Newest is the time of the page's last event.
func (p *Page) Newest() time.Time { return p.Events[len(p.Events)-1].At() }

// inOrder sorts by time, and settles ties by content. Changes of one instant
// stay as they came, because nothing else says how they apply.
func inOrder(a, b packed.Event) int {
	if a.Step() == reconnect.Changed && a.Header() == b.Header() {
		return 0
	}
	return strings.Compare(string(a), string(b))
}
