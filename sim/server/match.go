package server

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// abandonedAfter is how long a match stays open with no slot, held or not.
const abandonedAfter = time.Minute

// Match is an arena and the slots of those who play in it.
type Match struct {
	ID     string
	EndsAt time.Time

	server   *Server
	number   int
	reserved bool
	bugs     []session.Bug
	entrants []string
	busyAt   time.Time // when it last had a slot, or was down
	crashes  int
	upAt     time.Time

	// A crash loses these.
	world *arena.Arena
	table *session.Table
	shown *arena.View
}

func (m *Match) boot() {
	m.world = arena.New(m.server.random.Uint64())
	m.table = m.server.NewTable(m.ID, m.number, m.crashes, m.world)
	m.table.Plant(m.bugs)
	m.shown = m.world.View()
}

// Players lists who has a slot, held or not.
func (m *Match) Players() []string { return m.table.Players() }

// View draws the arena, ghosts included.
func (m *Match) View() *arena.View { return m.table.View() }

// Bugs lists what is planted. It is never nil.
func (m *Match) Bugs() []session.Bug { return append([]session.Bug{}, m.bugs...) }

// Plant makes these the match's only bugs. They outlast a crash.
func (m *Match) Plant(bugs []session.Bug) error {
	for _, bug := range bugs {
		if err := bug.Validate(); err != nil {
			return err
		}
	}
	m.bugs = slices.Compact(slices.Sorted(slices.Values(bugs)))
	m.table.Plant(m.bugs)
	return nil
}

// AgeTokens backdates the token that a join gives, until the match crashes.
func (m *Match) AgeTokens(age time.Duration) { m.table.AgeTokens(age) }

// Crash loses the match. Once the server is up again, an empty one has its name.
func (m *Match) Crash(now time.Time, downFor time.Duration) {
	m.table.Crash(now)
	m.crashes++
	m.upAt = now.Add(downFor)
	m.boot()
}

// Recover has the server up again now, if it is down from a crash.
func (m *Match) Recover(now time.Time) { m.upAt = now }

// End makes the next tick the match's last.
func (m *Match) End(now time.Time) { m.EndsAt = now }

func (m *Match) down(now time.Time) bool { return now.Before(m.upAt) }

func (m *Match) hasRoom(player string, size int) bool {
	return len(m.entrants) < maxJoins && (m.table.Size() < size || m.table.Has(player))
}

func (m *Match) isOver(now time.Time) bool {
	return !now.Before(m.EndsAt) || !m.reserved && now.Sub(m.busyAt) > abandonedAfter
}

func (m *Match) tick(now time.Time) {
	if m.down(now) {
		m.busyAt = now
	}
	if m.table.Size() == 0 {
		return
	}
	m.busyAt = now
	m.table.Tick(now)
	if due := m.world.Tick()%2 == 0 || m.table.WantsEveryTick(); due && !m.world.Matches(m.shown) {
		m.shown = m.world.View()
		m.table.Broadcast(&wire.Message{Type: wire.Frame, View: m.shown})
	}
}
