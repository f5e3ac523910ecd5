package tap

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// clockSlack allows for a server that rounds its times.
const clockSlack = 50 * time.Millisecond

// pairing is one session under its two names.
type pairing struct{ server, tap string }

// Align takes events from the server behind the tap and renames their players,
// matches and sessions to the tap's, so that a drop that both saw is one report.
// From then on the tap leaves out its own guesses about those players. Events of
// players who did not come through the tap are left as they are.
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
	case reconnect.Joined, reconnect.Attempted, reconnect.Accepted, reconnect.Refused:
		t.dropIfSilent(p, event.At)
		t.pair(p, event)
	case reconnect.Held, reconnect.Closed, reconnect.Released:
		t.dropIfSilent(p, event.At)
	}
	if event.Player != p.id {
		attributes := reconnect.Attributes{"server_player": event.Player}
		maps.Copy(attributes, event.Attributes)
		event.Attributes = attributes
	}
	event.Player, event.Match, event.By = p.id, p.match, cmp.Or(event.By, reconnect.ByServer)
	event.Session, event.Active = p.tapName(event.Session), slices.Clone(event.Active)
	for i, id := range event.Active {
		event.Active[i] = p.tapName(id)
	}
}

// pair matches a session that the server names for the first time with the last
// one that the tap saw begin before it.
func (t *Tap) pair(p *player, event *reconnect.Event) {
	if event.Session == "" || slices.ContainsFunc(p.pairings, func(known pairing) bool { return known.server == event.Session }) {
		return
	}
	var match *session
	for _, s := range p.sessions {
		turnedAway := s.ended && !s.welcomed && event.Step != reconnect.Attempted && event.Step != reconnect.Refused
		if !s.paired && !turnedAway && (match == nil || s.openedAt.Before(event.At.Add(clockSlack))) {
			match = s
		}
	}
	if match == nil && t.config.Protocol == UDP && p.current != nil {
		// The game began a session of its own over the same port.
		match = p.current
		match.id, match.dropped, match.silentUntil = event.Session, false, time.Time{}
	}
	if match != nil {
		match.paired = true
		p.pairings = append(p.pairings[max(0, len(p.pairings)+1-keptSessions):], pairing{server: event.Session, tap: match.id})
	}
}

func (p *player) tapName(session string) string {
	for _, known := range p.pairings {
		if known.server == session {
			return known.tap
		}
	}
	return session
}
