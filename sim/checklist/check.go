// Package checklist is a reconnect test suite for any server. It drops a real
// client through a tap, and judges the reports that come of it.
package checklist

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// Check is some faults to put one player through, and what should come of them.
type Check struct {
	Name  string
	Steps []Step
	Want  Want
	// Outlasts keeps watching until the grace period that the first drop began
	// would have ended, which is when a forgotten timer fires.
	Outlasts bool
}

// Step is one fault of a check.
type Step struct {
	At time.Duration // since the player joined; the steps are put off together until the client has settled
	fault.Fault
	From Start
}

// Start is the moment from which a step's For is counted.
type Start int

// The starts.
const (
	AtOnce        Start = iota
	EitherGivesUp       // on the connection
	ServerGivesUp       // which begins the grace period
)

// Want is what a check asks for, besides that there be no bug.
type Want int

// The wants.
const (
	Answer     Want = iota // the player plays on, or comes back and is let in or turned away
	Resumption             // the player keeps their slot
	LostSlot               // the player comes back to find the slot gone
)

// Server is what is known of the server under test.
type Server struct {
	Protocol      protocol.Name
	Grace         time.Duration
	TokenLifetime time.Duration // zero if unknown
	SendsEvents   bool
}

// BuiltIn lists the checks that a tap can perform on a server, and judge. The
// one that is meant to cost the player their slot comes last.
func BuiltIn(server Server) []Check {
	const slowestRetry = 8 * time.Second // Socket.IO's: 5 s, and half as much again in jitter
	brief := min(fault.DefaultFor, server.Grace/5)
	inside := max(server.Grace/2, server.Grace-slowestRetry)
	step := func(kind fault.Kind, length time.Duration) []Step {
		return []Step{{Fault: fault.Fault{Kind: kind, For: length}}}
	}
	silence := func(from Start, length time.Duration) []Step {
		return []Step{{Fault: fault.Fault{Kind: fault.Blackhole, For: length}, From: from}}
	}
	away := func(length time.Duration) []Step { return step(fault.Cut, length) }

	var checks []Check
	switch {
	case server.read().Transport != protocol.OverUDP:
		checks = []Check{
			{Name: "cut", Steps: away(brief), Want: Resumption, Outlasts: true},
			{Name: "half_open", Steps: step(fault.HalfOpen, brief), Want: Resumption},
			{Name: "blackhole", Steps: silence(EitherGivesUp, 0), Want: Resumption},
			{Name: "lose_reply", Steps: step(fault.LoseReply, brief), Want: Resumption},
			{Name: "cut_during_restore", Steps: step(fault.CutDuringRestore, brief), Want: Resumption},
			{Name: "late_close", Steps: step(fault.LateClose, brief), Want: Resumption},
		}
	case server.SendsEvents:
		away = func(length time.Duration) []Step { return silence(ServerGivesUp, length) }
		checks = []Check{
			{Name: "blackhole", Steps: silence(EitherGivesUp, 0), Want: Resumption, Outlasts: true},
			{Name: "rebind", Steps: step(fault.Rebind, 0), Want: Resumption},
		}
	default: // datagrams show only whether traffic flows again
		return []Check{
			{Name: "blackhole", Steps: step(fault.Blackhole, brief), Want: Resumption},
			{Name: "rebind", Steps: step(fault.Rebind, 0), Want: Resumption},
		}
	}
	checks = append(checks, Check{Name: "inside_grace", Steps: away(inside), Want: Resumption})
	if server.TokenLifetime > 0 {
		steps := away(brief)
		steps[0].At = server.TokenLifetime
		checks = append(checks, Check{Name: "past_token_lifetime", Steps: steps})
	}
	if server.SendsEvents || !server.Blind() {
		checks = append(checks, Check{Name: "past_grace", Steps: away(server.Grace + fault.DefaultFor), Want: LostSlot})
	}
	return checks
}

// Only picks checks by name. With no names, it picks them all.
func Only(checks []Check, names []string) ([]Check, error) {
	if len(names) == 0 {
		return checks, nil
	}
	var offered []string
	for _, check := range checks {
		offered = append(offered, check.Name)
	}
	for _, name := range names {
		if !slices.Contains(offered, name) {
			needs := map[string]string{
				"past_token_lifetime": " without the token lifetime",
				"past_grace":          " without the server's events",
			}
			return nil, reconnect.Errorf(reconnect.ErrInvalid, "there is no check %q here%s; choose from %s",
				name, needs[name], strings.Join(offered, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return !slices.Contains(names, c.Name) }), nil
}

// Result is how one check went. It passed if it has no failures.
type Result struct {
	Name     string
	Failures []string           // a sentence each
	Reports  []reconnect.Report // oldest first
}

func (r *Result) fail(format string, args ...any) {
	r.Failures = append(r.Failures, fmt.Sprintf(format, args...))
}

// Blind reports whether the wire cannot tell a resume from a fresh start.
func (s Server) Blind() bool { return !s.read().ShowsResume }

func (s Server) read() *protocol.Protocol {
	for _, p := range protocol.All() {
		if p.Name == s.Protocol {
			return p
		}
	}
	return protocol.OverHTTP.Plain()
}
