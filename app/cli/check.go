package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/app/api"
	"github.com/rejoin-console/rejoin/app/results"
	"github.com/rejoin-console/rejoin/app/taps"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

type checkCommand struct {
	TapFlags      tapFlags      `embed:""`
	TokenLifetime time.Duration `placeholder:"D" help:"The server's token lifetime, which adds the check past_token_lifetime."`
	EventsListen  string        `placeholder:"ADDR" help:"Take the server's own events at this address, and judge by them too."`

	Only     []string      `placeholder:"NAME" help:"Run only these built-in checks."`
	Parallel int           `default:"1" placeholder:"N" help:"How many checks run at once, each with a client of its own (${default})."`
	Settle   time.Duration `placeholder:"D" help:"How long the client plays before the first fault; by default 5.2s for colyseus and 1s for others."`
	Patience time.Duration `default:"30s" placeholder:"D" help:"How long the client gets to connect, and to come back (${default})."`

	ShowClient bool `help:"Pass what the client prints to standard error."`
	scorecardFlags

	Scenarios []string `arg:"" optional:"" name:"scenario" help:"Scenario files to run in place of the built-in checks."`
	client    []string
}

// Help adds to the command's own page.
func (*checkCommand) Help() string {
	return "End the line with -- and the command that starts the client. It is launched once for each check, with the address to connect to in REJOIN_URL."
}

func (c *checkCommand) Run(ctx context.Context, env environment) error {
	suite := &checklist.Suite{
		Server: checklist.Server{
			Protocol: protocol.Name(c.TapFlags.Protocol), Grace: c.TapFlags.Grace,
			TokenLifetime: c.TokenLifetime, SendsEvents: c.EventsListen != "",
		},
		Tap: taps.Config(c.TapFlags.settings()), Listen: c.TapFlags.TapListen,
		Command: c.client, Settle: c.Settle, Patience: c.Patience, Parallel: c.Parallel,
	}
	if c.ShowClient {
		suite.Output = env.Stderr
	}
	if err := c.validate(suite); err != nil {
		return err
	}
	checks, err := c.checks(env, suite.Server)
	if err != nil {
		return err
	}
	if c.EventsListen != "" {
		listener, err := net.Listen("tcp", c.EventsListen)
		if err != nil {
			return fmt.Errorf("cannot take events at %s: %w", c.EventsListen, err)
		}
		policy := reconnect.DefaultPolicy()
		policy.Terms = suite.Server.Terms().Or(policy.Terms)
		server := &http.Server{Handler: api.ForCheck(policy, suite.Observe), ReadHeaderTimeout: 10 * time.Second}
		go func() { _ = server.Serve(listener) }() // ends at Close
		defer server.Close()
	}

	finished, err := suite.Run(ctx, checks, func(result checklist.Result) { c.announce(env, itemOf(result)) })
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return err
	}
	var all results.Results
	for _, result := range finished {
		all.Items = append(all.Items, itemOf(result))
	}
	return c.conclude(env, "rejoin check", all)
}

func itemOf(result checklist.Result) results.Item {
	return results.Item{Name: result.Name, Passed: len(result.Failures) == 0, Failures: result.Failures, Reports: result.Reports}
}

// takeClient cuts the client's command off a check's command line, as the parser
// cannot read one list of arguments after another.
func (c *checkCommand) takeClient(args []string) (rest []string) {
	at := slices.Index(args, "--")
	if at < 0 || !slices.Contains(args[:at], "check") {
		return args
	}
	c.client = args[at+1:]
	return args[:at]
}

func (c *checkCommand) validate(suite *checklist.Suite) error {
	switch {
	case c.TapFlags.Upstream == "" || c.TapFlags.Protocol == "" || c.TapFlags.Grace == 0:
		return errors.New("check needs --upstream, --protocol and --grace")
	case len(suite.Command) == 0:
		return errors.New("end the line with -- and the command that starts the client, which finds the tap in REJOIN_URL")
	case c.Parallel < 1 || min(c.Settle, c.Patience, c.TokenLifetime) < 0:
		return errors.New("--parallel must be at least 1, and no duration may be negative")
	case c.Parallel > 1 && suite.Listen != "":
		return errors.New("checks that run in parallel cannot share --tap-listen")
	case c.Parallel > 1 && suite.Server.SendsEvents && suite.Server.Blind():
		return fmt.Errorf("with %s, the server's events can be told apart only if checks run one at a time", suite.Server.Protocol)
	}
	return suite.Tap.Validate()
}

func (c *checkCommand) checks(env environment, server checklist.Server) (checks []checklist.Check, err error) {
	if len(c.Scenarios) == 0 || len(c.Only) > 0 {
		if checks, err = checklist.Only(checklist.BuiltIn(server), c.Only); err != nil {
			return nil, err
		}
	}
	for _, file := range c.Scenarios {
		s, err := readScenario(file)
		if err != nil {
			return nil, err
		}
		made, omitted := checklist.FromScenario(s, server)
		if len(made) == 0 {
			return nil, fmt.Errorf("%s has no fault that a %s tap can perform, only %v", file, server.Protocol, omitted)
		}
		if len(omitted) > 0 {
			fmt.Fprintf(env.Stderr, "%s: leaving out %v, which a tap cannot perform\n", file, omitted)
		}
		checks = append(checks, made...)
	}
	return checks, nil
}
