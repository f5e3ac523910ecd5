package session

import (
	"slices"
	"strconv"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const ticksPerSave = int64(time.Second / arena.TickLength)

// Table is the slots of one match, from its start to its end or a crash.
type Table struct {
	host   *Host
	world  *arena.Arena
	rules  rules
	match  string
	number int
	epoch  int

	slots    []*slot
	outcomes []reconnect.Reason // why each slot, by number, was released; empty while it stands
	seats    int                // how many have been named
	over     bool
	tokenAge time.Duration // of the token that a join gives
}

// NewTable makes a table with no slots. Tokens name it by number and epoch.
func (h *Host) NewTable(match string, number, epoch int, world *arena.Arena) *Table {
	return &Table{host: h, world: world, rules: correctRules(), match: match, number: number, epoch: epoch}
}

// AgeTokens backdates the token that a join gives, so that an old one can be replayed without the wait.
func (t *Table) AgeTokens(age time.Duration) { t.tokenAge = age }

// Players lists who has a slot, held or not.
func (t *Table) Players() []string {
	players := make([]string, len(t.slots))
	for i, l := range t.slots {
		players[i] = l.avatar.ID
	}
	return players
}

// Size counts the slots, held or not.
func (t *Table) Size() int { return len(t.slots) }

// Has reports whether the player has a slot, held or not.
func (t *Table) Has(player string) bool { return t.slotOf(player) != nil }

// Overtaken reports whether a later attempt of the same client has the slot already.
// Letting this one in would throw the player out for a connection that they gave up.
func (t *Table) Overtaken(s *Session) bool {
	l := t.slotOf(s.Player)
	return l != nil && l.latest.client == s.client && s.attempt < l.latest.attempt
}

// Join gives a session a new slot, in place of any that its player had.
func (t *Table) Join(now time.Time, s *Session) {
	t.host.name(s)
	l := &slot{table: t, number: len(t.outcomes), name: t.nextSeat()}
	if old := t.slotOf(s.Player); old != nil {
		old.giveWay(now, l)
	}
	l.avatar = t.world.Enter(s.Player)
	t.slots, t.outcomes = append(t.slots, l), append(t.outcomes, "")
	l.saves = [2]snapshot{l.snapshot(), l.snapshot()}

	welcome := l.seat(now, s, playing, reconnect.Joined)
	l.good, s.cause = l.issued.grant(), ""
	welcome.State = new(l.avatar.State)
	s.peer.Send(welcome)
}

func (t *Table) nextSeat() string {
	t.seats++
	return "seat-" + strconv.Itoa(t.seats)
}

// giveWay releases a slot for its player's new one, which inherits any session
// that the takeover left open.
func (l *slot) giveWay(now time.Time, next *slot) {
	for _, old := range slices.Clone(l.sessions) {
		l.table.rules.takeOver(old, now)
	}
	next.sessions, l.sessions = l.sessions, nil
	l.release(now, reconnect.Replaced)
	for _, ghost := range next.sessions {
		ghost.slot = next
	}
}

// Tick moves the world on by a step, and applies every deadline.
func (t *Table) Tick(now time.Time) {
	for _, change := range t.world.Step() {
		t.slotOf(change.Avatar.ID).noteChange(now, change)
	}
	if t.world.Tick()%ticksPerSave == 0 {
		for _, l := range t.slots {
			l.saves = [2]snapshot{l.saves[1], l.snapshot()}
		}
	}
	for _, l := range slices.Backward(t.slots) { // backward, for a released one is removed
		l.keepTime(now)
	}
}

// WantsEveryTick reports whether any open session has not asked for half the views.
func (t *Table) WantsEveryTick() bool {
	return slices.ContainsFunc(t.slots, func(l *slot) bool {
		return slices.ContainsFunc(l.sessions, func(s *Session) bool { return !s.HalfRate })
	})
}

// Broadcast sends a message to every open session.
func (t *Table) Broadcast(message *wire.Message) {
	for _, l := range t.slots {
		for _, s := range l.sessions {
			s.peer.Send(message)
		}
	}
}

// Release gives up a player's slot, if they have one.
func (t *Table) Release(now time.Time, player string, reason reconnect.Reason) {
	if l := t.slotOf(player); l != nil {
		l.release(now, reason)
	}
}

// End releases every slot because the match is over.
func (t *Table) End(now time.Time) {
	t.over = true
	for len(t.slots) > 0 {
		t.slots[0].release(now, reconnect.MatchEnded)
	}
}

// View draws the world with its ghosts: a player whose dead link the server has
// not noticed is one, and each session beyond the first adds one beside them.
func (t *Table) View() *arena.View {
	const apart = 36
	view := t.world.View()
	for _, l := range t.slots {
		for i, s := range slices.Backward(l.sessions) {
			avatar := view.Player(l.avatar.ID)
			if behind := len(l.sessions) - 1 - i; behind > 0 {
				ghost := *avatar
				ghost.Ghost, ghost.X = true, max(ghost.X-apart*behind, 0)
				view.Players = append(view.Players, ghost)
			} else {
				avatar.Ghost = s.link.dropped
			}
		}
	}
	return view
}

func (t *Table) slotOf(player string) *slot {
	for _, l := range t.slots {
		if l.avatar.ID == player {
			return l
		}
	}
	return nil
}

func (t *Table) vacate(l *slot, reason reconnect.Reason) {
	t.slots = slices.DeleteFunc(t.slots, func(other *slot) bool { return other == l })
	t.outcomes[l.number] = reason
	t.world.Leave(l.avatar)
}
