package tap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// What is remembered of one player.
const (
	keptTokens   = 16
	keptSessions = 16
	longestID    = 100 // characters
)

const keptAbsent = 256 // nameless players whose return is expected

// player is a tap's history of one player, and their network.
type player struct {
	id, match string
	address   string // of the device, with no port
	anonymous bool   // known by address only
	pinned    bool   // see Pin

	link   fault.Link[*session]
	healed chan struct{} // closed when Heal cuts the link's delays short

	sessions []*session // the latest few, oldest first
	current  *session   // the last one that the server let in
	tokens   []string   // the latest few fingerprints, oldest first
	joinedAt time.Time
	heldAt   time.Time // when the present grace period began
	lostSlot reconnect.Reason
	attempts int // to connect, whether or not they got through

	serverName string // set once the server sends events about this player
}

func (p *player) reported() bool { return p.serverName != "" }

// away reports whether the player's latest session is of no more use to them.
func (p *player) away() bool {
	s := p.current
	return s != nil && (s.dropped || s.ended || s.silentAt(stamp()))
}

// find gives the player whom a greeting is from, if the tap knows them.
func (t *Tap) find(greeting sign, address string) *player {
	if p := cmp.Or(t.byToken[greeting.token.Fingerprint], t.players[clean(greeting.player)]); p != nil {
		return p
	}
	nameless := greeting.player == "" && greeting.token.Fingerprint == ""
	// With nothing else to go by, a newcomer is whoever last dropped at that address.
	for _, p := range slices.Backward(t.absent) {
		if p.address == address && p.away() && (t.config.Solo || p.pinned || nameless && !p.connecting()) {
			return p
		}
	}
	return nil
}

// expect notes that a player who will not be able to say who they are may be back.
func (t *Tap) expect(p *player) {
	if p.anonymous || p.pinned || t.config.Solo {
		t.absent = slices.DeleteFunc(t.absent, func(other *player) bool { return other == p })
		t.absent = append(t.absent[max(0, len(t.absent)+1-keptAbsent):], p)
	}
}

// Pin has a UDP tap take a new port on a player's device, while they are away,
// for that player's return. Unpinned, each port is a player of its own.
func (t *Tap) Pin(id string, pinned bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.players[id]; p != nil && t.config.Protocol == UDP {
		p.pinned = pinned
	}
}

func (p *player) connecting() bool {
	return slices.ContainsFunc(p.sessions, func(s *session) bool { return !s.welcomed && !s.ended })
}

// addPlayer names a player by their address if they have no other name.
func (t *Tap) addPlayer(id, address string) *player {
	if len(t.players) >= maxPlayers {
		t.forgetGone()
	}
	p := &player{id: clean(id), address: address, anonymous: id == "", healed: make(chan struct{})}
	p.link.Datagrams = t.config.Protocol == UDP
	if p.anonymous {
		for p.id = address; t.players[p.id] != nil; t.namesakes++ {
			p.id = fmt.Sprintf("%s (%d)", address, t.namesakes+2)
		}
	}
	t.players[p.id] = p
	return p
}

func (t *Tap) forgetGone() {
	t.absent = nil
	for id, p := range t.players {
		if !slices.ContainsFunc(p.sessions, func(s *session) bool { return !s.ended }) {
			delete(t.players, id)
			delete(t.byServerName, p.serverName)
			for _, fingerprint := range p.tokens {
				delete(t.byToken, fingerprint)
			}
		}
	}
}

// attach makes a session a player's, and subject to their faults.
func (p *player) attach(s *session) {
	s.player, p.address = p, s.address
	p.sessions = append(p.sessions[max(0, len(p.sessions)+1-keptSessions):], s)
	p.link.Open(s)
}

func (t *Tap) remember(p *player, token reconnect.Token) {
	if token.Fingerprint == "" || t.byToken[token.Fingerprint] == p {
		return
	}
	if len(p.tokens) == keptTokens {
		delete(t.byToken, p.tokens[0])
		p.tokens = p.tokens[1:]
	}
	p.tokens = append(p.tokens, token.Fingerprint)
	t.byToken[token.Fingerprint] = p
}

// whyRefused deduces the reason for a refusal that gave none.
func (t *Tap) whyRefused(s *session) reconnect.Reason {
	p := s.player
	switch known := slices.Index(p.tokens, s.presented.Fingerprint); {
	case p.current == nil:
		return "unknown" // whatever went before, the tap was not there for it
	case known < 0:
		return reconnect.BadSignature
	case p.lostSlot != "" && p.lostSlot != reconnect.Left:
		return p.lostSlot
	case known < len(p.tokens)-1:
		return reconnect.TokenUsed
	case !p.current.ended:
		return reconnect.AlreadyConnected
	default:
		return reconnect.GraceExpired
	}
}

// NameDevice gives the players at an IP address a "device" attribute from their
// next step on. An empty name takes it away.
func (t *Tap) NameDevice(address, name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.devices[address] = name; name == "" {
		delete(t.devices, address)
	}
}

// clean makes a client's own words fit to be an ID.
func clean(id string) string {
	return fmt.Sprintf("%.*s", longestID, strings.ToValidUTF8(id, "\uFFFD"))
}
