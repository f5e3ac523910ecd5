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

// The switch closes by itself after a working day.
const openFor = 8 * time.Hour

// Invitation is how a phone gets in.
type Invitation struct {
	Links     []string  `json:"links" doc:"A tester's sign-in link for each of this machine's networks; none while the switch is off."`
	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false"`
}

// Switch lets phones in or shuts them out. It starts closed, and is safe for concurrent use.
type Switch struct {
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

// Invitation gives the current invitation, which is empty while the switch is closed.
func (s *Switch) Invitation() Invitation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Invitation{Links: append([]string{}, s.invitation.Links...), ExpiresAt: s.invitation.ExpiresAt}
}

// Open lets phones in, unless they are let in already.
func (s *Switch) Open(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.undo != nil {
		return nil
	}
	if err := s.open(ctx); err != nil {
		return errors.Join(err, s.close())
	}
	return nil
}

func (s *Switch) open(ctx context.Context) error {
	addresses, err := s.Addresses()
	if err != nil {
		return err
	}
	if len(addresses) == 0 {
		return reconnect.Errorf(reconnect.ErrConflict, "this machine has no address on a local network; connect it to the phone's Wi-Fi")
	}
	key := settings.Key{Name: "phone-" + strings.ToLower(rand.Text()[:4]), Role: settings.Tester, ExpiresAt: time.Now().UTC().Add(openFor)}
	secret, err := s.Settings.AddKey(ctx, key)
	if err != nil {
		return err
	}
	timer := time.AfterFunc(openFor, func() { _ = s.Close() }) // the key has expired, whatever else fails
	s.undo = append(s.undo, func() error {
		timer.Stop()
		if err := s.Settings.RevokeKey(context.Background(), key.Name); !errors.Is(err, reconnect.ErrNotFound) {
			return err
		}
		return nil
	})

	s.invitation.ExpiresAt = key.ExpiresAt
	for _, address := range addresses {
		url, stop, err := s.Serve(address)
		if err != nil {
			return reconnect.Errorf(reconnect.ErrConflict, "%w", err)
		}
		s.undo = append(s.undo, stop)
		s.invitation.Links = append(s.invitation.Links, url+"/#key="+secret)
	}
	s.undo = append(s.undo, func() error { return s.Taps.Share(false) })
	return s.Taps.Share(true)
}

// Close shuts phones out, and ends their link.
func (s *Switch) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.close()
}

func (s *Switch) close() error {
	var failures []error
	for _, undo := range s.undo {
		failures = append(failures, undo())
	}
	s.undo, s.invitation = nil, Invitation{}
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
