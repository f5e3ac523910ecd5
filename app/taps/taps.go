// Package taps runs the console's taps, each feeding the source that it is named after.
package taps

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Taps is the set of taps on one data folder. It is safe for concurrent use.
type Taps struct {
	inbox *inbox.Inbox
	hub   *hub.Hub

	mu      sync.Mutex
	entries map[string]*entry // by source
	shared  bool
}

// Start runs the stored taps. One that cannot start is listed with its problem,
// and does not keep the console from starting.
func Start(ctx context.Context, in *inbox.Inbox, h *hub.Hub) (*Taps, error) {
	stored, err := in.Taps(ctx)
	if err != nil {
		return nil, err
	}
	t := &Taps{inbox: in, hub: h, entries: map[string]*entry{}}
	for _, settings := range stored {
		e := &entry{Tap: settings}
		t.entries[e.Source] = e
		if e.problem = t.open(ctx, e); e.problem != nil {
			slog.Warn("a tap did not start", "tap", e.Source, "error", e.problem)
		}
	}
	return t, nil
}

// Close stops every tap.
func (t *Taps) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.entries {
		e.close()
	}
	return nil
}

// Set starts and stores a tap, in place of any that its source had. If it fails,
// the old one is started again.
func (t *Taps) Set(ctx context.Context, settings inbox.Tap, author string) (Status, error) {
	if settings.Source == hub.Sim {
		return Status{}, reconnect.Errorf(reconnect.ErrInvalid, "%q is the simulated server's name; choose another for the tap", hub.Sim)
	}
	if err := inbox.CheckSourceName(settings.Source); err != nil {
		return Status{}, err
	}
	policy, err := t.inbox.Policy(ctx, settings.Source)
	if err != nil {
		return Status{}, err
	}
	ctx = context.WithoutCancel(ctx) // half a change would leave the source with no tap
	t.mu.Lock()
	defer t.mu.Unlock()
	old, e := cmp.Or(t.entries[settings.Source], &entry{}), &entry{Tap: settings}
	e.Grace, e.Listen = cmp.Or(e.Grace, policy.Policy.Grace), cmp.Or(e.Listen, old.Listen, "127.0.0.1:0")
	tell := inbox.PolicyChange{Author: author, Note: "Told to the tap", Edit: func(current inbox.PolicyVersion) (reconnect.Policy, error) {
		current.Policy.Grace = e.Grace
		return current.Policy, nil
	}}
	if _, err := tell.Apply(policy); err != nil {
		return Status{}, err
	}
	if err := Config(e.TapSettings).Validate(); err != nil {
		return Status{}, err
	}

	old.close()
	if err = t.open(ctx, e); err == nil {
		err = t.inbox.SaveTap(ctx, e.Tap)
	}
	if err == nil {
		t.entries[e.Source] = e
		_, err = e.source.ChangePolicy(ctx, tell)
		return e.status(), err
	}
	e.close()
	if old.Source != "" {
		old.problem = t.open(ctx, old)
	}
	return Status{}, err
}

// Remove stops a tap and forgets it. Its source stays.
func (t *Taps) Remove(ctx context.Context, source string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	e, err := t.entry(source)
	if err != nil {
		return err
	}
	if err := t.inbox.RemoveTap(ctx, source); err != nil {
		return err
	}
	e.close()
	delete(t.entries, source)
	return nil
}

// List describes every tap, by source.
func (t *Taps) List() []Status {
	t.mu.Lock()
	defer t.mu.Unlock()
	var all []Status
	for _, source := range slices.Sorted(maps.Keys(t.entries)) {
		all = append(all, t.entries[source].status())
	}
	return all
}

// Has reports whether a source has a tap.
func (t *Taps) Has(source string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.entries[source] != nil
}

// Share opens the loopback taps to the local network on the same ports, those
// set up later too, or takes them back. Connected players stay connected.
func (t *Taps) Share(shared bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.shared = shared
	var failures []error
	for _, e := range t.entries {
		if e.running != nil {
			failures = append(failures, e.running.Listen(t.address(e.Listen)))
		}
	}
	return errors.Join(failures...)
}

// NameDevice names whatever connects to a tap from an IP address.
func (t *Taps) NameDevice(ctx context.Context, source string, device inbox.Device) error {
	if net.ParseIP(device.Address) == nil {
		return reconnect.Errorf(reconnect.ErrInvalid, "a device is known by its IP address, which %.80q is not", device.Address)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	e, err := t.entry(source)
	if err != nil {
		return err
	}
	if err := t.inbox.NameDevice(ctx, source, device); err != nil {
		return err
	}
	if e.running != nil {
		e.running.NameDevice(device.Address, device.Name)
	}
	e.devices, err = t.inbox.Devices(context.WithoutCancel(ctx), source)
	return err
}

func (t *Taps) entry(source string) (*entry, error) {
	if e := t.entries[source]; e != nil {
		return e, nil
	}
	return nil, reconnect.Errorf(reconnect.ErrNotFound, "the source %.80q has no tap", source)
}
