package tap

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Align takes events from the server behind the tap, and gives their players the
// tap's names for them, so that a drop that both saw is one report. From then on
// the tap leaves out its own guesses about those players. Events of players who
// did not come through the tap are left as they are.
func (t *Tap) Align(events []reconnect.Event) []reconnect.Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	aligned := slices.Clone(events)
	for i := range aligned {
		if p := t.subject(aligned[i]); p != nil {
			t.align(p, &aligned[i])
		}
	}
	return aligned
}

// subject knows a player by name, by token, or by the "address" attribute, which
// is the IP:PORT that the server saw them come from.
func (t *Tap) subject(event reconnect.Event) *player {
	p := cmp.Or(t.byServerName[event.Player], t.players[event.Player], t.byToken[event.Token.Fingerprint])
	address := event.Attributes.Text("address")
	onlyOne := t.config.Solo && t.config.Protocol.Blind() && event.Step == reconnect.Joined
	if p == nil && (address != "" || onlyOne) {
		for s := range t.sessions {
			if s.player != nil && s.player.serverName == "" && (onlyOne || s.relayed == address) {
				p = s.player
			}
		}
	}
	if p != nil && p.serverName == "" {
		p.serverName, t.byServerName[event.Player] = event.Player, p
	}
	return p
}

func (t *Tap) align(p *player, event *reconnect.Event) {
	switch event.Step {
	case reconnect.Attempted, reconnect.Refused, reconnect.Held, reconnect.Closed, reconnect.Released:
		t.dropIfSilent(p, event.At)
	case reconnect.Joined, reconnect.Accepted:
		t.dropIfSilent(p, event.At)
		if s := p.current; s != nil && s.dropped && t.config.Protocol == UDP {
			s.dropped, s.silentUntil = false, time.Time{} // the game is back on the same port
		}
	}
	if event.Player != p.id {
		attributes := reconnect.Attributes{"server_player": event.Player}
		maps.Copy(attributes, event.Attributes)
		event.Player, event.Attributes = p.id, attributes
	}
}
