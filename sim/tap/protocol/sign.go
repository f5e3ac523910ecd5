package protocol

import "github.com/rejoin-console/rejoin/backend/reconnect"

// A Sign is one thing that a message says about its session. Only Says is needed.
type Sign struct {
	Says Meaning
	// Player is the protocol's own name for the player, on Identity, Hello or
	// Welcome. With neither that nor a known Token, a player goes by their address.
	Player string
	Alias  string // another name that the server's events may have for them
	// Match is set by the session's Hello. Later signs for another match are ignored.
	Match string
	// Token is the one presented, on Identity and Hello, or handed out, on Welcome
	// and Renewal. Make it with TokenOf.
	Token    reconnect.Token
	Lifetime reconnect.Millis // of that token; on Heartbeat, of a silent session
	Reason   reconnect.Reason // of a Refusal or a Bye; of Misread, what went wrong
	Key      string           // of Keyed

	// Of a Hello:
	Resumes bool // the client asks for its old session; a Token implies it

	// Of a Welcome:
	Entry    Entry
	SyncedBy Meaning // Ack or Snapshot, if the welcome itself does not complete a resume
	Tacit    bool    // it counts only if the connection is still open a second later
	Unread   bool    // it may as well be a refusal, so a return counts only if no close follows within a second
	Slot     string  // the game's name for the seat
	// Transient says that Player names only this session, so the client will not come back with it.
	Transient bool

	// Of a Bye:
	MayEvict bool // the server also closes so to make room for the same player's new session

	// Event is what a Told sign reports. On a Welcome or a Snapshot, it is the restore that came with it.
	Event *reconnect.Event
}

// Meaning is what a sign says.
type Meaning int

// The meanings.
const (
	// Identity: the client shows who it is, and asks for nothing yet. Give it as
	// early as possible, as it lets the tap turn away a player whose network is down.
	Identity Meaning = iota + 1
	// Hello: the client asks to join or to resume. Repeats before the answer count
	// once. One after the answer begins a new session on the same connection.
	Hello
	Welcome // the server lets the client in
	// Refusal: the server keeps the client out. With no reason, the tap deduces one
	// from its history. It is ignored after a Welcome, so it may come with a Bye.
	Refusal
	Ack       // the client acknowledges the welcome
	Snapshot  // the server sends the full state
	Renewal   // the server hands out a new token
	Heartbeat // the server says how long a silent polling session lives
	Keyed     // later HTTP requests with this Route key are part of this connection
	Upgrade   // the session moves to the WebSocket that was a Probe
	// Traffic: a datagram of an established connection. A UDP reader gives it for
	// each one, since only sustained traffic both ways proves a return.
	Traffic
	// Bye: the sender is done with the session. With no reason, or with timeout or
	// connection_lost, it is a drop, and the slot is presumed held. Any other
	// reason, such as left or kicked, gives the slot up.
	Bye
	Told    // the message is an event of the game's own, which is reported as it is
	Misread // a rule that the studio wrote has failed on the message
)

// Entry is what a Welcome shows of the slot that the client got.
type Entry int

// The entries.
const (
	Unsure  Entry = iota // the wire cannot tell, so a player who was away has "returned"
	Resumed              // the server gave the old session back
	Fresh                // the server began a new one
)

// Say reports whether any of the signs says something.
func Say(signs []Sign, what Meaning) bool {
	for i := range signs { // by index, as a Sign is large
		if signs[i].Says == what {
			return true
		}
	}
	return false
}

// TokenOf reduces a secret to its fingerprint.
func TokenOf(secret string) reconnect.Token {
	if secret == "" {
		return reconnect.Token{}
	}
	return reconnect.Token{Fingerprint: reconnect.Fingerprint(secret)}
}

// traffic is shared, so that reading a datagram allocates nothing.
var traffic = []Sign{{Says: Traffic}}
