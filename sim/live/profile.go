package live

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// profile is how a kind of network misbehaves. The figures are synthetic: they
// are chosen to show every outcome soon, not measured.
type profile struct {
	name, connection string
	platforms        []string
	meanUptime       time.Duration
	medianGap        time.Duration
	spread           float64 // of the gap's logarithm
	faults           []fault.Kind
}

func profiles() []profile {
	phones := []string{"android", "ios"}
	return []profile{
		{"wired", "wired", []string{"windows", "linux", "console"}, 10 * time.Minute, 1500 * time.Millisecond, 0.6,
			[]fault.Kind{fault.Cut}},
		{"home_wifi", "wifi", []string{"windows", "macos", "console", "ios"}, 3 * time.Minute, 2500 * time.Millisecond, 0.9,
			[]fault.Kind{fault.Cut, fault.Cut, fault.HalfOpen, fault.Blackhole}},
		{"cellular", "cellular", phones, 2 * time.Minute, 6 * time.Second, 1,
			[]fault.Kind{fault.Cut, fault.HalfOpen, fault.HalfOpen, fault.Suspend, fault.LoseReply}},
		{"commuter", "cellular", phones, 80 * time.Second, 24 * time.Second, 0.6,
			[]fault.Kind{fault.Cut, fault.Cut, fault.HalfOpen, fault.Blackhole}},
	}
}

func (p profile) uptime() time.Duration {
	const least = 10 * time.Second
	return least + time.Duration(rand.ExpFloat64()*float64(p.meanUptime))
}

// firstUptime has the phones drop within a minute, so that a console soon has
// something to show. They take turns, or it would look like a server failure.
func (p profile) firstUptime(n int) time.Duration {
	const turns, turn = 24, 2200 * time.Millisecond
	if p.connection != "cellular" {
		return p.uptime()
	}
	return time.Duration(n%turns) * turn
}

// firstOutage sends the first commuter into a tunnel that outlasts the default
// grace period, so that the first minute has a refusal in it too.
func (p profile) firstOutage(n int) fault.Fault {
	if p.name == "commuter" && n < len(profiles()) {
		return fault.Fault{Kind: fault.Cut, For: 32*time.Second + rand.N(5*time.Second)}
	}
	return p.outage()
}

func (p profile) outage() fault.Fault {
	const longest = 3 * time.Minute
	gap := time.Duration(float64(p.medianGap) * math.Exp(p.spread*rand.NormFloat64()))
	return fault.Fault{Kind: pick(p.faults), For: min(gap, longest)}
}

// caller makes up the nth player of a population.
func (p profile) caller(n int) wire.Caller {
	names := []string{
		"ana", "ben", "cleo", "dev", "elif", "finn", "gus", "hana", "ivo", "jade", "kofi", "lena",
		"milo", "nia", "omar", "pia", "quinn", "rosa", "sami", "tess", "uma", "vik", "wen", "yara",
	}
	name := names[n%len(names)]
	if n >= len(names) {
		name = fmt.Sprintf("%s-%d", name, n/len(names)+1)
	}
	return wire.Caller{Player: name, Attributes: reconnect.Attributes{
		"platform":   pick(p.platforms),
		"connection": p.connection,
		"network":    p.name,
		"build":      pick([]string{"1.4.1", "1.4.2", "1.4.2", "1.5.0"}),
	}}
}

func pick[T any](choices []T) T { return choices[rand.IntN(len(choices))] }
