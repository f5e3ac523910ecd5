package format

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// How long a connection is remembered after its last line, by the log's clock.
const (
	keepWaiting = 5 * time.Minute  // not yet in: loading a map takes a while
	keepEnded   = 10 * time.Minute // as long as a return belongs to its drop
	keepHeld    = time.Hour
	keepOpen    = 7 * 24 * time.Hour
	// A login comes a few round trips after its connection opens.
	loginDelay = 5 * time.Second
	// A further line about an end comes in the same breath as the first.
	sameEnd = time.Second
)

// connection is what the lines so far say about one session.
type connection struct {
	facts
	// actual is the session that the id turned out to mean, if the guess was wrong.
	actual *connection
}

// facts are the part of a connection that points to no other. A Memory stores them.
type facts struct {
	ID     string `json:"id,omitempty"`
	Player string `json:"player,omitempty"`
	Name   string `json:"name,omitempty"`
	Match  string `json:"match,omitempty"`

	Opened     time.Time `json:"opened"`              // its first line
	Introduced time.Time `json:"introduced,omitzero"` // its latest line with no step
	Seen       time.Time `json:"seen"`                // its last line

	Joined  bool `json:"joined,omitempty"`
	Ended   bool `json:"ended,omitempty"`
	Held    bool `json:"held,omitempty"`
	Lapsing bool `json:"lapsing,omitempty"` // a printed line has ended it, and the log's own may yet
	Named   bool `json:"named,omitempty"`   // a line with a step has given its id
	Guessed bool `json:"guessed,omitempty"` // the player was paired with the id by the order of the lines alone
}

// stamped makes an event this connection's.
func (c *connection) stamped(event reconnect.Event) reconnect.Event {
	event.Player, event.Session, event.Match = c.Player, c.ID, cmp.Or(event.Match, c.Match)
	return event
}

// roster finds the connection that a line is about, from whichever of its id, its
// player and its name the line gives.
type roster struct {
	byID     map[string]*connection
	byPlayer map[string][]*connection // oldest first
	waiting  []*connection            // introduced and not yet in, oldest first
	newest   *connection              // the last to be introduced
	swept    time.Time
}

func newRoster() roster {
	return roster{byID: map[string]*connection{}, byPlayer: map[string][]*connection{}}
}

func (r *roster) add(event reconnect.Event) *connection {
	c := &connection{facts: facts{ID: event.Session, Match: event.Match, Opened: event.At, Seen: event.At}}
	if c.ID != "" {
		r.byID[c.ID] = c
	}
	r.assign(c, event.Player)
	return c
}

func (r *roster) assign(c *connection, player string) {
	if player != "" && c.Player == "" {
		c.Player = player
		r.byPlayer[player] = append(r.byPlayer[player], c)
	}
}

// introduce notes a line with no step. One with a player and no session is taken to
// be about the connection that has waited longest for its login.
func (r *roster) introduce(event reconnect.Event, name string) {
	c := r.byID[event.Session]
	if c != nil && (c.Ended || event.Player == "" && name == "" || c.Player != "" && c.Player != event.Player) {
		c = nil // the id is in use again
	}
	if event.Session == "" {
		c = first(r.waiting, func(c *connection) bool { return c.Player == "" && event.At.Sub(c.Opened) <= loginDelay })
		if c != nil {
			c.Guessed = true
		}
	}
	if c == nil {
		c = r.add(event)
		r.waiting = append(r.waiting, c)
	}
	r.assign(c, event.Player)
	c.Name, c.Match = cmp.Or(name, c.Name), cmp.Or(event.Match, c.Match)
	c.Introduced, c.Seen, r.newest = event.At, event.At, c
}

// arriving finds the connection that a join is about, or nil if its player is unknown.
func (r *roster) arriving(event reconnect.Event, name string) (c *connection) {
	switch {
	case event.Session != "":
		if c = r.byID[event.Session]; c != nil && event.Player != "" && (c.Ended || c.Player != "" && c.Player != event.Player) {
			c = nil
		} else if c != nil && c.Ended { // a resume under the same id
			event.Player, event.Match, c = c.Player, cmp.Or(event.Match, c.Match), nil
		}
	case event.Player != "":
		c = first(r.byPlayer[event.Player], r.isWaiting)
	default:
		c = r.named(name)
	}
	if c == nil && event.Player != "" {
		c = r.add(event)
	}
	if c == nil || c.Player == "" && event.Player == "" {
		return nil
	}
	r.assign(c, event.Player)
	c.Name, c.Match = cmp.Or(name, c.Name), cmp.Or(event.Match, c.Match)
	return c
}

// named finds who is joining under a name. A game may rename its players, so
// where just one is waiting, any name is theirs.
func (r *roster) named(name string) *connection {
	if c := first(r.waiting, func(c *connection) bool { return c.Name == name }); c != nil {
		return c
	}
	hasPlayer := func(c *connection) bool { return c.Player != "" }
	if c := first(r.waiting, hasPlayer); c == last(r.waiting, hasPlayer) {
		return c
	}
	return nil
}

