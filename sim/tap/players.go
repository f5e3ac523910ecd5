package tap

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/tap/track"
	"github.com/rejoin-console/rejoin/sim/tap/transport"
)

var _ fault.Target = (*Tap)(nil)

// Faults lists what a tap can do to a transport's traffic. A suspend is not among
// them, since a tap cannot stop a client's timers.
func Faults(over protocol.Transport) []fault.Kind {
	if over == protocol.OverUDP {
		return fault.DatagramKinds()
	}
	return slices.DeleteFunc(fault.StreamKinds(), func(kind fault.Kind) bool { return kind == fault.Suspend })
}

// Faults lists the faults that this tap can perform.
func (t *Tap) Faults() []fault.Kind { return Faults(t.transport) }

// Inject starts a fault on one player. Everyone else plays on.
func (t *Tap) Inject(id string, f fault.Fault) error {
	if err := f.Validate(t.Faults()); err != nil {
		return err
	}
	now := t.lock()
	defer t.unlock()
	return t.tracker.Inject(now, id, f)
}

// Heal ends a player's faults now.
func (t *Tap) Heal(id string) {
	now := t.lock()
	defer t.unlock()
	t.tracker.Heal(now, id)
	t.endWaits(id)
}

// Progress says how far the fault with an ID has got with a player.
func (t *Tap) Progress(id, faultID string) fault.Progress {
	now := t.lock()
	defer t.unlock()
	return t.tracker.Progress(now, id, faultID)
}

// Cancel ends a running fault, as fault.Target describes.
func (t *Tap) Cancel(id, faultID string) (ended []string) {
	now := t.lock()
	defer t.unlock()
	if t.tracker.Progress(now, id, faultID).EndsAt.IsZero() {
		return nil
	}
	t.endWaits(id)
	return t.tracker.Heal(now, id)
}

// endWaits lets through what a player's faults held back. It needs the lock.
func (t *Tap) endWaits(id string) {
	if healed := t.healed[id]; healed != nil {
		close(healed)
		delete(t.healed, id)
	}
}

// passage gives a wait the means to be ended by Heal. It needs the lock.
func (t *Tap) passage(fate track.Fate) transport.Passage {
	if fate.Until.IsZero() {
		return transport.Passage{Lost: fate.Lost}
	}
	if t.healed[fate.Player] == nil {
		t.healed[fate.Player] = make(chan struct{})
	}
	return transport.Passage{Until: fate.Until, Healed: t.healed[fate.Player]}
}

// Standing is how a player's link looks from the tap.
type Standing = track.Standing

// Standing describes one player.
func (t *Tap) Standing(id string) (Standing, error) {
	now := t.lock()
	defer t.unlock()
	return t.tracker.Standing(now, id)
}

// Standings describes every player who has joined, the earliest first.
func (t *Tap) Standings() []Standing {
	now := t.lock()
	defer t.unlock()
	return t.tracker.Standings(now)
}

// Align takes events from the game behind the tap, and gives their players the tap's
// names for them, so that a drop that both saw is one report. Events of players who
// did not come through the tap are left as they are.
func (t *Tap) Align(events []reconnect.Event) []reconnect.Event {
	now := t.lock()
	defer t.unlock()
	aligned := make([]reconnect.Event, len(events))
	for i, event := range events {
		aligned[i] = t.tracker.Align(now, event)
	}
	return aligned
}

// Forget drops all that the tap knows of the players who have some names, and ends their
// faults. It gives the tap's own names for them.
func (t *Tap) Forget(names []string) (ids []string) {
	now := t.lock()
	defer t.unlock()
	ids = t.tracker.Forget(now, names)
	for _, id := range ids {
		t.endWaits(id)
	}
	return ids
}

// NameDevice gives the players at an IP address a "device" attribute from their
// next step on. An empty name takes it away.
func (t *Tap) NameDevice(address, name string) {
	t.lock()
	defer t.unlock()
	t.tracker.NameDevice(address, name)
}
