package reconnect

import "time"

// Status says where a player stands with the server.
type Status string

// The statuses.
const (
	Connected Status = "connected"
	Away      Status = "away" // dropped, with the slot still there
	Gone      Status = "gone"
)

// Player is the live view of one player in their latest match.
type Player struct {
	ID         string     `json:"id"`
	Match      string     `json:"match"`
	Status     Status     `json:"status" enum:"connected,away,gone"`
	Attributes Attributes `json:"attributes,omitempty"`

	Duplicate      bool      `json:"duplicate" doc:"The server counts two sessions of this player now."`
	DuplicateSince time.Time `json:"duplicate_since,omitzero" required:"false" doc:"When the present overlap began."`
	GraceEndsAt    time.Time `json:"grace_ends_at,omitzero" required:"false" doc:"Set while the grace period runs."`
	HeldForever    bool      `json:"held_forever,omitempty" doc:"Away, with the slot held until the match ends."`

	Sessions []Session `json:"sessions" doc:"Open and recent sessions, oldest first."`
	Steps    []Mark    `json:"steps" doc:"Recent steps, oldest first."`
}

// Session is one connection's claim on a slot.
type Session struct {
	ID        string    `json:"id"`
	OpenedAt  time.Time `json:"opened_at"`
	DroppedAt time.Time `json:"dropped_at,omitzero" required:"false" doc:"When its link was lost."`
	EndedAt   time.Time `json:"ended_at,omitzero" required:"false" doc:"When the server stopped counting it."`
	HeldUntil time.Time `json:"held_until,omitzero" required:"false" doc:"The end of the grace period that its end began."`
	Reason    Reason    `json:"reason,omitempty" doc:"Why it ended."`
	Ghost     bool      `json:"ghost,omitempty" doc:"Still counted, though its link is dead or a newer one was accepted."`
	Overlap   Millis    `json:"overlap_ms,omitempty" doc:"How long it has been, or was, a duplicate of a newer session."`
	Token     Token     `json:"token,omitzero" required:"false" doc:"Its latest token."`
	Spans     []Span    `json:"spans" doc:"Its life, stretch by stretch."`
}

// Span is a stretch of a session's life. A ghost is a dead link that the server
// still counts, and a duplicate is one that it counts beside a newer session.
type Span struct {
	Kind string    `json:"kind" enum:"connected,ghost,duplicate,grace"`
	From time.Time `json:"from"`
	To   time.Time `json:"to,omitzero" required:"false" doc:"Absent while it lasts."`
}

// Mark is an event cut down to what a time axis shows.
type Mark struct {
	At      time.Time `json:"at"`
	Step    Step      `json:"step"`
	Session string    `json:"session,omitempty"`
	Reason  Reason    `json:"reason,omitempty"`
	Fault   string    `json:"fault,omitempty"`
}
