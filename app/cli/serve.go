package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// consoleFlags are shared by the two commands that run a console.
type consoleFlags struct {
	Listen string `default:"127.0.0.1:7420" placeholder:"ADDR" help:"Where the console listens (${default})."`
	Bots   int    `default:"24" help:"How many bots play the simulated match."`
}

func (f consoleFlags) options(env environment) console.Options {
	return console.Options{Data: env.Data, Listen: f.Listen, Bots: f.Bots}
}

// collectSooner is for a console, which holds its index for good. By default Go would let as much garbage gather again.
func collectSooner() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
	}
}

type serveCommand struct {
	consoleFlags

	SimListen string `placeholder:"ADDR" help:"A fixed loopback address for the simulated match server."`

	Tap      string   `group:"Tap" placeholder:"NAME" help:"Set up a tap in front of a real game server, as this source. It is remembered."`
	TapFlags tapFlags `group:"Tap" embed:""`

	Host         []string `group:"For a team" placeholder:"NAME" help:"A name that the console is reached by, directly or through a reverse proxy."`
	PublicListen string   `group:"For a team" placeholder:"ADDR" help:"A second address that takes only reports, events and policy requests."`
	TLSCert      string   `group:"For a team" name:"tls-cert" and:"tls" type:"existingfile" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate."`
	TLSKey       string   `group:"For a team" name:"tls-key" and:"tls" type:"existingfile" placeholder:"FILE" help:"The certificate's private key."`
}

func (c serveCommand) Run(ctx context.Context, env environment) error {
	collectSooner()
	options := c.options(env)
	options.Hosts, options.PublicListen = c.Host, c.PublicListen
	options.SimListen = c.SimListen
	options.TLSCert, options.TLSKey = c.TLSCert, c.TLSKey
	tapSettings, err := c.TapFlags.settings()
	if err != nil {
		return err
	}
	options.Tap = settings.Tap{Source: c.Tap, TapSettings: tapSettings}
	if c.Tap == "" && !reflect.ValueOf(c.TapFlags).IsZero() {
		return errors.New("name the tap with --tap NAME")
	}
	running, err := console.Start(ctx, options)
	if err != nil {
		return err
	}
	printAddresses(env, running)
	<-ctx.Done()
	return running.Close()
}

func printAddresses(env environment, running *console.Console) {
	fmt.Fprintf(env.Stdout, "Rejoin is running. Sign in with this link, and keep it to yourself:\n\n  %s\n\n", running.SignInLink())
	if running.PublicURL != "" {
		fmt.Fprintf(env.Stdout, "Games reach it at: %s\n", running.PublicURL)
	}
	for _, tap := range running.Taps.List() {
		fmt.Fprintf(env.Stdout, "Tap %s in front of %s: %s\n", tap.Source, tap.Upstream, cmp.Or(tap.URL, tap.Problem))
	}
	fmt.Fprintf(env.Stdout, "Simulated match server: %s\nData folder: %s\n", running.SimURL, env.Data)
}
