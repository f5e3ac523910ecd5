// Package console starts and stops everything that runs on one data folder.
package console

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/app/alerts"
	"github.com/rejoin-console/rejoin/app/api"
	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/app/phone"
	"github.com/rejoin-console/rejoin/app/taps"
	"github.com/rejoin-console/rejoin/app/tuning"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/live"
)

// Options say how a console runs.
type Options struct {
	Data   string // the data folder
	Listen string // the console's address; port 0 picks a free one
	Bots   int    // players of the simulated server

	Tap settings.Tap // to set up beside the stored ones, if it has a Source

	SimListen       string   // the match server's loopback address; empty picks a free port
	PublicListen    string   // a second address with only the routes that games call; empty for none
	TLSCert, TLSKey string   // files; with them both listeners speak HTTPS
	Hosts           []string // names that the console is reached by
	WindowOrigins   []string // set when a desktop window will call the API

	StallTimeout      time.Duration // how long a client may send or read nothing; zero means 30 s
	RetentionInterval time.Duration // how often retention is applied; zero means a minute
}

// Console is a running console.
type Console struct {
	URL       string // where this machine reaches it
	PublicURL string // empty unless Options.PublicListen was set
	SimURL    string // the simulated match server
	OwnerKey  string

	*folder.Folder
	Hub  *hub.Hub
	Sim  *live.Server
	Taps *taps.Taps
	API  *api.API

	stops []func() error // run in reverse by Close
}

// Start returns once the console is listening. It runs until Close; ctx only
// bounds the start.
func Start(ctx context.Context, options Options) (*Console, error) {
	c := &Console{}
	if err := c.start(ctx, options); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Console) start(ctx context.Context, options Options) (err error) {
	if c.Folder, err = folder.Open(ctx, options.Data); err != nil {
		return err
	}
	c.onClose(c.Folder.Close)
	claim, err := claimFolder(options.Data)
	if err != nil {
		return err
	}
	c.onClose(claim.release)
	if c.OwnerKey, err = claim.ownerKey(); err != nil {
		return err
	}

	c.background(c.finishErasures)
	c.Hub = hub.New(c.Folder)
	c.Hub.RetentionInterval = cmp.Or(options.RetentionInterval, c.Hub.RetentionInterval)
	c.onClose(c.Hub.Close)
	c.background(c.keepInbox)
	c.Hub.Resume(ctx)
	c.background(c.Hub.Run)
	c.background(func(ctx context.Context) { tuning.EndTrials(ctx, c.Folder, c.Hub) })
	c.background(func(ctx context.Context) { alerts.Run(ctx, c.Folder) })
	perform, err := c.startSimulation(ctx, options)
	if err != nil {
		return err
	}
	if err := c.startTaps(ctx, options); err != nil {
		return err
	}

	c.API = api.New(api.Config{
		Folder:        c.Folder,
		Hub:           c.Hub,
		Sim:           c.Sim,
		Taps:          c.Taps,
		Phone:         &phone.Switch{Settings: c.Settings, Taps: c.Taps, Addresses: phone.PrivateAddresses},
		Perform:       perform,
		OwnerKey:      c.OwnerKey,
		Hosts:         options.Hosts,
		WindowOrigins: options.WindowOrigins,
		StallTimeout:  cmp.Or(options.StallTimeout, 30*time.Second),
	})
	if err := c.openListeners(options); err != nil {
		return err
	}
	if err := claim.announce(c.URL); err != nil {
		slog.Warn("cannot note the address in the data folder, so rejoin erase cannot reach this console", "error", err)
	}
	return nil
}

// SignInLink opens the console as its owner. The key is in the fragment, which
// a browser never sends.
func (c *Console) SignInLink() string {
	return c.URL + "/#key=" + c.OwnerKey
}

// Close stops taking input, stores what is in flight and frees the folder.
func (c *Console) Close() error {
	var failures []error
	for _, stop := range slices.Backward(c.stops) {
		failures = append(failures, stop())
	}
	c.stops = nil
	return errors.Join(failures...)
}

func (c *Console) onClose(stop func() error) {
	c.stops = append(c.stops, stop)
}

// background runs a job until Close, which waits for it.
func (c *Console) background(job func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { job(ctx) })
	c.onClose(func() error {
		cancel()
		running.Wait()
		return nil
	})
}