// subject finds the connection that any step but a join is about, or nil.
func (r *roster) subject(event reconnect.Event, m *Match) *connection {
	switch {
	case m.Rule.Follows:
		return r.newest
	case event.Session != "":
		c := r.withID(event)
		// A player with an id would be named here, so this connection never got to its login.
		if c != nil && c.Guessed && event.Player == "" && !strings.HasPrefix(c.Player, c.Name) && m.Rule.Finds("player") {
			return &connection{}
		}
		return c
	case event.Player != "":
		sessions := r.byPlayer[event.Player]
		c := cmp.Or(last(sessions, func(c *connection) bool { return c.Joined && !c.Ended }),
			last(sessions, func(c *connection) bool { return !c.Ended || event.At.Sub(c.Seen) <= sameEnd }))
		if c == nil || event.Step == reconnect.Refused && c.Joined {
			return r.add(event)
		}
		return c
	default:
		for _, sessions := range r.byPlayer {
			if c := last(sessions, func(c *connection) bool { return c.Name == m.name && !c.Ended }); c != nil {
				return c
			}
		}
		return nil
	}
}

// withID finds a session by its id, and puts a wrong guess right if the line also names the player.
func (r *roster) withID(event reconnect.Event) *connection {
	c := r.byID[event.Session]
	if c != nil {
		c.Named = true
	}
	switch {
	case event.Player == "" || c != nil && c.Player == event.Player:
		return c
	case c != nil && c.actual != nil && c.actual.Player == event.Player:
		return c.actual
	}
	// A connection is its player's first login since it opened. One whose opening
	// is not in the log can only be a login that had no connection to pair with.
	actual := first(r.byPlayer[event.Player], func(own *connection) bool {
		if c == nil {
			return own.Guessed && !own.Ended && r.byID[own.ID] != own
		}
		return (own.Guessed || own.ID == "") && !own.Ended && !own.Introduced.Before(c.Opened)
	})
	if actual == nil {
		return r.add(event)
	}
	if c == nil {
		c = r.add(reconnect.Event{At: event.At, Session: event.Session})
		c.Ended, c.Named = true, true
	}
	c.actual = actual
	return actual
}

func (r *roster) isWaiting(c *connection) bool {
	return !c.Introduced.IsZero() && !c.Joined && !c.Ended
}

// wasHere reports whether the player has another session, or has had one lately.
func (r *roster) wasHere(c *connection) bool {
	return slices.ContainsFunc(r.byPlayer[c.Player], func(other *connection) bool {
		return other != c && (other.Joined || other.Introduced.IsZero())
	})
}

func (r *roster) admit(c *connection, at time.Time) {
	r.stopWaiting(c)
	c.Joined, c.Seen = true, at
}

func (r *roster) end(c *connection, event reconnect.Event) {
	r.stopWaiting(c)
	c.Ended, c.Held = true, event.Step == reconnect.Held
}

func (r *roster) stopWaiting(c *connection) {
	if r.isWaiting(c) {
		r.waiting = slices.DeleteFunc(r.waiting, func(other *connection) bool { return other == c })
	}
}

// endAll ends the sessions that are open, and gives them.
func (r *roster) endAll(at time.Time) (open []*connection) {
	for _, player := range slices.Sorted(maps.Keys(r.byPlayer)) {
		for _, c := range r.byPlayer[player] {
			if c.Joined && !c.Ended {
				c.Ended, c.Seen, open = true, at, append(open, c)
			}
		}
	}
	return open
}

func (r *roster) forgetOld(now time.Time) {
	if now.Sub(r.swept).Abs() < keepWaiting {
		return
	}
	r.swept = now
	old := func(c *connection) bool {
		keep := keepOpen
		switch {
		case c.Held:
			keep = keepHeld
		case c.Ended || c.Lapsing:
			keep = keepEnded
		case r.isWaiting(c):
			keep = keepWaiting
		}
		return now.Sub(c.Seen) > keep
	}
	r.waiting = slices.DeleteFunc(r.waiting, old)
	maps.DeleteFunc(r.byID, func(_ string, c *connection) bool {
		mayBeAnothers := !c.Named && (c.Guessed || c.Player == "") // whose end is yet to come
		return old(c) && (!mayBeAnothers || now.Sub(c.Seen) > keepOpen)
	})
	for player, sessions := range r.byPlayer {
		if r.byPlayer[player] = slices.DeleteFunc(sessions, old); len(r.byPlayer[player]) == 0 {
			delete(r.byPlayer, player)
		}
	}
}

func first(among []*connection, wanted func(*connection) bool) *connection {
	if i := slices.IndexFunc(among, wanted); i >= 0 {
		return among[i]
	}
	return nil
}

func last(among []*connection, wanted func(*connection) bool) *connection {
	for _, c := range slices.Backward(among) {
		if wanted(c) {
			return c
		}
	}
	return nil
}
