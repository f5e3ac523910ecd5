// Package phone opens the console and its taps to the local network for a while,
// so that a tester can use them from a phone.
package phone

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/app/taps"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// A working day. The door then closes by itself.
const openFor = 8 * time.Hour

// Invitation is how a phone gets in.
type Invitation struct {
	Links     []string  `json:"links" doc:"A tester's sign-in link for each of this machine's networks; none while the switch is off."`
	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false"`
}

// Door is the switch. It starts closed, and is safe for concurrent use.
type Door struct {
	Settings *settings.Settings
	Taps     *taps.Taps
	// Addresses lists where a phone might reach this machine.
	Addresses func() ([]netip.Addr, error)
	// Serve makes the console answer at an address.
	Serve func(netip.Addr) (url string, stop func() error, err error)

	mu         sync.Mutex
	invitation Invitation
	undo       []func() error
}

// Invitation is the present one.
func (d *Door) Invitation() Invitation {
	d.mu.Lock()
	defer d.mu.Unlock()
	return Invitation{Links: append([]string{}, d.invitation.Links...), ExpiresAt: d.invitation.ExpiresAt}
}

// Open lets phones in, unless they are let in already.
func (d *Door) Open(ctx context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.undo != nil {
		return nil
	}
	if err := d.open(ctx); err != nil {
		return errors.Join(err, d.close())
	}
	return nil
}

func (d *Door) open(ctx context.Context) error {
	addresses, err := d.Addresses()
	if err != nil {
		return err
	}
	if len(addresses) == 0 {
		return reconnect.Errorf(reconnect.ErrConflict, "this machine has no address on a local network; connect it to the phone's Wi-Fi")
	}
	key := settings.Key{Name: "phone-" + strings.ToLower(rand.Text()[:4]), Role: settings.Tester, ExpiresAt: time.Now().UTC().Add(openFor)}
	secret, err := d.Settings.AddKey(ctx, key)
	if err != nil {
		return err
	}
	timer := time.AfterFunc(openFor, func() { _ = d.Close() }) // the key has expired, whatever else fails
	d.undo = append(d.undo, func() error {
		timer.Stop()
		if err := d.Settings.RevokeKey(context.Background(), key.Name); !errors.Is(err, reconnect.ErrNotFound) {
			return err
		}
		return nil
	})

	d.invitation.ExpiresAt = key.ExpiresAt
	for _, address := range addresses {
		url, stop, err := d.Serve(address)
		if err != nil {
			return reconnect.Errorf(reconnect.ErrConflict, "%w", err)
		}
		d.undo = append(d.undo, stop)
		d.invitation.Links = append(d.invitation.Links, url+"/#key="+secret)
	}
	d.undo = append(d.undo, func() error { return d.Taps.Share(false) })
	return d.Taps.Share(true)
}

// Close shuts phones out, and ends their link.
func (d *Door) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.close()
}

func (d *Door) close() error {
	var failures []error
	for _, undo := range d.undo {
		failures = append(failures, undo())
	}
	d.undo, d.invitation = nil, Invitation{}
	return errors.Join(failures...)
}

// PrivateAddresses lists this machine's IPv4 addresses on private networks.
func PrivateAddresses() ([]netip.Addr, error) {
	all, err := net.InterfaceAddrs()
	var private []netip.Addr
	for _, address := range all {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().Is4() && prefix.Addr().IsPrivate() {
			private = append(private, prefix.Addr())
		}
	}
	return private, err
}
