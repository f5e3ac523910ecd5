package checklist

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// roll works out which of a check's clients each of the server's events is about.
// The server need not use the names that Rejoin gave them.
type roll struct {
	shared  bool // the server also has other checks' players, or had
	guesses bool // no other check's client is connecting to it now

	mu        sync.Mutex
	clients   []*client
	byPlayer  map[string]*client // by the server's name
	bySession map[string]*client
	unknown   []string // the first few names that fit no client
	restarts  int
}

func (r *roll) add(c *client) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.clients == nil {
		r.byPlayer, r.bySession = map[string]*client{}, map[string]*client{}
	}
	r.clients, r.byPlayer[c.name] = append(r.clients, c), c
}

func (r *roll) fromServer(events []reconnect.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.clients) == 0 {
		return
	}
	for _, event := range events {
		r.deliver(event)
	}
}

func (r *roll) deliver(event reconnect.Event) {
	if event.Session != "" && r.restarts > 0 { // a new process may count its sessions from the start
		event.Session = fmt.Sprintf("%s (run %d)", event.Session, r.restarts+1)
	}
	c := r.whose(event)
	if c == nil {
		if len(r.unknown) < 5 && event.Player != "" && !slices.Contains(r.unknown, event.Player) {
			r.unknown = append(r.unknown, event.Player)
		}
		return
	}
	if event.Player != "" {
		r.byPlayer[event.Player] = c
	}
	if event.Session != "" {
		r.bySession[event.Session] = c
	}
	c.hear(event, reconnect.ByServer)
}

func (r *roll) whose(event reconnect.Event) *client {
	opens := said{event}.has(reconnect.Joined, reconnect.Returned, reconnect.Attempted, reconnect.Accepted, reconnect.Refused)
	named := r.byPlayer[event.Player]
	if c := r.bySession[event.Session]; c != nil && (event.Player == "" || named == c) {
		return c
	}
	if i := slices.IndexFunc(r.clients, func(c *client) bool { return c.isNamedBy(event) }); named == nil && i >= 0 {
		named = r.clients[i]
	}
	if named != nil {
		// An earlier check's client may have had the same name, and the server may still speak of it.
		if r.shared && event.Player != named.name && event.Session != "" && !opens {
			return nil
		}
		return named
	}
	switch {
	case !r.guesses:
		return nil
	case opens:
		return r.nextToConnect(event.At)
	case event.Step == reconnect.Failed || len(r.clients) == 1 && !r.shared:
		return r.clients[len(r.clients)-1]
	default:
		return nil
	}
}

// nextToConnect is the client who, at a time, had most recently been started or dropped.
func (r *roll) nextToConnect(at time.Time) *client {
	return slices.MaxFunc(r.clients, func(a, b *client) int { return a.outsideSince(at).Compare(b.outsideSince(at)) })
}

// serverRestarts tells each client's record that its slot is gone for a good cause.
func (r *roll) serverRestarts() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.restarts++
	for _, c := range r.clients {
		c.fromTap(reconnect.Event{
			At: time.Now().UTC(), Step: reconnect.Released, Reason: reconnect.ServerRestarted,
			By: reconnect.ByServer, Fault: "crash",
		})
	}
}

// strangers is a sentence on the players that the server did speak of, if any.
func (r *roll) strangers() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.unknown) == 0 {
		return ""
	}
	return fmt.Sprintf(" It spoke of %q. Have the client play under the name in REJOIN_PLAYER.", r.unknown)
}
