package watch

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Query selects a page of players. Its zero value selects them all.
type Query struct {
	Text      string           // words that must each occur in the id, the match or an attribute, in any letter case
	Match     string           // only this match
	Status    reconnect.Status // only this status
	Duplicate bool             // only players with two sessions now
	Offset    int
	Limit     int // 0 means no limit
}

// Page is the answer to a Query: duplicates first, then by match and id.
type Page struct {
	Items  []reconnect.Player `json:"items" nullable:"false"`
	Total  int                `json:"total" doc:"Players that match the query."`
	Counts Counts             `json:"counts" doc:"Over the whole source, whatever the query."`
}

// Counts tallies players.
type Counts struct {
	Connected  int `json:"connected"`
	Away       int `json:"away"`
	Gone       int `json:"gone"`
	Duplicates int `json:"duplicates"`
}

// Match is a match with the tally of its players.
type Match struct {
	ID        string    `json:"id"`
	StartedAt time.Time `json:"started_at" doc:"Its earliest event."`
	Counts
}

// CaptureLink points from a player to one of their recent captures.
type CaptureLink struct {
	ID       string                  `json:"id"`
	At       time.Time               `json:"at"`
	Outcome  reconnect.Outcome       `json:"outcome"`
	Reason   reconnect.Reason        `json:"reason,omitempty"`
	Fault    string                  `json:"fault,omitempty" doc:"The injected fault that caused it."`
	Findings []reconnect.FindingName `json:"findings" nullable:"false"`
}
