package checklist

import (
	"slices"
	"sort"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// said is what a game itself has printed or sent about one player, in order of time.
type said []reconnect.Event

func (s said) where(keep func(*reconnect.Event) bool) (kept said) {
	for i := range s {
		if keep(&s[i]) {
			kept = append(kept, s[i])
		}
	}
	return kept
}

func (s said) index(at time.Time) int {
	return sort.Search(len(s), func(i int) bool { return !s[i].At.Before(at) })
}

func (s said) since(at time.Time) said  { return s[s.index(at):] }
func (s said) before(at time.Time) said { return slices.Clip(s[:s.index(at)]) }

// with adds an event, and changes nothing that a reader of s may be looking at.
func (s said) with(event reconnect.Event) said {
	if at := s.index(event.At.Add(1)); at < len(s) {
		return slices.Concat(s[:at], said{event}, s[at:])
	}
	return append(s, event)
}

func (s said) by(witness reconnect.Witness) said {
	return s.where(func(e *reconnect.Event) bool { return e.By == witness })
}

func (s said) steps(steps ...reconnect.Step) said {
	return s.where(func(e *reconnect.Event) bool { return slices.Contains(steps, e.Step) })
}

func (s said) has(steps ...reconnect.Step) bool { return !s.last(steps...).At.IsZero() }

// last is the latest of some steps, or the zero Event.
func (s said) last(steps ...reconnect.Step) reconnect.Event {
	for i := range slices.Backward(s) {
		if slices.Contains(steps, s[i].Step) {
			return s[i]
		}
	}
	return reconnect.Event{}
}

// slot is the one that the player last played in, if the game names it.
func (s said) slot() string {
	for i := range slices.Backward(s) {
		if s[i].Step == reconnect.Playing && s[i].Slot != "" {
			return s[i].Slot
		}
	}
	return ""
}

// longestSilence is the longest time in a period without a playing.
func (s said) longestSilence(from, to time.Time) (longest time.Duration) {
	for i := s.index(from); i < len(s); i++ {
		if s[i].Step == reconnect.Playing {
			longest, from = max(longest, s[i].At.Sub(from)), s[i].At
		}
	}
	return max(longest, to.Sub(from))
}
