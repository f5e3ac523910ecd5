package timeline

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Skew is how far the clocks of two nodes may disagree.
const Skew = 10 * time.Second

// SameClock reports whether two steps can be timed against each other. Only steps
// that name different nodes cannot.
func SameClock(a, b *Entry) bool {
	return a == nil || b == nil || a.Node == b.Node || a.Node == "" || b.Node == ""
}

// Doubt is by how much the time between two steps may be wrong.
func Doubt(a, b *Entry) time.Duration {
	if SameClock(a, b) {
		return 0
	}
	return Skew
}

// Precedes reports whether one step is proved to have come before another.
func Precedes(first, second *Entry) bool {
	return first.Before(second) && (SameClock(first, second) || second.At.Sub(first.At) >= Skew)
}

// MayPrecede reports whether two steps are on different clocks, by which the first may have come before the second.
func MayPrecede(first, second *Entry) bool {
	return !SameClock(first, second) && !Precedes(second, first)
}

// Follows reports whether a step is proved to have come after another, and not as part of the same action.
func Follows(later, earlier *Entry) bool {
	return Over(earlier, later, Slack) && Precedes(earlier, later)
}

// SurelyOver is Over, however far the two steps' clocks disagree.
func SurelyOver(from, to *Entry, limit time.Duration) bool {
	return Over(from, to, limit+Doubt(from, to))
}

// Since is the time from one instant to another, or nil if either is unknown.
func Since(from, to time.Time) *reconnect.Millis {
	if from.IsZero() || to.IsZero() {
		return nil
	}
	return new(reconnect.Between(from, to))
}

// Elapsed is the time from one step to another, or nil if either is unknown.
func Elapsed(from, to *Entry) *reconnect.Millis {
	return Since(from.Time(), to.Time())
}

// Asleep is for how much of a stretch of time the app was frozen. A sleep whose
// start or end was not reported is taken to reach as far as it could.
func (h *History) Asleep(from, to time.Time) (total time.Duration) {
	start, asleep := from, len(h.sleeps) > 0 && h.sleeps[0].Is(reconnect.Woke)
	for _, entry := range h.sleeps {
		switch {
		case entry.At.After(to):
		case entry.Is(reconnect.Suspended) && !asleep:
			if asleep = true; entry.At.After(from) {
				start = entry.At
			}
		case entry.Is(reconnect.Woke) && asleep:
			total, asleep = total+max(entry.At.Sub(start), 0), false
		}
	}
	if asleep {
		total += max(to.Sub(start), 0)
	}
	return total
}
