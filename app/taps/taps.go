// Package taps runs the console's taps, each feeding the source that it is named after.
package taps

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"reflect"
	"slices"
	"sync"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/tap"
)

// Taps is the set of taps on one data folder. It is safe for concurrent use.
type Taps struct {
	data *folder.Folder
	hub  *hub.Hub

	mu      sync.Mutex
	entries map[string]*entry // by source
	shared  bool
}

// Start runs the stored taps. One that cannot start is listed with its problem,
// and does not keep the console from starting.
func Start(ctx context.Context, data *folder.Folder, h *hub.Hub) (*Taps, error) {
	stored, err := data.Settings.Taps(ctx)
	if err != nil {
		return nil, err
	}
	t := &Taps{data: data, hub: h, entries: map[string]*entry{}}
	for _, wanted := range stored {
		e := &entry{Tap: wanted}
		t.entries[e.Source] = e
		if e.problem = t.open(ctx, e); e.problem != nil {
			slog.Warn("a tap did not start", "tap", e.Source, "error", e.problem)
		}
		if err := e.stateGrace(ctx); err != nil {
			slog.Warn("a tap's grace period did not become the policy's", "tap", e.Source, "error", err)
		}
	}
	return t, nil
}

// Close stops every tap.
func (t *Taps) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.entries {
		e.close(errStopped)
	}
	return nil
}

// Change says who sets up a tap, and what they have agreed to.
type Change struct {
	Author       string
	ReplaceGrace bool // the tap's grace period may replace the one in the source's policy
}

// Set starts and stores a tap, in place of any that its source had. If it fails,
// nothing has changed. Only a grace period that is given becomes the source's policy.
func (t *Taps) Set(ctx context.Context, wanted settings.Tap, change Change) (Status, error) {
	if wanted.Source == hub.Sim {
		return Status{}, reconnect.Errorf(reconnect.ErrInvalid,
			"%q is the simulated server's name; choose another for the tap", hub.Sim)
	}
	if err := settings.CheckSourceName(wanted.Source); err != nil {
		return Status{}, err
	}
	ctx = context.WithoutCancel(ctx) // half a change would leave the source with no tap
	t.mu.Lock()
	defer t.mu.Unlock()
	e := cmp.Or(t.entries[wanted.Source], &entry{})
	if err := t.checkGrace(ctx, e, wanted, change); err != nil {
		return Status{}, err
	}
	told := wanted.Grace
	wanted.Grace, wanted.Listen = cmp.Or(told, e.Grace), cmp.Or(wanted.Listen, e.Listen, "127.0.0.1:0")
	if err := t.replace(ctx, e, wanted); err != nil {
		return Status{}, err
	}
	t.entries[e.Source] = e
	if told != 0 {
		if _, err := e.source.ChangePolicy(ctx, tell(told, change.Author)); err != nil {
			return Status{}, err
		}
	}
	return e.status(), nil
}

// replace gives an entry new settings, or else leaves it running as it was.
func (t *Taps) replace(ctx context.Context, e *entry, wanted settings.Tap) (err error) {
	old := e.Tap
	restarts := e.running == nil || !sameButForGrace(old, wanted)
	if restarts {
		if err := t.try(e, wanted); err != nil {
			return err
		}
		e.close(errRestarted)
	}
	if e.Tap = wanted; restarts {
		err = t.open(ctx, e)
	}
	if err == nil {
		err = t.data.Settings.SaveTap(ctx, e.Tap)
	}
	if err != nil {
		e.close(errRestarted)
		if e.Tap = old; old.Source != "" {
			e.problem = t.open(ctx, e)
		}
	}
	return err
}

func sameButForGrace(a, b settings.Tap) bool {
	a.Grace = b.Grace
	return reflect.DeepEqual(a, b)
}

// try finds what would keep a tap from starting, before a source is made for it or
// anybody is disconnected.
func (t *Taps) try(e *entry, wanted settings.Tap) error {
	_, oldPort, _ := net.SplitHostPort(e.Listen)
	if _, port, _ := net.SplitHostPort(wanted.Listen); e.running != nil && port == oldPort {
		return Config(wanted.TapSettings).Validate() // the port is still the old tap's
	}
	probe, err := tap.Open(Config(wanted.TapSettings), t.address(wanted.Listen), func(...reconnect.Event) {})
	if err == nil {
		probe.Close()
	}
	return err
}

// Remove stops a tap and forgets it. Its source stays.
func (t *Taps) Remove(ctx context.Context, source string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	e, err := t.entry(source)
	if err != nil {
		return err
	}
	if err := t.data.Settings.RemoveTap(ctx, source); err != nil {
		return err
	}
	e.close(errStopped)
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

// Stored gives a source's tap as it was last set, or the zero value.
func (t *Taps) Stored(source string) settings.Tap {
	t.mu.Lock()
	defer t.mu.Unlock()
	return cmp.Or(t.entries[source], &entry{}).Tap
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
func (t *Taps) NameDevice(ctx context.Context, source string, device settings.Device) error {
	if net.ParseIP(device.Address) == nil {
		return reconnect.Errorf(reconnect.ErrInvalid, "a device is known by its IP address, which %.80q is not", device.Address)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	e, err := t.entry(source)
	if err != nil {
		return err
	}
	if err := t.data.Settings.NameDevice(ctx, source, device); err != nil {
		return err
	}
	if e.running != nil {
		e.running.NameDevice(device.Address, device.Name)
	}
	e.devices, err = t.data.Settings.Devices(context.WithoutCancel(ctx), source)
	return err
}

// DeviceNames gives the names of a source's devices, by address.
func (t *Taps) DeviceNames(source string) map[string]string {
	t.mu.Lock()
	defer t.mu.Unlock()
	names := map[string]string{}
	for _, device := range cmp.Or(t.entries[source], &entry{}).devices {
		names[device.Address] = device.Name
	}
	return names
}

func (t *Taps) entry(source string) (*entry, error) {
	if e := t.entries[source]; e != nil {
		return e, nil
	}
	return nil, reconnect.Errorf(reconnect.ErrNotFound, "the source %.80q has no tap", source)
}
