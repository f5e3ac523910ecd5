// Package fault says what each fault does to a player's connections. It is
// decided here once, for every transport of the tap and for the simulation.
// A fault is one file, and one line in the list in kinds.go.
package fault

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Defaults and limits of a fault's settings.
const (
	DefaultFor   = 2 * time.Second
	LongestFor   = time.Hour
	LongestDelay = time.Minute
	FastestKbps  = 1_000_000
)

// Fault is one thing to do to a player. A zero setting is the kind's default.
type Fault struct {
	Kind Kind
	// ID, if set, goes on the events of the drop that the fault causes.
	ID string
	// For is how long the network stays down or bad, or the server down after a crash.
	For time.Duration
	// Delay is what lag adds to a message in each direction, and Jitter the most
	// that it adds at random on top.
	Delay, Jitter time.Duration
	// Percent is the share of packets that loss takes.
	Percent int
	// Kbps is the speed of a throttled network in each direction, in kilobits a second.
	Kbps int
	// Direction is the way that one_way blocks.
	Direction Direction
}

// Target is whatever can drop players: the simulated server, or a tap.
type Target interface {
	// Faults lists the kinds that Inject takes.
	Faults() []Kind
	// Inject starts a fault. An unknown player is reconnect.ErrNotFound.
	Inject(player string, f Fault) error
	// Progress says how far the fault with an ID has got with a player.
	Progress(player, id string) Progress
	// Cancel ends a running fault on a player. A network is mended whole, so their other
	// network faults end too. It lists the IDs of all that it ended.
	Cancel(player, id string) (ended []string)
}

// WithDefaults fills in the settings that f leaves out.
func (f Fault) WithDefaults() Fault {
	defaults := f.Kind.definition().defaults
	f.For = cmp.Or(f.For, defaults.For)
	if f.Jitter == 0 {
		f.Delay = cmp.Or(f.Delay, defaults.Delay)
	}
	f.Percent = cmp.Or(f.Percent, defaults.Percent)
	f.Kbps = cmp.Or(f.Kbps, defaults.Kbps)
	f.Direction = cmp.Or(f.Direction, defaults.Direction)
	return f
}

// Parts lists the plain faults that f is made of, with their defaults filled in.
// They all start together. Only a named network has more than one.
func (f Fault) Parts(datagrams bool) []Fault {
	f = f.WithDefaults()
	if parts := f.Kind.definition().parts; parts != nil {
		return parts(f.For, datagrams)
	}
	return []Fault{f}
}

// Validate says why a target that offers these kinds cannot perform f.
func (f Fault) Validate(offered []Kind) error {
	defaults := f.Kind.definition().defaults
	switch {
	case !slices.Contains(offered, f.Kind):
		names := make([]string, len(offered))
		for i, kind := range offered {
			names[i] = string(kind)
		}
		return invalid("there is no fault %q here; choose from %s", f.Kind, strings.Join(names, ", "))
	case f.For < 0 || f.For > LongestFor:
		return invalid("a fault lasts from 0 to 1 h, not %s", reconnect.MillisOf(f.For))
	case min(f.Delay, f.Jitter) < 0 || max(f.Delay, f.Jitter) > LongestDelay:
		return invalid("delay and jitter must each be from 0 to 1 min")
	case f.Percent < 0 || f.Percent > 100:
		return invalid("percent must be from 1 to 100, not %d", f.Percent)
	case f.Kbps < 0 || f.Kbps > FastestKbps:
		return invalid("kbps must be from 1 to %d, not %d", FastestKbps, f.Kbps)
	case f.Direction != "" && !slices.Contains(Directions(), f.Direction):
		return invalid("direction must be %s or %s, not %.40q", Up, Down, f.Direction)
	case defaults.Delay == 0 && (f.Delay != 0 || f.Jitter != 0):
		return invalid("only %s takes a delay or jitter, %s does not", Lag, f.Kind)
	case defaults.Percent == 0 && f.Percent != 0:
		return invalid("only %s takes a percent, %s does not", Loss, f.Kind)
	case defaults.Kbps == 0 && f.Kbps != 0:
		return invalid("only %s takes kbps, %s does not", Throttle, f.Kind)
	case defaults.Direction == "" && f.Direction != "":
		return invalid("only %s takes a direction, %s does not", OneWay, f.Kind)
	}
	return nil
}

func invalid(format string, args ...any) error {
	return reconnect.Errorf(reconnect.ErrInvalid, format, args...)
}
