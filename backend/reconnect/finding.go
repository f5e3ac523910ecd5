package reconnect

// Class says who should act on a finding.
type Class string

// The classes, gravest first.
const (
	ClassBug      Class = "bug"      // the server's reconnect code is wrong
	ClassOutage   Class = "outage"   // the server, or the network in front of it, failed
	ClassTuning   Class = "tuning"   // a policy value cost the player
	ClassReview   Class = "review"   // a person should judge whether it was meant
	ClassIntended Class = "intended" // a guard did its job
)

// FindingName identifies a diagnosis rule.
type FindingName string

// The findings.
const (
	FoundDuplicateSession  FindingName = "duplicate_session"
	FoundRejoinBlocked     FindingName = "rejoin_blocked"
	FoundLiveSessionKilled FindingName = "live_session_killed"
	FoundSlotReleasedEarly FindingName = "slot_released_early"
	FoundTokenBurned       FindingName = "token_burned"
	FoundNoRecovery        FindingName = "no_recovery"
	FoundStaleRestore      FindingName = "stale_restore"
	FoundStateMismatch     FindingName = "state_mismatch"
	FoundServerFailure     FindingName = "server_failure"
	FoundGraceExpired      FindingName = "grace_expired"
	FoundTokenTooShort     FindingName = "token_too_short"
	FoundLateDetection     FindingName = "late_detection"
	FoundTimeoutTooShort   FindingName = "timeout_too_short"
	FoundRemovedByLogic    FindingName = "removed_by_logic"
	FoundHarmedWhileAway   FindingName = "harmed_while_away"
	FoundStateChanged      FindingName = "state_changed"
	FoundTokenRejected     FindingName = "token_rejected"

	FoundRefusedWhileHeld   FindingName = "refused_while_held"
	FoundWrongSlot          FindingName = "wrong_slot"
	FoundSlotLeaked         FindingName = "slot_leaked"
	FoundRestoreUnfinished  FindingName = "restore_unfinished"
	FoundMessagesLost       FindingName = "messages_lost"
	FoundMessagesDoubled    FindingName = "messages_doubled"
	FoundHeldWhileConnected FindingName = "held_while_connected"
	FoundFrozenAfterResume  FindingName = "frozen_after_resume"
	FoundGameAssertion      FindingName = "game_assertion"
	FoundTakeoverLoop       FindingName = "takeover_loop"
	FoundGaveUpEarly        FindingName = "gave_up_early"
	FoundFixedAgeCuts       FindingName = "fixed_age_cuts"
	FoundMassDrop           FindingName = "mass_drop"
	FoundUnexplained        FindingName = "unexplained"
)

// Finding is one thing that a report's evidence proves.
type Finding struct {
	Name     FindingName `json:"name"`
	Class    Class       `json:"class"`
	Summary  string      `json:"summary" doc:"One sentence with the figures."`
	Fix      string      `json:"fix" doc:"What to change."`
	Evidence Evidence    `json:"evidence"`
}

// Evidence holds the figures behind a finding. Each finding fills the fields
// that concern it.
type Evidence struct {
	Overlap  *Millis  `json:"overlap_ms,omitempty" doc:"How long two sessions were open at once."`
	Waited   *Millis  `json:"waited_ms,omitempty" doc:"How long the resume was kept out."`
	Early    *Millis  `json:"early_ms,omitempty" doc:"How much of the grace period was left."`
	Ghost    *Millis  `json:"ghost_ms,omitempty" doc:"How long the old session lingered."`
	Over     *Millis  `json:"over_ms,omitempty" doc:"How far past the limit the player returned."`
	Delay    *Millis  `json:"delay_ms,omitempty" doc:"How long the drop went unnoticed."`
	Silence  *Millis  `json:"silence_ms,omitempty" doc:"The silence after which the server gave up."`
	Age      *Millis  `json:"age_ms,omitempty" doc:"The session age at which links are cut."`
	Node     string   `json:"node,omitempty" doc:"The machine whose players dropped."`
	Count    int      `json:"count,omitempty" doc:"How many messages, sessions or players it concerns."`
	From     Witness  `json:"from,omitempty" doc:"The end that sent the messages."`
	What     string   `json:"what,omitempty" doc:"The assertion that failed."`
	Paths    []string `json:"paths,omitempty" doc:"JSON Pointers to the state that differs."`
	Sessions []string `json:"sessions,omitempty"`
	Tokens   []Token  `json:"tokens,omitempty"`
	Event    *int     `json:"event,omitempty" doc:"Index in the timeline of the step where it went wrong."`
}

// HasClass reports whether any of the findings is of the class.
func HasClass(findings []Finding, class Class) bool {
	for _, finding := range findings {
		if finding.Class == class {
			return true
		}
	}
	return false
}
