package reconnect

import (
	"encoding/json"
	"time"
)

// Step is what an event says happened.
type Step string

// The steps, in the order of a drop and its recovery.
const (
	Joined      Step = "joined"       // a session took a new slot
	TokenIssued Step = "token_issued" // the token was renewed
	Dropped     Step = "dropped"      // the link was lost
	Detected    Step = "detected"     // the client noticed
	Held        Step = "held"         // the server noticed and began the grace period
	Changed     Step = "changed"      // the player's state changed while they were away
	Attempted   Step = "attempted"    // a resume reached the server
	Accepted    Step = "accepted"     // the server took it
	Refused     Step = "refused"      // the server refused it
	Restored    Step = "restored"     // state was sent
	Synced      Step = "synced"       // the client caught up and acknowledged its new token
	Closed      Step = "closed"       // a session ended with no grace period begun
	Released    Step = "released"     // the slot was given up
)

// The steps that show what became of a reconnect.
const (
	Playing   Step = "playing"   // an action of the player took effect
	Stalled   Step = "stalled"   // the client acted, and nothing came of it for 5 s
	Failed    Step = "failed"    // the game's own assertion failed
	Suspended Step = "suspended" // the app was frozen
	Woke      Step = "woke"      // the app ran again
	GaveUp    Step = "gave_up"   // the client stopped retrying
	Returned  Step = "returned"  // a session is in, and the sender cannot tell a resume from a fresh start
)

// Steps lists every step.
var Steps = []Step{
	Joined, TokenIssued, Dropped, Detected, Held, Changed,
	Attempted, Accepted, Refused, Restored, Synced, Closed, Released,
	Playing, Stalled, Failed, Suspended, Woke, GaveUp, Returned,
}

// Witness says who saw an event.
type Witness string

// The witnesses.
const (
	ByClient Witness = "client"
	ByServer Witness = "server"
	ByTap    Witness = "tap"
)

// Event is one step in the life of a session. Inside a report's timeline,
// Player and Match are empty because the report carries them.
type Event struct {
	At      time.Time `json:"at"`
	Step    Step      `json:"step"`
	Player  string    `json:"player,omitempty"`
	Match   string    `json:"match,omitempty"`
	Session string    `json:"session,omitempty"`
	Reason  Reason    `json:"reason,omitempty"`
	Token   Token     `json:"token,omitzero" required:"false"`
	Active  []string  `json:"active,omitempty" doc:"The player's open sessions just after this step."`
	Slot    string    `json:"slot,omitempty" doc:"The game's name for the seat or character."`
	Node    string    `json:"node,omitempty" doc:"The machine whose clock stamped this step."`
	Grace   Millis    `json:"grace_ms,omitempty" doc:"On held: how long this hold lasts. It outranks the policy."`

	Seq   *int64 `json:"seq,omitempty" doc:"The highest number among the other end's messages that this end has applied."`
	Count *int64 `json:"count,omitempty" doc:"How many of the other end's numbered messages this end has applied."`

	Tick      *int64          `json:"tick,omitempty" doc:"The server tick that the state belongs to."`
	State     json.RawMessage `json:"state,omitempty"`
	LiveState json.RawMessage `json:"live_state,omitempty" doc:"The world's own state of the player at a restore."`

	What    string          `json:"what,omitempty" doc:"What changed while the player was away, or which assertion failed."`
	Patch   json.RawMessage `json:"patch,omitempty" doc:"The change, as an RFC 6902 patch."`
	Harmful bool            `json:"harmful,omitempty"`

	By         Witness    `json:"by,omitempty"`
	Inferred   bool       `json:"inferred,omitempty" doc:"A tap deduced this from its own history; the wire does not prove it."`
	Fault      string     `json:"fault,omitempty" doc:"The injected fault that caused this step."`
	FaultIDs   []string   `json:"fault_ids,omitempty" doc:"The injected faults behind this step's drop, as Activity lists them."`
	Attributes Attributes `json:"attributes,omitempty"`
}
