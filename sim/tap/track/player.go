package track

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const (
	maxPlayers  = 40_000 // past which those who are gone are forgotten
	keptEach    = 16     // tokens, aliases and sessions of one player
	keptAtPlace = 256    // nameless players of one address
	longestID   = 100    // characters
)

// player is the history of one player, and their network.
type player struct {
	id, match string
	address   string // of the device, with no port
	nameless  bool   // known by address only
	reported  bool   // the server sends events about them
	renamed   bool   // and calls them something else
	forgotten bool   // erased; their open connections pass unreported

	link    fault.Link[*Conn]
	pending fault.Kind // a fault whose second half has not struck

	// The latest few of each, oldest first.
	sessions []*session
	tokens   []string
	aliases  []string

	others map[string]*player // who stands for their connection to each further endpoint

	current  *session // the last one that the server let in
	joinedAt time.Time
	held     *session // the one whose end began the present grace period
	lostSlot reconnect.Reason
	attempts int // to connect, whether or not they got through
}

// away reports whether the player's latest session is of no more use to them.
func (p *player) away(now time.Time) bool {
	s := p.current
	return s != nil && (s.link != linked || s.ended || s.silentAt(now))
}

func (p *player) connecting() bool {
	return slices.ContainsFunc(p.sessions, func(s *session) bool { return s.stage < admitted && !s.ended })
}

// proving reports whether the server has answered a return that has yet to show that it works.
func (p *player) proving() bool {
	return slices.ContainsFunc(p.sessions, func(s *session) bool { return s.stage == answered && !s.ended })
}

func (p *player) add(s *session) { p.sessions = appendLatest(p.sessions, s, keptEach) }

// attach makes a connection a player's, and subject to their faults.
func (p *player) attach(c *Conn) {
	c.player, p.address = p, c.address()
	p.add(c.session)
	p.link.Open(c)
}

func (t *Tracker) named(name string) *player { return cmp.Or(t.players[name], t.byAlias[name]) }

// find gives the player whom a sign is from, if they are known.
func (t *Tracker) find(sign protocol.Sign, address string) *player {
	if p := cmp.Or(t.byToken[sign.Token.Fingerprint], t.named(clean(sign.Player))); p != nil {
		return p
	}
	if t.config.Solo {
		return t.absentSolo()
	}
	if sign.Says != protocol.Hello || !isNameless(sign) || t.config.Datagrams {
		return nil
	}
	// With nothing else to go by, a newcomer is whoever last dropped at that address.
	for _, p := range slices.Backward(t.byAddress[address]) {
		if p.away(t.now) && !p.connecting() {
			return p
		}
	}
	return nil
}

// atEndpoint gives whom a player's new connection is listed under. One that opens
// beside a working one to another endpoint, as a game's does beside its lobby's,
// is no return. It is followed as a player of its own, such as "ana (2)".
func (t *Tracker) atEndpoint(p *player, c *Conn) *player {
	if other := p.others[c.Endpoint]; other != nil && t.players[other.id] == other {
		return other
	}
	elsewhere := func(s *session) bool { return !s.ended && !s.conn.Severed() && s.conn.Endpoint != c.Endpoint }
	if p.away(t.now) || len(p.others) == keptEach || !slices.ContainsFunc(p.sessions, elsewhere) {
		return p
	}
	if p.others == nil {
		p.others = map[string]*player{}
	}
	p.others[c.Endpoint] = t.addPlayer(fmt.Sprintf("%s (%d)", p.id, len(p.others)+2), c)
	return p.others[c.Endpoint]
}

// solo gives the player of the only client, if there is only one.
func (t *Tracker) solo() *player {
	if t.config.Solo && t.latest != nil && !t.latest.forgotten {
		return t.latest
	}
	return nil
}

func (t *Tracker) absentSolo() *player {
	if p := t.solo(); p != nil && (p.away(t.now) || t.config.Datagrams && t.stoppedSending(p)) {
		return p
	}
	return nil
}

