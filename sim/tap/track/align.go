package track

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// keptNames is how many names of each side are listed when they cannot be matched.
const keptNames = 5

// Align gives an event from the game the tap's name for its player, so that a drop
// that both saw is one report. Once the server has spoken of a player, the tap leaves
// out its own guesses about them. An event of a stranger is left as it is.
func (t *Tracker) Align(now time.Time, event reconnect.Event) reconnect.Event {
	t.now = now
	p := t.subject(event)
	if p == nil || p.forgotten {
		if name := clean(event.Player); event.By != reconnect.ByClient && !slices.Contains(t.strangers, name) {
			t.strangers = appendLatest(t.strangers, name, keptNames)
		}
		return event
	}
	t.alias(p, event.Player)
	if event.By != reconnect.ByClient {
		p.reported, p.renamed = true, event.Player != p.id
	}
	t.heed(p, event)
	p.link.History.Mark(&event)
	if event.Player != p.id {
		attributes := reconnect.Attributes{reconnect.GameIDAttribute: event.Player}
		maps.Copy(attributes, event.Attributes)
		event.Player, event.Attributes = p.id, attributes
	}
	return event
}

// subject knows a player by name, by the fingerprint that stands for a name, by token,
// or by the "address" attribute, which is the IP:PORT that the server saw them come from.
func (t *Tracker) subject(event reconnect.Event) *player {
	if p := cmp.Or(t.known(event.Player), t.byToken[event.Token.Fingerprint]); p != nil {
		return p
	}
	from, _ := netip.ParseAddrPort(event.Attributes.Text(reconnect.AddressAttribute)) // what is no address matches nobody
	if c := t.byRelayed[netip.AddrPortFrom(from.Addr().Unmap(), from.Port())]; c != nil {
		return t.ownerNow(c)
	}
	// The only client has no name on the wire, so the server's first player is that one.
	if t.config.Solo && t.config.SoloName == "" && event.Step == reconnect.Joined && t.newest != nil {
		if p := t.ownerNow(t.newest); p != nil && p.nameless && !p.reported {
			return p
		}
	}
	return nil
}

// ownerNow gives a connection's player. A server may tell of a nameless client before it answers it.
func (t *Tracker) ownerNow(c *Conn) *player {
	if c.flow != nil && c.flow.doubt != nil {
		return nil
	}
	if c.player == nil && c.session.stage >= greeted && !c.session.ended && !c.protocol.ShowsResume {
		t.addPlayer("", c).attach(c)
	}
	return c.player
}

func (t *Tracker) known(name string) *player {
	if p := t.named(clean(name)); p != nil {
		return p
	}
	return t.named(reconnect.Fingerprint(name))
}

// heed lets the game's own word settle what a silence was.
func (t *Tracker) heed(p *player, event reconnect.Event) {
	switch event.Step {
	case reconnect.Dropped, reconnect.Detected, reconnect.GaveUp,
		reconnect.Attempted, reconnect.Refused, reconnect.Held, reconnect.Closed, reconnect.Released:
		t.dropIfSilent(p, event.At)
	case reconnect.Joined, reconnect.Accepted, reconnect.Returned:
		t.dropIfSilent(p, event.At)
		s := p.current
		if t.config.Datagrams && p.reported && s != nil && s.silentAt(event.At) && !s.ended && !p.connecting() {
			s.link, s.silence, s.proof = linked, silence{}, nil // the game is back on the same port
		}
	}
}

// Unmatched lists the latest names that only the tap has seen, and those that only the
// game's events have. It gives none unless each side has some and no player has matched.
func (t *Tracker) Unmatched() (tap, game []string) {
	game = slices.DeleteFunc(slices.Clone(t.strangers), func(name string) bool { return t.known(name) != nil })
	if len(game) == 0 {
		return nil, nil
	}
	for _, standing := range t.Standings(t.now) {
		if standing.Reported {
			return nil, nil
		}
		tap = appendLatest(tap, standing.Player, keptNames)
	}
	if len(tap) == 0 {
		return nil, nil
	}
	return tap, game
}
