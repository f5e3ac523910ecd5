// Package track turns a protocol's signs into events, and says what a player's
// faults do to each message. It has no clock, socket or lock: the time comes in
// with each call, and what is to be done goes out through Config and Open.
package track

import (
	"container/heap"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Config is what a Tracker is told from outside.
type Config struct {
	// Datagrams says that the traffic is UDP, where no connection opens or closes.
	Datagrams bool
	// Solo says that there is one client, so that any newcomer who follows a drop
	// is the player who dropped. SoloName, if set, is what that player is called.
	Solo     bool
	SoloName string

	// Grace gives the server's grace period, or zero if nobody has stated it.
	Grace  func() reconnect.Millis
	Random *rand.Rand
	Report func(reconnect.Event)
}

// Tracker follows the players of one tap. It is not safe for concurrent use.
type Tracker struct {
	config Config
	now    time.Time // of the call in progress
	alarms alarms

	players   map[string]*player   // by ID
	byAlias   map[string]*player   // by the other names that the wire or the server has for them
	byToken   map[string]*player   // by fingerprint
	byAddress map[string][]*player // those who cannot say who they are, the latest last
	byRelayed map[netip.AddrPort]*Conn
	newest    *Conn             // the last to reach the server
	latest    *player           // the last to be let in
	namesakes int               // how many were numbered because their address was taken
	devices   map[string]string // names, by address
	strangers []string          // the latest names from the server that matched no player
	counts    Counts
}

// Counts say how far the connections so far have got.
type Counts struct {
	Greeted    int64 // asked to join or resume
	Admitted   int64
	TurnedAway int64 // were refused a first join
}

// New makes a Tracker that knows nobody.
func New(config Config) *Tracker {
	return &Tracker{
		config:  config,
		players: map[string]*player{}, byAlias: map[string]*player{}, byToken: map[string]*player{},
		byAddress: map[string][]*player{}, byRelayed: map[netip.AddrPort]*Conn{}, devices: map[string]string{},
	}
}

// Counts gives the totals since the start.
func (t *Tracker) Counts() Counts { return t.counts }

// Due is when Advance next has something to do. It is zero if that is never.
func (t *Tracker) Due() time.Time {
	if len(t.alarms.queue) == 0 {
		return time.Time{}
	}
	return t.alarms.queue[0].at
}

// Advance does what has come due, each thing as of its own time.
func (t *Tracker) Advance(now time.Time) {
	for len(t.alarms.queue) > 0 && !t.Due().After(now) {
		next := heap.Pop(&t.alarms).(alarm)
		t.now = next.at
		next.action()
	}
}

func (t *Tracker) at(when time.Time, action func()) {
	t.alarms.set++
	heap.Push(&t.alarms, alarm{at: when, order: t.alarms.set, action: action})
}

// asOf does something that came to light late, as of when it happened.
func (t *Tracker) asOf(then time.Time, action func()) {
	now := t.now
	t.now = then
	action()
	t.now = now
}

type alarm struct {
	at     time.Time
	order  int // keeps alarms of one moment in the order in which they were set
	action func()
}

// alarms is a heap, the earliest first.
type alarms struct {
	queue []alarm
	set   int
}

func (a *alarms) Len() int      { return len(a.queue) }
func (a *alarms) Swap(i, j int) { a.queue[i], a.queue[j] = a.queue[j], a.queue[i] }
func (a *alarms) Push(x any)    { a.queue = append(a.queue, x.(alarm)) }

func (a *alarms) Less(i, j int) bool {
	first, second := a.queue[i], a.queue[j]
	return first.at.Before(second.at) || first.at.Equal(second.at) && first.order < second.order
}

func (a *alarms) Pop() any {
	last := len(a.queue) - 1
	popped := a.queue[last]
	a.queue[last], a.queue = alarm{}, a.queue[:last]
	return popped
}
