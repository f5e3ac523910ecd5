package edge

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/sim/bot"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const (
	maxDevices = 1000
	// visitLength is how long a second device plays as someone who is not a bot:
	// long enough to show a takeover, or a loop of them.
	visitLength = 10 * time.Second
)

// Device is a bot that runs inside the edge, with no real socket: every player
// of a virtual run, and the other client of a token fault.
type Device struct {
	Bot *bot.Bot
	// Listen, if set, is shown each message that the bot sends.
	Listen func(*wire.Message)

	edge     *Edge
	network  *network
	caller   wire.Caller
	cause    fault.Kind // the fault that made it, until it first plays
	conn     *Conn      // of the bot's newest socket
	due      time.Time
	leavesAt time.Time // zero if it stays
}

// AddDevice adds a bot, which joins at the next Advance.
func (e *Edge) AddDevice(caller wire.Caller) *Device {
	return e.newDevice(e.network(caller.Player), caller, "")
}

// Devices lists the devices that have not stopped. The caller must not change
// the slice.
func (e *Edge) Devices() []*Device { return e.devices }

// HasDevice reports whether a device is playing as the player, or trying to.
func (e *Edge) HasDevice(player string) bool {
	return slices.ContainsFunc(e.devices, func(d *Device) bool { return d.caller.Player == player && !d.due.IsZero() })
}

// Player is whom the device plays as.
func (d *Device) Player() string { return d.caller.Player }

func (e *Edge) newDevice(n *network, caller wire.Caller, token string) *Device {
	d := &Device{Bot: bot.New(e.now, caller.Player, token, e.random.Uint64()), edge: e, network: n, caller: caller, due: e.now}
	e.devices = append(e.devices, d)
	return d
}

func (e *Edge) wakeDevices() {
	for i := 0; i < len(e.devices); i++ { //nolint:intrange // a delivery may add a device
		switch d := e.devices[i]; {
		case d.due.IsZero() || d.due.After(e.now):
		case d.network.link.WakesAt().After(e.now):
			d.plan()
		case !d.leavesAt.IsZero() && !d.leavesAt.After(e.now):
			d.act(d.Bot.Leave())
			e.deliverReady()
		default:
			d.act(d.Bot.Advance(e.now))
			if d.Bot.Stopped() == bot.GaveUp {
				e.GaveUp(d.Player())
			}
			e.deliverReady()
		}
	}
	e.devices = slices.DeleteFunc(e.devices, func(d *Device) bool { return d.due.IsZero() })
}

// announceOnline tells a network's clients to try again.
func (e *Edge) announceOnline(n *network) {
	n.awaitsOnline = false
	for _, d := range e.devices {
		if d.network == n {
			d.Bot.Online(e.now)
			d.plan()
		}
	}
	if e.Online != nil {
		e.Online(n.player)
	}
}

func (d *Device) plan() {
	if d.due = d.Bot.Due(); !d.due.IsZero() {
		d.due = sooner(d.due, d.leavesAt)
	}
	if wakesAt := d.network.link.WakesAt(); !d.due.IsZero() && wakesAt.After(d.due) {
		d.due = wakesAt
	}
}

func (d *Device) act(actions []bot.Action) {
	for _, action := range actions {
		switch action.Verb {
		case bot.Dial:
			d.dial(action.Socket)
		case bot.Close:
			d.conn.hangup()
			continue
		}
		if d.Listen != nil {
			d.Listen(action.Message)
		}
		d.conn.send(action.Message)
	}
	if d.Bot.Playing() {
		d.cause = ""
	}
	d.plan()
}

func (d *Device) dial(socket int) {
	first := d.conn == nil
	d.conn = d.edge.newConn(d.network, d.caller, deviceSocket{d, socket}, d.cause)
	if first && d.cause != "" {
		d.conn.open()
	} else {
		d.conn.dial()
	}
}

type deviceSocket struct {
	device *Device
	number int
}

func (s deviceSocket) Deliver(message *wire.Message) {
	s.device.act(s.device.Bot.Receive(s.device.edge.now, s.number, message))
}

func (s deviceSocket) Close() {
	s.device.act(s.device.Bot.Closed(s.device.edge.now, s.number))
}
