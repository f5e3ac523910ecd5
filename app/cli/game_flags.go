package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/rejoin-console/rejoin/app/api"
	"github.com/rejoin-console/rejoin/app/taps"
	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
	"github.com/rejoin-console/rejoin/sim/process"
	"github.com/rejoin-console/rejoin/sim/tap"
)

// gameFlags say how to run a studio's own game. They are shared by check, reproduce and explore.
type gameFlags struct {
	Config   string   `placeholder:"FILE" help:"Read these flags from this file; by default rejoin.yaml, if there is one."`
	Server   string   `placeholder:"CMD" help:"Start the server afresh for each check, with a free port in PORT."`
	Ready    string   `placeholder:"TEXT" help:"What the server prints once it takes players; by default its port is waited for."`
	Client   string   `placeholder:"CMD" help:"The client, which is given REJOIN_URL, REJOIN_PLAYER and REJOIN_MATCH."`
	Witness  bool     `negatable:"" help:"Put a second client in the match, which is never dropped."`
	TapFlags tapFlags `embed:""`

	TokenLifetime    time.Duration `placeholder:"D" help:"The server's token lifetime, which adds the check past_token_lifetime."`
	HeartbeatTimeout time.Duration `placeholder:"D" help:"The silence after which the server gives a link up."`
	EventsListen     string        `placeholder:"ADDR" help:"Take the server's own events at this address, and require them."`

	Parallel   int           `placeholder:"N" help:"How many checks run at once; by default up to 16 if each has its own server, or else one."`
	Settle     time.Duration `placeholder:"D" help:"How long the client plays before the first fault; by default 1s, or 5.2s for colyseus, which retries no sooner."`
	Patience   time.Duration `default:"30s" placeholder:"D" help:"How long a program gets to start, and the client to come back (${default}). A start gets up to thrice that while many checks run."`
	ShowClient bool          `help:"Pass what the clients print to standard error."`
	ShowServer bool          `help:"Pass what the server prints to standard error."`
}

// game is a studio's own, ready to be run.
type game struct {
	*checklist.Suite
	file  *gameFile
	allow []checklist.Allowance
}

// cutClient takes a client's command off the end of a command line, as the parser
// cannot read one list of arguments after another.
func cutClient(args []string) (rest, client []string) {
	at := slices.Index(args, "--")
	if at < 0 || !slices.Contains(args[:at], "check") && !slices.Contains(args[:at], "--real") {
		return args, nil
	}
	return args[:at], args[at+1:]
}

// game reads the file into the command's flags, and checks them.
func (f *gameFlags) game(command *kong.Context, env environment) (game, error) {
	file, err := readGameFile(f.Config, command)
	if err != nil {
		return game{}, err
	}
	g := game{file: file, Suite: &checklist.Suite{
		Terms: reconnect.Terms{
			Grace: reconnect.Millis(f.TapFlags.Grace), TokenLifetime: reconnect.MillisOf(f.TokenLifetime),
			HeartbeatTimeout: reconnect.MillisOf(f.HeartbeatTimeout),
		},
		Listen: f.TapFlags.TapListen, Server: file.program("server", f.Server), Ready: f.Ready,
		Client: file.program("client", f.Client), Witness: f.Witness, ExpectsEvents: f.EventsListen != "",
		Settle: f.Settle, Patience: f.Patience, Parallel: f.Parallel,
	}}
	settings, err := f.TapFlags.settings()
	if err != nil {
		return game{}, fmt.Errorf("%s: %w", file.origin("protocol"), err)
	}
	g.Tap = taps.Config(settings)
	if len(env.Client) > 0 {
		g.Client = checklist.Program{Command: process.Command{Args: env.Client}, Origin: "after --"}
	}
	for _, allowance := range file.allow {
		g.allow = append(g.allow, allowance.Allowance)
	}
	g.TakeEvents = func(receive func([]reconnect.Event)) (string, func(), error) { return f.takeEvents(g.Terms, receive) }
	g.Show = func(check, program, line string) {
		if program == "server" && f.ShowServer || program != "server" && f.ShowClient {
			fmt.Fprintln(env.Stderr, terminal.Text(fmt.Sprintf("[%s %s] %s", check, program, line)))
		}
	}
	return g, cmp.Or(g.validate(), g.validateTap())
}

