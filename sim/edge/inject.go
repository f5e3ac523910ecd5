package edge

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// Inject starts a tester's fault on a player who has a slot.
func (e *Edge) Inject(player string, f fault.Fault) error {
	return e.start(player, f, true)
}

// Suffer starts a fault as the player's own network would: no event names it.
func (e *Edge) Suffer(player string, f fault.Fault) error {
	return e.start(player, f, false)
}

// Heal ends a player's network faults, and delivers what they were delaying. It lists the IDs of those that have one.
func (e *Edge) Heal(player string) (ended []string) {
	n := e.network(player)
	ended = n.link.History.Heal(e.now)
	n.link.Heal()
	n.disturbedUntil, n.throttledUntil, n.longestLag = e.now, e.now, 0
	for i := range e.delayed {
		if p := e.delayed[i]; p.network == n || p.conn != nil && p.conn.network == n {
			e.delayed[i].at = e.now
		}
	}
	slices.SortStableFunc(e.delayed, func(a, b parcel) int { return a.at.Compare(b.at) })
	for _, device := range e.devices {
		device.plan()
	}
	e.release()
	return ended
}

// WakesAt is when a player's suspended client may run its timers again.
func (e *Edge) WakesAt(player string) time.Time { return e.network(player).link.WakesAt() }

func (e *Edge) start(player string, f fault.Fault, injected bool) error {
	if err := f.Validate(fault.SimulatedKinds()); err != nil {
		return err
	}
	seat, match, seated := e.Server.Seat(player)
	if !seated {
		return reconnect.Errorf(reconnect.ErrNotFound, "%q has no slot in a match", player)
	}
	defer e.deliverReady()
	f = f.WithDefaults()
	n := e.network(player)
	n.injected = injected
	switch f.Kind {
	case fault.Kick:
		n.link.History.Add(e.now, f, true)
		seat.Kick(e.now)
	case fault.Crash:
		for _, seated := range match.Players() {
			e.network(seated).link.History.Add(e.now, f, true)
		}
		match.Crash(e.now, f.For)
	case fault.SecondDevice:
		return e.present(player, n, seat.Token(), f)
	case fault.ForgedToken:
		return e.present(player, &network{player: player}, alter(seat.Token()), f)
	case fault.StaleToken:
		if spent := seat.SpentToken(); spent != "" {
			return e.present(player, &network{player: player}, spent, f)
		}
		return e.renewThen(player, seat, 0, f)
	case fault.ExpiredToken:
		return e.renewThen(player, seat, max(reconnect.MillisOf(f.For/2), 1), f)
	default:
		e.disturb(n, seat, f)
	}
	return nil
}

func (e *Edge) disturb(n *network, seat session.Seat, f fault.Fault) {
	closes := n.link.Inject(e.now, f)
	n.link.History.Add(e.now, f, len(closes) > 0 || seat.Away())
	e.postCloses(closes, f.Kind)
	if f.Kind == fault.Suspend && n.sleeper == nil {
		n.sleeper = seat.Latest()
		n.sleeper.Note(e.now, reconnect.Suspended)
		e.wake(n)
	}
	for _, part := range f.Parts(false) {
		// A slow network is a drop only if the very next message comes too late.
		silentUntil := e.now
		switch {
		case part.Kind.Severs():
			continue
		case part.Kind.Silences():
			silentUntil = e.now.Add(part.For)
		case part.Kind == fault.Throttle:
			n.throttledUntil = e.now.Add(part.For)
		}
		if until := e.now.Add(part.For); until.After(n.disturbedUntil) {
			n.disturbedBy, n.disturbedUntil = n.label(f.Kind), until
		}
		n.longestLag = max(n.longestLag, part.Delay+part.Jitter)
		for _, s := range seat.Sessions() {
			s.Silenced(e.now, silentUntil, n.label(f.Kind))
		}
	}
}

// wake ends a suspend, or waits for its end.
func (e *Edge) wake(n *network) {
	if wakesAt := n.link.WakesAt(); wakesAt.After(e.now) {
		e.post(parcel{at: wakesAt, network: n, kind: waking})
		return
	}
	n.sleeper.Note(e.now, reconnect.Woke)
	n.sleeper = nil
}

// GaveUp records that a player's client has stopped retrying, if they still have a slot to lose.
func (e *Edge) GaveUp(player string) {
	if seat, _, seated := e.Server.Seat(player); seated {
		seat.Latest().Note(e.now, reconnect.GaveUp)
	}
}

// renewThen gives the player a new token, and goes on with f once they have it.
func (e *Edge) renewThen(player string, seat session.Seat, lifetime reconnect.Millis, f fault.Fault) error {
	if !seat.Playing() {
		return reconnect.Errorf(reconnect.ErrConflict, "%s needs %q to be connected", f.Kind, player)
	}
	n := e.network(player)
	n.afterAck = &awaitedAck{f, seat.Renew(e.now, lifetime)}
	return nil
}

func (e *Edge) acknowledged(c *Conn, serial int) {
	n := c.network
	f := n.afterAck
	if f == nil || serial < f.serial {
		return
	}
	n.afterAck = nil
	seat, _, seated := e.Server.Seat(c.session.Player)
	switch {
	case !seated || serial != f.serial: // a drop got in between
	case f.Kind == fault.ExpiredToken:
		n.link.History.Add(e.now, f.Fault, true)
		e.postCloses(n.link.Inject(e.now, fault.Fault{Kind: fault.Cut, For: f.For}), f.Kind)
	case seat.SpentToken() != "":
		_ = e.present(n.player, &network{player: n.player}, seat.SpentToken(), f.Fault) // past the limit, nobody is left to tell
	}
}

// present has another client resume with a token. It comes from elsewhere, so
// its first attempt gets through even while n is down.
func (e *Edge) present(player string, n *network, token string, f fault.Fault) error {
	if len(e.devices) >= maxDevices {
		return reconnect.Errorf(reconnect.ErrNoRoom, "%d extra clients are running already", maxDevices)
	}
	seat, _, _ := e.Server.Seat(player)
	device := e.newDevice(n, wire.Caller{Player: player, Attributes: seat.Attributes()}, token)
	device.cause = f.Kind
	e.network(player).link.History.Add(e.now, f, true)
	if e.IsBot != nil && !e.IsBot(player) {
		device.leavesAt = e.now.Add(visitLength)
	}
	device.act(device.Bot.Advance(e.now))
	return nil
}

func (n *network) label(cause fault.Kind) fault.Kind {
	if n.injected {
		return cause
	}
	return ""
}

// alter changes one character of a token.
func alter(token string) string {
	if token[0] == 'A' {
		return "B" + token[1:]
	}
	return "A" + token[1:]
}
