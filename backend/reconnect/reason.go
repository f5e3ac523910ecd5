package reconnect

// Reason says why a session ended or a resume was refused. A word that is not
// listed here is kept as the sender gave it.
type Reason string

// Reasons to end a session or give up a slot.
const (
	ConnectionLost Reason = "connection_lost"
	Timeout        Reason = "timeout"
	Replaced       Reason = "replaced"
	Left           Reason = "left"
	ServerError    Reason = "server_error"
	HostLeft       Reason = "host_left" // the player who hosted the match quit
)

// Reasons to refuse a resume.
const (
	BadSignature     Reason = "bad_signature"
	TokenExpired     Reason = "token_expired"
	TokenUsed        Reason = "token_used"
	AlreadyConnected Reason = "already_connected"
	ServerRestarted  Reason = "server_restarted"
)

// Reasons that both end a slot and refuse a later resume.
const (
	Kicked       Reason = "kicked"
	GraceExpired Reason = "grace_expired"
	MatchEnded   Reason = "match_ended"
)

// Reasons lists every reason that Rejoin knows.
var Reasons = []Reason{
	ConnectionLost, Timeout, Replaced, Left, ServerError, HostLeft,
	BadSignature, TokenExpired, TokenUsed, AlreadyConnected, ServerRestarted,
	Kicked, GraceExpired, MatchEnded,
}

// GoodCause reports whether r explains an end without any reconnect bug: a
// leave, a kick, a takeover, the end of the match, its host's leaving or a server failure.
func (r Reason) GoodCause() bool {
	r = r.Meaning()
	return r == Left || r == Kicked || r == Replaced || r == MatchEnded || r == HostLeft || r.ServerFailure()
}

// Final reports whether r leaves nothing to come back to: any good cause but a takeover.
func (r Reason) Final() bool {
	return r.GoodCause() && r != Replaced
}

// ServerFailure reports whether r blames the server process.
func (r Reason) ServerFailure() bool {
	return r == ServerError || r == ServerRestarted
}