func isNameless(sign protocol.Sign) bool { return sign.Player == "" && sign.Token.Fingerprint == "" }

// addPlayer names a player by their address if they have no other name.
func (t *Tracker) addPlayer(name string, c *Conn) *player {
	if len(t.players) >= maxPlayers {
		t.forgetGone()
	}
	p := &player{id: clean(name), nameless: name == ""}
	p.link.Datagrams = t.config.Datagrams
	place := c.address()
	if t.config.Datagrams {
		place = c.client.String()
	}
	if solo := t.config.SoloName; solo != "" && t.players[solo] == nil {
		p.id = solo
	}
	for p.id = cmp.Or(p.id, place); t.players[p.id] != nil; t.namesakes++ {
		p.id = fmt.Sprintf("%s (%d)", place, t.namesakes+2)
	}
	t.players[p.id], p.reported = p, slices.Contains(t.strangers, p.id)
	t.alias(p, name)
	return p
}

// expect puts a nameless player first in line for the next newcomer at their address.
func (t *Tracker) expect(p *player) {
	if p.nameless && !p.forgotten {
		others := slices.DeleteFunc(t.byAddress[p.address], func(other *player) bool { return other == p })
		t.byAddress[p.address] = appendLatest(others, p, keptAtPlace)
	}
}

func (t *Tracker) alias(p *player, name string) {
	if name = clean(name); name != "" && t.named(name) == nil && !p.forgotten {
		p.aliases = index(t.byAlias, p.aliases, name, p)
	}
}

func (t *Tracker) remember(p *player, token reconnect.Token) {
	if token.Fingerprint != "" && t.byToken[token.Fingerprint] != p && !p.forgotten {
		p.tokens = index(t.byToken, p.tokens, token.Fingerprint, p)
	}
}

// index files a player under one more key, and no longer under their oldest if they have too many.
func index(players map[string]*player, keys []string, key string, p *player) []string {
	if len(keys) == keptEach {
		delete(players, keys[0])
	}
	players[key] = p
	return appendLatest(keys, key, keptEach)
}

func appendLatest[T any](list []T, item T, limit int) []T {
	return append(list[max(0, len(list)+1-limit):], item)
}

func (t *Tracker) forgetGone() {
	clear(t.byAddress)
	for _, p := range t.players {
		if slices.ContainsFunc(p.sessions, func(s *session) bool { return !s.ended }) {
			t.expect(p)
		} else {
			t.unlist(p)
		}
	}
}

func (t *Tracker) unlist(p *player) {
	delete(t.players, p.id)
	for _, name := range p.aliases {
		delete(t.byAlias, name)
	}
	for _, fingerprint := range p.tokens {
		delete(t.byToken, fingerprint)
	}
}

// Forget drops the players who have some names, ends their faults, and gives their IDs.
// Nothing more is reported of them until they open another connection, as strangers.
func (t *Tracker) Forget(now time.Time, names []string) (ids []string) {
	for _, name := range names {
		t.strangers = slices.DeleteFunc(t.strangers, func(stranger string) bool { return stranger == clean(name) })
		p := t.known(name)
		if p == nil {
			continue
		}
		p.forgotten, ids = true, append(ids, p.id)
		t.Heal(now, p.id)
		t.unlist(p)
		for address, line := range t.byAddress {
			t.byAddress[address] = slices.DeleteFunc(line, func(other *player) bool { return other == p })
		}
	}
	return ids
}

// NameDevice gives the players at an IP address a "device" attribute from their
// next step on. An empty name takes it away.
func (t *Tracker) NameDevice(address, name string) {
	if t.devices[address] = name; name == "" {
		delete(t.devices, address)
	}
}

// clean makes a client's own words fit to be an ID.
func clean(id string) string {
	if id == "" {
		return ""
	}
	return fmt.Sprintf("%.*s", longestID, strings.ToValidUTF8(id, "\uFFFD"))
}
