package explain

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Explanation is a report laid out for a reader: the verdict first, then the
// evidence. The report page and the terminal both draw it and decide nothing.
// Every *_ms position in it counts from Origin and may be negative.
type Explanation struct {
	Verdict  string          `json:"verdict" doc:"What happened, in a sentence or two."`
	Fix      string          `json:"fix,omitempty" doc:"What to change, if anything."`
	Class    reconnect.Class `json:"class,omitempty" doc:"Class of the gravest finding; absent when there is none."`
	Findings []TitledFinding `json:"findings" nullable:"false"`
	Promises []PromiseRow    `json:"promises" nullable:"false" doc:"In the order in which a reconnect meets them."`

	Origin time.Time        `json:"origin,omitzero" required:"false" doc:"The drop: position 0."`
	From   reconnect.Millis `json:"from_ms" doc:"Where the shared axis starts. Positions before it are to be clipped."`
	To     reconnect.Millis `json:"to_ms" doc:"Where the shared axis ends. Positions after it are to be clipped."`

	Steps    []StepRow    `json:"steps" nullable:"false" doc:"The waterfall, one row for each event of the timeline."`
	Sessions []SessionBar `json:"sessions" nullable:"false"`
	Tokens   []TokenBar   `json:"tokens" nullable:"false"`
	Gap      *GapBar      `json:"gap,omitempty"`
	States   *States      `json:"states,omitempty"`
}

// TitledFinding is a finding with its heading.
type TitledFinding struct {
	Title string `json:"title"`
	reconnect.Finding
}

// StepRow is one row of the handshake waterfall.
type StepRow struct {
	Step     reconnect.Step    `json:"step"`
	Label    string            `json:"label" doc:"What happened, in words."`
	Session  string            `json:"session,omitempty"`
	Facts    []string          `json:"facts,omitempty" doc:"Its slot, node, grace period and message numbers, in words."`
	At       reconnect.Millis  `json:"at_ms"`
	Took     reconnect.Millis  `json:"took_ms" doc:"The wait since the row above, which is the length of this row's bar. It is 0 up to the drop."`
	Broken   bool              `json:"broken,omitempty" doc:"A finding points at this step."`
	Note     string            `json:"note,omitempty" doc:"Titles of the findings that point here."`
	By       reconnect.Witness `json:"by,omitempty"`
	Inferred bool              `json:"inferred,omitempty"`
	Fault    string            `json:"fault,omitempty"`
}

// Span is a stretch of the axis.
type Span struct {
	From reconnect.Millis `json:"from_ms"`
	To   reconnect.Millis `json:"to_ms"`
}

// SessionBar is the time for which the server counted a session.
type SessionBar struct {
	ID   string `json:"id"`
	Role string `json:"role" enum:"old,new,refused"`
	Span
	Open    bool             `json:"open,omitempty" doc:"No end was seen, so the bar runs to the end of the axis."`
	Reason  reconnect.Reason `json:"reason,omitempty" doc:"Why it ended or was refused."`
	Ghost   *Span            `json:"ghost,omitempty" doc:"Still counted, though its link was dead or a newer one was accepted."`
	Overlap *Span            `json:"overlap,omitempty" doc:"A duplicate of a newer session."`
	Held    *Span            `json:"held,omitempty" doc:"The grace period that its end began, until the slot was retaken or released."`
}

// TokenBar is the life of a token.
type TokenBar struct {
	Fingerprint string             `json:"fingerprint"`
	Session     string             `json:"session,omitempty" doc:"The session it was issued to."`
	Issued      *reconnect.Millis  `json:"issued_ms,omitempty"`
	Expires     *reconnect.Millis  `json:"expires_ms,omitempty"`
	Presented   []reconnect.Millis `json:"presented_ms,omitempty" doc:"When a resume carried it."`
	Refused     reconnect.Reason   `json:"refused,omitempty" doc:"Why the last resume that carried it was refused."`
}

// GapBar sets the player's absence against the grace period.
type GapBar struct {
	Summary  string            `json:"summary"`
	Gap      *reconnect.Millis `json:"gap_ms,omitempty" doc:"When the player came back; absent if they did not."`
	Grace    *Span             `json:"grace,omitempty" doc:"From when the server noticed to the deadline; absent if the policy is unknown."`
	TokenEnd *reconnect.Millis `json:"token_expires_ms,omitempty"`
	Late     bool              `json:"late,omitempty" doc:"The player came back after the deadline."`
}

// States is a table of the player's state: a column for each moment that the
// report knows, and a row for each path.
type States struct {
	Summary  string        `json:"summary"`
	Columns  []StateColumn `json:"columns" nullable:"false"`
	Rows     []StateRow    `json:"rows" nullable:"false" doc:"Paths that differ come first."`
	MoreRows int           `json:"more_rows,omitempty" doc:"Rows left out of a very large state."`
	Changes  []Change      `json:"changes" nullable:"false" doc:"What changed while the player was away."`
}

// StateColumn heads a column of States.
type StateColumn struct {
	Name  string `json:"name" enum:"before,held,changed,expected,restored"`
	Title string `json:"title"`
	Tick  *int64 `json:"tick,omitempty"`
}

// StateRow is one path of the state.
type StateRow struct {
	Path    string   `json:"path" doc:"A JSON Pointer."`
	Values  []string `json:"values" nullable:"false" doc:"One for each column, as JSON text so that large numbers stay exact; empty where the path is absent."`
	Short   []string `json:"short,omitempty" doc:"Where values are long: each cut down to the part in which they differ."`
	Differs bool     `json:"differs,omitempty" doc:"A finding names this path."`
	Varies  bool     `json:"varies,omitempty" doc:"The value is not the same in every column."`
	Ignored bool     `json:"ignored,omitempty"`
}

// Change is one thing that happened to the player while they were away.
type Change struct {
	At      reconnect.Millis `json:"at_ms"`
	What    string           `json:"what"`
	Patch   string           `json:"patch,omitempty" doc:"RFC 6902, as JSON text."`
	Harmful bool             `json:"harmful,omitempty"`
}

// PromiseRow is one promise that applies to the drop.
type PromiseRow struct {
	diagnose.Promise
	Standing reconnect.Standing `json:"standing" enum:"kept,broken,unproven"`
	BrokenBy []string           `json:"broken_by,omitempty" doc:"Titles of the findings that break it."`
	Send     string             `json:"send,omitempty" doc:"What to send to settle it, with field names in backticks."`
}
