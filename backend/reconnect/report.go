package reconnect

import "time"

// Kind says how a report came to exist.
type Kind string

// The kinds of report.
const (
	Capture Kind = "capture" // made for every drop, clean ones too, so rates can be computed from it
	Filed   Kind = "filed"   // sent in by a game or a person
)

// Outcome is how a drop ended. The player's own last attempt decides.
type Outcome string

// The outcomes.
const (
	OutcomeResumed       Outcome = "resumed"
	OutcomeReturned      Outcome = "returned" // came back, and the evidence cannot tell a resume from a fresh start
	OutcomeStuck         Outcome = "stuck"    // was let in, and never got to play
	OutcomeRefused       Outcome = "refused"
	OutcomeStartedOver   Outcome = "started_over"   // came back unrefused and was treated as new
	OutcomeNeverReturned Outcome = "never_returned" // the slot was released with no attempt
	OutcomeEnded         Outcome = "ended"          // a kick, match end or server failure, with no attempt
	OutcomeNoDrop        Outcome = "no_drop"        // the attempt was another client's
	OutcomeUnknown       Outcome = "unknown"        // the evidence stops short
)

// Outcomes lists every outcome.
var Outcomes = []Outcome{
	OutcomeResumed, OutcomeRefused, OutcomeStartedOver, OutcomeNeverReturned,
	OutcomeEnded, OutcomeNoDrop, OutcomeUnknown, OutcomeReturned, OutcomeStuck,
}

// Report is the evidence about one drop, and what was concluded from it.
type Report struct {
	ID         string     `json:"id,omitempty"`
	ClientID   string     `json:"client_id,omitempty" doc:"The sender's own name for the report, which makes a resend harmless."`
	Kind       Kind       `json:"kind,omitempty"`
	Source     string     `json:"source,omitempty"`
	Player     string     `json:"player,omitempty"`
	Match      string     `json:"match,omitempty"`
	Message    string     `json:"message,omitempty"`
	Attributes Attributes `json:"attributes,omitempty"`
	Policy     Terms      `json:"policy,omitzero" required:"false" doc:"The terms that applied to this player at the drop."`

	Summary
	Findings []Finding `json:"findings"`
	Promises Promises  `json:"promises,omitzero" required:"false" doc:"A promise that does not apply is left out."`

	Timeline        []Event  `json:"timeline,omitempty"`
	ChangesComplete bool     `json:"changes_complete,omitempty" doc:"The timeline lists every change made while the player was away."`
	SendsSynced     bool     `json:"sends_synced,omitempty" doc:"The sender reports synced, so a resume without one did not finish."`
	IgnorePaths     []string `json:"ignore_paths,omitempty" doc:"JSON Pointers left out when states are compared."`
	MatchSize       int      `json:"match_size,omitempty" doc:"Players in the match at the drop."`
	DroppedTogether int      `json:"dropped_together,omitempty" doc:"Players of the match who dropped within 2 s, injected faults aside."`
	MassDrop        MassDrop `json:"mass_drop,omitzero" required:"false" doc:"The mass drop that this one was part of."`
	AgeLimit        Millis   `json:"age_limit_ms,omitempty" doc:"The session age at which this link, and many others, were lost."`
}

// MassDrop describes many players, in several matches, who dropped within 2 s.
type MassDrop struct {
	Players int     `json:"players"`
	Online  int     `json:"online" doc:"Players on the source, or on the node if one is named."`
	Node    string  `json:"node,omitempty"`
	Retries Retries `json:"retries,omitempty" enum:"in_step,spread" doc:"Left out if too few retries were seen."`
}

// Retries says how the first retries after a mass drop were timed.
type Retries string

// The ways in which retries are timed.
const (
	RetriesInStep Retries = "in_step"
	RetriesSpread Retries = "spread"
)

// Summary is the part of a report that outlives its timeline. A nil figure is
// unknown, which is not the same as zero.
type Summary struct {
	At        time.Time `json:"at,omitzero" required:"false" doc:"When the drop happened."`
	Outcome   Outcome   `json:"outcome,omitempty"`
	Reason    Reason    `json:"reason,omitempty" doc:"Why the resume was refused, or why the slot ended."`
	Cause     Reason    `json:"cause,omitempty" doc:"Why the session that dropped came to an end."`
	Gap       *Millis   `json:"gap_ms,omitempty" doc:"From the drop to the first attempt that reached the server."`
	Noticed   *Millis   `json:"noticed_ms,omitempty" doc:"From the drop until the server noticed it."`
	TokenAge  *Millis   `json:"token_age_ms,omitempty" doc:"Age of the player's token at the drop."`
	MatchTime *Millis   `json:"match_time_ms,omitempty" doc:"How far into the match the drop fell."`
	SlotHeld  *bool     `json:"slot_held,omitempty" doc:"Whether the slot was still there when the player came back."`
}
