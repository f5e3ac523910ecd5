// Package tap stands between a game's real clients and its real server. It passes
// their traffic on unchanged, reads it on the side into events, and drops players
// on request.
//
// It joins three parts: package transport carries the bytes, package protocol says
// what they mean, and package track turns that into events and applies the faults.
package tap

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/tap/track"
	"github.com/rejoin-console/rejoin/sim/tap/transport"
)

// Tap is one running tap. It is safe for concurrent use.
type Tap struct {
	config Config
	loadedConfig

	recognised atomic.Pointer[protocol.Protocol] // the latest that the traffic was seen to be
	accepted   atomic.Int64
	meter      transport.Meter
	survey     survey

	listening sync.Mutex // guards front and address
	front     transport.Front
	address   net.Addr

	mu          sync.Mutex // guards the rest; take it with lock
	tracker     *track.Tracker
	alarm       *time.Timer
	alarmAt     time.Time
	connections map[*connection]struct{}
	byKey       map[string]*connection
	healed      map[string]chan struct{} // by player; closed when Heal cuts their delays short
	misread     string                   // the latest failure of a format's rule
	closed      bool
}

// Open starts a tap on a HOST:PORT. It calls observe with its lock held, so
// observe must be quick and must not call the tap.
func Open(config Config, address string, observe func(...reconnect.Event)) (*Tap, error) {
	loaded, err := config.load()
	if err != nil {
		return nil, err
	}
	t := &Tap{
		config: config, loadedConfig: loaded, survey: survey{fields: map[string]struct{}{}},
		connections: map[*connection]struct{}{}, byKey: map[string]*connection{}, healed: map[string]chan struct{}{},
	}
	t.tracker = track.New(track.Config{
		Datagrams: t.transport == protocol.OverUDP, Solo: config.Solo, SoloName: config.Player,
		Grace: t.Grace, Random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
		Report: func(event reconnect.Event) { observe(event) },
	})
	t.front, err = transport.New(t.transport, transport.Config{
		Upstream: t.upstream, Handler: gate{t}, Meter: &t.meter,
		Hosts: t.hosts, ClientTLS: t.clientTLS, UpstreamTLS: t.upstreamTLS,
	})
	if err != nil {
		return nil, invalid("%w", err)
	}
	if err := t.Listen(address); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Listen moves the tap to another HOST:PORT, or stays where it was if it cannot.
// Connected players stay connected.
func (t *Tap) Listen(address string) error {
	if t.isUpstream(address) {
		return invalid("the tap cannot listen on %s, which is its own upstream", address)
	}
	t.listening.Lock()
	defer t.listening.Unlock()
	bound, err := t.front.Listen(address)
	if err == nil {
		t.address = bound
		return nil
	}
	if t.address != nil {
		_, _ = t.front.Listen(t.address.String()) // the first error is the one to act on
	}
	return reconnect.Errorf(reconnect.ErrConflict, "the tap cannot listen on %s: %w", address, err)
}

// isUpstream catches the slip that would make a tap forward to itself for ever.
func (t *Tap) isUpstream(address string) bool {
	host, port, _ := net.SplitHostPort(address)
	local := func(host string) bool {
		ip := net.ParseIP(host)
		return host == "" || host == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
	}
	upstream := t.upstream.Hostname()
	return port == t.upstream.Port() && (host == upstream || local(host) && local(upstream))
}

// Address is the HOST:PORT that the tap listens on.
func (t *Tap) Address() string {
	t.listening.Lock()
	defer t.listening.Unlock()
	return t.address.String()
}

// URL is what a client on this machine uses in place of the upstream's.
func (t *Tap) URL() string {
	host, port, _ := net.SplitHostPort(t.Address())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return fmt.Sprintf("%s://%s%s", t.config.clientScheme(), net.JoinHostPort(host, port), t.upstream.EscapedPath())
}

// Config is what the tap was opened with.
func (t *Tap) Config() Config { return t.config }

// Grace is the server's grace period at present.
func (t *Tap) Grace() reconnect.Millis {
	if t.config.Policy != nil {
		return t.config.Policy().Grace
	}
	return t.config.Grace
}

// Close stops listening and hangs up on everyone. The tap's own end says nothing
// about the game, so its players are reported to have left.
func (t *Tap) Close() {
	t.tracker.Stop(t.lock())
	t.closed = true
	for c := range t.connections {
		c.hangUp(fault.Client)
		c.hangUp(fault.Server)
		if c.idle != nil {
			c.idle.Stop()
		}
	}
	t.unlock()

	t.listening.Lock()
	defer t.listening.Unlock()
	t.front.Close()
}

// lock gives the time, which so never runs backwards from one call of the tracker to the next.
func (t *Tap) lock() time.Time {
	t.mu.Lock()
	return time.Now()
}

// unlock sets the alarm for whatever the tracker has to do next.
func (t *Tap) unlock() {
	defer t.mu.Unlock()
	due := t.tracker.Due()
	if due.Equal(t.alarmAt) {
		return
	}
	if t.alarmAt = due; t.alarm != nil {
		t.alarm.Stop()
	}
	if !due.IsZero() && !t.closed {
		t.alarm = time.AfterFunc(time.Until(due), func() {
			t.tracker.Advance(t.lock())
			t.alarmAt = time.Time{}
			t.unlock()
		})
	}
}