func (f *gameFile) program(name, line string) checklist.Program {
	program := checklist.Program{Command: process.Command{Line: line, Args: f.args[name]}, Origin: f.origin(name)}
	if f.lines[name] > 0 {
		program.Dir = filepath.Dir(f.path)
	}
	return program
}

func (g game) validate() error {
	missing := func(name, example string) error {
		if g.file.path == "" {
			return fmt.Errorf("there is no rejoin.yaml here and no --%s; `rejoin init` writes one", name)
		}
		return fmt.Errorf("%s has no %s; add a line such as \"%s: %s\"", g.file.path, name, name, example)
	}
	bad := func(flag, problem string) error { return errors.New(g.file.origin(flag) + ": " + problem) }
	for flag, value := range map[string]int64{
		"parallel": int64(g.Parallel), "settle": int64(g.Settle), "patience": int64(g.Patience),
		"token-lifetime": int64(g.Terms.TokenLifetime), "heartbeat-timeout": int64(g.Terms.HeartbeatTimeout),
	} {
		if value < 0 {
			return bad(flag, "it cannot be negative")
		}
	}
	switch {
	case g.Tap.Upstream == "":
		return missing("upstream", "ws://127.0.0.1:${PORT}")
	case g.Terms.Grace == 0:
		return missing("grace", "30s")
	case g.Client.IsZero():
		return missing("client", "node bot.js")
	case g.Server.IsZero() && strings.Contains(g.Tap.Upstream, "${PORT}"):
		return bad("upstream", "${PORT} is for a server that Rejoin starts; give the server's command, or its real port")
	case g.Listen != "" && (g.Parallel > 1 || g.Witness):
		return bad("tap-listen",
			"each client has a tap of its own, so a fixed address allows no witness and no parallel checks")
	case g.Parallel > 1 && !g.Server.IsZero() && !g.Isolated():
		return bad("parallel", "servers that run side by side need ${PORT} in the upstream, and no events_listen")
	default:
		return nil
	}
}

// validateTap adds the settings one by one, so as to name the line that is wrong.
func (g game) validateTap() error {
	whole := g.Tap
	whole.Upstream = process.Expand(whole.Upstream, map[string]string{"PORT": "1"})
	addressed := tap.Config{Upstream: whole.Upstream, Grace: whole.Grace}
	read := addressed
	read.Protocol, read.Format = whole.Protocol, whole.Format
	if err := addressed.Validate(); err != nil {
		return fmt.Errorf("%s: %w", g.file.origin("upstream"), err)
	}
	if err := read.Validate(); err != nil {
		return fmt.Errorf("%s: %w", g.file.origin("protocol"), err)
	}
	return whole.Validate()
}

// takeEvents stands in for a console, so that a server's reporter needs only another address.
func (f *gameFlags) takeEvents(terms reconnect.Terms, receive func([]reconnect.Event)) (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", cmp.Or(f.EventsListen, "127.0.0.1:0"))
	if err != nil {
		return "", nil, fmt.Errorf("cannot take events at %s: %w", f.EventsListen, err)
	}
	policy := reconnect.DefaultPolicy()
	policy.Terms = terms.Or(policy.Terms)
	server := &http.Server{Handler: api.ForCheck(policy, receive), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // ends at stop
	return "http://" + listener.Addr().String(), func() { server.Close() }, nil
}

// allows reports whether a failure is a known one.
func (g game) allows(check string, failure checklist.Failure) bool {
	return slices.ContainsFunc(g.allow, func(a checklist.Allowance) bool { return a.Covers(check, failure) })
}

// needsReal refuses a flag that would be ignored, since the simulated server would run in place of the game.
func needsReal(command *kong.Context) error {
	for _, given := range command.Path {
		if flag := given.Flag; flag != nil && flag.Group != nil && strings.HasPrefix(flag.Group.Key, "With --real") {
			return fmt.Errorf("--%s needs --real", flag.Name)
		}
	}
	return nil
}
