package checklist

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rejoin-console/rejoin/sim/process"
)

// server is a game server that Rejoin starts for one check.
type server struct {
	program   Program
	variables map[string]string
	upstream  *url.URL
	ready     string // what it prints once it takes players; empty to go by its port
	patience  func() time.Duration
	output    *transcript

	process *process.Process
}

// start returns once the server takes players.
func (s *server) start(ctx context.Context) (err error) {
	var printedReady atomic.Bool
	s.process, err = s.program.start(s.variables, func(line string) {
		s.output.read(line)
		if s.ready != "" && strings.Contains(line, s.ready) {
			printedReady.Store(true)
		}
	})
	if err != nil {
		return err
	}
	ready := func() bool { return printedReady.Load() || s.ready == "" && listens(s.upstream) }
	patience := s.patience()
	await(ctx, time.Now().Add(patience), func() bool { return ready() || s.process.Ending() != nil })
	if ready() || ctx.Err() != nil {
		return ctx.Err()
	}
	what := "listen at " + s.upstream.Host
	if s.process.Ending() != nil { // with no port in it, the checks share one sentence, which is shown once
		what = "start"
	} else if s.ready != "" {
		what = fmt.Sprintf("print %q", s.ready)
	}
	return s.program.didNotStart("The server did not "+what, s.process, patience, s.output)
}

func (s *server) stop() {
	if s.process != nil {
		s.process.Stop()
	}
}
