// Package cli is the command line. Each command has one file.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/adrg/xdg"
	"github.com/alecthomas/kong"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/app/window"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// version is set by the linker in a release build.
var version = "development"

const (
	exitFine     = 0
	exitFailed   = 1
	exitBadInput = 2
	exitUnproven = 3
)

// A command returns one of these once it has printed how its scenarios or checks went.
var (
	errFailed   = errors.New("failed")
	errUnproven = errors.New("unproven")
)

type commands struct {
	Data    string           `help:"The data folder." default:"${data}" env:"REJOIN_DATA" type:"path" placeholder:"DIR"`
	Version kong.VersionFlag `help:"Print the version."`

	Open openCommand `cmd:"" default:"withargs" help:"Open the console in a window or, without one, in the browser. This is the default."`

	Serve serveCommand `cmd:"" help:"Serve the web console and print a sign-in link."`

	Init  initCommand  `cmd:"" help:"Write a commented rejoin.yaml, which tells check how to run your game."`
	Check checkCommand `cmd:"" help:"Drop a real client in front of a real server, and judge how they recover."`

	Diagnose diagnoseCommand `cmd:"" help:"Find and explain the drops in a log or a file of reports, without storing them."`
	Follow   followCommand   `cmd:"" help:"Send a growing log to a console."`
	Formats  formatsCommand  `cmd:"" help:"List the built-in log formats, or print one."`

	Import  importCommand  `cmd:"" help:"Add the drops in logs, or reports from JSON or CSV files."`
	Imports importsCommand `cmd:"" help:"List past imports, and undo one."`
	Export  exportCommand  `cmd:"" help:"Print the reports that match a search."`
	Backup  backupCommand  `cmd:"" help:"Copy the data to one file, even while a console is running."`
	Erase   eraseCommand   `cmd:"" help:"Erase one player's data for good."`

	Tune tuneCommand `cmd:"" help:"Show what another grace period or token lifetime would do, and advise on both."`

	Run       runCommand       `cmd:"" help:"Run scenarios on the virtual clock."`
	Reproduce reproduceCommand `cmd:"" help:"Derive a scenario from a report, and find the server that gives its findings."`
	Explore   exploreCommand   `cmd:"" help:"Search the simulated server for bugs with random scenarios."`
	Bot       botCommand       `cmd:"" help:"Play as one bot against a simulated server or a tap."`

	Key keyCommand `cmd:"" help:"Make, list and revoke access keys."`

	OpenAPI openAPICommand `cmd:"" name:"openapi" help:"Print the description of the API."`
}

// environment is what every command's Run is given, beside a context that ends on an interrupt.
type environment struct {
	Data           string
	Client         []string // the command after --, for those that start a game's client
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// withFolder opens the data folder for the length of a command.
func (e environment) withFolder(ctx context.Context, use func(*folder.Folder) error) error {
	data, err := folder.Open(ctx, e.Data)
	if err != nil {
		return err
	}
	return errors.Join(use(data), data.Close())
}

// checkHoldsData is for a command that would seem to succeed on a mistyped folder.
func (e environment) checkHoldsData() error {
	if _, err := os.Stat(filepath.Join(e.Data, store.DatabaseFile)); err != nil {
		return fmt.Errorf("%s holds no Rejoin data (%w): name the data folder with --data", e.Data, errors.Unwrap(err))
	}
	return nil
}

// Main runs the command that args name and returns the exit status.
func Main(args []string) int {
	if window.GeneratingBindings {
		return exitFine
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second interrupt ends the process at once

	switch err := run(ctx, args); {
	case err == nil:
		return exitFine
	case errors.Is(err, errFailed):
		return exitFailed
	case errors.Is(err, errUnproven):
		return exitUnproven
	default:
		fmt.Fprintln(os.Stderr, "rejoin:", terminal.Lines(err.Error()))
		return exitBadInput
	}
}

func newParser(ctx context.Context, line *commands) *kong.Kong {
	return kong.Must(line,
		kong.Name("rejoin"),
		kong.Description("Watch, tune and reproduce player reconnects."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{
			"data": filepath.Join(xdg.DataHome, "rejoin"), "version": version,
			"protocols": strings.Join(protocol.Names(), ", "), "player_by": protocol.PlayerByForms,
		},
		kong.BindFor(ctx),
	)
}

func run(ctx context.Context, args []string) error {
	var line commands
	args, client := cutClient(args)
	command, err := newParser(ctx, &line).Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see rejoin --help)", err)
	}
	return command.Run(environment{Data: line.Data, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Client: client})
}
