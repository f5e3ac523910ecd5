package fault

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Defaults and limits of a fault's durations.
const (
	DefaultFor   = 2 * time.Second
	DefaultDelay = 300 * time.Millisecond
	LongestFor   = time.Hour
	LongestDelay = time.Minute
)

// Fault is one thing to do to a player.
type Fault struct {
	Kind Kind
	// For is how long the network stays down or slow, or the server after a
	// crash. Zero means DefaultFor.
	For time.Duration
	// Delay is what lag adds to a message in each direction, and Jitter the most
	// it adds at random on top. With both zero, the delay is DefaultDelay.
	Delay, Jitter time.Duration
}

// Target is whatever can drop players: the simulated server, or a tap.
type Target interface {
	// Faults lists the kinds that Inject takes.
	Faults() []Kind
	// Inject starts a fault. An unknown player is reconnect.ErrNotFound.
	Inject(player string, f Fault) error
}

// WithDefaults fills in the durations that f leaves out.
func (f Fault) WithDefaults() Fault {
	if f.Kind.Lasts() {
		f.For = cmp.Or(f.For, DefaultFor)
	}
	if f.Kind == Lag && f.Jitter == 0 {
		f.Delay = cmp.Or(f.Delay, DefaultDelay)
	}
	return f
}

// Validate says why a target that offers these kinds cannot perform f.
func (f Fault) Validate(offered []Kind) error {
	switch {
	case !slices.Contains(offered, f.Kind):
		names := make([]string, len(offered))
		for i, kind := range offered {
			names[i] = string(kind)
		}
		return reconnect.Errorf(reconnect.ErrInvalid, "there is no fault %q here; choose from %s", f.Kind, strings.Join(names, ", "))
	case f.For < 0 || f.For > LongestFor:
		return reconnect.Errorf(reconnect.ErrInvalid, "a fault lasts from 0 to 1 h, not %s", f.For)
	case min(f.Delay, f.Jitter) < 0 || max(f.Delay, f.Jitter) > LongestDelay:
		return reconnect.Errorf(reconnect.ErrInvalid, "delay and jitter must each be from 0 to 1 min")
	case f.Kind != Lag && (f.Delay != 0 || f.Jitter != 0):
		return reconnect.Errorf(reconnect.ErrInvalid, "only %s takes a delay or jitter, %s does not", Lag, f.Kind)
	}
	return nil
}
