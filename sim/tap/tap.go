// Package tap stands between a game's real clients and its real server. It
// passes their traffic on unchanged, reads it on the side into events, and
// drops players on request.
package tap

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Past maxSessions a connection is refused. Past maxPlayers, those who are gone
// are forgotten.
const (
	maxSessions = 20_000
	maxPlayers  = 2 * maxSessions
)

// front is the side of a tap that clients reach.
type front interface {
	// listen moves the front to an address. It keeps the sessions that it has.
	listen(address string) (net.Addr, error)
	close()
}

// Tap is one running tap. It is safe for concurrent use.
type Tap struct {
	config   Config
	upstream *url.URL
	front    front
	observe  func(...reconnect.Event)
	closed   context.Context
	close    context.CancelFunc

	upstreamError atomic.Pointer[error]

	listening sync.Mutex
	address   net.Addr

	mu             sync.Mutex // guards the rest, and every player and session
	random         *rand.Rand
	players        map[string]*player
	byToken        map[string]*player // by fingerprint
	byServerName   map[string]*player
	absent         []*player // nameless ones who dropped, the latest last
	namesakes      int       // how many were numbered because their address was taken
	pollingTimeout time.Duration
	byKey          map[string]*session
	sessions       map[*session]struct{}
	devices        map[string]string // names, by address
}

var _ fault.Target = (*Tap)(nil)

// Open starts a tap on a HOST:PORT. It calls observe with its lock held, so
// observe must be quick and must not call the tap.
func Open(config Config, address string, observe func(...reconnect.Event)) (*Tap, error) {
	loaded, err := config.load()
	if err != nil {
		return nil, err
	}
	t := &Tap{
		pollingTimeout: time.Minute, config: config, upstream: loaded.upstream, observe: observe,
		random:  rand.New(rand.NewPCG(rand.Uint64(), 0)),
		players: map[string]*player{}, byToken: map[string]*player{}, byServerName: map[string]*player{},
		byKey: map[string]*session{}, sessions: map[*session]struct{}{}, devices: map[string]string{},
	}
	t.closed, t.close = context.WithCancel(context.Background())
	if config.Protocol == UDP {
		t.front, err = newRelay(t)
	} else {
		t.front = newProxy(t, loaded)
	}
	if err != nil {
		return nil, err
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
	bound, err := t.front.listen(address)
	if err == nil {
		t.address = bound
		return nil
	}
	if t.address != nil {
		_, _ = t.front.listen(t.address.String()) // the first error is the one to act on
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

// UpstreamError is the latest reason for which a request got no answer, or nil.
func (t *Tap) UpstreamError() error {
	if err := t.upstreamError.Load(); err != nil {
		return *err
	}
	return nil
}

// Close stops listening and hangs up on everyone. The tap's own end says nothing
// about the game, so its players are reported to have left.
func (t *Tap) Close() {
	t.mu.Lock()
	for s := range t.sessions {
		if p := s.player; p != nil && p.serverName != p.id {
			p.serverName = "" // nothing that the server says later will reach the tap's name for them
		}
		t.end(s, reconnect.Left, true)
		s.hangUp(fault.Client)
		s.hangUp(fault.Server)
	}
	t.close()
	t.mu.Unlock()

	t.listening.Lock()
	defer t.listening.Unlock()
	t.front.close()
}

// after runs an action under the lock at a time, unless the tap has closed.
func (t *Tap) after(wait time.Duration, action func()) *time.Timer {
	return time.AfterFunc(wait, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.closed.Err() == nil {
			action()
		}
	})
}

// stamp is the present as events carry it.
func stamp() time.Time { return time.Now().UTC().Round(0) }
