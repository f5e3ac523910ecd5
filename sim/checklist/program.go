package checklist

import (
	"fmt"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/sim/process"
)

// Program is a studio's own server or client.
type Program struct {
	process.Command
	Origin string // where it was given, such as "rejoin.yaml:3", for messages
}

// notStarted is a game that never got as far as a fault. It fails the check.
type notStarted string

func (e notStarted) Error() string { return string(e) }

// starting keeps programs from starting while a port is probed. A new process
// holds a copy of every socket for a moment, which would make a free port look taken.
var starting sync.RWMutex

func (p Program) start(variables map[string]string, onLine func(string)) (*process.Process, error) {
	starting.RLock()
	defer starting.RUnlock()
	started, err := process.Start(p.Command, variables, onLine)
	if err != nil {
		return nil, invalid("%s: cannot start `%s`: %w", p.Origin, p.Command, err)
	}
	return started, nil
}

// didNotStart says what became of a program that did not do what it first must.
func (p Program) didNotStart(what string, running *process.Process, patience time.Duration, output *transcript) error {
	// These are the statuses by which sh and cmd say that they could not run a command.
	const notExecutable, notFound, notFoundOnWindows = 126, 127, 9009
	ending := running.Ending()
	if ending == nil {
		return notStarted(fmt.Sprintf("%s within %s (%s: `%s`). %s",
			what, spell(patience), p.Origin, p.Command, output.lastWords()))
	}
	if code := ending.ExitCode(); p.Line != "" && (code == notExecutable || code == notFound || code == notFoundOnWindows) {
		return invalid("%s: cannot start `%s`. %s", p.Origin, p.Command, output.lastWords())
	}
	return notStarted(fmt.Sprintf("%s: it ended with %s (%s: `%s`). %s",
		what, ending, p.Origin, p.Command, output.lastWords()))
}
