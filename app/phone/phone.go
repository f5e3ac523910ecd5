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

const (
	openFor         = 8 * time.Hour // a working day
	recheckInterval = 400 * time.Millisecond
)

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
	opening, end := context.WithCancel(context.WithoutCancel(ctx))
	go s.closeWithKey(opening, secret)
	s.undo = append(s.undo, func() error {
		end()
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

// closeWithKey closes the switch once its key has expired or been revoked, unless the opening ends first.
// A timer would not do, as it stands still while a laptop sleeps.
func (s *Switch) closeWithKey(opening context.Context, secret string) {
	for ticks := time.Tick(recheckInterval); opening.Err() == nil; <-ticks {
		if _, err := s.Settings.KeyOf(opening, secret); errors.Is(err, reconnect.ErrNotFound) {
			break
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if opening.Err() == nil {
		_ = s.close() // the key has ended, whatever else fails
	}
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
