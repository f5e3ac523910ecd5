package checklist

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/process"
	"github.com/rejoin-console/rejoin/sim/tap"
)

// stage is the programs and taps of one check, all started afresh, so that a
// failure in one check cannot spoil another.
type stage struct {
	suite    *Suite
	name     string // of the check
	id       string // makes the names of its match and players its own
	upstream string
	server   *server // nil if the studio runs it
	roll     roll
	clients  []*client
	stops    []func()
}

func newStage(suite *Suite, name string) *stage {
	return &stage{
		suite: suite, name: name, id: strings.ToLower(rand.Text()[:6]), upstream: suite.Tap.Upstream,
		roll: roll{shared: suite.Server.IsZero(), guesses: !suite.Server.IsZero() || suite.parallel(2) == 1},
	}
}

// close stops the clients before the server, and those before what they talk to.
func (s *stage) close() {
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
}

func (s *stage) transcript(program string, take func(reconnect.Event)) *transcript {
	t := &transcript{program: program, take: take}
	if show := s.suite.Show; show != nil {
		t.show = func(program, line string) { show(s.name, program, line) }
	}
	return t
}

func (s *stage) startServer(ctx context.Context) error {
	port, release := freePort()
	s.stops = append(s.stops, release)
	variables := map[string]string{"PORT": strconv.Itoa(port)}
	s.upstream = process.Expand(s.upstream, variables)
	upstream, err := url.Parse(s.upstream)
	if err != nil {
		return invalid("%w", err)
	}
	if s.upstream == s.suite.Tap.Upstream && listens(upstream) {
		return invalid("%s: something already listens at %s; stop it, or use ${PORT} in the upstream",
			s.suite.Server.Origin, upstream.Host)
	}
	variables["PORT"] = cmp.Or(upstream.Port(), variables["PORT"])
	console, stop, err := s.suite.TakeEvents(s.roll.fromServer)
	if err != nil {
		return err
	}
	variables["REJOIN_CONSOLE"] = console
	s.server = &server{
		program: s.suite.Server, variables: variables, upstream: upstream,
		ready: s.suite.Ready, patience: s.suite.timeToStart,
		output: s.transcript("server", func(event reconnect.Event) { s.roll.fromServer([]reconnect.Event{event}) }),
	}
	s.stops = append(s.stops, stop, s.server.stop)
	return s.server.start(ctx)
}

// restartServer stops the server as a deploy would, and starts it again on the same port.
func (s *stage) restartServer(ctx context.Context, down time.Duration) error {
	s.roll.serverRestarts()
	s.server.stop()
	sleepUntil(ctx, time.Now().Add(down))
	return s.server.start(ctx)
}

// startClient returns once the client is in the game.
func (s *stage) startClient(ctx context.Context, role string, number int) (c *client, err error) {
	c = &client{role: role, name: role + "-" + s.id, match: "match-" + s.id, terms: s.suite.Terms, startedAt: time.Now()}
	c.output = s.transcript(role, func(event reconnect.Event) { c.hear(event, reconnect.ByClient) })
	config := s.suite.Tap
	config.Upstream, config.Grace, config.Solo, config.Player = s.upstream, s.suite.Terms.Grace, true, c.name
	if c.tap, err = tap.Open(config, cmp.Or(s.suite.Listen, "127.0.0.1:0"), c.fromTap); err != nil {
		return nil, err
	}
	s.stops = append(s.stops, c.tap.Close)
	s.roll.add(c)

	address, _ := url.Parse(c.tap.URL()) // the tap made it
	host, port, _ := net.SplitHostPort(address.Host)
	c.process, err = s.suite.Client.start(map[string]string{
		"REJOIN_URL": address.String(), "REJOIN_HOST": host, "REJOIN_PORT": port,
		"REJOIN_PLAYER": c.name, "REJOIN_MATCH": c.match, "REJOIN_NUMBER": strconv.Itoa(number),
	}, c.output.read)
	if err != nil {
		return nil, err
	}
	s.clients, s.stops = append(s.clients, c), append(s.stops, c.process.Stop)

	patience := s.suite.timeToStart()
	await(ctx, time.Now().Add(patience), func() bool { return c.subject().link().Playing || c.ending() != nil })
	if c.subject().link().JoinedAt.IsZero() && ctx.Err() == nil {
		err = s.suite.Client.didNotStart("The "+role+" never joined the game at REJOIN_URL", c.process, patience, c.output)
		if problem := c.tap.Health().Problem; problem != "" {
			err = fmt.Errorf("%w %s", err, problem)
		}
		return nil, err
	}
	c.inAt = time.Now()
	return c, cmp.Or(ctx.Err(), s.awaitServersWord(ctx, c))
}

// awaitServersWord gives a server that reports on its players the time to name
// this one, before the next can be mistaken for them.
func (s *stage) awaitServersWord(ctx context.Context, c *client) error {
	if !s.suite.ExpectsEvents {
		return nil
	}
	if !await(ctx, time.Now().Add(s.suite.patience()), func() bool { return c.said().by(reconnect.ByServer) != nil }) {
		return notStarted(fmt.Sprintf("The server sent no events about the %s's player, %q.%s",
			c.role, c.name, s.roll.strangers()))
	}
	return nil
}

// perform starts the game and puts it through a check.
func (s *stage) perform(ctx context.Context, check Check, r *run) (Result, error) {
	if !s.suite.Server.IsZero() {
		r.progress("starting the server")
		if err := s.startServer(ctx); err != nil {
			return Result{}, err
		}
	}
	r.progress("starting the client")
	first := 0
	if s.suite.Witness { // before the others, so that it is the host in a game that has one
		witness, err := s.startClient(ctx, "witness", 0)
		if err != nil {
			return Result{}, err
		}
		r.witness, first = witness, 1
	}
	var subjects []Subject
	for i, part := range check.Parts {
		c, err := s.startClient(ctx, cmp.Or(part.Player, "client"), first+i)
		if err != nil {
			return Result{}, err
		}
		subjects = append(subjects, c.subject())
	}
	r.restart = s.restartServer
	return r.perform(ctx, subjects)
}

// addOutputs gives a result what the programs printed, and what became of the server.
func (s *stage) addOutputs(result *Result) {
	for _, c := range s.clients {
		c.output.addTo(result)
	}
	if s.server == nil {
		return
	}
	s.server.output.addTo(result)
	if len(s.clients) > 0 && s.server.process != nil && s.server.process.Ending() != nil {
		result.fail(reconnect.FoundServerFailure, "The server ended with %s. %s",
			s.server.process.Ending(), s.server.output.lastWords())
	}
}
